import * as Effect from "effect/Effect"
import type {
  ResponseCreateParamsStreaming as Body,
  ResponseFunctionToolCall,
  ResponseInput,
  ResponseReasoningItem,
  ResponseUsage
} from "openai/resources/responses/responses"
import { describe, expect, it } from "vitest"
import { models, validate } from "../../src/adapters/openai/definitions.js"
import { citySchema, clientOf, foreignHistory, KEY, picture, stored, user, weather } from "./harness.js"
import { completed, outputMessage } from "./replies.js"
import { json, sse, useStub } from "./stub.js"

const stub = useStub()
const { ask, failure } = clientOf(stub, "openai")
const fine = sse(completed([outputMessage("Fine")]))

const said = (text: string): ResponseInput[number] => ({ role: "user", content: [{ type: "input_text", text }] })
const thought: ResponseReasoningItem = { id: "rs_1", type: "reasoning", summary: [], encrypted_content: "sealed" }
const call = (call_id: string, args: string): ResponseFunctionToolCall => ({
  id: `fc_${call_id}`,
  type: "function_call",
  call_id,
  name: "wx",
  arguments: args
})
const usual = { instructions: "Be brief.", prompt_cache_key: "cache-key", store: false, stream: true } as const

describe("requests", () => {
  it("send every parameter in OpenAI's terms", async () => {
    stub.script(fine)
    await ask({
      messages: [picture],
      tools: [weather],
      params: {
        reasoning_effort: "high",
        pro_mode: true,
        background: false,
        max_tokens: 5,
        web_search: true,
        structured_output_schema: citySchema
      }
    })
    expect(stub.seen[0]).toMatchObject({ path: "/v1/responses", headers: { authorization: `Bearer ${KEY}` } })
    expect(stub.seen[0]?.body).toEqual({
      ...usual,
      model: "gpt-6.2-sol",
      input: [
        {
          role: "user",
          content: [
            { type: "input_text", text: "<file>" },
            { type: "input_image", image_url: "data:image/png;base64,AAAA", detail: "auto" }
          ]
        }
      ],
      tools: [
        { type: "function", name: "wx", description: "Weather", parameters: citySchema, strict: false },
        { type: "web_search" }
      ],
      text: {
        format: {
          type: "json_schema",
          name: "answer",
          strict: true,
          schema: { ...citySchema, additionalProperties: false }
        }
      },
      reasoning: { effort: "high", mode: "pro" },
      max_output_tokens: 16,
      include: ["reasoning.encrypted_content"]
    } satisfies Body)
  })

  it("say nothing of reasoning to a model without it, and keep a temperature of zero", async () => {
    stub.script(fine)
    await ask({ model: "gpt-4.1", params: { temperature: 0 } })
    expect(stub.seen[0]?.body).toEqual({
      ...usual,
      model: "gpt-4.1",
      input: [said("hello")],
      temperature: 0
    } satisfies Body)
  })

  it.each([
    ["an optional property", { ...citySchema, required: [] }],
    ["an unknown keyword", { ...citySchema, minProperties: 1 }],
    ["an open object", { type: "object", properties: { a: { type: "object" } }, required: ["a"] }],
    ["a described reference", { type: "object", properties: { a: { $ref: "#", description: "x" } }, required: ["a"] }]
  ])("leave strict mode for a schema with %s", async (_, schema) => {
    stub.script(fine)
    await ask({ params: { structured_output_schema: schema } })
    expect(stub.seen[0]?.body.text).toMatchObject({
      format: { strict: false, schema: { properties: schema.properties } }
    })
  })

  it("ask in words for a schema whose root is no object", async () => {
    stub.script(fine)
    await ask({ params: { structured_output_schema: { type: "array" } } })
    expect(stub.seen[0]?.body.text).toBeUndefined()
    expect(stub.seen[0]?.raw).toContain("It must match this JSON Schema")
  })

  it("take a temperature from a reasoning model only at effort none", () => {
    const check = (id: string, params: object) =>
      models.filter((model) => model.id === id).map((model) => validate({ temperature: 1, ...params }, model))
    expect(check("gpt-6-luna", {})).toEqual([expect.stringContaining("only with reasoning_effort 'none'")])
    expect(check("gpt-6-luna", { reasoning_effort: "none" })).toEqual([undefined])
    expect(check("gpt-4.1", {})).toEqual([undefined])
  })
})

