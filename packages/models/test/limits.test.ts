import { describe, expect, it } from "@effect/vitest"
import * as Tool from "@signalbox/core/Tool"
import type { JsonObject } from "@signalbox/shared/Json"
import * as MockAdapter from "@signalbox/testing/MockAdapter"
import * as Effect from "effect/Effect"
import type { Blueprint } from "../src/Blueprint.js"
import { FileAccess } from "../src/FileAccess.js"
import * as Tokens from "../src/internal/context/tokens.js"
import type { Usage } from "../src/Usage.js"
import { filler, textOf } from "./context/project.js"
import { type Files, tree } from "./context/tree.js"
import { modelServer, type Options } from "./modelServer.js"

const inTree = (files: Files) =>
  Effect.provideServiceEffect(
    FileAccess,
    Effect.sync(() => ({ current: Effect.succeed({ roots: [tree(files)] }) }))
  )
const withFiles = inTree({ ...filler(120), ...filler(12, "core") })

const sizeOf = ({ messages, system, tools }: MockAdapter.Request): number =>
  messages.reduce((sum, one) => sum + Tokens.ofMessage(one), Tokens.estimate(system + JSON.stringify(tools)))

/** Bills the most that the request allows. */
const dearest = (request: MockAdapter.Request) => ({
  text: "Yes",
  usage: { inputTokens: sizeOf(request), outputTokens: request.params.max_tokens ?? 16_000 }
})

/** Looks files up for as long as it is let. */
const curious = (request: MockAdapter.Request) => {
  const isDone = request.tools.length === 0 || textOf(request.messages.slice(-1)).includes("Answer now")
  const path = `src/f${119 - request.messages.length}.ts`
  return { ...dearest(request), toolCalls: isDone ? [] : [{ name: "read_file", arguments: { path } }] }
}

const model = (id: string, contextWindow: number, more: Partial<Blueprint> = {}, can = {}): Blueprint => ({
  ...MockAdapter.model(id, { contextWindow, ...can }),
  ...more
})

const models = [
  model("big", 1_000_000),
  model("small", 64_000, {}, { maxOutputTokens: 32_000 }),
  model("dear", 1_000_000, { price: { input: 5, output: 25, long: { above: 30_000, input: 10, output: 40 } } }),
  model("plain", 1_000_000, {}, { supportsTools: false, supportsMaxTokens: false, maxOutputTokens: 2000 })
]

const setUp = (options: Options = {}, replies: MockAdapter.Options["replies"] = dearest) => {
  const { adapter, requests } = MockAdapter.make({ models, replies })
  return Effect.map(modelServer([adapter], options), (opened) => ({ ...opened, requests }))
}

const inputOf = ({ data }: { readonly data: JsonObject }) => (data.usage as Usage).inputTokens

/** Each sentence of advice in a refusal, as arguments. */
const adviceIn = (text: string): ReadonlyArray<JsonObject> =>
  [...text.matchAll(/With (max_.*?) it would/g)].map(([, advice = ""]) => ({
    ...Object.fromEntries([...advice.matchAll(/(max_\w+) ([\d.]+)/g)].map(([, name, value]) => [name, Number(value)])),
    ...(advice.includes("no max_tokens") && { max_tokens: null })
  }))

