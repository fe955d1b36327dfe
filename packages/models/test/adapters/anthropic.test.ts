import type {
  BetaMessageParam,
  MessageCreateParamsStreaming as Body
} from "@anthropic-ai/sdk/resources/beta/messages/messages"
import { describe, expect, it } from "vitest"
import { citySchema, clientOf, foreignHistory, KEY, picture, stored, user, weather } from "./harness.js"
import { block, stop, textBlock } from "./replies.js"
import { sse, useStub } from "./stub.js"

const stub = useStub()
const { ask } = clientOf(stub, "anthropic")
const fine = sse(...textBlock(0, "Fine"), ...stop("end_turn"))
const said = (text: string): BetaMessageParam => ({ role: "user", content: [{ type: "text", text }] })

describe("requests", () => {
  it("send every parameter in Anthropic's terms, and ask for caching", async () => {
    stub.script(fine)
    await ask({
      messages: [picture],
      tools: [weather],
      params: { reasoning_effort: "max", structured_output_schema: citySchema }
    })
    expect(stub.seen[0]).toMatchObject({
      path: "/v1/messages",
      headers: {
        authorization: `Bearer ${KEY}`,
        "anthropic-version": "2026-10-21",
        "anthropic-beta": "thinking-binding-controls-2026-08-01"
      }
    })
    expect(stub.seen[0]?.body).toEqual({
      model: "claude-opus-5-6",
      max_tokens: 64_000,
      system: "Be brief.",
      messages: [
        {
          role: "user",
          content: [
            { type: "text", text: "<file>" },
            { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } }
          ]
        }
      ],
      tools: [{ name: "wx", description: "Weather", input_schema: { ...citySchema, required: ["city"] } }],
      thinking: { type: "adaptive", block_binding: { prefix_mismatch_behavior: "drop_block" } },
      output_config: {
        effort: "max",
        format: { type: "json_schema", schema: { ...citySchema, additionalProperties: false } }
      },
      cache_control: { type: "ephemeral" },
      stream: true
    } satisfies Body)
  })

  it("move bounds that Anthropic cannot enforce into descriptions", async () => {
    stub.script(fine)
    const items = { type: "string", format: "uuid", maxLength: 40 }
    await ask({ params: { structured_output_schema: { type: "array", minItems: 2, items } } })
    expect((stub.seen[0]?.body.output_config as Body["output_config"])?.format?.schema).toEqual({
      type: "array",
      description: 'Must also satisfy: {"minItems":2}',
      items: { type: "string", format: "uuid", description: 'Must also satisfy: {"maxLength":40}' }
    })
  })

  it.each([
    ["recursive", { type: "object", properties: { next: { $ref: "#" } } }],
    ["a map", { type: "object", additionalProperties: { type: "string" } }],
    ["open to any value", { type: "object", properties: { anything: {} } }]
  ])("ask in words for a schema that is %s", async (_, schema) => {
    stub.script(fine)
    await ask({ params: { structured_output_schema: schema } })
    expect(stub.seen[0]?.body.output_config).toBeUndefined()
    expect(stub.seen[0]?.raw).toContain("It must match this JSON Schema")
  })
})