describe("history", () => {
  it("replays reasoning and phases unchanged, within a turn and in the next", async () => {
    const first = [
      thought,
      outputMessage("Checking.", { phase: "commentary" }),
      call("a", '{"city":"Oslo"}'),
      call("b", "{oops")
    ]
    const second = [
      outputMessage("Almost.", { phase: "commentary" }),
      outputMessage("Sunny.", { phase: "final_answer" })
    ]
    stub.script(sse(completed(first)), sse(completed(second)))
    const reply = await ask({ tools: [weather] })
    expect(reply.text).toBe("Sunny.")
    await ask({ messages: [user("hello"), ...stored(reply), user("again")] })
    expect(stub.seen[2]?.body.input).toEqual([
      said("hello"),
      ...first,
      { type: "function_call_output", call_id: "a", output: "Sunny in Oslo" },
      { type: "function_call_output", call_id: "b", output: "Error: The arguments must be one JSON object." },
      ...second,
      said("again")
    ] satisfies ResponseInput)
  })

  it("keeps one model's reasoning from another", async () => {
    stub.script(sse(completed([thought, outputMessage("One")])))
    await ask({ model: "gpt-4.1", messages: [user("hello"), ...stored(await ask()), user("again")] })
    expect(stub.seen[1]?.body.input).toEqual([said("hello"), { role: "assistant", content: "One" }, said("again")])
  })

  it("leaves out reasoning that cannot be replayed, and the ids that refer to it", async () => {
    const lost = { ...thought, encrypted_content: null }
    stub.script(sse(completed([lost, outputMessage("Wait"), call("a", ""), thought])), fine)
    await ask({ tools: [weather] })
    expect((stub.seen[1]?.body.input as ResponseInput | undefined)?.slice(1, -1)).toEqual([
      { role: "assistant", content: "Wait" },
      { type: "function_call", call_id: "a", name: "wx", arguments: "" }
    ] satisfies ResponseInput)
  })

  it("translates another provider's turns", async () => {
    stub.script(fine)
    await ask({ messages: [...foreignHistory, user("now")] })
    expect(stub.seen[0]?.body.input).toEqual([
      said("before"),
      { role: "assistant", content: "Looking." },
      { type: "function_call", call_id: "call_1_0", name: "wx", arguments: '{"city":"Oslo"}' },
      { type: "function_call_output", call_id: "call_1_0", output: "Rain" },
      { role: "assistant", content: "It rains." },
      said("now")
    ] satisfies ResponseInput)
  })
})

describe("replies", () => {
  it("give usage and each cited page once", async () => {
    const cite = { type: "url_citation", url: "https://a.example/", title: "A", start_index: 0, end_index: 1 } as const
    const usage: ResponseUsage = {
      input_tokens: 100,
      input_tokens_details: { cached_tokens: 60, cache_write_tokens: 30 },
      output_tokens: 20,
      output_tokens_details: { reasoning_tokens: 15 },
      total_tokens: 120
    }
    const message = outputMessage("", { content: [{ type: "output_text", text: "Yes", annotations: [cite, cite] }] })
    stub.script(sse({ type: "response.web_search_call.searching" }, completed([message], { usage })))
    const progress: Array<string> = []
    expect(await ask({ progress })).toMatchObject({
      usage: { inputTokens: 100, cachedInputTokens: 60, cacheWriteTokens: 30, outputTokens: 20, reasoningTokens: 15 },
      citations: [{ url: "https://a.example/", title: "A" }]
    })
    expect(progress).toEqual(["Searching the web"])
  })

  it.each([
    ["max_output_tokens", "length"],
    ["content_filter", "refusal"],
    ["reasoning_deadline_exceeded", "other"]
  ])("report %s, and run no half-made call", async (reason, stopReason) => {
    const tool = { ...weather, run: () => Effect.dieMessage("must not run") }
    const response = { output: [thought, call("a", '{"ci')], incomplete_details: { reason } }
    stub.script(sse({ type: "response.incomplete", response }))
    expect(await ask({ tools: [tool] })).toMatchObject({ text: "", stopReason, stopDetail: reason })
    expect(stub.seen).toHaveLength(1)
  })

  it("report a refusal in the model's words", async () => {
    stub.script(sse(completed([outputMessage("", { content: [{ type: "refusal", refusal: "No." }] })])))
    expect(await ask()).toMatchObject({ text: "No.", stopReason: "refusal" })
  })

  it.each([
    [{ type: "response.failed", response: { error: { code: "invalid_prompt", message: "Bad prompt" } } }],
    [{ type: "error", code: "invalid_prompt", message: "Bad prompt" }],
    [{ type: "error", error: { type: "invalid_request_error", message: "Bad prompt" } }]
  ])("fail on an error after HTTP 200: %j", async (event) => {
    stub.script(sse(event))
    expect((await failure()).message).toBe("Provider 'openai' refused the request: Bad prompt.")
  })

  it("may come whole from a proxy that does not stream", async () => {
    stub.script(json({ object: "response", status: "completed", output: [outputMessage("Whole")] }))
    expect((await ask()).text).toBe("Whole")
  })
})

describe("xAI", () => {
  it("asks for encrypted reasoning, ends on response.done, and adds cached tokens that were counted apart", async () => {
    const usage = { input_tokens: 10, input_tokens_details: { cached_tokens: 90 }, output_tokens: 1 }
    stub.script(
      sse(
        { type: "response.output_item.done", item: outputMessage("Hi") },
        { type: "response.done", response: { usage } }
      )
    )
    const reply = await clientOf(stub, "xai").ask({ params: { temperature: 0.5, reasoning_effort: "low" } })
    expect(reply).toMatchObject({ text: "Hi", usage: { inputTokens: 100, cachedInputTokens: 90 } })
    expect(stub.seen[0]?.path).toBe("/v1/responses")
    expect(stub.seen[0]?.body).toEqual({
      ...usual,
      model: "grok-4.7",
      input: [said("hello")],
      temperature: 0.5,
      reasoning: { effort: "low" },
      include: ["reasoning.encrypted_content"]
    } satisfies Body)
  })
})
