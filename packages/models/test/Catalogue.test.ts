import { describe, expect, it } from "@effect/vitest"
import * as MockAdapter from "@signalbox/testing/MockAdapter"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Schema from "effect/Schema"
import * as TestClock from "effect/TestClock"
import type { Adapter } from "../src/Adapter.js"
import type { Blueprint } from "../src/Blueprint.js"
import { ProviderError } from "../src/ModelError.js"
import * as Parameters from "../src/Parameters.js"
import * as Route from "../src/Route.js"
import { eventually, modelServer, newStore, type Options } from "./modelServer.js"

const { model } = MockAdapter
const provider = (name: string, models: ReadonlyArray<Blueprint>, rest: Partial<Adapter> = {}): Adapter => ({
  ...MockAdapter.make({ provider: name, models }).adapter,
  ...rest
})

const keyless = provider("keyless", [model("k-1")], { missing: "set KEYLESS_KEY" })
const acme = provider("acme", [{ ...model("old"), shutdown: "2020-01-01" }, model("a-1"), model("a-2")])
const other = provider("other", [model("b-1")])
const all = [keyless, acme, other]

const generated = (adapters: ReadonlyArray<Adapter>, options?: Options) =>
  Effect.flatMap(modelServer(adapters, options), ({ tools }) =>
    Effect.map(tools, (list) => list.map(({ name }) => name).filter((name) => name.startsWith("chat_with_")))
  )

describe("choosing", () => {
  it.scoped("gives each configured provider one tool, never for a model with a shutdown date", () =>
    Effect.gen(function* () {
      expect(yield* generated(all)).toEqual(["chat_with_a_1", "chat_with_b_1"])
      expect(yield* generated(all, { default: "a-2" })).toEqual(["chat_with_a_2", "chat_with_b_1"])
      expect(yield* generated(all, { tools: ["old", "k-1", "old"] })).toEqual(["chat_with_old"])
      expect(yield* generated(all, { tools: "all" })).toHaveLength(4)
      const { chat } = yield* modelServer(all)
      expect((yield* chat()).data.model).toBe("a-1")
      expect((yield* chat({ model: "acme/old" })).text).toContain("shutdown date for old is 2020-01-01")
    })
  )

  it.scoped("keeps long tool names short and distinct", () =>
    Effect.gen(function* () {
      const models = ["x", "y"].map((end) => model(`org/${"long.".repeat(20)}:${end}`))
      const names = yield* generated([provider("acme", models)], { tools: "all" })
      expect(new Set(names.filter((name) => /^\w{48}$/.test(name))).size).toBe(2)
    })
  )

  it.scoped("says which variable enables what", () =>
    Effect.gen(function* () {
      const { call, refusal, request } = yield* modelServer([keyless])
      expect(yield* refusal({ model: "k-1" })).toContain(
        "needs the keyless provider, which is not configured: set KEYLESS_KEY"
      )
      expect(yield* refusal()).toMatch(/^No model is available.*keyless: set KEYLESS_KEY/)
      expect((yield* call("list_models")).text).toBe("No model is available.\nTo enable keyless, set KEYLESS_KEY.")
      expect((yield* request("server/discover")).instructions).toContain("KEYLESS_KEY")
    })
  )

  it.scoped("lists available models, and says when it leaves some out", () =>
    Effect.gen(function* () {
      const { call } = yield* modelServer([
        acme,
        provider(
          "router",
          Array.from({ length: 70 }, (_, n) => model(`r${n}`))
        )
      ])
      expect((yield* call("list_models")).text).toContain("And 13 more")
      const { data, text } = yield* call("list_models", { search: "A-1" })
      expect(data.models).toMatchObject([{ id: "a-1", default: true, tool: "chat_with_a_1" }])
      expect(text).toContain(
        "200k context. $1 in, $10 out per million tokens. Takes temperature, reasoning_effort (low|medium|high)"
      )
    })
  )
})

describe("custom models", () => {
  it.scoped("copy another, correct one, or start from the adapter's capabilities", () =>
    Effect.gen(function* () {
      const custom = {
        newer: { provider: "acme", like: "old", contextWindow: 8000, reasoningEfforts: [] },
        "a-1": { provider: "acme", supportsTemperature: false },
        bare: { provider: "other" }
      }
      const { call, chat, refusal } = yield* modelServer(all, { custom })
      expect((yield* call("list_models", { search: "newer" })).data.models).toMatchObject([
        { contextWindow: 8000, maxOutputTokens: 4000, shutdown: undefined, price: { input: 1 } }
      ])
      expect(yield* refusal({ model: "newer", reasoning_effort: "low" })).toContain(
        "'supportsReasoningEffort' is false"
      )
      expect(yield* refusal({ temperature: 1 })).toContain("model 'a-1'")
      expect((yield* chat({ model: "bare" })).data).not.toHaveProperty("cost")
    })
  )
})

