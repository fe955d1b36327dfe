import { createServer, type IncomingMessage, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { text } from "node:stream/consumers"
import { constants, createBrotliCompress, createDeflate, createGzip } from "node:zlib"
import { expect, it } from "@effect/vitest"
import * as Client from "@signalbox/core/Client"
import * as Effect from "effect/Effect"
import { WebSocketServer } from "ws"
import * as NodeClient from "../../src/NodeClient.js"

interface Exchange {
  readonly request: IncomingMessage
  readonly response: ServerResponse
  readonly id?: number
  readonly params?: { readonly name?: string }
  /** The JSON-RPC method, or the HTTP method of a request without a body. */
  readonly method: string
}

const json = { "content-type": "application/json" }
const stream = { "content-type": "text/event-stream" }
const result = (id: number | undefined, value: object = { content: [] }) =>
  JSON.stringify({ jsonrpc: "2.0", id, result: value })

/** A server with sessions. What `odd` handles, by returning anything, departs from good behaviour. */
const serve = Effect.fnUntraced(function* (odd: (exchange: Exchange, seen: ReadonlyArray<Exchange>) => unknown) {
  const seen: Array<Exchange> = []
  const count = (method: string) => seen.filter((each) => each.method === method).length
  const listener = createServer(async (request, response) => {
    const exchange = { request, response, method: request.method, ...JSON.parse((await text(request)) || "{}") }
    seen.push(exchange)
    if (odd(exchange, seen)) return
    if (exchange.id === undefined) return void response.writeHead(request.method === "GET" ? 405 : 202).end()
    const greeting = exchange.method === "initialize" ? { protocolVersion: "2025-11-25" } : undefined
    response.writeHead(200, { ...json, "mcp-session-id": `s${count("initialize")}` }).end(result(exchange.id, greeting))
  })
  yield* Effect.acquireRelease(
    Effect.promise(() => new Promise<void>((resolve) => listener.listen(0, "127.0.0.1", resolve))),
    () => Effect.sync(() => listener.close().closeAllConnections())
  )
  const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/key-in-path`
  const connect = (options?: Partial<NodeClient.RemoteOptions>, transport = NodeClient.http) =>
    Client.connect(transport({ url, ...options }), { revision: "handshake" })
  return { seen, count, connect, listener }
})

const onCall = (respond: (exchange: Exchange) => unknown) => (exchange: Exchange) =>
  exchange.method === "tools/call" && (respond(exchange) ?? true)

it.scopedLive("keeps its sockets, and ends its session when it closes", () =>
  Effect.gen(function* () {
    const { seen, connect } = yield* serve(
      onCall(({ response, id }) => response.writeHead(200, stream).end(`data: ${result(id)}\n\n`))
    )
    yield* Effect.scoped(Effect.flatMap(connect(), (client) => Effect.repeatN(client.callTool("a"), 30)))
    expect(new Set(seen.map(({ request }) => request.socket)).size).toBeLessThan(4)
    expect(seen.at(-1)).toMatchObject({ method: "DELETE", request: { headers: { "mcp-session-id": "s1" } } })
  })
)

it.scopedLive.each<[string, (exchange: Exchange) => unknown, string]>([
  ["dies before its headers", ({ response }) => response.destroy(), "Lost"],
  [
    "dies after its headers",
    ({ response }) => response.writeHead(200, stream).write(": hi\n\n", () => response.destroy()),
    "Lost"
  ],
  [
    "dies within its body",
    ({ response }) => response.writeHead(200, json).write("{", () => response.destroy()),
    "Lost"
  ],
  ["cannot resume", ({ response }) => response.writeHead(200, stream).end("id: 1\nretry: 1\ndata:\n\n"), "Lost"],
  [
    "answers with a page",
    ({ response }) => response.writeHead(200, { "content-type": "text/html" }).end("<p>"),
    "Invalid"
  ],
  ["answers with nothing", ({ response }) => response.writeHead(202).end(), "Invalid"],
  ["sends an endless body", ({ response }) => response.writeHead(200, json).write("x".repeat(9000)), "Invalid"],
  [
    "sends an endless event",
    ({ response }) => response.writeHead(200, stream).write(`data: ${"x".repeat(9000)}`),
    "Invalid"
  ],
  ["is overloaded", ({ response }) => response.writeHead(502).end("Bad gateway"), "Refused"],
  [
    "redirects elsewhere",
    ({ response }) => response.writeHead(307, { location: "http://127.0.0.1:1/" }).end(),
    "Refused"
  ],
  ["wants a token", ({ response }) => response.writeHead(401).end(), "Unauthorized"]
])("fails a call, sent once, when the server %s", ([, respond, reason]) =>
  Effect.gen(function* () {
    const { connect, count } = yield* serve(onCall(respond))
    const client = yield* connect({ maxMessageBytes: 1000 })
    const error = yield* Effect.flip(client.callTool("a"))
    expect([error, count("tools/call")]).toMatchObject([{ reason }, 1])
    expect(error.message).toMatch(/^http:\/\/127\.0\.0\.1:\d+: /)
    expect(yield* client.listTools).toEqual([])
  })
)

it.scopedLive("resumes from the last whole event, as often as the stream breaks", () =>
  Effect.gen(function* () {
    const { connect, count } = yield* serve(({ request, response, method }, seen) => {
      const id = seen.find((each) => each.method === "tools/call")?.id
      const tick = (progress: number) =>
        `id: e${progress}\r\nretry: 1\r\ndata: ${JSON.stringify({ jsonrpc: "2.0", method: "notifications/progress", params: { progressToken: id, progress } })}\r\n\r\n`
      const from = method === "tools/call" ? "start" : String(request.headers["last-event-id"])
      const next = { start: tick(1) + tick(2).slice(0, 40), e1: tick(2), e2: `data: ${result(id)}\n\n` }[from]
      if (next !== undefined) response.writeHead(200, stream).write(next, () => response.destroy())
      return next
    })
    const steps: Array<number> = []
    yield* (yield* connect()).callTool(
      "a",
      {},
      { onProgress: ({ progress }) => Effect.sync(() => steps.push(progress)) }
    )
    expect([steps, count("tools/call")]).toEqual([[1, 2], 1])
  })
)

it.scopedLive.each([
  [404, ""],
  [400, "No valid session ID provided"]
] as const)("shakes hands again and resends once after status %s", ([status, body]) =>
  Effect.gen(function* () {
    const { connect, count } = yield* serve(
      ({ request, response, method }) =>
        method === "tools/call" && request.headers["mcp-session-id"] === "s1" && response.writeHead(status).end(body)
    )
    const client = yield* connect()
    yield* Effect.replicateEffect(client.callTool("a"), 3, { concurrency: 3 })
    expect(count("initialize")).toBe(2)
  })
)

it.scopedLive("does not take a call's own error for an expired session", () =>
  Effect.gen(function* () {
    const error = { code: -32602, message: "Unknown session_id" }
    const { connect, count } = yield* serve(
      onCall(({ response, id }) => response.writeHead(400, json).end(JSON.stringify({ jsonrpc: "2.0", id, error })))
    )
    expect([yield* Effect.flip((yield* connect()).callTool("a")), count("tools/call")]).toMatchObject([error, 1])
  })
)

it.scopedLive("follows a redirect within the origin, with its headers", () =>
  Effect.gen(function* () {
    const { connect, seen } = yield* serve(
      ({ request, response }) => request.url !== "/mcp/" && response.writeHead(307, { location: "/mcp/" }).end()
    )
    yield* (yield* connect({ headers: { "X-Key": "k" } })).callTool("a")
    expect(seen.at(-1)?.request).toMatchObject({ url: "/mcp/", headers: { "x-key": "k" } })
  })
)

it.scopedLive("explains options and endpoints that it cannot use, without quoting secrets", () =>
  Effect.gen(function* () {
    const { connect } = yield* serve(({ response, method }) =>
      method === "GET"
        ? response.writeHead(200, stream).end("event: endpoint\ndata: http://127.0.0.1:1/post\n\n")
        : response.writeHead(403).end()
    )
    const why = (...args: Parameters<typeof connect>) =>
      Effect.map(Effect.flip(connect(...args)), ({ message }) => message)
    expect(yield* why({ url: "localhost:80/secret" })).toBe("The server: Its URL must begin with http:// or https://")
    expect(yield* why({ headers: { "x-key": "secret\n" } })).toMatch(/^(?!.*secret).*x-key/)
    expect(yield* why({}, NodeClient.sse)).toContain("another origin")
    expect(yield* why({}, NodeClient.webSocket)).toContain("HTTP status 200")
  })
)

it.scopedLive("names itself, unless it is given another name", () =>
  Effect.gen(function* () {
    const { connect, seen } = yield* serve(() => false)
    const names = () => [...new Set(seen.splice(0).map(({ request }) => request.headers["user-agent"]))]
    yield* Effect.scoped(connect())
    yield* Effect.ignore(connect({}, NodeClient.webSocket))
    yield* Effect.ignore(connect({}, NodeClient.sse))
    expect(names()).toEqual([expect.stringMatching(/^signalbox\/\d/)])
    yield* connect({ headers: { "User-Agent": "mine" } })
    expect(names()).toEqual(["mine"])
  })
)

it.scopedLive("does not take a firewall's refusal for a call to sign in", () =>
  Effect.gen(function* () {
    const { connect } = yield* serve(({ response }) => response.writeHead(403).end("<h1>Blocked</h1>"))
    const auth = { token: () => Effect.succeed(undefined), refused: () => Effect.dieMessage("Asked to sign in") }
    expect((yield* Effect.flip(connect({ auth }))).message).toContain("firewall")
  })
)

it.scopedLive.each([
  ["gzip", createGzip],
  ["deflate", createDeflate],
  ["br", createBrotliCompress]
] as const)("reads bodies and open streams in %s, within the limit", ([encoding, compress]) =>
  Effect.gen(function* () {
    const { connect } = yield* serve(
      onCall(({ response, id, params }) => {
        const body = compress(encoding === "br" ? {} : { flush: constants.Z_SYNC_FLUSH })
        const isStream = params?.name === "stream"
        body.pipe(response.writeHead(200, { ...(isStream ? stream : json), "content-encoding": encoding }))
        if (isStream) body.write(`data: ${result(id)}\n\n`, () => body.flush())
        else body.end(result(id, { content: [], padding: params?.name === "bomb" ? "x".repeat(1e6) : undefined }))
      })
    )
    const client = yield* connect({ maxMessageBytes: 10_000 })
    expect((yield* Effect.flip(client.callTool("bomb"))).message).toContain("over 10000 bytes")
    expect([yield* client.callTool("body"), yield* client.callTool("stream")]).toEqual([
      { content: [] },
      { content: [] }
    ])
  })
)

it.scopedLive("fails a call whose body cannot be decompressed", () =>
  Effect.gen(function* () {
    const { connect } = yield* serve(
      onCall(({ response, id }) => response.writeHead(200, { ...json, "content-encoding": "gzip" }).end(result(id)))
    )
    expect(yield* Effect.flip((yield* connect()).callTool("a"))).toMatchObject({ reason: "Lost" })
  })
)

/** As the official SDK writes it, with the id last. The tool's name is the length of its answer. */
const sized = ({ id, method, params }: Pick<Exchange, "id" | "method" | "params">): string => {
  const answer = { content: [], padding: "x".repeat(Number(params?.name ?? 0)) }
  return JSON.stringify({
    result: method === "initialize" ? { protocolVersion: "2025-11-25" } : answer,
    jsonrpc: "2.0",
    id
  })
}

it.scopedLive.each(["sse", "webSocket"] as const)("over %s, fails only the calls whose answers are too large", (name) =>
  Effect.gen(function* () {
    let events: ServerResponse | undefined
    const { connect, listener } = yield* serve((exchange) => {
      const { method, id, response } = exchange
      if (method === "GET") events = response.writeHead(200, stream)
      if (method === "GET") return response.write("event: endpoint\ndata: /post\n\n") || true
      if (id !== undefined) events?.write(`event: message\r\ndata: ${sized(exchange)}\r\n\r\n`)
      return response.writeHead(202).end()
    })
    new WebSocketServer({ server: listener }).on("connection", (socket) =>
      socket.on("message", (data) => {
        const message = JSON.parse(String(data))
        if (message.id !== undefined) socket.send(sized(message))
      })
    )
    const client = yield* connect({ maxMessageBytes: 1000 }, name === "sse" ? NodeClient.sse : NodeClient.webSocket)
    const outcomes = yield* Effect.forEach(
      ["500000", "1", "1500", "300000", "2"],
      (size) => Effect.match(client.callTool(size), { onSuccess: () => "ok", onFailure: ({ message }) => message }),
      { concurrency: "unbounded" }
    )
    const tooLarge = expect.stringContaining("over 1000 bytes")
    expect(outcomes).toEqual([tooLarge, "ok", tooLarge, tooLarge, "ok"])
  })
)

it.scopedLive("reads on past a notification that is too large", () =>
  Effect.gen(function* () {
    const log = JSON.stringify({
      method: "notifications/message",
      params: { data: "x".repeat(200_000) },
      jsonrpc: "2.0"
    })
    const { connect } = yield* serve(
      onCall(({ response, id }) => response.writeHead(200, stream).end(`data: ${log}\n\ndata: ${result(id)}\n\n`))
    )
    expect(yield* (yield* connect({ maxMessageBytes: 1000 })).callTool("a")).toEqual({ content: [] })
  })
)

it.scopedLive("follows any redirect of a GET within the origin", () =>
  Effect.gen(function* () {
    const { connect, seen } = yield* serve(
      ({ request, response }) => request.url !== "/sse/" && response.writeHead(301, { location: "/sse/" }).end()
    )
    yield* Effect.ignore(connect({}, NodeClient.sse))
    expect((yield* Effect.flip(connect())).message).toContain("It redirects to")
    expect(seen.map(({ request }) => request.url)).toEqual(["/key-in-path", "/sse/", "/key-in-path"])
  })
)
