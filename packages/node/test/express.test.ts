import { once } from "node:events"
import type { AddressInfo } from "node:net"
import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer"
import { expect, it } from "@effect/vitest"
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js"
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js"
import * as McpHttpApp from "@signalbox/core/McpHttpApp"
import * as Server from "@signalbox/core/Server"
import * as Services from "@signalbox/core/Services"
import * as Tool from "@signalbox/core/Tool"
import * as Toolbox from "@signalbox/core/Toolbox"
import { printJson } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import express, { type RequestHandler } from "express"

const echo = Tool.fromJsonSchema({
  name: "echo",
  inputSchema: { type: "object" },
  run: (args) => Effect.succeed(printJson(args))
})

const server = Server.layer({ name: "echo", version: "1", limits: { maxMessageBytes: 2000 } }).pipe(
  Layer.provide([Toolbox.layer({ tools: [echo] }), Services.layerMemory])
)

const behind = Effect.fnUntraced(function* (middleware: RequestHandler) {
  const app = yield* Effect.provide(McpHttpApp.make(), yield* Layer.build(server))
  const handler = yield* NodeHttpServer.makeHandler(app)
  const listener = express().use(middleware).all("/mcp", handler).listen(0, "127.0.0.1")
  yield* Effect.addFinalizer(() => Effect.sync(() => listener.close().closeAllConnections()))
  yield* Effect.promise(() => once(listener, "listening"))
  return new URL(`http://127.0.0.1:${(listener.address() as AddressInfo).port}/mcp`)
})

const post = (url: URL, body: string) =>
  Effect.promise(async () => {
    const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" }
    const response = await fetch(url, { method: "POST", headers, body })
    return { status: response.status, text: await response.text() }
  })

it.scopedLive.each([
  ["express.json()", express.json()],
  ["express.text()", express.text({ type: "*/*" })],
  ["express.raw()", express.raw({ type: "*/*" })],
  ["a parser of another type", express.urlencoded()]
] as const)("serves the official client behind %s", ([, parser]) =>
  Effect.gen(function* () {
    const url = yield* behind(parser)
    const client = new Client({ name: "test", version: "1" })
    yield* Effect.addFinalizer(() => Effect.promise(() => client.close()))
    yield* Effect.promise(() => client.connect(new StreamableHTTPClientTransport(url) as Transport))
    const result = yield* Effect.promise(() => client.callTool({ name: "echo", arguments: { word: "häst" } }))
    expect(result.content).toEqual([{ type: "text", text: '{"word":"häst"}' }])
    expect(yield* post(url, JSON.stringify({ long: "ä".repeat(1000) }))).toMatchObject({ status: 413 })
  })
)

it.scopedLive("keeps a long number where the parser keeps the bytes", () =>
  Effect.gen(function* () {
    const url = yield* behind(express.json({ verify: (request, _, rawBody) => Object.assign(request, { rawBody }) }))
    const params = '{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}'
    const { text } = yield* post(
      url,
      `{"jsonrpc":"2.0","id":9007199254740993,"method":"initialize","params":${params}}`
    )
    expect(text).toContain('"id":9007199254740993')
  })
)

it.scopedLive("says so when middleware has read the body and dropped it", () =>
  Effect.gen(function* () {
    const url = yield* behind((request, _, next) => void request.resume().on("end", next))
    expect(yield* post(url, "{}")).toMatchObject({ status: 500, text: expect.stringContaining("Mount MCP ahead") })
  })
)
