import { describe, expect, it } from "@effect/vitest"
import * as MockAdapter from "@signalbox/testing/MockAdapter"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Adapter from "../src/Adapter.js"
import { type Capabilities, reasoning } from "../src/Capabilities.js"
import { parametersOf } from "../src/internal/routes.js"
import * as Parameters from "../src/Parameters.js"
import * as Route from "../src/Route.js"
import * as Usage from "../src/Usage.js"
import { modelServer } from "./modelServer.js"

const thinker = MockAdapter.model("think-1.5", { supportsTemperature: false, supportsWebSearch: false })
const plain = MockAdapter.model("plain", reasoning())
const setUp = Effect.suspend(() => {
  const mock = MockAdapter.make({ models: [thinker, plain] })
  return Effect.map(modelServer([mock.adapter]), (made) => ({ ...made, requests: mock.requests }))
})

describe("validation", () => {
  it.scoped.each([
    [
      { temperature: 0 },
      "Parameter 'temperature' is not supported by model 'think-1.5' because its 'supportsTemperature' is false"
    ],
    [{ reasoning_effort: "max" }, "with the value 'max' because its 'reasoningEfforts' are low, medium, high"],
    [{ reasoning_effort: "hgh" }, "with the value 'hgh' because its 'reasoningEfforts' are low, medium, high"],
    [{ context: "a.ts" }, "Parameter 'context': must be a list of strings"],
    [{ images: Array(21).fill("a.png") }, "Parameter 'images': may have 20 entries at most"],
    [{ max_tokens: 16_001 }, "with the value 16001 because its 'maxOutputTokens' is 16000"],
    [{ max_tokens: 1.5 }, "Parameter 'max_tokens': "],
    [{ temprature: 1 }, "Unknown parameter 'temprature'. Did you mean 'temperature'?"],
    [{ modle: "plain" }, "Unknown parameter 'modle'. Did you mean 'model'?"],
    [{ instructions: null }, "Parameter 'instructions' is required."],
    [{ instructions: " \n" }, "Parameter 'instructions': must not be empty"],
    [{ session_id: "a\nb" }, "Parameter 'session_id': must be at most 200 characters, on one line"],
    [{ model: 3 }, "Parameter 'model' must be a string"],
    [{ model: "think-15x" }, "Unknown model 'think-15x'. Did you mean 'think-1.5'?"],
    [{ structured_output_schema: { $ref: "#/nope" } }, "the $ref '#/nope' points to nothing"],
    [{ structured_output_schema: { properties: { a: { type: "str" } } } }, '"str" is not a type'],
    [{ structured_output_schema: { required: true } }, "must be arrays"],
    [{ structured_output_schema: { pattern: "(" } }, "Invalid regular expression"]
  ] as const)("refuses %j before anything is sent", ([args, message]) =>
    Effect.gen(function* () {
      const { refusal, requests } = yield* setUp
      expect(yield* refusal(args)).toContain(message)
      expect(requests).toEqual([])
    })
  )

  it.scoped("decodes JSON strings, but leaves a prompt that looks like JSON as text", () =>
    Effect.gen(function* () {
      const { chat, requests } = yield* setUp
      const args = { model: "plain", instructions: "[1]", temperature: "0.5", web_search: "true", tools: "[]" }
      expect((yield* chat(args)).data.answer).toBe("You asked: [1]")
      expect(requests[0]?.params).toEqual({ temperature: 0.5, web_search: true, tools: [] })
    })
  )

  it.scoped("takes null, false and [] as asking for nothing", () =>
    Effect.gen(function* () {
      const { chat, requests } = yield* setUp
      expect(
        (yield* chat({ model: null, temperature: null, web_search: false, session_id: "" })).data.session_id
      ).toMatch(/^\w{12}$/)
      expect(requests[0]?.params).toEqual({})
    })
  )

  it.scoped("publishes only what a model supports, and says why the rest is refused", () =>
    Effect.gen(function* () {
      const { call, tools } = yield* setUp
      const { inputSchema } = (yield* tools).find(({ name }) => name === "chat_with_think_1_5") ?? {}
      expect(inputSchema).toMatchObject({
        type: "object",
        required: ["instructions"],
        properties: { reasoning_effort: { enum: ["low", "medium", "high"] }, max_tokens: { maximum: 16_000 } }
      })
      expect(inputSchema?.properties).not.toHaveProperty("temperature")
      const { text } = yield* call("chat_with_think_1_5", { instructions: "?", temperature: "1", web_search: true })
      expect(text).toMatch(/^Parameter 'temperature' is not supported.*\nParameter 'web_search' is not supported/)
    })
  )

  it.scoped("validates local tools too", () =>
    Effect.gen(function* () {
      const { call } = yield* setUp
      expect((yield* call("list_conversations", { limt: 1 })).text).toContain("Did you mean 'limit'?")
      expect((yield* call("list_conversations", { limit: 0 })).failed).toBe(true)
    })
  )
})