describe("models.maxInputTokens", () => {
  it.scoped("is 150,000 by default, and a call may ask for more", () =>
    Effect.gen(function* () {
      const { chat } = yield* setUp()
      const usual = yield* chat({ context: ["."], dry_run: true })
      expect(inputOf(usual)).toBeLessThanOrEqual(150_000)
      expect(inputOf(usual)).toBeGreaterThan(130_000)
      expect(usual.text).toContain("filled to 150,000 tokens at most (models.maxInputTokens)")
      expect(inputOf(yield* chat({ context: ["."], dry_run: true, max_input_tokens: 900_000 }))).toBeGreaterThan(
        200_000
      )
    }).pipe(inTree(filler(500)))
  )

  it.scoped("is passed by priority files and by files named one by one", () =>
    Effect.gen(function* () {
      const { chat } = yield* setUp({ maxInputTokens: 3000 })
      const named = Object.keys(filler(12, "core"))
      for (const args of [{ priority_context: ["core"], context: ["src"] }, { context: [...named, "src"] }]) {
        expect((yield* chat(args)).data.receipt).toMatchObject({ sent: { count: 12 }, searchable: { count: 120 } })
      }
    }).pipe(withFiles)
  )

  it.scoped("does not compact a conversation that began with a larger prompt", () =>
    Effect.gen(function* () {
      const { chat, requests } = yield* setUp({ maxInputTokens: 10_000 }, ["One", "Two"])
      yield* chat({ context: ["src"], session_id: "s", max_input_tokens: 500_000 })
      expect((yield* chat({ session_id: "s" })).text).not.toContain("compacted")
      expect(requests[1]?.messages[0]).toEqual(requests[0]?.messages[0])
    }).pipe(withFiles)
  )

  it.scoped("leaves a full prompt room for look-ups, and for a next turn with the same prefix", () =>
    Effect.gen(function* () {
      const read = { toolCalls: [{ name: "read_file", arguments: { path: "src/f99.ts" } }] }
      const { chat, requests } = yield* setUp({ maxInputTokens: 20_000 }, [read, "One", "Two"])
      yield* chat({ context: ["src"], session_id: "s" })
      yield* chat({ context: ["core/f1.ts"], session_id: "s" })
      const [first, second, third] = requests.map(({ messages }) => textOf(messages))
      expect(Tokens.estimate(first ?? "")).toBeLessThanOrEqual(20_000)
      expect(second).toContain("// marker99")
      expect(third?.startsWith(second ?? "")).toBe(true)
      expect(third?.slice(second?.length)).toContain("// marker1\n")
    }).pipe(withFiles)
  )
})

describe.each(models.map(({ id }) => id))("a call to %s", (id) => {
  it.scoped("never costs more with a lower max_tokens", () =>
    Effect.gen(function* () {
      const { chat } = yield* setUp({ maxInputTokens: 900_000 })
      const limits = id === "plain" ? [undefined] : [undefined, 16_000, 9000, 4000, 300]
      const runs = yield* Effect.forEach(limits, (max_tokens) =>
        chat({ model: id, context: ["."], dry_run: true, max_tokens })
      )
      for (const figures of [
        runs.map(inputOf),
        ...["cost", "maxCost"].map((key) => runs.map(({ data }) => data[key]))
      ]) {
        expect(figures).toEqual(figures.map(Number).sort((a, b) => b - a))
      }
    }).pipe(withFiles)
  )

  it.scoped("keeps every request within max_input_tokens", () =>
    Effect.gen(function* () {
      const { chat, requests } = yield* setUp({ maxToolRounds: 4 }, curious)
      yield* chat({ model: id, context: ["."], max_input_tokens: 12_000 })
      expect(Math.max(...requests.map(sizeOf))).toBeLessThanOrEqual(12_000)
      expect(Math.min(...requests.map(sizeOf))).toBeGreaterThan(6000)
    }).pipe(withFiles)
  )

  it.scoped.each([0.08, 0.3, 1])(
    "is answered within a max_cost of %d, however much the model says and reads",
    (max_cost) =>
      Effect.gen(function* () {
        const { chat, requests, spent } = yield* setUp({}, (request) =>
          id === "plain"
            ? { text: "Yes", usage: { inputTokens: sizeOf(request), outputTokens: 2000 } }
            : curious(request)
        )
        const { failed, text } = yield* chat({ model: id, context: ["."], max_cost })
        expect(failed, text).toBe(false)
        expect(textOf(requests[0]?.messages ?? [])).toContain("// marker")
        expect((yield* spent)[0]?.cost).toBeLessThanOrEqual(max_cost)
      }).pipe(withFiles)
  )

  it.scoped.each([
    { max_input_tokens: 2000, priority_context: ["core"], context: ["src"] },
    { max_cost: 0.001, priority_context: ["core"] },
    { max_cost: 0.001, max_input_tokens: 10, priority_context: ["core"], context: ["src"] },
    { max_input_tokens: 10, context: ["src"] },
    { max_cost: 0 },
    { max_input_tokens: 500, instructions: "Why is that so? ".repeat(1000) },
    { max_cost: 0.0001, tools: ["look"] }
  ])("that cannot fit is refused with values that do (%#)", (args) =>
    Effect.gen(function* () {
      const others = [Tool.make({ name: "look", run: () => Effect.succeed("Nothing") })]
      const { chat, refusal, requests } = yield* setUp({ others })
      const asked = { model: id, ...args, ...(id === "plain" && { tools: [] }) }
      const [advice] = adviceIn(yield* refusal(asked))
      expect([requests, advice]).toEqual([[], expect.any(Object)])
      expect(yield* chat({ ...asked, ...advice })).toMatchObject({ failed: false })
    }).pipe(withFiles)
  )

  it.scoped.each([0.07, 0.12])("that a budget of %d refuses gets advice that works at once", (daily) =>
    Effect.gen(function* () {
      const asked = { model: id, context: ["."], ...(id === "small" && { max_tokens: 32_000 }) }
      const options = { budget: { daily: id === "plain" ? daily / 2 : daily } }
      const text = yield* (yield* setUp(options)).refusal(asked)
      const advice = adviceIn(text)
      expect(advice.length, text).toBeGreaterThan(0)
      for (const change of advice) {
        const { chat } = yield* setUp(options, id === "plain" ? ["Yes"] : curious)
        expect(yield* chat({ ...asked, ...change }), text).toMatchObject({ failed: false })
      }
    }).pipe(withFiles)
  )
})

