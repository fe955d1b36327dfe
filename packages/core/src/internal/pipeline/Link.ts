import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import type { Route } from "../../Handler.js"

/** How a request in the pipeline reaches back to whoever sent it. The Server or Client supplies it. */
export interface Link {
  readonly logLevel: Mcp.LogLevel | undefined
  readonly wantsProgress: boolean
  readonly headers: Readonly<Record<string, string>> | undefined
  /** Progress comes without a token: the link adds its own. */
  notify(notification: Mcp.Notification): Effect.Effect<void>
  ask(request: Mcp.Request): Effect.Effect<Mcp.Result, McpError.McpError>
  closeStream(): Effect.Effect<void>
  /** Refuses a request for what only its route reveals. */
  check(route: Route): McpError.McpError | undefined
  withoutPermit<A, E, R>(wait: Effect.Effect<A, E, R>): Effect.Effect<A, E, R>
  /** Completes when the server begins to stop, which no person is likely to beat with a decision. */
  stopping(): Effect.Effect<void>
}

/** For a sender that hears nothing but the answer. */
export const detached: Link = {
  logLevel: undefined,
  wantsProgress: false,
  headers: undefined,
  notify: () => Effect.void,
  ask: ({ method }) => McpError.internal(`This call cannot send ${method} to its caller`),
  closeStream: () => Effect.void,
  check: () => undefined,
  withoutPermit: (wait) => wait,
  stopping: () => Effect.never
}
