/** The refusals that read the same in every dialect and on every transport. */
import * as McpError from "@signalbox/protocol/McpError"
import type { Host } from "./Host.js"

export const tooLarge = (limit: number): McpError.McpError =>
  McpError.invalidRequest(`The message is larger than ${limit} bytes. Send less, or raise maxMessageBytes.`)

export const stopping = (): McpError.McpError => McpError.unavailable("The server is shutting down. Try again shortly.")

export const unsupportedRevision = (host: Host, requested: string): McpError.McpError =>
  new McpError.McpError({
    code: McpError.Code.UnsupportedRevision,
    message: `Unsupported protocol version. This server speaks ${host.revisions.join(", ")}.`,
    data: { supported: host.revisions, requested }
  })
