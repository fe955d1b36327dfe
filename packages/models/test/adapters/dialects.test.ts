/** Where providers and servers depart from one another, in what they take and in what they send. */
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { classify } from "../../src/adapters/common/fault.js"
import { toolParameters } from "../../src/adapters/common/schemas.js"
import { ofMessage } from "../../src/internal/context/tokens.js"
import { settle } from "../../src/internal/resultText.js"
import type { ModelTool } from "../../src/ToolDispatcher.js"
import type { Usage } from "../../src/Usage.js"
import { skippingWaits } from "./clock.js"
import { citySchema, clientOf, everyProviderAt, generate, KEY, providers, user, withAdapter } from "./harness.js"
import { block, candidate, chunk, completed, outputMessage, plain, stop } from "./replies.js"
import { json, sse, useStub } from "./stub.js"

const stub = useStub()
const local = clientOf(stub, "local")
const anthropic = clientOf(stub, "anthropic")

describe("an endpoint's reply", () => {
  it("is whole when its content comes in parts, and names those that are not text", async () => {
    const thinking = { type: "thinking", thinking: [{ type: "text", text: "Hmm" }] }
    stub.script(
      sse(
        chunk({ content: [thinking, { type: "text", text: "Do not " }] }),
        chunk({ content: [{ type: "reference", reference_ids: [1] }] }),
        chunk({ content: "merge this." }, "stop")
      )
    )
    expect(await local.ask()).toMatchObject({
      text: "Do not merge this.",
      notices: ["The reply also held parts that Signalbox cannot show: reference."]
    })
  })

  it.each([
    [{ completion_tokens: 2, total_tokens: 354, completion_tokens_details: { reasoning_tokens: 340 } }, 342],
    [{ completion_tokens: 2, completion_tokens_details: { reasoning_tokens: 340 } }, 342],
    [{ completion_tokens: 90, total_tokens: 132, completion_tokens_details: { reasoning_tokens: 30 } }, 120],
    [{ completion_tokens: 90, total_tokens: 102, completion_tokens_details: { reasoning_tokens: 30 } }, 90]
  ])("with the usage %j has %d tokens of output", async (usage, outputTokens) => {
    stub.script(sse(chunk({ content: "Yes" }, "stop"), { choices: [], usage: { prompt_tokens: 12, ...usage } }))
    expect((await local.ask()).usage).toMatchObject({ inputTokens: 12, outputTokens })
  })

  it("keeps the sources beside its choices, in their order", async () => {
    const citations = ["https://b.example/", "https://a.example/"]
    const search_results = [{ url: citations[1], title: "A" }]
    stub.script(
      sse({ ...chunk({ content: "Yes [1]" }), citations }, { ...chunk({}, "stop"), citations, search_results })
    )
    expect((await local.ask()).citations).toEqual([{ url: citations[0] }, { url: citations[1], title: "A" }])
  })

  it("comes after max_tokens is renamed for a model that asks for that, once", async () => {
    const message = "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."
    const call = { index: 0, id: "a", function: { name: "none", arguments: "{}" } }
    stub.script(
      json({ error: { message } }, 400),
      sse(chunk({ tool_calls: [call] }, "stop")),
      sse(...plain.local(["Ok"]))
    )
    expect((await local.ask({ params: { max_tokens: 50 } })).text).toBe("Ok")
    expect(stub.seen.map(({ body }) => [body.max_tokens, body.max_completion_tokens])).toEqual([
      [50, undefined],
      [undefined, 50],
      [undefined, 50]
    ])
  })
})

