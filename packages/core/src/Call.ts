import type * as Mcp from "@signalbox/protocol/Mcp"
import type { McpError } from "@signalbox/protocol/McpError"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Identity } from "./Authenticator.js"
import type { Observation } from "./Observer.js"

export type Transport = "stdio" | "http" | "sse" | "websocket" | "memory"

/** Who decided to make a call: the connected client, or a model that it consults. */
export type Origin = "client" | "model"

/** The principal of every caller that did not have to sign in. */
export const localPrincipal = "local"

/** The way back to a client that has a session, outside any call. */
export interface Peer {
  request(request: Mcp.Request): Effect.Effect<Mcp.Result, McpError>
  notify(notification: Mcp.Notification): Effect.Effect<void>
  /** Closes when the session ends in this process. */
  readonly scope: Scope.Scope
}

export interface Caller {
  readonly principal: string
  /** From the token of this request. A Server always sets them, and they are empty without sign-in. */
  readonly roles?: ReadonlyArray<string> | undefined
  /** The verified claims of an OAuth access token. */
  readonly claims?: Identity["claims"]
  readonly transport: Transport
  readonly client?: Mcp.Implementation | undefined
  readonly capabilities: Mcp.ClientCapabilities
  /** A client of revision 2026-07-28 has no session, and so no peer. */
  readonly session?: string | undefined
  readonly peer?: Peer | undefined
}

export interface InnerOptions {
  /** By default the origin of the parent call. */
  readonly origin?: Origin | undefined
  /** Does the work, given the request as the interceptors left it. By default the server's Handler does. */
  readonly run?: ((request: Mcp.Request) => Effect.Effect<Mcp.Result, McpError, Call>) | undefined
}

/** Whatever is sent after the call has been answered is dropped, so work may outlive its call. */
export interface Service {
  /** Unique across processes. Tapes and history know the call by it. */
  readonly id: string
  /** The request that runs, with the Handler's own `requestState` and without per-hop `_meta`. */
  readonly request: Mcp.Request
  readonly caller: Caller
  readonly origin: Origin
  /** 0 for a client's call, and one more for each inner call. */
  readonly depth: number
  /** The least level that the caller wants logged, if it wants logs. */
  readonly logLevel: Mcp.LogLevel | undefined
  readonly wantsProgress: boolean
  /** The `Mcp-Param-*` headers that the tool's schema does not account for. An intermediary forwards them. */
  readonly headers: Readonly<Record<string, string>> | undefined
  /** @internal Present while telemetry is on. An intermediary sends through it, so that the trace carries on. */
  readonly observation?: Pick<Observation, "forward"> | undefined
  /** A value that does not exceed the last one is raised just above it, so `progress: 0` is a heartbeat. */
  progress(update: Mcp.Progress): Effect.Effect<void>
  log(level: Mcp.LogLevel, data: unknown, logger?: string): Effect.Effect<void>
  /** Sends any notification as part of this call. Progress and logs follow the rules of the two above. */
  notify(notification: Mcp.Notification): Effect.Effect<void>
  /** Asks a caller that has a `peer`, as part of this call. Tools use `Input`, which serves every caller. */
  ask(request: Mcp.Request): Effect.Effect<Mcp.Result, McpError>
  /** Closes the HTTP stream, if the caller can resume it, and carries on. */
  readonly closeStream: Effect.Effect<void>
  /** Sends a request through the pipeline as a child of this call, on this call's permit. */
  inner(request: Mcp.Request, options?: InnerOptions): Effect.Effect<Mcp.Result, McpError>
  /** How long this call and its inner calls have been paused for a person. Deadlines leave this time out. */
  pausedMillis(): number
  /** Completes when the server begins to stop. An interruption after that is not the caller's cancellation. */
  readonly stopping: Effect.Effect<void>
}

/** The call being served: who made it, and how to talk to them meanwhile. */
export class Call extends Context.Tag("signalbox/Call")<Call, Service>() {}

/**
 * Tells the caller how far the call is, if it asked for progress.
 *
 * @example
 * import { Effect } from "effect"
 * import { Call, Tool } from "signalbox/core"
 *
 * const build = Tool.make({
 *   name: "build",
 *   run: () => Effect.as(Call.progress({ progress: 1, total: 2, message: "Linking" }), "Built")
 * })
 */
export const progress = (update: Mcp.Progress): Effect.Effect<void, never, Call> =>
  Effect.flatMap(Call, (call) => call.progress(update))

/**
 * Sends the caller a log message, if it wants that level.
 *
 * @example
 * import { Effect } from "effect"
 * import { Call, Tool } from "signalbox/core"
 *
 * const ping = Tool.make({ name: "ping", run: () => Effect.as(Call.log("info", "Pinged"), "Pong") })
 */
export const log = (level: Mcp.LogLevel, data: unknown, logger?: string): Effect.Effect<void, never, Call> =>
  Effect.flatMap(Call, (call) => call.log(level, data, logger))
