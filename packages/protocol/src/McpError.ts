import * as Schema from "effect/Schema"

export const Code = {
  ParseError: -32700,
  InvalidRequest: -32600,
  MethodNotFound: -32601,
  InvalidParams: -32602,
  InternalError: -32603,
  /** Ours: a limit is reached or the server is stopping. The call did not run and can be sent again. */
  Unavailable: -32000,
  /** Ours: an interceptor, a rule or a person refused the message. */
  Blocked: -32003,
  /** Handshake revisions only. */
  ResourceNotFound: -32002,
  /** Revision 2025-11-25 only. */
  UrlElicitationRequired: -32042,
  HeaderMismatch: -32020,
  MissingCapability: -32021,
  UnsupportedRevision: -32022
} as const

/** The `error` member of a JSON-RPC response. */
export interface ErrorObject {
  readonly code: number
  readonly message: string
  readonly data?: unknown
}

/** A JSON-RPC error, as it travels on the wire. */
export class McpError extends Schema.TaggedError<McpError>()("McpError", {
  code: Schema.Number,
  message: Schema.String,
  data: Schema.optional(Schema.Unknown)
}) {}

const withCode =
  (code: number) =>
  (message: string, data?: unknown): McpError =>
    new McpError({ code, message, data })

type Make = (message: string, data?: unknown) => McpError

/**
 * The message is not a request that can be served.
 *
 * @example
 * import { McpError } from "signalbox/protocol"
 *
 * const error = McpError.invalidRequest("This server takes no batches")
 */
export const invalidRequest: Make = withCode(Code.InvalidRequest)
/**
 * The request's parameters are wrong.
 *
 * @example
 * import { McpError } from "signalbox/protocol"
 *
 * const error = McpError.invalidParams("The cursor has expired", { cursor: "8" })
 */
export const invalidParams: Make = withCode(Code.InvalidParams)
/**
 * The server failed. The caller reads the message, so keep secrets out of it.
 *
 * @example
 * import { McpError } from "signalbox/protocol"
 *
 * const error = McpError.internal("The index is damaged")
 */
export const internal: Make = withCode(Code.InternalError)
/**
 * The call did not run, and can be sent again.
 *
 * @example
 * import { McpError } from "signalbox/protocol"
 *
 * const error = McpError.unavailable("The index is being rebuilt. Try again in a minute.")
 */
export const unavailable: Make = withCode(Code.Unavailable)
/**
 * An interceptor, a rule or a person refused the message.
 *
 * @example
 * import { McpError } from "signalbox/protocol"
 *
 * const error = McpError.blocked("No deployments on Fridays")
 */
export const blocked: Make = withCode(Code.Blocked)

/**
 * Nothing here serves the method.
 *
 * @example
 * import { Mcp, McpError } from "signalbox/protocol"
 *
 * const refuse = (request: Mcp.Request) => McpError.methodNotFound(request.method)
 */
export const methodNotFound = (method: string): McpError =>
  new McpError({ code: Code.MethodNotFound, message: `Method not found: ${method.slice(0, 200)}` })

/**
 * No resource has this URI. A client with a handshake gets its own revision's code.
 *
 * @example
 * import { Effect } from "effect"
 * import { Resource } from "signalbox/core"
 * import { McpError } from "signalbox/protocol"
 *
 * const notes = Resource.template({
 *   name: "note",
 *   uriTemplate: "notes://{name}",
 *   read: ({ name }, uri) => (name === "todo" ? Effect.succeed("Buy milk") : McpError.resourceNotFound(uri))
 * })
 */
export const resourceNotFound = (uri: string): McpError => invalidParams(`Resource not found: ${uri}`, { uri })

/**
 * The call needs capabilities that the client has not declared.
 *
 * @example
 * import { McpError } from "signalbox/protocol"
 *
 * const error = McpError.missingCapability({ elicitation: { form: {} } })
 */
export const missingCapability = (requiredCapabilities: { readonly [name: string]: unknown }): McpError =>
  new McpError({
    code: Code.MissingCapability,
    message: `This call needs a client that supports ${Object.keys(requiredCapabilities).join(" and ")}`,
    data: { requiredCapabilities }
  })
