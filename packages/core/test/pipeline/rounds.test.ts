/** One call is one call to rules, limits and the record, however many rounds it takes. */
import { describe, expect } from "@effect/vitest"
import type * as Mcp from "@signalbox/protocol/Mcp"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import * as TestClock from "effect/TestClock"
import { Mock } from "../../src/Interceptor.js"
import { PauseController } from "../../src/PauseController.js"
import type { Rule } from "../../src/Rules.js"
import { StoreError } from "../../src/StoreError.js"
import type { Entry } from "../../src/TapeRecorder.js"
import { accept, on, rig, scenario, textOf } from "./rig.js"

type Rig = Effect.Effect.Success<ReturnType<typeof rig>>

const limit = (max: number): Rule => ({ name: "slowly", action: "limit", max, per: "1 hour", when: "tool == 'asks'" })
const answering = ({ requestState }: Mcp.Result) => ({ requestState, inputResponses: { sure: accept("asked") } })
const callsIn = (entries: ReadonlyArray<Entry>) => entries.filter(({ tool }) => tool === "asks")

const retrying = ({ call }: Rig, args: JsonObject) =>
  Effect.flatMap(call("asks", args), (first) =>
    first.requestState === undefined ? Effect.succeed(first) : call("asks", args, answering(first))
  )

describe.each([
  { way: "a client that retries", transport: "http", call: retrying },
  { way: "a client that retries on stdio", transport: "stdio", call: retrying },
  { way: "a client with a handshake", transport: "http", call: (r: Rig, args: JsonObject) => r.complete("asks", args) },
  { way: "a model", transport: "http", call: (r: Rig, args: JsonObject) => r.call("nests", { name: "asks", args }) }
] as const)("a call with a question, from $way,", ({ transport, call }) => {
  scenario("counts once against a limit", function* () {
    const world = yield* rig([limit(3)], transport)
    for (const n of [1, 2, 3]) yield* call(world, { n })
    expect(textOf(yield* call(world, { n: 4 }))).toContain("rate limit of 3")
    expect(world.ran.map(({ n }) => n)).toEqual([1, 2, 3])
  })

  scenario("meets an interceptor once each way, under one id", function* () {
    const seen: Array<readonly [string, string, unknown]> = []
    const world = yield* rig(
      [
        {
          name: "watch",
          intercept: ({ tool, phase, call, message }) => {
            if (tool === "asks") seen.push([phase, call, message.params])
          }
        }
      ],
      transport
    )
    yield* call(world, { n: 1 })
    const [{ id, params }] = callsIn(yield* world.entries) as [Entry]
    expect(seen).toEqual([
      ["request", id, params],
      ["response", id, params]
    ])
  })

  scenario("is one entry with its edit and its notice, and its question is a part of it", function* () {
    const world = yield* rig([{ name: "cap", action: "modify", when: "tool == 'asks'", args: { n: 2 } }], transport)
    expect(textOf(yield* call(world, { n: 1 })).match(/set n to 2/g)).toHaveLength(1)
    const entries = yield* world.entries
    expect(callsIn(entries)).toEqual([
      expect.objectContaining({
        outcome: "ok",
        params: { name: "asks", arguments: { n: 1 } },
        modifiedParams: { name: "asks", arguments: { n: 2 } },
        decisions: [{ rule: "cap", phase: "request", action: "modify" }]
      })
    ])
    expect(entries.filter(({ method }) => method === "elicitation/create")).toMatchObject([
      { parent: callsIn(entries)[0]?.id, direction: "server-to-client", result: accept("asked") }
    ])
  })

  scenario("keeps what a rule redacted from the tool and from the record", function* () {
    const hide: Rule = { name: "hide", action: "redact", phase: "request", when: "tool == 'asks'", fields: ["pin"] }
    const world = yield* rig([hide], transport)
    yield* call(world, { pin: "hunter2" })
    expect(world.ran).toMatchObject([{ pin: "[redacted]" }])
    expect(JSON.stringify(callsIn(yield* world.entries))).not.toContain("hunter2")
  })
})

