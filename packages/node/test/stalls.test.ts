import { once } from "node:events"
import { connect } from "node:net"
import { expect, it, vi } from "@effect/vitest"
import { Call, Server, Services, Tool, Toolbox } from "@signalbox/core"
import { Effect, Layer } from "effect"
import { WebSocket } from "ws"
import { call, initialize, modern, request } from "../../core/test/server/wire.js"
import * as NodeServer from "../src/NodeServer.js"

const flood = Tool.make({
  name: "flood",
  run: () => Effect.forever(Effect.delay(Call.log("error", "x".repeat(1_000_000)), 1))
})

const server = Server.layer({ name: "test", version: "1", limits: { shutdownGrace: 0 } }).pipe(
  Layer.provide([Toolbox.layer({ tools: [flood] }), Services.layerMemory])
)

const untilLoad = (holds: (load: Server.Load) => boolean, meanwhile = () => {}) =>
  Effect.gen(function* () {
    const { load } = yield* Server.Server
    while (!holds(yield* load)) yield* Effect.map(Effect.sleep(10), meanwhile)
    return yield* load
  })

it.scopedLive("pipelined requests end with their connection", () =>
  Effect.gen(function* () {
    const { port } = yield* NodeServer.listen({ port: 0 })
    const body = JSON.stringify(modern(request(1, "subscriptions/listen", { notifications: {} })))
    const head = [
      "POST /mcp HTTP/1.1",
      "host: localhost",
      "content-type: application/json",
      `content-length: ${body.length}`,
      "mcp-protocol-version: 2026-07-28",
      "mcp-method: subscriptions/listen"
    ]
    const socket = connect(port, "127.0.0.1")
    socket.write(`${head.join("\r\n")}\r\n\r\n${body}`.repeat(3))
    expect((yield* untilLoad(({ clients }) => clients === 3)).clients).toBe(3)
    socket.destroy()
    expect((yield* untilLoad(({ clients }) => clients === 0)).clients).toBe(0)
  }).pipe(Effect.provide(server))
)

it.scopedLive("a WebSocket that is not read is dropped with its calls, and a quiet one is kept", () =>
  Effect.gen(function* () {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] })

    const { url } = yield* NodeServer.listen({ port: 0 })
    yield* Effect.addFinalizer(() => Effect.sync(() => vi.useRealTimers()))
    const [stalled, quiet] = [new WebSocket(url), new WebSocket(url)]
    yield* Effect.promise(() => Promise.all([once(stalled, "open"), once(quiet, "open")]))
    stalled.on("error", () => {}).send(JSON.stringify(initialize()))
    yield* Effect.promise(() => once(stalled, "message"))
    stalled.send(JSON.stringify(call(1, "flood")))
    stalled.pause()
    yield* untilLoad(({ inFlight }) => inFlight === 1)
    yield* untilLoad(
      ({ clients, inFlight }) => clients < 2 && inFlight === 0,
      () => void vi.advanceTimersByTime(15_000)
    )
    quiet.send(JSON.stringify(request(1, "ping")))
    expect(String(yield* Effect.promise(() => once(quiet, "message")))).toContain('"result":{}')
    for (const socket of [stalled, quiet]) socket.terminate()
  }).pipe(Effect.provide(server))
)
