/** A round-robin HTTP proxy, with no memory of who served whom. */
import { once } from "node:events"
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { buffer } from "node:stream/consumers"
import type { Sandbox } from "./sandbox.js"

export interface Forwarded {
  readonly target: string
  readonly method: string
  readonly body: string
  readonly lastEventId: string | undefined
  /** Breaks this request's connections, as a network would. */
  cut(): void
}

export interface Balancer {
  readonly url: string
  /** The `/mcp` URLs that take turns. A test may change them. */
  targets: ReadonlyArray<string>
  readonly forwarded: ReadonlyArray<Forwarded>
}

export const balancer = async (box: Sandbox, targets: ReadonlyArray<string>): Promise<Balancer> => {
  const forwarded: Array<Forwarded> = []
  const forward = async (incoming: IncomingMessage, reply: ServerResponse) => {
    const body = await buffer(incoming)
    const { method = "GET", headers } = incoming
    const target = self.targets[forwarded.length % self.targets.length] ?? ""
    const cut = () => void reply.destroy()
    forwarded.push({ target, method, body: body.toString(), lastEventId: headers["last-event-id"]?.toString(), cut })
    const outgoing = request(target, { method, headers: { ...headers, host: new URL(target).host }, agent: false })
    outgoing.on("response", (response) => {
      reply.writeHead(response.statusCode ?? 502, response.headers).flushHeaders()
      response.on("error", cut).pipe(reply)
    })
    reply.on("close", () => outgoing.destroy())
    outgoing.on("error", cut).end(body)
  }
  const server = createServer((incoming, reply) => forward(incoming, reply).catch(() => reply.destroy()))
  await once(server.listen(0, "127.0.0.1"), "listening")
  box.defer(() => server.close().closeAllConnections())
  const self = { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`, targets, forwarded }
  return self
}