describe("registration", () => {
  const one = (change: object) => [provider("p", [{ ...model("m"), ...change }])]
  const taking = (fields: Schema.Struct.Fields) => [
    provider("p", [model("m")], { parameters: Schema.Struct(fields) as never })
  ]
  const { base } = Parameters
  const cases: ReadonlyArray<readonly [string, ReadonlyArray<Adapter>, Options?]> = [
    ["Model 'm': it needs a description", one({ description: "" })],
    ["it needs a timeout above zero", one({ timeout: "soon" })],
    ["its price needs input and output", one({ price: { input: 1 } })],
    ["no rate below zero", one({ price: { input: 1, output: 1, long: { above: 9, input: -1, output: 1 } } })],
    ["It needs a generate function", [provider("p", [], { generate: undefined as never })]],
    ["it needs capabilities", one({ capabilities: undefined })],
    ["it needs the capability 'supportsTools'", one({ capabilities: { contextWindow: 1 } })],
    ["maxOutputTokens exceeds its contextWindow", one(model("m", { contextWindow: 10 }))],
    ["must list reasoningEfforts exactly when", one(model("m", { reasoningEfforts: [] }))],
    ["which is no parameter. Did you mean 'temperature'?", one({ defaults: { temprature: 1 } })],
    ["its default for 'temperature' is not a valid value", one({ defaults: { temperature: 9 } })],
    ["a default that it would refuse", one({ defaults: { reasoning_effort: "max" } })],
    ["'a-1' and 'a.1' would both have the tool name 'chat_with_a_1'", [acme, provider("p", [model("a.1")])]],
    ["Its name is already taken", [acme, provider("acme", [])]],
    ["must include Parameters.base", taking({})],
    ["Parameter 'seed' has no route", taking({ ...base, seed: Schema.Int })],
    [
      "The default of parameter 'n'",
      taking({ ...base, n: Route.adapter(Schema.Int, { description: "n", default: 0.5 }) })
    ],
    [
      "does not state 'supportsX'",
      taking({ ...base, x: Route.adapter(Schema.Int, { description: "x", requires: "supportsX" as never }) })
    ],
    [
      "models.custom.x.provider: unknown provider 'acne'. Did you mean 'acme'?",
      all,
      { custom: { x: { provider: "acne" } } }
    ],
    [
      "models.custom.x.like: acme has no model 'a-11'. Did you mean 'a-1'?",
      all,
      { custom: { x: { provider: "acme", like: "a-11" } } }
    ],
    ["models.default: unknown model 'b-11'. Did you mean 'b-1'?", all, { default: "b-11" }],
    ["models.tools: unknown model 'zzz'.", all, { tools: ["zzz"] }]
  ]
  it.scoped.each(cases)("refuses: %s", ([message, adapters, options]) =>
    Effect.map(Effect.flip(modelServer(adapters, options)), (error) => expect(error.message).toContain(message))
  )
})