describe("max_cost", () => {
  it.scoped("changes nothing about files that it pays for", () =>
    Effect.gen(function* () {
      const { chat } = yield* setUp()
      const asked = { context: ["src"], max_tokens: 1000, dry_run: true }
      const { data } = yield* chat(asked)
      expect((yield* chat({ ...asked, max_cost: Number(data.maxCost) * 1.1 })).data.receipt).toEqual(data.receipt)
    }).pipe(withFiles)
  )

  it.scoped("ends a turn whose model goes on calling tools, before it is passed", () =>
    Effect.gen(function* () {
      const others = [Tool.make({ name: "look", run: () => Effect.succeed("Nothing") })]
      const { refusal, spent } = yield* setUp({ others }, (request) => ({
        ...dearest(request),
        toolCalls: [{ name: "look" }]
      }))
      expect(yield* refusal({ tools: ["look"], max_cost: 0.1 })).toContain("would pass max_cost")
      expect((yield* spent)[0]?.cost).toBeLessThanOrEqual(0.1)
    })
  )

  it.scoped("is refused for a model without a price, unless it is local", () =>
    Effect.gen(function* () {
      const unpriced = (provider: string) =>
        MockAdapter.make({ provider, models: [{ ...MockAdapter.model(provider), price: undefined }] }).adapter
      const { call, refusal } = yield* modelServer([unpriced("near"), { ...unpriced("far"), local: false }])
      expect(yield* refusal({ model: "far", max_cost: 1 })).toContain("has no price, so max_cost cannot limit it")
      expect((yield* call("chat_with_near", { instructions: "Why?", max_cost: 0 })).failed).toBe(false)
    })
  )
})

describe("a panel", () => {
  const asked = { instructions: "Why?", models: ["big", "dear", "small"], combine_with: "big", context: ["src"] }

  it.scoped("shares one max_cost among its members and its combiner", () =>
    Effect.gen(function* () {
      const { call, spent } = yield* setUp({}, curious)
      const { data } = yield* call("consult_panel", { ...asked, max_cost: 0.9 })
      expect(data).toMatchObject({ failed: [], combined: { model: "big", cost: expect.any(Number) } })
      expect((yield* spent).reduce((total, { cost }) => total + cost, 0)).toBeLessThanOrEqual(0.9)
    }).pipe(withFiles)
  )

  it.scoped.each([
    [{}, { max_cost: 0.01, priority_context: ["core"] }],
    [{}, { max_cost: 0.01, max_input_tokens: 1000, priority_context: ["core"] }],
    [{ budget: { daily: 0.8 } }, {}]
  ] as const)("asks nobody unless it can ask all, and says what would do (%#)", ([options, args]) =>
    Effect.gen(function* () {
      const { call, requests } = yield* setUp(options)
      const advice = adviceIn((yield* call("consult_panel", { ...asked, ...args })).text)
      expect([requests, advice.length]).toEqual([[], 1])
      expect((yield* call("consult_panel", { ...asked, ...args, ...advice[0] })).data).toMatchObject({ failed: [] })
    }).pipe(withFiles)
  )
})