describe.each(["http", "stdio"] as const)("on %s", (transport) => {
  scenario("a state that is sent again begins a new call, which counts", function* () {
    const { call, ran, entries } = yield* rig([limit(2)], transport)
    const retry = answering(yield* call("asks"))
    yield* Effect.replicateEffect(call("asks", {}, retry), 3)
    expect(ran).toHaveLength(2)
    const calls = callsIn(yield* entries)
    expect(calls.map(({ outcome }) => outcome)).toEqual(["ok", "ok", "blocked"])
    expect(new Set(calls.map(({ id }) => id)).size).toBe(3)
  })

  scenario("a call lasts from its first round to its last", function* () {
    const { call, entries } = yield* rig([], transport)
    const retry = answering(yield* call("asks"))
    yield* TestClock.adjust("1 minute")
    yield* call("asks", {}, retry)
    yield* TestClock.adjust("2 hours")
    expect(callsIn(yield* entries)).toMatchObject([{ at: 0, durationMs: 60_000, outcome: "ok" }])
  })

  scenario("a call that nobody retries is recorded as cancelled, with its question", function* () {
    const { call, entries } = yield* rig([], transport)
    const { inputRequests } = yield* call("asks")
    yield* TestClock.adjust("1 hour")
    expect(yield* entries).toMatchObject([{ tool: "asks", outcome: "cancelled", result: { inputRequests } }])
  })
})

describe("among processes on one store", () => {
  const two = Effect.gen(function* () {
    const scope = yield* Scope.make()
    const first = yield* Scope.extend(rig([limit(1)], "http"), scope)
    return { first, second: yield* rig([], "http"), stopFirst: Scope.close(scope, Exit.void) }
  })

  scenario("another takes the retry, and the call still counts and is recorded once", function* () {
    const { first, second, stopFirst } = yield* two
    yield* second.call("asks", {}, answering(yield* first.call("asks")))
    yield* stopFirst
    expect(callsIn(yield* second.entries)).toMatchObject([{ outcome: "ok" }])
  })

  scenario("one that stops records the calls that wait, and they can still be finished", function* () {
    const { first, second, stopFirst } = yield* two
    const retry = answering(yield* first.call("asks"))
    yield* stopFirst
    yield* second.call("asks", {}, retry)
    const calls = callsIn(yield* second.entries)
    expect(calls.map(({ outcome }) => outcome)).toEqual(["cancelled", "ok"])
    expect(calls[0]?.id).not.toBe(calls[1]?.id)
  })
})

scenario("a call goes on while the store fails", function* () {
  const pauses = yield* PauseController
  const broken = { ...pauses, redeem: () => new StoreError({ message: "The disk is full" }) }
  const world = yield* Effect.provideService(rig([limit(1)], "http"), PauseController, broken)
  yield* retrying(world, {})
  expect(callsIn(yield* world.entries)).toMatchObject([{ outcome: "ok" }])
})

scenario("of more than 1,000 calls that wait, the oldest is recorded as cancelled", function* () {
  const { call, entries } = yield* rig([], "stdio")
  for (let n = 0; n <= 1000; n++) yield* call("asks", { n })
  expect(yield* entries).toMatchObject([{ outcome: "cancelled", params: { arguments: { n: 0 } } }])
})

scenario("an interceptor that asks a question of its own sees the answer", function* () {
  const question = { method: "elicitation/create", params: { message: "Why?" } }
  const ask = on("request", "why", ({ tool, message }) =>
    tool === "write" && message.params.inputResponses === undefined
      ? Mock({ resultType: "input_required", inputRequests: { sure: question } })
      : undefined
  )
  const { call, complete, ran, entries } = yield* rig([ask])
  yield* call("write", { n: 1 }, answering(yield* call("write", { n: 1 })))
  yield* complete("write", { n: 2 })
  expect(ran).toEqual([{ n: 1 }, { n: 2 }])
  expect((yield* entries).filter(({ tool }) => tool === "write")).toMatchObject([{ outcome: "ok" }, { outcome: "ok" }])
})
