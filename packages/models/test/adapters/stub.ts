/** A provider on loopback that records what it is sent and replies from a script. */
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { text } from "node:stream/consumers"
import { afterAll, beforeAll, beforeEach } from "vitest"

export interface Seen {
  readonly method: string
  readonly path: string
  readonly headers: IncomingHttpHeaders
  readonly raw: string
  readonly body: Record<string, unknown>
  /** Settles when the response or its connection ends. */
  readonly closed: Promise<unknown>
}

export type Responder = (response: ServerResponse, request: Seen) => unknown

export interface Stub {
  readonly url: string
  readonly seen: ReadonlyArray<Seen>
  /** Each request takes the next responder, and the last one stays. */
  readonly script: (...responders: ReadonlyArray<Responder>) => void
}

/** One server for the file, with a fresh script and record for each test. */
export const useStub = (): Stub => {
  let responders: ReadonlyArray<Responder> = []
  const seen: Array<Seen> = []
  let next = 0
  const server = createServer(async (request, response) => {
    const closed = new Promise((resolve) => response.once("close", resolve))
    const raw = await text(request)
    const { method = "", url: path = "", headers } = request
    const entry = { method, path, headers, raw, body: raw.startsWith("{") ? JSON.parse(raw) : {}, closed }
    seen.push(entry)
    await (responders[next++] ?? responders.at(-1) ?? json({}, 418))(response, entry)
  })
  const script = (...given: ReadonlyArray<Responder>): void => {
    responders = given
    next = 0
    seen.length = 0
  }
  beforeAll(() => new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve)))
  beforeEach(() => script())
  afterAll(() => void server.close().closeAllConnections())
  return {
    get url() {
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
    },
    seen,
    script
  }
}

export const json =
  (body: unknown, status = 200, headers: Record<string, string> = {}): Responder =>
  (response) =>
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body))

export const frames = (events: ReadonlyArray<unknown>): string =>
  events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join("")

const begin = (response: ServerResponse): ServerResponse =>
  response.writeHead(200, { "content-type": "text/event-stream" })

export const sse =
  (...events: ReadonlyArray<unknown>): Responder =>
  (response) =>
    begin(response).end(frames(events))

/** Sends the events and keeps the connection open. */
export const hang =
  (...events: ReadonlyArray<unknown>): Responder =>
  (response) =>
    begin(response).write(frames(events))

/** Sends the events and breaks the connection. */
export const cut =
  (...events: ReadonlyArray<unknown>): Responder =>
  (response) =>
    begin(response).write(frames(events), () => response.destroy())

export const forwardTo =
  (url: string): Responder =>
  async (response, { path, raw }) => {
    const answer = await fetch(url + path, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: raw
    })
    response.writeHead(answer.status, { "content-type": answer.headers.get("content-type") ?? "" })
    response.end(await answer.text())
  }

export const byPath =
  (routes: Record<string, Responder>): Responder =>
  (response, request) =>
    (routes[request.path] ?? json({ error: "not found" }, 404))(response, request)
