import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import * as McpError from "@signalbox/protocol/McpError"
import type { Response } from "./types.js"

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
