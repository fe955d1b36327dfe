import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import * as McpError from "@signalbox/protocol/McpError"
import type { Sink } from "../../Connection.js"

/** By name in lower case. */
export type Headers = Readonly<Record<string, string | ReadonlyArray<string> | undefined>>

/** What is known of a request before its body is read. */
export interface Head {
  readonly method: string
  /** The path and the query. */
  readonly url: string
  readonly headers: Headers
}

export interface Response {
  readonly status: number
  readonly headers: Readonly<Record<string, string>>
  readonly body: string
}

/** How a listener answers one request: either `respond` or `stream`, once. */
export interface Responder {
  /** `bytes`, if given, are the UTF-8 of the body. */
  respond(response: Response, bytes?: ReadonlyArray<Uint8Array>): void
  /** Sends status 200 and these headers now. */
  stream(headers: Readonly<Record<string, string>>): Sink
  /** Calls back when the response is over or the client has gone; at once if that is so already. */
  onClose(listener: () => void): void
}

export const header = (headers: Headers, name: string): string | undefined => {
  const value = headers[name]
  return typeof value === "object" ? value.join(", ") : value
}

const json = { "content-type": "application/json" }
const retrySoon = { ...json, "retry-after": "1" }

export const jsonResponse = (status: number, body: string, more?: Response["headers"]): Response => {
  const headers = status === 503 ? retrySoon : json
  return { status, headers: more === undefined ? headers : { ...headers, ...more }, body }
}

export const emptyResponse = (status: number): Response => ({ status, headers: {}, body: "" })

/** Text stands for an invalid request. */
export const errorResponse = (status: number, error: McpError.McpError | string, id?: JsonRpc.PeerId): Response =>
  jsonResponse(status, JsonRpc.encodeError(id, typeof error === "string" ? McpError.invalidRequest(error) : error))
