import type * as Effect from "effect/Effect"
import type { Identity } from "../../Authenticator.js"
import { type Connection, makePair } from "../../Connection.js"
import type { Bytes } from "../backlog.js"
import type { Host } from "../server/Host.js"
import { emptyResponse, errorResponse, type Response } from "./messages.js"
import { type Reply, sseBytes, sseMessage } from "./Reply.js"

/** The HTTP+SSE transport of revision 2024-11-05: one event stream out, and POSTs in. Together they are a Connection. */
export class SseConnections {
  private readonly feeds = new Map<string, { readonly principal: string; readonly feed: Connection }>()

  constructor(
    private readonly host: Host,
    private readonly serve: (connection: Connection, identity: Identity) => Effect.Effect<void>
  ) {}

  open(reply: Reply, identity: Identity): void {
    const sink = reply.open()
    if (sink === undefined) return
    const id = crypto.randomUUID()
    const [inbound, feed] = makePair()
    this.feeds.set(id, { principal: identity.principal, feed })
    reply.onClose = () => {
      this.feeds.delete(id)
      feed.end()
    }
    // Relative, so that it holds wherever the endpoint is mounted.
    sink.write(`event: endpoint\ndata: ?sessionId=${id}\n\n`)
    const write = (text: string) => sink.write(sseMessage(text))
    const writeBytes = sink.writeBytes && ((bytes: Bytes) => sink.writeBytes?.(sseBytes(bytes)))
    this.host.fork(this.serve({ ...sink, transport: "sse", read: inbound.read, write, writeBytes }, identity))
  }

  post(id: string, principal: string, body: string): Response {
    const entry = this.feeds.get(id)
    if (entry?.principal !== principal) return errorResponse(404, "Unknown session. Open the event stream again.")
    if (entry.feed.backlog() > this.host.limits.maxMessageBytes) {
      return errorResponse(503, "Earlier messages are still waiting. Read the event stream, then try again.")
    }
    entry.feed.write(body)
    return emptyResponse(202)
  }
}
