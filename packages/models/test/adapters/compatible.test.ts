import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type {
  ChatCompletionCreateParamsStreaming as Body,
  ChatCompletionMessageParam
} from "openai/resources/chat/completions"
import { describe, expect, it } from "vitest"
import { ollamaUrl } from "../../src/adapters/openai-compatible/adapter.js"
import { EndpointOptions } from "../../src/Providers.js"
import {
  citySchema,
  clientOf,
  foreignHistory,
  generate,
  KEY,
  picture,
  type Setup,
  stored,
  user,
  weather,
  withAdapter
} from "./harness.js"
import { chunk } from "./replies.js"
import { byPath, json, sse, useStub } from "./stub.js"

const stub = useStub()
const { ask, failure } = clientOf(stub, "local")
const fine = sse(chunk({ content: "Fine" }, "stop"), "[DONE]")
const sentMessages = (request: number) => stub.seen[request]?.body.messages as ReadonlyArray<object>
const wx = (id: string, city: string) => ({
  id,
  type: "function" as const,
  function: { name: "wx", arguments: JSON.stringify({ city }) }
})

describe("requests", () => {
  it("send every parameter as chat completions do", async () => {
    stub.script(fine)
    const params = {
      temperature: 0,
      reasoning_effort: "low",
      max_tokens: 9,
      web_search: true,
      structured_output_schema: citySchema
    }
    await ask({ messages: [picture], params })
    expect(stub.seen[0]).toMatchObject({ path: "/v1/chat/completions", headers: { authorization: `Bearer ${KEY}` } })
    expect(stub.seen[0]?.body).toEqual({
      model: "tiny",
      messages: [
        { role: "system", content: "Be brief." },
        {
          role: "user",
          content: [
            { type: "text", text: "<file>" },
            { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } },
            { type: "text", text: expect.stringContaining(JSON.stringify(citySchema)) }
          ]
        }
      ],
      response_format: { type: "json_schema", json_schema: { name: "answer", schema: citySchema } },
      temperature: 0,
      reasoning_effort: "low",
      max_tokens: 9,
      web_search_options: {},
      stream: true,
      stream_options: { include_usage: true }
    } satisfies Body)
  })

  it("force no format on a model that has tools to call", async () => {
    stub.script(fine)
    await ask({ tools: [weather], params: { structured_output_schema: citySchema } })
    expect(stub.seen[0]?.body.response_format).toBeUndefined()
    expect(stub.seen[0]?.body.tools).toEqual([
      { type: "function", function: { name: "wx", description: "Weather", parameters: citySchema } }
    ] satisfies Body["tools"])
  })

  it("carry an endpoint's own headers and query, which stay out of errors", async () => {
    stub.script(json({ error: "bad header-secret and query-secret" }, 401))
    const endpoints = { mine: { url: `${stub.url}/v1/?code=query-secret`, headers: { "Api-Key": "header-secret" } } }
    const error = await Effect.runPromise(Effect.flip(generate({ endpoints }, "mine")))
    expect(stub.seen[0]).toMatchObject({
      path: "/v1/chat/completions?code=query-secret",
      headers: { "api-key": "header-secret" }
    })
    expect(stub.seen[0]?.headers.authorization).toBeUndefined()
    expect(error.message).toContain("bad [redacted] and [redacted]")
  })

  it("translate another provider's turns", async () => {
    stub.script(fine)
    await ask({ messages: [...foreignHistory, user("now")] })
    expect(sentMessages(0).slice(2, -1)).toEqual([
      { role: "assistant", content: "Looking.", tool_calls: [wx("call_1_0", "Oslo")] },
      { role: "tool", tool_call_id: "call_1_0", content: "Rain" },
      { role: "assistant", content: "It rains." }
    ] satisfies Array<ChatCompletionMessageParam>)
  })
})

