/** A client of one MCP server, in any revision, over any transport. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as ExecutionStrategy from "effect/ExecutionStrategy"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as Scope from "effect/Scope"
import type { ClientTransport } from "./ClientTransport.js"
import { type Helpers, makeHelpers } from "./internal/client/helpers.js"
import { direct, openIntercepted, type Requirements, type Sender } from "./internal/client/intercepted.js"
import { Session } from "./internal/client/Session.js"
import type { Core, Failure, Options } from "./internal/client/types.js"

export { ClientError } from "./ClientError.js"
export { ToolFailed } from "./internal/client/helpers.js"
export type { Requirements } from "./internal/client/intercepted.js"
export { type Typed, typed } from "./internal/client/typed.js"
export type { Ask, CallOptions, Failure, Hear, Log, Options } from "./internal/client/types.js"

export interface Service extends Core, Helpers {}

export class Client extends Context.Tag("signalbox/Client")<Client, Service>() {}

const assemble = ({ session, send, complete, notify }: Sender): Service => ({
  ...makeHelpers(session, send, complete),
  transport: session.transport,
  get revision() {
    return session.revision
  },
  get server() {
    return session.server
  },
  closed: session.closed,
  send,
  notify,
  listen: (filter, deliver) => session.listen(filter, deliver),
  setLogLevel: (level) => session.setLogLevel(level)
})

/** An attempt that fails leaves nothing behind in the caller's scope, so it can be retried there. */
const attempt = <R>(open: Effect.Effect<Sender, Failure, R>) =>
  Effect.gen(function* () {
    const scope = yield* Scope.fork(yield* Effect.scope, ExecutionStrategy.sequential)
    const sender = yield* Effect.onError(Scope.extend(open, scope), (cause) =>
      Scope.close(scope, Exit.failCause(cause))
    )
    return assemble(sender)
  })

/**
 * A Client on its own: no interceptor sees its messages and nothing records them. It closes with the scope.
 *
 * @example
 * import { Effect } from "effect"
 * import { Client } from "signalbox/core"
 * import { NodeClient } from "signalbox/node"
 *
 * const program = Effect.gen(function* () {
 *   const client = yield* Client.connect(NodeClient.url({ url: "http://127.0.0.1:3000/mcp" }))
 *   return yield* client.callTool("add", { a: 1, b: 2 })
 * }).pipe(Effect.scoped)
 */
export const connect = (
  transport: ClientTransport,
  options: Options = {}
): Effect.Effect<Service, Failure, Scope.Scope> => attempt(Effect.map(Session.open(transport, options), direct))

/**
 * A Client whose messages pass through the InterceptorChain, and reach the TapeRecorder if there is one.
 *
 * @example
 * import { Effect } from "effect"
 * import { Client, Services } from "signalbox/core"
 * import { NodeClient } from "signalbox/node"
 *
 * const program = Effect.gen(function* () {
 *   const client = yield* Client.make(NodeClient.stdio({ command: "node", args: ["server.js"] }))
 *   return yield* client.listTools
 * }).pipe(Effect.scoped, Effect.provide(Services.layerMemory))
 */
export const make = (
  transport: ClientTransport,
  options: Options = {}
): Effect.Effect<Service, Failure, Requirements | Scope.Scope> => attempt(openIntercepted(transport, options))

/**
 * The Client of `make`, as a service.
 *
 * @example
 * import { Layer } from "effect"
 * import { Client, Services } from "signalbox/core"
 * import { NodeClient } from "signalbox/node"
 *
 * const transport = NodeClient.url({ url: "http://127.0.0.1:3000/mcp" })
 * const client = Client.layer(transport, { timeout: "30s" }).pipe(Layer.provide(Services.layerMemory))
 */
export const layer = (transport: ClientTransport, options?: Options): Layer.Layer<Client, Failure, Requirements> =>
  Layer.scoped(Client, make(transport, options))