describe("history", () => {
  it("replays thinking, even when empty or redacted, with signatures and in order", async () => {
    const json = (partial_json: string) => ({ type: "input_json_delta" as const, partial_json })
    const use = (id: string) => ({ type: "tool_use" as const, id, name: "wx", input: {} })
    stub.script(
      sse(
        ...block(
          0,
          { type: "thinking", thinking: "", signature: "" },
          { type: "signature_delta", signature: "signed" }
        ),
        ...block(1, { type: "redacted_thinking", data: "sealed" }),
        ...textBlock(2, "\n"),
        ...block(3, use("a"), json('{"city":'), json('"Rome"}')),
        ...block(4, use("b"), json("{oops")),
        ...stop("tool_use")
      ),
      fine
    )
    await ask({ messages: [user("hello"), ...stored(await ask({ tools: [weather] })), user("again")] })
    expect(stub.seen[2]?.body.messages).toEqual([
      said("hello"),
      {
        role: "assistant",
        content: [
          { type: "thinking", thinking: "", signature: "signed" },
          { type: "redacted_thinking", data: "sealed" },
          { ...use("a"), input: { city: "Rome" } },
          use("b")
        ]
      },
      {
        role: "user",
        content: [
          { type: "tool_result", tool_use_id: "a", content: "no data", is_error: true },
          { type: "tool_result", tool_use_id: "b", content: "The arguments must be one JSON object.", is_error: true }
        ]
      },
      { role: "assistant", content: [{ type: "text", text: "Fine" }] },
      said("again")
    ] satisfies Array<BetaMessageParam>)
  })

  it("gives another provider's calls ids that Anthropic accepts", async () => {
    stub.script(fine)
    await ask({ messages: [...foreignHistory, user("now")] })
    expect(stub.seen[0]?.body.messages).toEqual([
      said("before"),
      {
        role: "assistant",
        content: [
          { type: "text", text: "Looking." },
          { type: "tool_use", id: "call_1_0", name: "wx", input: { city: "Oslo" } }
        ]
      },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "call_1_0", content: "Rain", is_error: false }] },
      { role: "assistant", content: [{ type: "text", text: "It rains." }] },
      said("now")
    ] satisfies Array<BetaMessageParam>)
  })
})

describe("replies", () => {
  const search = { type: "server_tool_use", id: "s1", name: "web_search", input: { query: "q" } } as const
  const citation = {
    type: "web_search_result_location",
    url: "https://a.example/",
    title: "A",
    cited_text: "",
    encrypted_index: ""
  } as const
  const searching = [
    sse(...textBlock(0, "Searching."), ...block(1, search), ...stop("pause_turn")),
    sse(
      ...block(0, { type: "web_search_tool_result", tool_use_id: "s1", content: [] }),
      ...block(
        1,
        { type: "text", text: "" },
        { type: "citations_delta", citation },
        { type: "text_delta", text: '{"city":' }
      ),
      ...textBlock(2, '"Oslo"}'),
      ...stop("end_turn")
    )
  ]

  it("continue after a pause in a search, and give its citations", async () => {
    stub.script(...searching)
    expect(await ask({ params: { web_search: true } })).toMatchObject({
      text: 'Searching.\n\n{"city":"Oslo"}',
      citations: [{ url: "https://a.example/", title: "A" }]
    })
    expect(stub.seen[1]?.body).toMatchObject({
      tools: [{ type: "web_search_20250305", name: "web_search" }],
      messages: [said("hello"), { role: "assistant", content: [{ type: "text", text: "Searching." }, search] }]
    } satisfies Partial<Body>)
  })

  it("hold only the JSON when a search came before it", async () => {
    stub.script(...searching)
    expect((await ask({ params: { web_search: true, structured_output_schema: citySchema } })).text).toBe(
      '{"city":"Oslo"}'
    )
    expect(stub.seen[0]?.body.output_config).toBeUndefined()
  })

  it("count cached input, from usage that is cumulative", async () => {
    const usage = { input_tokens: 10, cache_read_input_tokens: 60, cache_creation_input_tokens: 30, output_tokens: 1 }
    const last = { input_tokens: null, output_tokens: 20, output_tokens_details: { thinking_tokens: 15 } }
    stub.script(sse({ type: "message_start", message: { usage } }, { type: "ping" }, ...stop("end_turn", last)))
    expect((await ask()).usage).toEqual({
      inputTokens: 100,
      cachedInputTokens: 60,
      cacheWriteTokens: 30,
      outputTokens: 20,
      reasoningTokens: 15
    })
  })

  it.each([
    ["model_context_window_exceeded", {}, "length", "Half"],
    ["refusal", { stop_details: { type: "refusal", explanation: "Not this." } }, "refusal", "Not this."],
    ["schema_enforcement_failed", {}, "other", ""]
  ])("report %s, and run no call", async (reason, more, stopReason, text) => {
    stub.script(
      sse(...textBlock(0, "Half"), ...block(1, { type: "tool_use", id: "a", name: "wx" }), ...stop(reason, {}, more))
    )
    expect(await ask({ tools: [weather] })).toMatchObject({ text, stopReason, stopDetail: reason })
    expect(stub.seen).toHaveLength(1)
  })
})