describe("replies", () => {
  const piece = (index: number, text: string) => ({ index, function: { arguments: text } })
  const start = (index: number, id: string) => ({ index, id, function: { name: "wx", arguments: '{"city":' } })

  it.each([
    ["interleaved by index", [start(0, "a"), start(1, "b"), piece(0, '"Oslo"}'), piece(1, '"Rome"}')]],
    ["all at index 0", [wx("a", "Oslo"), wx("b", "Rome")].map((call) => ({ ...call, index: 0 }))],
    ["without index or id", ["Oslo", "Rome"].map((city) => ({ function: { name: "wx", arguments: { city } } }))]
  ])("yield two calls from fragments %s", async (_, fragments) => {
    stub.script(sse(...fragments.map((fragment) => chunk({ tool_calls: [fragment] })), chunk({}, "tool_calls")), fine)
    await ask({ tools: [weather] })
    const [asked, ...answered] = sentMessages(1).slice(2) as [{ tool_calls: Array<{ id: string }> }]
    const ids = asked.tool_calls.map(({ id }) => id)
    expect(new Set(ids).size).toBe(2)
    expect(answered).toEqual([
      { role: "tool", tool_call_id: ids[0], content: "Sunny in Oslo" },
      { role: "tool", tool_call_id: ids[1], content: "Error: no data" }
    ])
  })

  it("go back with their reasoning and signatures", async () => {
    const extra_content = { google: { thought_signature: "signed" } }
    const detail = (more: object) => chunk({ reasoning_details: [{ type: "reasoning.text", index: 0, ...more }] })
    stub.script(
      sse(
        chunk({ reasoning_content: "Hmm" }),
        chunk({ tool_calls: [{ ...wx("a", "Oslo"), extra_content }] }, "tool_calls")
      ),
      sse(detail({ text: "So" }), detail({ text: " yes", signature: "s" }), chunk({ content: "Yes" }, "stop"))
    )
    await ask({ messages: [user("hello"), ...stored(await ask({ tools: [weather] })), user("again")] })
    expect(sentMessages(2).slice(2, -1)).toEqual([
      { role: "assistant", content: "", reasoning_content: "Hmm", tool_calls: [{ ...wx("a", "Oslo"), extra_content }] },
      { role: "tool", tool_call_id: "a", content: "Sunny in Oslo" },
      {
        role: "assistant",
        content: "Yes",
        reasoning_details: [{ type: "reasoning.text", index: 0, text: "So yes", signature: "s" }]
      }
    ])
  })

  it.each([
    [chunk({ content: "<think>Hmm</think>\n\nYes" }, "stop"), "Yes", "stop"],
    [chunk({ content: "<think>Hmm" }, "length"), "", "length"],
    [chunk({ content: "Use <think> tags" }), "Use <think> tags", "stop"],
    [chunk({ refusal: "No." }, "stop"), "No.", "refusal"],
    [chunk({}, "content_filter"), "", "refusal"],
    [chunk({ content: "Hal" }, "abort"), "Hal", "other"]
  ])("read %j", async (event, text, stopReason) => {
    stub.script(sse(event, "[DONE]"))
    expect(await ask()).toMatchObject({ text, stopReason })
  })

  it("may come whole, with usage and citations", async () => {
    const message = {
      content: "Yes",
      annotations: [{ type: "url_citation", url_citation: { url: "https://a.example/" } }]
    }
    const usage = {
      prompt_tokens: 9,
      prompt_tokens_details: { cached_tokens: 4 },
      completion_tokens: 3,
      completion_tokens_details: { reasoning_tokens: 2 }
    }
    stub.script(json({ choices: [{ message, finish_reason: "stop" }], usage }))
    expect(await ask()).toMatchObject({
      text: "Yes",
      citations: [{ url: "https://a.example/" }],
      usage: { inputTokens: 9, cachedInputTokens: 4, outputTokens: 3, reasoningTokens: 2 }
    })
  })

  it("are refused past 1,024 calls", async () => {
    stub.script(sse(chunk({ tool_calls: Array.from({ length: 1025 }, (_, index) => ({ index })) })))
    expect((await failure()).message).toContain("more than 1024 tool calls")
  })

  it("fail on an error inside a choice", async () => {
    stub.script(sse({ choices: [{ finish_reason: "error", error: { code: 400, message: "Upstream said no" } }] }))
    expect((await failure()).message).toContain("Upstream said no")
  })

  const prose = "The quick brown fox jumps over one lazy dog. ".repeat(1800)
  it.each([
    ["2,048 of 20,000", prose, 2048, true],
    ["a full window that is nearly all", prose, 16_384, true],
    ["somewhat fewer than estimated", prose, 16_000, false],
    ["an unknown number", prose, 0, false],
    ["few, of text that is mostly padding", `a${" ".repeat(80_000)}b`, 700, false]
  ])("warn or not when the server read %s", async (_, text, prompt_tokens, warns) => {
    stub.script(sse(chunk({ content: "Yes" }, "stop"), { choices: [], usage: { prompt_tokens } }, "[DONE]"))
    const { notices } = await ask({ messages: [user(text)] })
    expect(notices).toEqual(warns ? [expect.stringMatching(`read only ${prompt_tokens} of about 20\\d{3} tokens`)] : [])
  })
})

