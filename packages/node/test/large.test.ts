/** A large result is written as bytes, which each transport frames in its own way. */
import { PassThrough } from "node:stream"
import { expect, it } from "@effect/vitest"
import { Client as Official, SSEClientTransport } from "@modelcontextprotocol/client"
import { Call, Client, Server, Services, Tool, Toolbox } from "@signalbox/core"
import { Effect, Layer } from "effect"
import { streamConnection } from "../src/internal/streamConnection.js"
import * as NodeClient from "../src/NodeClient.js"
import * as NodeServer from "../src/NodeServer.js"

const text = 'a "line" of 日本語 🙂\n'.repeat(60_000)

const read = Tool.make({
  name: "read",
  run: () => Effect.flatMap(Call.Call, (call) => Effect.as(call.progress({ progress: 1 }), text))
})

const server = Server.layer({ name: "test", version: "1" }).pipe(
  Layer.provide([Toolbox.layer({ tools: [read] }), Services.layerMemory])
)

it.scopedLive.each([
  ["http", "handshake"],
  ["http", "2026-07-28"],
  ["websocket", "handshake"]
] as const)("carries a large result, alone and after progress: %j", ([transport, revision]) =>
  Effect.gen(function* () {
    const listener = yield* NodeServer.listen({ port: 0 })
    const url = transport === "websocket" ? listener.url.replace("http", "ws") : listener.url
    const client = yield* Client.connect(NodeClient.url({ url }), {
      revision
    })
    expect(client.transport).toBe(transport)
    for (const options of [{}, { onProgress: () => Effect.void }]) {
      const { content } = yield* client.send({ method: "tools/call", params: { name: "read" } }, options)
      expect(content).toEqual([{ type: "text", text }])
    }
  }).pipe(Effect.scoped, Effect.provide(server))
)

it.scopedLive("carries a large result over HTTP+SSE", () =>
  Effect.gen(function* () {
    const { url } = yield* NodeServer.listen({ port: 0 })
    const client = new Official({ name: "test", version: "1" })
    yield* Effect.addFinalizer(() => Effect.promise(() => client.close()))
    yield* Effect.promise(() => client.connect(new SSEClientTransport(new URL(url))))
    const { content } = yield* Effect.promise(() => client.callTool({ name: "read" }))
    expect(content).toEqual([{ type: "text", text }])
  }).pipe(Effect.scoped, Effect.provide(server))
)

it.live("reads on past a large answer on stdio, but not past a large notification, and closes only after both", () =>
  Effect.gen(function* () {
    const input = new PassThrough()
    const { read } = streamConnection(input, new PassThrough(), 32 * 1024 * 1024)
    const [answer, notification, small] = [
      { id: 1, result: { text } },
      { method: "notifications/message", params: { text } },
      { id: 2, result: {} }
    ].map((message) => JSON.stringify({ jsonrpc: "2.0", ...message }))
    input.end(`${answer}\r\n${notification}\n${small}\n`)
    const frames: Array<unknown> = []
    yield* Effect.ignore(Effect.forever(Effect.map(read, (some) => frames.push(...some))))
    expect(frames).toEqual([notification, small, answer])
  })
)
