import type * as Mcp from "@signalbox/protocol/Mcp"
import type { McpError } from "@signalbox/protocol/McpError"
import type { Revision } from "@signalbox/protocol/Revision"
import type { JsonObject } from "@signalbox/shared/Json"
import type { TimeSpan } from "@signalbox/shared/TimeSpan"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Transport } from "../../Call.js"
import type { ClientError } from "../../ClientError.js"
import type { Description } from "../../Handler.js"

export type Failure = McpError | ClientError

/** Answers a question of the server's. It is interrupted if the server withdraws the question. */
export type Ask = (question: Mcp.Request) => Effect.Effect<Mcp.Result, McpError>

export type Hear = (notification: Mcp.Notification) => Effect.Effect<void>

export interface Log extends JsonObject {
  readonly level: Mcp.LogLevel
  readonly logger?: string | undefined
  readonly data: unknown
}

export interface Options {
  /** Names the server in errors. By default the transport's label does. */
  readonly name?: string | undefined
  readonly clientInfo?: Mcp.Implementation | undefined
  /** Declared beside those that the handlers below imply. */
  readonly capabilities?: Mcp.ClientCapabilities | undefined
  /** "auto", the default, finds the newest that the server speaks. "handshake" leaves out 2026-07-28. */
  readonly revision?: Revision | "handshake" | "auto" | undefined
  /** For each request, counted from its last progress. One minute by default. */
  readonly timeout?: TimeSpan | undefined
  /** For opening the connection and finding the revision. One minute by default. */
  readonly connectTimeout?: TimeSpan | undefined
  /** The least level that the server should log. With `onLog` it is "info" by default. */
  readonly logLevel?: Mcp.LogLevel | undefined
  /** Fields that an accepted form leaves out get the defaults of its schema. */
  readonly onElicit?: ((params: JsonObject) => Effect.Effect<Mcp.ElicitResult, McpError>) | undefined
  readonly onSample?: ((params: JsonObject) => Effect.Effect<Mcp.CreateMessageResult, McpError>) | undefined
  readonly roots?: Effect.Effect<Mcp.ListRootsResult["roots"], McpError> | undefined
  /** Any other question that no call's own `onRequest` takes. `ping` is answered without it. */
  readonly onRequest?: Ask | undefined
  /** Logs that no call's own callback takes. */
  readonly onLog?: ((log: Log) => Effect.Effect<void>) | undefined
  /**
   * Notifications that no call, no `listen` and no `onLog` takes, one at a time. Unless an earlier one is still being
   * handled, this starts before any later message is looked at.
   */
  readonly onNotification?: Hear | undefined
}

/** A call's notifications are handled by the calling fiber, in order and before its result. */
export interface CallOptions {
  /** Counted from the last progress, and not while a question of the call's is open. */
  readonly timeout?: TimeSpan | undefined
  /** Asks for progress. The update comes without its token. */
  readonly onProgress?: ((update: Mcp.Progress) => Effect.Effect<void>) | undefined
  /** With a handshake, this lowers the level of the whole session, and logs below it may come too. */
  readonly logLevel?: Mcp.LogLevel | undefined
  /** Logs known to belong to this call: on its HTTP stream, or when it is the only 2026-07-28 call that wants any. */
  readonly onLog?: ((log: Log) => Effect.Effect<void>) | undefined
  /** Other notifications on this call's HTTP stream, and its logs if there is no `onLog`. */
  readonly onNotification?: Hear | undefined
  /** Requests that a server with a handshake sends on this call's HTTP stream. `request` also asks it its rounds. */
  readonly onRequest?: Ask | undefined
  /** Further `Mcp-Param-*` headers. Those that a listed tool's schema asks for are added by the Client. */
  readonly headers?: Readonly<Record<string, string>> | undefined
  /** Replace the Client's own for this call. A handshake fixes them, so they count in revision 2026-07-28 only. */
  readonly capabilities?: Mcp.ClientCapabilities | undefined
  readonly clientInfo?: Mcp.Implementation | undefined
  /** Leaves errors -32002 and -32042 as they are, to be passed on to a client that has a handshake too. */
  readonly keepErrors?: boolean | undefined
}

/** The low level, which loses nothing. Messages have the shape of revision 2026-07-28, without per-hop `_meta`. */
export interface Core {
  readonly transport: Transport
  /** The revision in use. It can change only when an expired session is replaced. */
  readonly revision: Revision
  /** All that `server/discover` or `initialize` said, with `serverInfo` at the top. */
  readonly server: Description
  /**
   * One round of one request. `input_required` and `task` results come back as they are. Of a server with a
   * handshake, error -32002 becomes -32602, and -32042 becomes `input_required`. Interrupting it cancels it.
   */
  send(request: Mcp.Request, options?: CallOptions): Effect.Effect<Mcp.Result, Failure>
  /** Revision 2026-07-28 has no notifications but cancellation, so there this sends nothing. */
  notify(notification: Mcp.Notification): Effect.Effect<void>
  /** Delivers the changes that `filter` asks for, from when this returns until the scope closes. */
  listen(filter: Mcp.SubscriptionFilter, deliver: Hear): Effect.Effect<void, Failure, Scope.Scope>
  /** Sets the level for calls that name none, and for the session if there is one. */
  setLogLevel(level: Mcp.LogLevel): Effect.Effect<void, Failure>
  /**
   * Waits until the connection has ended for good, and tells why: for a child, with its exit code and last stderr
   * lines. Streamable HTTP has no connection to lose, so there it waits for the Client's scope.
   */
  readonly closed: Effect.Effect<ClientError>
}