describe("discovery", () => {
  const server = () => {
    const state = { asked: 0, answer: Effect.succeed([model("llama:8b")]) as NonNullable<Adapter["discover"]> }
    const discover = Effect.suspend(() => {
      state.asked++
      return state.answer
    })
    return { state, adapter: provider("local", [], { discover }) }
  }

  it.scoped("completes an entry of models.custom with what the provider reports", () =>
    Effect.gen(function* () {
      const { adapter, state } = server()
      state.answer = Effect.succeed([model("llama:8b", { contextWindow: 64_000, supportsTemperature: false })])
      const price = { input: 2, output: 20 }
      const custom = { "llama:8b": { provider: "local", price }, alias: { provider: "local", apiName: "llama:8b" } }
      const { call, chat, refusal } = yield* modelServer([adapter], { custom })
      expect(yield* refusal({ temperature: 1 })).toContain("'supportsTemperature' is false")
      expect((yield* chat({ model: "llama:8b" })).data.cost).toBe(0.0004)
      expect((yield* call("list_models")).data.models).toMatchObject([
        { id: "llama:8b", contextWindow: 64_000, price },
        { id: "alias", contextWindow: 64_000 }
      ])
    })
  )

  it.scoped("tells clients when a new model changes the tools", () =>
    Effect.gen(function* () {
      const { adapter, state } = server()
      const { chat, handler, tools } = yield* modelServer([adapter], { tools: "all" })
      const heard: Array<string> = []
      const caller = { principal: "local", transport: "memory", capabilities: {} } as const
      yield* handler.listen({ toolsListChanged: true }, caller, ({ method }) =>
        Effect.sync(() => void heard.push(method))
      )
      yield* tools
      expect(heard).toEqual([])
      state.answer = Effect.succeed([model("llama:8b"), model("new")])
      yield* TestClock.adjust("3 seconds")
      yield* chat({ model: "new" })
      yield* eventually(Effect.sync(() => heard.length > 0))
      expect((yield* tools).map(({ name }) => name)).toContain("chat_with_new")
      expect(heard).toEqual(["notifications/tools/list_changed"])
    })
  )

  it.scoped("asks only when needed, and again for a name that it has not seen", () =>
    Effect.gen(function* () {
      const { adapter, state } = server()
      const { call, chat } = yield* modelServer([acme, adapter])
      yield* chat()
      expect(state.asked).toBe(0)
      expect((yield* call("chat_with_llama_8b", { instructions: "?" })).failed).toBe(false)
      yield* chat({ model: "llama:8b" })
      expect(state.asked).toBe(1)
      state.answer = Effect.succeed([
        model("a-1"),
        model("q:1"),
        model("q.1"),
        model("q-1"),
        { ...model("bad"), description: "" }
      ])
      yield* TestClock.adjust("3 seconds")
      expect((yield* chat({ model: "local/a-1" })).data.model).toBe("local/a-1")
      const { data, text } = yield* call("list_models", { search: "local" })
      expect(data.models).toHaveLength(4)
      expect(text).toContain("Could not list local: Model 'bad'")
    })
  )

  it.scoped("asks once a minute for a default model that it has, and sooner while it has none", () =>
    Effect.gen(function* () {
      const { adapter, state } = server()
      state.answer = Effect.succeed([])
      const { call, chat, refusal } = yield* modelServer([adapter])
      expect(yield* refusal()).toContain("No model is available")
      state.answer = Effect.succeed([model("llama:8b")])
      yield* TestClock.adjust("3 seconds")
      expect((yield* chat()).data.model).toBe("llama:8b")
      yield* TestClock.adjust("50 seconds")
      yield* Effect.zipRight(chat(), call("list_models"))
      expect(state.asked).toBe(2)
    })
  )

  it.scoped("reports a provider that is down", () =>
    Effect.gen(function* () {
      const { adapter, state } = server()
      state.answer = new ProviderError({ provider: "local", reason: "Network", message: "connection refused" })
      const { refusal } = yield* modelServer([adapter], { default: "llama:8b" })
      expect(yield* refusal()).toMatch(
        /^Model 'llama:8b' cannot be looked up. Could not list local: connection refused/
      )
    })
  )

  it.scoped("lists the tools that it had while a provider hangs", () =>
    Effect.gen(function* () {
      const { adapter, state } = server()
      const { call, chat, tools } = yield* modelServer([adapter])
      const before = yield* tools
      expect((yield* chat()).data.model).toBe("llama:8b")
      state.answer = Effect.never
      yield* TestClock.adjust("2 minutes")
      const listing = yield* Effect.fork(tools)
      yield* eventually(Effect.sync(() => state.asked === 2))
      yield* TestClock.adjust("250 millis")
      expect(yield* Fiber.join(listing)).toEqual(before)
      yield* TestClock.adjust("5 seconds")
      expect((yield* call("list_models")).text).toContain("did not list its models within 5 s")
    })
  )
})

describe("two providers with a name in common", () => {
  const reporting = (name: string, ...ids: ReadonlyArray<string>): Adapter =>
    provider(name, [], { discover: Effect.succeed(ids.map((id) => model(id))) })
  const router = reporting("router", "acme/a-1", "keyless/k-1", "a-2", "local/llama", "llama")
  const providersOf = (turns: ReadonlyArray<{ readonly provider: string }>) => turns.map((turn) => turn.provider)
  const key = (id: string) => ({ principal: "local", project: "/app", id })

  it.scoped("list ids that each lead back to the model listed", () =>
    Effect.gen(function* () {
      const { call, chat, conversations } = yield* modelServer([keyless, acme, router, reporting("local", "llama")])
      const rows = (yield* call("list_models")).data.models as ReadonlyArray<{ id: string; provider: string }>
      expect(rows.filter((row) => row.provider === "router")).toHaveLength(5)
      for (const row of rows) {
        yield* chat({ model: row.id, session_id: row.id })
        yield* chat({ session_id: row.id })
        expect(providersOf(yield* conversations.read(key(row.id))), row.id).toEqual([row.provider, row.provider])
      }
      expect((yield* chat({ model: "acme/a-1" })).data.model).toBe("a-1")
    })
  )

  it.scoped("keep the tool that the config names", () =>
    Effect.gen(function* () {
      const { call } = yield* modelServer([acme, router], { tools: ["acme/a-1"] })
      expect((yield* call("chat_with_acme_a_1", { instructions: "Why?" })).data.model).toBe("router/acme/a-1")
    })
  )

  it.scoped.each(["acme/a-1", "a-2"])("never take over a conversation with the other's %s", (id) =>
    Effect.gen(function* () {
      const store = yield* newStore
      yield* (yield* modelServer([router], { store })).chat({ model: id, session_id: "s" })
      const without = yield* modelServer([acme], { store })
      expect(yield* without.refusal({ session_id: "s" })).toContain("one of 'router', which is no longer configured")
      const both = yield* modelServer([acme, router], { store })
      yield* both.chat({ session_id: "s" })
      expect(providersOf(yield* both.conversations.read(key("s")))).toEqual(["router", "router"])
    })
  )
})