describe("discovery", () => {
  const listing = (...data: ReadonlyArray<object>) => json({ data })
  const discover = (setup: Setup, provider: string) =>
    withAdapter(setup, provider, (adapter) => adapter.discover ?? Effect.dieMessage("none"))
  const modelsOf = (options: Partial<EndpointOptions> = {}) =>
    Effect.runPromise(discover({ endpoints: { mine: { url: `${stub.url}/v1`, ...options } } }, "mine"))

  it("waits until it is asked for", async () => {
    const setup = { env: { OLLAMA_HOST: stub.url } }
    expect(await Effect.runPromise(withAdapter(setup, "ollama", Effect.succeed))).toMatchObject({
      local: true,
      models: []
    })
    expect(stub.seen).toEqual([])
  })

  it("reads OpenRouter's limits, parameters and prices", async () => {
    stub.script(
      listing(
        {
          id: "acme/big",
          context_length: 200_000,
          top_provider: { max_completion_tokens: 8000 },
          architecture: { input_modalities: ["text", "image"] },
          supported_parameters: ["tools", "reasoning"],
          pricing: { prompt: "0.0000003", completion: "0.000015" }
        },
        { id: "auto", pricing: { prompt: "-1", completion: "-1" } }
      )
    )
    const capabilities = {
      contextWindow: 200_000,
      maxOutputTokens: 8000,
      supportsImages: true,
      supportsTemperature: false,
      supportsReasoningEffort: true
    }
    expect(await modelsOf({ local: false })).toMatchObject([
      { id: "acme/big", capabilities, price: { input: 0.3, output: 15 } },
      { id: "auto", capabilities: { contextWindow: 8192 }, price: undefined }
    ])
  })

  it("reads vLLM's window, unless the config knows better", async () => {
    stub.script(listing({ id: "a", max_model_len: 32_000 }, { id: "b" }, {}))
    expect(await modelsOf()).toMatchObject([
      { id: "a", capabilities: { contextWindow: 32_000 }, price: { input: 0 } },
      { id: "b" }
    ])
    expect(await modelsOf({ models: ["unlisted", "a"], contextWindow: 1000, timeout: "5 seconds" })).toMatchObject([
      { id: "unlisted" },
      { id: "a", capabilities: { contextWindow: 1000, maxOutputTokens: 500 }, timeout: 5000 }
    ])
  })

  it("asks llama.cpp for the window of a slot", async () => {
    const props = json({ default_generation_settings: { n_ctx: 2048 }, modalities: { vision: true } })
    stub.script(byPath({ "/v1/models": listing({ id: "m", owned_by: "llamacpp" }), "/props": props }))
    expect(await modelsOf()).toMatchObject([{ capabilities: { contextWindow: 2048, supportsImages: true } }])
  })

  it("budgets against the window that Ollama uses, and offers no model that is not a local chat model", async () => {
    const model_info = { "qwen3.context_length": 40_960 }
    const shown: Record<string, object> = {
      plain: { model_info, capabilities: ["completion"] },
      tuned: { model_info, parameters: "stop x\nnum_ctx    65536", capabilities: ["completion", "tools", "thinking"] },
      loaded: { model_info },
      embed: { capabilities: ["embedding"] },
      renamed: { remote_host: "https://ollama.example" },
      "big:120b-cloud": {}
    }
    stub.script(
      byPath({
        "/v1/models": listing(...Object.keys(shown).map((id) => ({ id }))),
        "/api/ps": json({ models: [{ name: "loaded", context_length: 16_384 }] }),
        "/api/show": (response, request) => json(shown[String(request.body.model)])(response, request)
      })
    )
    expect(
      await Effect.runPromise(discover({ env: { OLLAMA_HOST: stub.url.replace("http://", "") } }, "ollama"))
    ).toMatchObject([
      { id: "plain", capabilities: { contextWindow: 4096, supportsTools: false } },
      { id: "tuned", capabilities: { contextWindow: 40_960, supportsTools: true, supportsReasoningEffort: true } },
      { id: "loaded", capabilities: { contextWindow: 16_384 } }
    ])
  })

  it.each([
    [json({ hello: "world" }), "it has no list of models"],
    [listing(...Array.from({ length: 2001 }, (_, id) => ({ id: `m${id}` }))), "more than 2000 models"],
    [json({}, 404), "models.endpoints.mine.url"]
  ])("says what went wrong", async (responder, message) => {
    stub.script(responder)
    await expect(modelsOf()).rejects.toThrow(message)
  })
})

describe("settings", () => {
  it.each([
    ["0.0.0.0", "http://127.0.0.1:11434/v1"],
    [":1234", "http://127.0.0.1:1234/v1"],
    ["box:80", "http://box/v1"],
    ["::1", "http://[::1]:11434/v1"],
    ["[::]:99", "http://127.0.0.1:99/v1"],
    ["https://box.example/ollama/", "https://box.example/ollama/v1"],
    ["http://box:1/v1/", "http://box:1/v1"],
    ["not a host", undefined]
  ])("read OLLAMA_HOST=%s", (host, url) => expect(ollamaUrl(host)).toBe(url))

  it("count only loopback as local", async () => {
    const hosts = ["localhost", "127.0.0.2", "[::1]", "127.0.0.1.example", "localhost.example", "10.0.0.1"]
    const isLocal = (host: string) =>
      withAdapter({ endpoints: { box: { url: `http://${host}/` } } }, "box", ({ local }) => Effect.succeed(local))
    expect(await Effect.runPromise(Effect.forEach(hosts, isLocal))).toEqual([true, true, true, false, false, false])
  })

  it.each([
    [{ url: "localhost:8080" }, "must be an http or https URL"],
    [{ url: "http://me:pass@box/" }, "without a user name"],
    [{ url: "http://box", apiKey: "a\nb" }, "must be one line"],
    [{ url: "http://box", headers: { "a b": "c" } }, "header names"]
  ])("refuse %j", (options, message) =>
    expect(() => Schema.decodeUnknownSync(EndpointOptions)(options)).toThrow(message)
  )
})
