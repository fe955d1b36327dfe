/** The web page for watching traffic and deciding paused calls, at `/console/`. */
import * as HttpRoutes from "@signalbox/core/HttpRoutes"
import type { PauseController } from "@signalbox/core/PauseController"
import { Server } from "@signalbox/core/Server"
import type { SessionManager } from "@signalbox/core/SessionManager"
import type { History } from "@signalbox/store/SqlHistory"
import type { Store } from "@signalbox/store/Store"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import * as Setup from "./Setup.js"

/** What the console reads. It also uses the `Conversations` and the `Ledger` that it is given, or else the store's. */
export type Services = History | PauseController | SessionManager | Store

export interface Service {
  /** Where to open it, given the URL of the MCP endpoint. Without sign-in the link holds the token: keep it secret. */
  link(url: string): URL
}

export class Console extends Context.Tag("signalbox/Console")<Console, Service>() {}

const make = Effect.gen(function* () {
  const server = yield* Server
  const services = yield* Effect.context<Services | Scope.Scope>()
  const access = server.signIn === undefined ? yield* Setup.local : Setup.team(server.signIn.authenticator)
  // The first request loads the API, which then belongs to this Layer and not to that request.
  const loaded = yield* Effect.promise(() => import("./App.js")).pipe(
    Effect.flatMap((App) => App.make({ ...access, server: Effect.succeed(server) })),
    Effect.mapInputContext((_: Context.Context<never>) => services),
    Effect.cached
  )
  yield* HttpRoutes.mount(server, "/console", {
    app: Effect.flatten(Effect.uninterruptible(loaded)),
    announce: (url) => `Watch and approve calls in the console: ${access.link(url)}`
  })
  return { link: access.link }
})

/**
 * Mounts the console on the Server, so that `NodeServer` and `McpHttpApp` serve it. People sign in as callers of the
 * Server do. If it has no Authenticator, they need the link, which `NodeServer.serve` prints.
 *
 * @example
 * import { Effect } from "effect"
 * import { Console } from "signalbox/console"
 * import { Server, Toolbox } from "signalbox/core"
 * import { NodeServer } from "signalbox/node"
 * import { SqlHistory, SqlServices, Sqlite } from "signalbox/store"
 *
 * const serving = NodeServer.serve({ port: 3000 }).pipe(
 *   Effect.provide(Console.layer),
 *   Effect.provide(Server.layer({ name: "notes", version: "1.0.0" })),
 *   Effect.provide([Toolbox.layer({ tools: [] }), SqlHistory.layer()]),
 *   Effect.provide(SqlServices.layer(Sqlite.layer({ file: "state.db" })))
 * )
 */
export const layer: Layer.Layer<Console, never, Server | Services> = Layer.scoped(Console, make)
