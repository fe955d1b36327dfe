import type * as Mcp from "@signalbox/protocol/Mcp"
import type { McpError } from "@signalbox/protocol/McpError"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type { Call, Caller } from "./Call.js"
import { mergeHandlers } from "./HandlerMerge.js"

/** What a client learns from `server/discover` or `initialize`. Further fields reach it too. */
export interface Description extends JsonObject {
  readonly capabilities: Mcp.ServerCapabilities
  readonly instructions?: string | undefined
  /** Replaces the Server's own name and version. */
  readonly serverInfo?: Mcp.Implementation | undefined
}

/** @internal What a server's name stands for. */
export interface Target {
  /** A digest of how it is reached, secrets included. */
  readonly id: string
  /** The same for a person, without secrets. */
  readonly label: string
}

/** A request that has found its owner and not run yet. Interceptors judge exactly what `run` will do. */
export interface Route {
  /** With the real tool named, and arguments that came as JSON strings decoded. */
  readonly request: Mcp.Request
  /** The upstream server that will get it. */
  readonly server?: string | undefined
  /** @internal */
  readonly target?: Target | undefined
  /** The tool that it calls. */
  readonly tool?: Mcp.Tool | undefined
  readonly run: Effect.Effect<Mcp.Result, McpError, Call>
}

/** Takes a change to one subscriber. It never waits for a slow one. */
export type Deliver = (notification: Mcp.Notification) => Effect.Effect<void>

/** Serves requests, all in the shape of revision 2026-07-28 and without per-hop `_meta`. */
export interface Service {
  describe(caller: Caller): Effect.Effect<Description, McpError>
  /** Finds what would serve a request, without serving it. `undefined` means "not mine". */
  route(request: Mcp.Request, caller: Caller): Effect.Effect<Route | undefined, McpError>
  /** Delivers the changes that `filter` asks for, from when this returns until the scope closes. */
  listen(filter: Mcp.SubscriptionFilter, caller: Caller, deliver: Deliver): Effect.Effect<void, McpError, Scope.Scope>
  /** Takes a client's notification. Cancellations never come here: they interrupt `run`. */
  notify(notification: Mcp.Notification, caller: Caller): Effect.Effect<void>
}

export class Handler extends Context.Tag("signalbox/Handler")<Handler, Service>() {}

/**
 * A Handler from the parts that it needs. The rest do nothing.
 *
 * @example
 * import { Effect } from "effect"
 * import { Handler } from "signalbox/core"
 *
 * const status = Handler.make({
 *   route: (request) =>
 *     Effect.succeed(request.method === "acme/status" ? { request, run: Effect.succeed({ up: true }) } : undefined)
 * })
 */
export const make = (parts: Partial<Service>): Service => ({
  describe: () => Effect.succeed({ capabilities: {} }),
  route: () => Effect.succeed(undefined),
  listen: () => Effect.void,
  notify: () => Effect.void,
  ...parts
})

/**
 * Serves several Handlers as one. Lists are joined, and a name that two of them have belongs to the first.
 *
 * @example
 * import { Effect } from "effect"
 * import { Handler, Tool, Toolbox } from "signalbox/core"
 * import { Gateway } from "signalbox/gateway"
 *
 * const handler = Effect.all([
 *   Toolbox.make({ tools: [Tool.make({ name: "ping", run: () => Effect.succeed("Pong") })] }),
 *   Gateway.make({ upstreams: [{ name: "docs", target: { url: "https://docs.example.com/mcp" } }] })
 * ]).pipe(Effect.map(Handler.merge))
 */
export const merge = (handlers: ReadonlyArray<Service>): Service =>
  handlers.length === 1 && handlers[0] !== undefined ? handlers[0] : mergeHandlers(handlers)

/**
 * Provides a Handler to `Server.layer`.
 *
 * @example
 * import { Layer } from "effect"
 * import { Handler, Server, Services } from "signalbox/core"
 *
 * const empty = Handler.layer(Handler.make({}))
 * const server = Server.layer({ name: "empty", version: "1.0.0" }).pipe(Layer.provide([empty, Services.layerMemory]))
 */
export const layer = (handler: Service): Layer.Layer<Handler> => Layer.succeed(Handler, handler)
