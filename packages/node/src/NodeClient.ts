/** The transports by which a Client reaches a server from Node. */
import type { ClientTransport } from "@signalbox/core/ClientTransport"
import type { RemoteOptions } from "./internal/client/remote.js"
import { sse } from "./internal/client/sse.js"
import { http } from "./internal/client/streamableHttp.js"
import { webSocket } from "./internal/client/webSocket.js"

export type { Authorizer, Challenge, RemoteOptions } from "./internal/client/remote.js"
export { type StdioOptions, stdio } from "./internal/client/stdio.js"
export { http, sse, webSocket }

/**
 * WebSocket for `ws:` and `wss:`. Otherwise Streamable HTTP, or HTTP+SSE if the server refuses that.
 *
 * @example
 * import { Client } from "signalbox/core"
 * import { NodeClient } from "signalbox/node"
 *
 * const client = Client.connect(NodeClient.url({ url: "https://mcp.example.com/mcp" }))
 */
export const url = (options: RemoteOptions): ClientTransport =>
  /^wss?:/i.test(String(options.url)) ? webSocket(options) : { ...http(options), fallback: sse(options) }