describe("an adapter's own parameters", () => {
  interface Own extends Capabilities {
    readonly supportsSeed: boolean
  }
  const route = Route.forCapabilities<Own>()
  const blueprint = (id: string, supportsSeed: boolean) => ({
    ...plain,
    id,
    capabilities: { ...plain.capabilities, supportsSeed }
  })
  const seeded = Adapter.make({
    provider: "own",
    parameters: Schema.Struct({
      ...Parameters.base,
      seed: route.adapter(Schema.Int, { description: "Seed", default: 7, requires: "supportsSeed" }),
      tone: route.prompt(Schema.String, { description: "Tone", order: 0 }),
      thread: route.session(Schema.String, { description: "Thread" })
    }),
    capabilities: blueprint("", false).capabilities,
    models: [
      blueprint("with", true),
      blueprint("without", false),
      { ...blueprint("tuned", true), defaults: { seed: 9 } }
    ],
    validate: ({ seed }) => (seed === 13 ? "Unlucky." : undefined),
    generate: (prompt, params, { session }) =>
      Effect.succeed({
        text: JSON.stringify({ params, session, sent: prompt.messages }),
        stopReason: "stop",
        usage: Usage.zero
      })
  })
  const both = modelServer([seeded, MockAdapter.make().adapter])

  it.scoped("go where their routes say, with defaults only for models that can take them", () =>
    Effect.gen(function* () {
      const { chat } = yield* both
      const seen = (args: Record<string, unknown>) =>
        Effect.map(chat(args), ({ data }) => JSON.parse(String(data.answer)))
      expect((yield* seen({ model: "without" })).params).toEqual({})
      expect((yield* seen({ model: "tuned" })).params).toEqual({ seed: 9 })
      expect(yield* seen({ model: "with", tone: "dry", thread: "t", output_format: "a list" })).toEqual({
        params: { seed: 7 },
        session: { thread: "t" },
        sent: [{ role: "user", parts: [{ type: "text", text: "Why?\n\ntone: dry\n\nFormat of the answer: a list" }] }]
      })
    })
  )

  it.scoped("are published in order, and refused for other providers and by the adapter's own rules", () =>
    Effect.gen(function* () {
      const { refusal, tools } = yield* both
      const { properties } = (yield* tools).find(({ name }) => name === "chat_with_with")?.inputSchema ?? {}
      expect(Object.keys(properties as object).slice(0, 2)).toEqual(["tone", "instructions"])
      expect(properties).toMatchObject({ seed: { type: "integer", description: "Seed. Default: 7" } })
      expect(yield* refusal({ model: "mock", seed: 1 })).toContain("because its 'supportsSeed' is false")
      expect(yield* refusal({ model: "mock", tone: "dry" })).toContain("because mock has no such parameter")
      expect(yield* refusal({ seed: 13 })).toBe("Unlucky.")
    })
  )

  it("cannot name a capability that does not exist", () => {
    // @ts-expect-error: only `route` knows supportsSeed
    const seed = Route.adapter(Schema.Int, { description: "Seed", requires: "supportsSeed" })
    expect(parametersOf(Schema.Struct({ seed }))).toMatchObject([{ name: "seed", destination: "adapter" }])
  })
})
