/** `signalbox console`: the page over the store, with no MCP endpoint. */
import { once } from "node:events"
import { createServer, type RequestListener } from "node:http"
import type { AddressInfo } from "node:net"
import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer"
import * as App from "@signalbox/console/App"
import { DraftReader } from "@signalbox/console/DraftReader"
import * as Setup from "@signalbox/console/Setup"
import { makeOriginCheck } from "@signalbox/core/HttpEndpoint"
import { Server } from "@signalbox/core/Server"
import * as ConsoleAddress from "@signalbox/runtime/ConsoleAddress"
import { compose } from "@signalbox/runtime/compose"
import { draftRules } from "@signalbox/runtime/config/Load"
import { CommandError } from "@signalbox/runtime/Failure"
import * as Home from "@signalbox/runtime/Home"
import * as Settings from "@signalbox/runtime/Settings"
import { storeNamedIn } from "@signalbox/runtime/Store"
import * as SqlHistory from "@signalbox/store/SqlHistory"
import * as SqlPauseController from "@signalbox/store/SqlPauseController"
import * as SqlSessionManager from "@signalbox/store/SqlSessionManager"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as ExecutionStrategy from "effect/ExecutionStrategy"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as FiberSet from "effect/FiberSet"
import * as Layer from "effect/Layer"
import * as Scope from "effect/Scope"
import { launch } from "../login/person.js"
import * as Output from "../Output.js"
import { untilStopped } from "../Program.js"
import { parsePort } from "../serve/port.js"

export interface Arguments extends Settings.Source {
  readonly port: string | undefined
  readonly noBrowser: boolean
}

/** Only the store's address is read from the config, so nothing is cleared away by limits that may not be its own. */
const layerReading = (source: Settings.Source) =>
  Layer.mergeAll(SqlHistory.layerReader, SqlPauseController.layer, SqlSessionManager.layer).pipe(
    Layer.provideMerge(storeNamedIn(source))
  )

/** The configured server, started when a tool is first tried. A config that fails is read again the next time. */
const serverOnDemand = Effect.fnUntraced(function* (source: Settings.Source) {
  const scope = yield* Effect.scope
  const layer = Layer.provide(compose(), Settings.layerFile({ ...source, watch: true }))
  let server: Server["Type"] | undefined
  const start = Effect.gen(function* () {
    const own = yield* Scope.fork(scope, ExecutionStrategy.sequential)
    const context = yield* Effect.onError(Layer.buildWithScope(layer, own), () => Scope.close(own, Exit.void))
    server = Context.get(context, Server)
    return server
  })
  const inTurn = Effect.unsafeMakeSemaphore(1).withPermits(1)
  // On a fiber of its own, so that the server inherits nothing from the request that happened to start it.
  const fork = yield* FiberSet.makeRuntime()
  return Effect.suspend(() => Fiber.join(fork(inTurn(Effect.suspend(() => (server ? Effect.succeed(server) : start))))))
})

const checkOrigin = makeOriginCheck({})

const guarded =
  (handle: RequestListener): RequestListener =>
  (request, response) => {
    const { method = "", url = "", headers } = request
    const refusal = checkOrigin({ method, url, headers })
    if (refusal === undefined) handle(request, response)
    else
      response
        .writeHead(refusal.status, { "content-type": "text/plain" })
        .end("Open the console by 127.0.0.1 or localhost.")
  }

const listen = (handle: RequestListener, port: number) =>
  Effect.acquireRelease(
    Effect.tryPromise({
      try: async () => {
        const listener = createServer(guarded(handle)).listen(port, "127.0.0.1")
        await once(listener, "listening")
        return listener
      },
      catch: (error) =>
        new CommandError({
          message: `Cannot listen on 127.0.0.1:${port} (${(error as NodeJS.ErrnoException).code}). Choose another --port, or leave it out.`
        })
    }),
    (listener) => Effect.sync(() => listener.close().closeAllConnections())
  )

export const run = ({ noBrowser, port: given, ...source }: Arguments): Effect.Effect<void, unknown> =>
  Effect.gen(function* () {
    const port = (yield* parsePort(given)) ?? 0
    const access = yield* Setup.local
    const services = yield* Layer.build(Layer.merge(layerReading(source), Layer.succeed(DraftReader, draftRules)))
    const app = yield* Effect.provide(App.make({ ...access, server: yield* serverOnDemand(source) }), services)
    const listener = yield* listen(yield* Effect.withTracerEnabled(NodeHttpServer.makeHandler(app), false), port)
    const link = access.link(`http://127.0.0.1:${(listener.address() as AddressInfo).port}`)
    yield* ConsoleAddress.publish(Home.locate(source.home), link.origin)
    yield* Output.note("The console is at this link until you press Ctrl-C. Whoever has it can approve calls.")
    yield* Output.print(link.href)
    if (!noBrowser && process.stdout.isTTY) launch(link)
    return yield* Effect.never
  }).pipe(Effect.scoped, untilStopped)