describe("a gateway tool", () => {
  it("has the schema of an older draft translated", () => {
    const pair = {
      type: "array",
      items: [{ type: "number", minimum: 0, exclusiveMinimum: true }],
      additionalItems: false
    }
    const properties = { pair, first: { $ref: "#/properties/pair/items/0" }, id: { type: "string", required: true } }
    expect(toolParameters({ properties })).toEqual({
      type: "object",
      required: ["id"],
      properties: {
        pair: { type: "array", prefixItems: [{ type: "number", exclusiveMinimum: 0 }], items: {}, maxItems: 1 },
        first: { $ref: "#/properties/pair/prefixItems/0" },
        id: { type: "string" }
      }
    })
  })

  it("is offered with names that Anthropic takes, and called with its own", async () => {
    const received: Array<unknown> = []
    const row = { type: "object", properties: { "@type": { type: "string" } } }
    const properties = {
      $filter: { type: "string" },
      "a b": { type: "string" },
      a_b: { type: "string" },
      rows: { type: "array", items: { $ref: "#/$defs/row" } },
      same: { $ref: "#/properties/%24filter" },
      free: { type: "object" },
      either: { anyOf: [row, { type: "null" }] },
      other: { $ref: "#/properties/either/anyOf/0" }
    }
    const tool: ModelTool = {
      name: "query",
      description: "Queries",
      inputSchema: { type: "object", properties, required: ["$filter"], $defs: { row } },
      run: (args) => Effect.sync(() => String(received.push(args)))
    }
    type Offered = [{ input_schema: { properties: Record<string, unknown> } }]
    const offered = () => ((stub.seen[0]?.body.tools ?? []) as Offered)[0].input_schema
    stub.script(
      (response, request) => {
        const [filter = "", spaced = ""] = Object.keys(offered().properties)
        const input = {
          [filter]: "x",
          [spaced]: "y",
          a_b: "z",
          rows: [{ _type: "t" }],
          free: { _filter: 1 },
          other: { _type: "u" }
        }
        return sse(...block(0, { type: "tool_use", id: "t", name: "query", input }), ...stop("tool_use"))(
          response,
          request
        )
      },
      sse(...plain.anthropic(["Ok"]))
    )
    await anthropic.ask({ tools: [tool] })
    for (const name of Object.keys(offered().properties)) expect(name).toMatch(/^[\w.-]{1,64}$/)
    expect(offered()).toMatchObject({ required: ["_filter"], properties: { same: { $ref: "#/properties/_filter" } } })
    expect(received).toEqual([
      { $filter: "x", "a b": "y", a_b: "z", rows: [{ "@type": "t" }], free: { _filter: 1 }, other: { "@type": "u" } }
    ])
  })

  it.each([
    ["Found 2 rows", { rows: [{ id: 1 }, { id: 2 }] }, 'Found 2 rows\n{"rows":[{"id":1},{"id":2}]}'],
    ['{ "b": 1, "a": 2 }', { a: 2, b: 1 }, '{ "b": 1, "a": 2 }'],
    ["The file", { content: "The file" }, "The file"],
    ["[1]", { result: [1] }, "[1]"]
  ])("that says %j beside %j gives the model %j", (text, structuredContent, whole) => {
    expect(Effect.runSync(settle({ content: [{ type: "text", text }], structuredContent }))).toBe(whole)
  })
})

it.each(providers)("%s is never sent half of a surrogate pair", async (provider) => {
  stub.script(sse(...plain[provider](["Ok"])))
  await clientOf(stub, provider).ask({ messages: [user("a\ud83d b\udc00 😀 \\ud83d")] })
  expect(stub.seen[0]?.raw).toContain("a\ufffd b\ufffd 😀 \\\\ud83d")
})

describe("a schema for Anthropic", () => {
  const optional = (count: number) => ({
    type: "object",
    properties: Object.fromEntries(Array.from({ length: count }, (_, n) => [`p${n}`, { type: "string" }]))
  })
  const to = { $ref: "#/$defs/six" }
  const twice = { type: "object", properties: { a: to, b: to }, required: ["a", "b"], $defs: { six: optional(6) } }
  const isEnforced = ({ body, raw }: (typeof stub.seen)[number]) => {
    expect(raw.includes("It must match this JSON Schema")).toBe(body.output_config === undefined)
    return body.output_config !== undefined
  }

  it.each([
    ["ten optional properties", optional(10), true],
    ["eleven", optional(11), false],
    ["six that are used twice", twice, false],
    ["a tuple", { type: "array", items: [{ type: "string" }] }, false]
  ])("with %s is enforced or put in words", async (_, structured_output_schema, enforced) => {
    stub.script(sse(...plain.anthropic(["{}"])))
    await anthropic.ask({ params: { structured_output_schema } })
    expect(stub.seen.map(isEnforced)).toEqual([enforced])
  })

  it("is put in words once its grammar is refused", async () => {
    stub.script(json({ error: { message: "The compiled grammar is too large" } }, 400), sse(...plain.anthropic(["{}"])))
    await anthropic.ask({ params: { structured_output_schema: citySchema } })
    expect(stub.seen.map(isEnforced)).toEqual([true, false])
  })
})

