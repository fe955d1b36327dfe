import { describe, expect, it } from "@effect/vitest"
import * as Tool from "@signalbox/core/Tool"
import * as MockAdapter from "@signalbox/testing/MockAdapter"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/TestClock"
import { PromptTooLong, ProviderError } from "../src/ModelError.js"
import { eventually, modelServer } from "./modelServer.js"

// The mock's 16,000 tokens of output cost $0.16, so that is what a request without max_tokens reserves.
const dear = { text: "Yes", usage: { inputTokens: 0, outputTokens: 10_000 } }

describe("the daily budget", () => {
  it.scoped("admits only as many parallel calls as could all be paid for", () =>
    Effect.gen(function* () {
      const gate = yield* Effect.makeLatch(false)
      const { adapter, requests } = MockAdapter.make({ replies: () => Effect.as(gate.await, dear) })
      const { chat, spent } = yield* modelServer([adapter], { budget: { daily: 0.4 } })
      const calls = yield* Effect.forEach([1, 2, 3, 4, 5], (n) => Effect.fork(chat({ instructions: `Question ${n}` })))
      yield* eventually(Effect.sync(() => calls.filter((call) => call.unsafePoll() !== null).length === 3))
      yield* gate.open
      const refused = (yield* Fiber.joinAll(calls)).filter(({ failed }) => failed)
      expect(refused[0]?.text).toContain("of $0.40 left ($0.00 spent, $0.32 reserved for requests in progress)")
      expect(requests).toHaveLength(2)
      expect(yield* spent).toMatchObject([{ requests: 2, cost: 0.2, reserved: 0 }])
    })
  )

  it.scoped("names a max_tokens that fits, counts each principal apart, and starts anew at midnight", () =>
    Effect.gen(function* () {
      const { adapter } = MockAdapter.make({ replies: () => dear })
      const { call, chat, refusal } = yield* modelServer([adapter], { budget: { dailyPerPrincipal: 0.2 } })
      yield* chat()
      const advised = Number(/budget of 'local'.*With max_tokens (\d+) or less/.exec(yield* refusal())?.[1])
      expect((yield* chat({ max_tokens: advised + 1 })).failed).toBe(true)
      expect((yield* chat({ max_tokens: advised })).failed).toBe(false)
      expect((yield* chat({ dry_run: true })).failed).toBe(false)
      expect((yield* call("chat", { instructions: "Why?" }, "other")).failed).toBe(false)
      yield* TestClock.adjust("1 day")
      expect((yield* chat()).failed).toBe(false)
    })
  )

  it.scoped("is foreseen by a dry run, which says the most that a call can cost", () =>
    Effect.gen(function* () {
      const { chat, spent } = yield* modelServer([MockAdapter.make().adapter], { budget: { daily: 0.1 } })
      const { data, text } = yield* chat({ dry_run: true })
      expect(data).toMatchObject({ dry_run: true, cost: expect.closeTo(0.08), maxCost: expect.closeTo(0.16) })
      expect(text).toMatch(/budget would refuse.*With max_tokens.*about \$0\.08\d+ assuming 8000 out, at most \$0\.16/s)
      expect((yield* chat({ dry_run: true, max_tokens: 1000 })).text).not.toContain("refuse")
      expect(yield* spent).toEqual([])
    })
  )

  it.scoped("is asked again before each round of tool results is sent", () =>
    Effect.gen(function* () {
      const { adapter, requests } = MockAdapter.make({ replies: () => ({ ...dear, toolCalls: [{ name: "look" }] }) })
      const others = [Tool.make({ name: "look", run: () => Effect.succeed("Nothing") })]
      const { refusal, spent } = yield* modelServer([adapter], { others, budget: { daily: 0.3 } })
      expect(yield* refusal({ tools: ["look"] })).toContain("$0.20 spent")
      expect(requests).toHaveLength(2)
      expect(yield* spent).toMatchObject([{ requests: 2, cost: 0.2, reserved: 0 }])
    })
  )

  it.scoped("refuses a model without a price, unless it is local", () =>
    Effect.gen(function* () {
      const unpriced = (provider: string) =>
        MockAdapter.make({ provider, models: [{ ...MockAdapter.model(provider), price: undefined }] }).adapter
      const { chat, refusal } = yield* modelServer([unpriced("near"), { ...unpriced("far"), local: false }], {
        budget: { daily: 0 }
      })
      expect(yield* refusal({ model: "far" })).toContain("has no price")
      expect((yield* chat({ model: "near" })).failed).toBe(false)
    })
  )
})

describe("spend", () => {
  const fault = { provider: "mock", reason: "Network", message: "Gone" } as const

  it.scoped.each([
    { name: "a request that was turned down", reply: new ProviderError(fault), booked: [] },
    { name: "a prompt that was too long", reply: new PromptTooLong(fault), booked: [] },
    {
      name: "a reply that broke off",
      reply: new ProviderError({ ...fault, accepted: true }),
      booked: [{ requests: 1, outputTokens: 0, reserved: 0 }]
    },
    { name: "an empty reply", reply: "", booked: [{ requests: 1, cost: 0.0002, reserved: 0 }] }
  ])("of $name is what the provider would bill", ({ booked, reply }) =>
    Effect.gen(function* () {
      const { chat, spent } = yield* modelServer([MockAdapter.make({ replies: () => reply }).adapter])
      expect((yield* chat()).failed).toBe(true)
      expect(yield* spent).toMatchObject(booked)
    })
  )

  it.scoped("of a conversation includes its failed turns", () =>
    Effect.gen(function* () {
      const { call, chat } = yield* modelServer([MockAdapter.make({ replies: ["", "Yes"] }).adapter])
      yield* Effect.repeatN(chat({ session_id: "s" }), 1)
      expect((yield* call("list_conversations")).data.conversations).toMatchObject([{ turns: 1, cost: 0.0004 }])
    })
  )
})
