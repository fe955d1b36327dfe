import * as Schema from "effect/Schema"

/** The server gave no answer. An answer that is an error is an `McpError`. The message holds no secret. */
export class ClientError extends Schema.TaggedError<ClientError>()("ClientError", {
  /**
   * - `Unreachable`: the request was not sent, so it is safe to send again.
   * - `Lost`: the connection ended first. The request may have run.
   * - `TimedOut`: the request was cancelled. It may have run.
   * - `Unauthorized`: the server wants a sign-in, or refused ours.
   * - `SessionExpired`: the server has forgotten the session. The Client opens another by itself.
   * - `Refused`: an HTTP status that came without a JSON-RPC error.
   * - `Invalid`: what the server sent is not MCP, is too large, or does not fit the Schema.
   */
  reason: Schema.Literal("Unreachable", "Lost", "TimedOut", "Unauthorized", "SessionExpired", "Refused", "Invalid"),
  message: Schema.String,
  status: Schema.optional(Schema.Number)
}) {}