describe("an error", () => {
  const limited = { code: "rate_limit_exceeded", message: "Rate limit reached. Please try again in 11.054s. Visit us." }
  const openAi = (params = {}, billed: Array<Usage> = []) =>
    skippingWaits(generate(everyProviderAt(stub.url), "openai", { params, billed }), 20_000)

  it.each([
    ["Please try again in 20ms.", 20],
    ["Please try again in 1m2.5s", 62_500],
    ["Please retry after 11 seconds. Or upgrade", 11_000],
    ["Try again in a moment", undefined]
  ])("that says '%s' asks for a wait of %s ms", (message, millis) =>
    expect(classify({ error: { message } }).waitMillis).toBe(millis)
  )

  it("inside a stream is waited out", async () => {
    stub.script(sse({ type: "error", error: limited }), sse(...plain.openai(["Ok"])))
    expect(await openAi()).toMatchObject({ value: { text: "Ok" }, waits: [11_054] })
  })

  it("of a background run is waited out, and what the run used is booked", async () => {
    stub.script(
      json({ id: "r1", status: "failed", error: limited, usage: { input_tokens: 9 } }),
      json({ id: "r2", status: "completed", output: [outputMessage("Ok")], usage: { input_tokens: 7 } })
    )
    const billed: Array<Usage> = []
    expect(await openAi({ background: true }, billed)).toMatchObject({ value: { text: "Ok" }, waits: [11_054] })
    expect(billed).toMatchObject([{ inputTokens: 9 }, { inputTokens: 7 }])
  })

  it.each([
    ["prompt too long; exceeded max context length by 100 tokens", undefined],
    ["The number of tokens to keep from the initial prompt is greater than the context length", undefined],
    ["the model is loaded with context length of only 4096 tokens, which is not enough", 4096],
    ["The input (9000 tokens) is longer than the model's context length (8192 tokens).", 8192],
    ["Please reduce the length of the messages or completion.", undefined],
    ["Input is too long for requested model.", undefined],
    ["This model's maximum context length is 131,072 tokens", 131_072]
  ])("that says '%s' means too long", (message, limit) =>
    expect(classify({ error: message }, { status: 400, headers: {}, now: 0 })).toMatchObject({
      reason: "TooLong",
      limit
    })
  )

  it("that a router passes on is shown, and recognised", async () => {
    const routed = (raw: string) =>
      json({ error: { message: "Provider returned error", code: 400, metadata: { raw, provider_name: "Acme" } } }, 400)
    stub.script(routed(`No tools for ${KEY}`))
    expect((await local.failure()).message).toContain("Provider returned error: Acme: No tools for [redacted]")
    stub.script(routed('{"error":{"message":"prompt is too long: 9 tokens > 8 maximum"}}'))
    expect(await local.failure()).toMatchObject({ _tag: "PromptTooLong", limit: 8 })
  })
})

it("takes the last of two final answers under a schema, and both otherwise", async () => {
  stub.script(sse(completed(["[1]", "[2]"].map((text) => outputMessage(text, { phase: "final_answer" })))))
  const { ask } = clientOf(stub, "openai")
  expect((await ask({ params: { structured_output_schema: citySchema } })).text).toBe("[2]")
  expect((await ask()).text).toBe("[1]\n\n[2]")
})

it("takes Gemini's unspecified reason for none", async () => {
  const promptFeedback = { blockReason: "BLOCKED_REASON_UNSPECIFIED" }
  stub.script(sse({ ...candidate([{ text: "Fine" }], "STOP"), promptFeedback }))
  expect(await clientOf(stub, "google").ask()).toMatchObject({ text: "Fine", stopReason: "stop" })
})

it("counts what a search found among the tokens of a later turn", () => {
  const found = { type: "web_search_tool_result", content: [{ encrypted_content: "Ab3/".repeat(10_500) }] }
  const replay = { provider: "anthropic", model: "m", data: [found, { type: "text", text: "Yes" }] }
  expect(ofMessage({ role: "assistant", text: "Yes", toolCalls: [], replay }) / 14_000).toBeCloseTo(1, 1)
})

it("lists a provider's chat models, newest first", async () => {
  stub.script(json({ data: ["gpt-4o", "whisper-1", "gpt-7.1", "gpt-7-realtime", "o3"].map((id) => ({ id })) }))
  const listed = withAdapter(everyProviderAt(stub.url), "openai", (adapter) => adapter.listed ?? Effect.succeed([]))
  expect(await Effect.runPromise(listed)).toEqual(["gpt-7.1", "gpt-4o", "o3"])
})
