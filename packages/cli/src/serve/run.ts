/** `signalbox serve`, from its parsed arguments on. */
import { Console } from "node:console"
import * as NodeServer from "@signalbox/node/NodeServer"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { compose } from "../compose.js"
import { UsageError } from "../Failure.js"
import { frontOf } from "../gateway/front.js"
import { Launch } from "../Launch.js"
import * as Output from "../Output.js"
import { untilStopped } from "../Program.js"
import * as Settings from "../Settings.js"
import type { Arguments } from "./flags.js"

export const parsePort = (text: string | undefined): Effect.Effect<number | undefined, UsageError> => {
  if (text === undefined) return Effect.succeed(undefined)
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Effect.succeed(Number(text))
  return new UsageError({ message: `--port takes a number from 0 to 65535, not '${text}'.` })
}

const announce = (url: string) =>
  Output.note(
    [
      `Signalbox is listening on ${url}`,
      "Connect an agent to it, for example:",
      `  claude mcp add --transport http signalbox ${url}`,
      `  { "mcpServers": { "signalbox": { "type": "http", "url": "${url}" } } }`
    ].join("\n")
  )

const overHttp = Effect.fnUntraced(function* (port: number, host: string | undefined) {
  const { allowedHosts, allowedOrigins } = yield* (yield* Settings.Settings).current
  const { url } = yield* NodeServer.listen({ port, host, allowedHosts, allowedOrigins })
  yield* announce(url)
  return yield* Effect.never
}, Effect.scoped)

const overStdio = Effect.gen(function* () {
  if (process.stdin.isTTY) yield* Output.note("Signalbox is speaking MCP on stdio. To serve HTTP, add --port N.")
  yield* NodeServer.serveStdio
})

const isLoopback = (host: string): boolean => /^(localhost|127(\.\d+){3}|::1)$/.test(host)

/** Serves until stdin closes or a signal comes. Either way, running calls get their grace period. */
export const serve = ({ config, command, ...flags }: Arguments): Effect.Effect<void, unknown> =>
  Effect.gen(function* () {
    const { host } = flags
    const port = yield* parsePort(flags.port)
    if (host !== undefined && port === undefined) return yield* new UsageError({ message: "--host needs --port." })
    if (host !== undefined && !isLoopback(host)) {
      return yield* new UsageError({
        message: `--host ${host} would let anyone on the network use your keys and servers. Use a loopback address.`
      })
    }
    // A stray console.log, as in a user's interceptor, would corrupt the protocol.
    if (port === undefined) globalThis.console = new Console(process.stderr)
    const launch = { ...flags, port, front: yield* frontOf({ ...flags, command }) }
    yield* (port === undefined ? overStdio : overHttp(port, host)).pipe(
      Effect.provide(Layer.provideMerge(compose(), Settings.layerFile({ file: config, watch: true }))),
      Effect.provideService(Launch, launch),
      untilStopped
    )
  })
