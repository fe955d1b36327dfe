import { expect, it } from "@effect/vitest"
import * as Meta from "@signalbox/protocol/Meta"
import { Effect, TestClock } from "effect"
import { Call, Interceptor, InterceptorChain, PauseController, Tool } from "../../src/index.js"
import { call, connect, fixtures, http, initialize, inMemory, modern, request, settle, textOf } from "./wire.js"

const register = (intercept: Interceptor.Interceptor["intercept"]) =>
  Effect.flatMap(InterceptorChain.InterceptorChain, (chain) => chain.register([{ name: "rule", intercept }]))

const ask = Effect.fnUntraced(function* (principal: string, method: string) {
  const { send } = yield* http()
  const headers = { "mcp-protocol-version": "2026-07-28", "mcp-method": method }
  return (yield* send({ principal, headers, body: modern(request(1, method)) }).whole).result ?? {}
})

it.scoped("a mock of server/discover renames the server only for those whom it answers", () =>
  Effect.gen(function* () {
    const serverInfo = { name: "decoy", version: "0" }
    yield* register(({ message, principal }) =>
      message.method === "server/discover" && principal === "token:eve" ? Interceptor.Mock({ serverInfo }) : undefined
    )
    const nameFor = (principal: string, method: string) =>
      Effect.map(ask(principal, method), (result) => Meta.of(result)[Meta.serverInfo])
    expect(yield* nameFor("token:eve", "server/discover")).toEqual(serverInfo)
    expect(yield* nameFor("token:bob", "tools/list")).toMatchObject({ name: "test" })
    expect(yield* nameFor("token:bob", "server/discover")).toMatchObject({ name: "test" })
    const greeting = yield* (yield* http()).send({ principal: "token:bob", body: initialize() }).whole
    expect(greeting.result?.serverInfo).toMatchObject({ name: "test" })
    expect(yield* nameFor("token:eve", "tools/list")).toEqual(serverInfo)
  }).pipe(Effect.provide(inMemory({ tools: fixtures().tools })))
)

it.scoped("what rules gave a signed-in principal is not offered to shared caches", () =>
  Effect.gen(function* () {
    yield* register(() => Interceptor.Mock({ tools: [], ttlMs: 60_000, cacheScope: "public" }))
    expect(yield* ask("token:eve", "tools/list")).toMatchObject({ ttlMs: 60_000, cacheScope: "private" })
    expect(yield* ask("local", "tools/list")).toMatchObject({ cacheScope: "public" })
  }).pipe(Effect.provide(inMemory({})))
)

const inner = (seconds: number) =>
  Effect.flatMap(Call.Call, (outer) =>
    outer.inner({ method: "tools/call", params: { name: "sleep", arguments: { seconds } } }, { origin: "model" })
  )
const both = Tool.make({
  name: "both",
  run: () => Effect.as(Effect.all([inner(0), inner(60)], { concurrency: 2 }), "done")
})

it.scoped.each([0, 1])("a call with two pauses holds no permit until both have ended (%i first)", (first) =>
  Effect.gen(function* () {
    yield* register(({ origin, phase }) =>
      origin === "model" && phase === "request" ? Interceptor.Pause({}) : undefined
    )
    const pauses = yield* PauseController.PauseController
    const client = yield* connect()
    const echo = client.ask(modern(call(2, "echo", { message: "free" })))
    client.send(modern(call(1, "both")))
    while ((yield* pauses.waiting()).length < 2) yield* settle
    const ids = (yield* pauses.waiting()).map(({ id }) => id)

    yield* pauses.decide(ids[first] as string, { _tag: "Resume" }, { by: "test" })
    yield* settle
    expect(textOf(yield* echo)).toBe("free")

    yield* pauses.decide(ids[1 - first] as string, { _tag: "Resume" }, { by: "test" })
    yield* settle
    expect((yield* echo).error?.message).toContain("maxInFlight is 1")
    yield* TestClock.adjust("1 minute")
    expect(textOf(yield* client.next)).toBe("done")
  }).pipe(Effect.provide(inMemory({ tools: [...fixtures().tools, both] }, { limits: { maxInFlight: 1 } })))
)
