/** `signalbox replay`. It builds no gateway and no model adapter, so a miss has nowhere to go. */
import { Console } from "node:console"
import { appendFile, mkdir } from "node:fs/promises"
import { dirname } from "node:path"
import * as Replay from "@signalbox/core/Replay"
import * as Server from "@signalbox/core/Server"
import * as Services from "@signalbox/core/Services"
import * as NodeServer from "@signalbox/node/NodeServer"
import { CommandError } from "@signalbox/runtime/Failure"
import * as Interception from "@signalbox/runtime/Interception"
import * as Settings from "@signalbox/runtime/Settings"
import * as Store from "@signalbox/runtime/Store"
import { linesOfServer } from "@signalbox/runtime/Tapes"
import { messageOf } from "@signalbox/shared/Errors"
import { version } from "@signalbox/shared/version"
import { counted } from "@signalbox/shared/Wording"
import * as SqlPauseController from "@signalbox/store/SqlPauseController"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Output from "../Output.js"
import { parsePort } from "../serve/port.js"

export interface Arguments extends Settings.Source {
  readonly tape: string
  readonly port: string | undefined
  readonly server: string | undefined
  readonly rules: boolean
  readonly ignore: ReadonlyArray<string>
  readonly strict: boolean
  readonly misses: string | undefined
}

/** Pauses are in the store, where `signalbox pauses` can decide them. */
const servicesWithRules = ({ config, home }: Settings.Source) =>
  Interception.layer.pipe(
    Layer.provideMerge(Layer.provide(SqlPauseController.layer, Store.layer)),
    Layer.provide(Settings.layerFile({ config, home, only: ["rules", "interceptors", "store"] })),
    Layer.provideMerge(Services.layerMemory)
  )

const overHttp = Effect.fnUntraced(function* (tape: string, port: number) {
  const { url } = yield* NodeServer.listen({ port })
  yield* Output.note(`Signalbox is replaying ${tape} on ${url}`)
  return yield* Effect.never
}, Effect.scoped)

const addTo = (file: string | undefined, text: string) =>
  Effect.tryPromise({
    try: async () => file && mkdir(dirname(file), { recursive: true }).then(() => appendFile(file, text)),
    catch: (error) => new CommandError({ message: `Cannot write ${file}: ${(error as Error).message}` })
  })

/** Serves until the client leaves, and returns the complaint about the misses, if there were any. */
const serve = Effect.fnUntraced(function* (flags: Arguments) {
  const port = yield* parsePort(flags.port)
  if (port === undefined) globalThis.console = new Console(process.stderr)
  const lines = yield* linesOfServer(flags.tape, flags.server)
  let missed = 0
  const onMiss = (message: string) => {
    missed++
    const noted = addTo(flags.misses, `${message}\n`)
    return Effect.zipRight(Effect.logError(message), Effect.catchAll(noted, Effect.logError))
  }
  const services: Layer.Layer<Services.Services, unknown> =
    flags.rules || flags.config !== undefined ? servicesWithRules(flags) : Services.layerMemory
  const server = Server.layer({ name: "signalbox", version }).pipe(
    Layer.provide([Replay.layer(lines, { ...flags, root: process.cwd(), onMiss }), services])
  )
  const verdict = () => `The tape had no answer to ${counted(missed, "call")}.`
  yield* Effect.provide(port === undefined ? NodeServer.serveStdio : overHttp(flags.tape, port), server).pipe(
    // A signal is how a replay is meant to end, so the misses alone decide the exit status.
    Effect.onInterrupt(() => {
      process.exitCode = Math.min(missed, 1)
      return missed === 0 ? Effect.void : Output.note(`signalbox: ${verdict()}`)
    })
  )
  return missed > 0 ? verdict() : undefined
})

export const replay = Effect.fnUntraced(function* (flags: Arguments) {
  yield* addTo(flags.misses, "")
  // A job that only looks at the file must not pass because the replay never started.
  const noteFailure = (error: unknown) => Effect.ignore(addTo(flags.misses, `Replay failed: ${messageOf(error)}\n`))
  const message = yield* Effect.tapError(serve(flags), noteFailure)
  if (message !== undefined) return yield* new CommandError({ message })
})
