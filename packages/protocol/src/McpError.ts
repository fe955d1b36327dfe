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

export const invalidRequest: Make = withCode(Code.InvalidRequest)
export const invalidParams: Make = withCode(Code.InvalidParams)
export const internal: Make = withCode(Code.InternalError)
export const unavailable: Make = withCode(Code.Unavailable)
export const blocked: Make = withCode(Code.Blocked)

export const methodNotFound = (method: string): McpError =>
  new McpError({ code: Code.MethodNotFound, message: `Method not found: ${method.slice(0, 200)}` })

export const resourceNotFound = (uri: string): McpError => invalidParams(`Resource not found: ${uri}`, { uri })

export const missingCapability = (requiredCapabilities: { readonly [name: string]: unknown }): McpError =>
  new McpError({
    code: Code.MissingCapability,
    message: `This call needs a client that supports ${Object.keys(requiredCapabilities).join(" and ")}`,
    data: { requiredCapabilities }
  })
