/** The built-in providers behind the real pipeline: their set-up, their limits and their bills. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { describe, expect, it } from "@effect/vitest"
import * as ConfigProvider from "effect/ConfigProvider"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/TestClock"
import OpenAI from "openai"
import { vi } from "vitest"
import * as Providers from "../../src/Providers.js"
import { modelServer, type Options } from "../modelServer.js"
import { citySchema, everyProviderAt, KEY, type Setup } from "./harness.js"
import { candidate, plain, stop, textBlock } from "./replies.js"
import { byPath, json, sse, useStub } from "./stub.js"

const stub = useStub()

const open = Effect.fnUntraced(function* (setup: Setup = { env: everyProviderAt(stub.url).env }, options?: Options) {
  const adapters = yield* Effect.flatMap(Layer.build(Providers.layerHttpClient), (client) =>
    Effect.provide(Providers.make(setup), client)
  ).pipe(Effect.withConfigProvider(ConfigProvider.fromMap(new Map(Object.entries(setup.env ?? {})))))
  const made = yield* modelServer(adapters, options)
  const listed = (search: string) => Effect.map(made.call("list_models", { search }), ({ data }) => data.models)
  return { ...made, listed }
})

const claude = (reason = "end_turn") =>
  sse(...textBlock(0, "{}"), ...stop(reason, { input_tokens: 60_000, output_tokens: 1000 }))
const gemini = (reason: string, promptTokenCount: number, candidatesTokenCount: number) =>
  sse({
    ...candidate([{ text: "More." }], reason, { continuationToken: "t" }),
    usageMetadata: { promptTokenCount, candidatesTokenCount }
  })

describe("the bill", () => {
  it.scoped("prices each leg of a reply by itself", () =>
    Effect.gen(function* () {
      const { chat, spent } = yield* open()
      stub.script(claude("pause_turn"), claude())
      expect((yield* chat({ model: "claude-haiku-5-5" })).data.cost).toBe(0.013)
      expect(yield* spent).toMatchObject([{ requests: 2, cost: 0.013, reserved: 0 }])
    })
  )

  it.scoped("lets Gemini 4 spend max_tokens over several requests, while max_cost covers them", () =>
    Effect.gen(function* () {
      const { chat, refusal, spent } = yield* open()
      const long = { model: "gemini-4-argon", max_tokens: 100_000 }
      const legs = [gemini("CONTINUATION", 100, 65_536), gemini("STOP", 65_636, 1000)]
      stub.script(...legs)
      expect((yield* chat({ ...long, max_cost: 2.4 })).data).toMatchObject({ answer: "More.More.", cost: 1.593664 })
      expect(stub.seen[1]?.body).toMatchObject({
        continuationToken: "t",
        generationConfig: { maxOutputTokens: 100_000 }
      })

      stub.script(...legs)
      expect((yield* chat({ ...long, max_cost: 2.1 })).text).toContain("The reply was not continued")
      expect(yield* spent).toMatchObject([{ requests: 3, reserved: 0 }])
      expect(yield* refusal({ ...long, model: "gemini-3.8-flash" })).toContain("'maxOutputTokens' is 65536")
      expect((yield* chat({ model: long.model, dry_run: true })).text).toContain("1.31")
    })
  )

  it.scoped("follows a price that changes while the server runs", () =>
    Effect.gen(function* () {
      yield* TestClock.setTime(Date.parse("2026-12-31T23:59:59Z"))
      const { call, listed } = yield* open(undefined, { tools: ["gemini-3.8-flash"] })
      stub.script(gemini("STOP", 1e6, 1e6))
      const ask = call("chat_with_gemini_3_8_flash", { instructions: "Why?" })
      expect((yield* ask).data.cost).toBe(4.5)
      yield* TestClock.adjust("1 second")
      expect((yield* ask).data.cost).toBe(9)
      expect(yield* listed("gemini-3.8-flash")).toMatchObject([
        { price: { input: 1.5, output: 7.5, cachedInput: 0.15 } }
      ])
    })
  )
})

describe("images", () => {
  const png = (mebibytes: number, side = 100) => {
    const bytes = Buffer.alloc(mebibytes * 2 ** 20)
    bytes.write("89504e470d0a1a0a0000000d49484452", "hex")
    bytes.writeUInt32BE(side, 16)
    bytes.writeUInt32BE(side, 20)
    return `data:image/png;base64,${bytes.toString("base64")}`
  }
  const model = "claude-haiku-5-5"

  it.scoped("that a provider would refuse are not sent", () =>
    Effect.gen(function* () {
      const { refusal } = yield* open()
      expect(yield* refusal({ model, images: Array(4).fill(png(6)) })).toContain("takes 21 MiB of images in a request")
      expect(yield* refusal({ model, images: [png(1, 8001)] })).toContain(
        "up to 8000 pixels a side, and this one has 8001"
      )
      expect(stub.seen).toEqual([])
    })
  )

  it.scoped("of earlier turns give way to a note for a provider that would refuse them", () =>
    Effect.gen(function* () {
      const { chat } = yield* open()
      stub.script(sse(...plain.openai(["Seen"])), claude())
      yield* chat({ session_id: "s", model: "gpt-6-luna", images: [png(8), png(1)] })
      expect((yield* chat({ session_id: "s", model })).text).toContain(
        "got a note in place of 1 earlier image: anthropic takes images of up to 7.5 MiB"
      )
      const [first] = (stub.seen[1]?.body.messages ?? []) as [{ content: Array<{ type: string; text?: string }> }]
      expect(first.content.map(({ type, text = type }) => text)).toEqual([
        "[An image was here]",
        "image",
        "Why?",
        expect.stringContaining("gpt-6-luna")
      ])
    })
  )
})

describe("an endpoint", () => {
  const at = (path: string, more = {}) => ({ endpoints: { mine: { url: stub.url + path, local: false, ...more } } })
  const answer = sse(...plain.local(["Ok"]))

  it.scoped("may list its models bare, and have one that is like another", () =>
    Effect.gen(function* () {
      const big = { id: "big", type: "chat", context_length: 64_000, pricing: { input: 1, output: 2 } }
      stub.script(json([big, { id: "vectors", type: "embedding" }]))
      const custom = {
        proxied: { provider: "mine", like: "gpt-4.1" },
        tuned: { provider: "mine", like: "big" },
        stray: { provider: "mine", like: "nothing-of-the-kind" }
      }
      const { listed, refusal } = yield* open(at("/v1"), { custom })
      expect(yield* listed("mine")).toMatchObject([
        {
          id: "proxied",
          contextWindow: 1_047_576,
          price: { input: 2 },
          parameters: expect.not.arrayContaining(["web_search"])
        },
        { id: "tuned", contextWindow: 64_000, price: { input: 1 } },
        { id: "big", price: { input: 1, output: 2 } }
      ])
      expect(yield* refusal({ model: "stray" })).toContain("models.custom.stray.like: it lists no model")
    })
  )

  it.scoped.each([
    ["", json({}, 404), "Check models.endpoints.mine.url, which usually ends in /v1"],
    ["/v1/chat/completions", json({}, 404), "Take /chat/completions off the end"],
    ["/v1", json({ error: "Bad key" }, 401), "Check models.endpoints.mine.apiKey"],
    ["/v1", json({ data: [] }), "mine lists no models"]
  ] as const)("that is set up wrongly has the mistake named (%#)", ([path, responder, advice]) =>
    Effect.gen(function* () {
      stub.script(responder)
      const message = yield* (yield* open(at(path))).refusal({ model: "qwen3-coder" })
      expect(message).toContain(advice)
      expect(message).not.toContain("Unknown model")
    })
  )

  it.scoped("needs no list if its models are named", () =>
    Effect.gen(function* () {
      stub.script(byPath({ "/chat/completions": answer }))
      expect((yield* (yield* open(at("", { models: ["sonar"] }))).chat()).data.answer).toBe("Ok")
    })
  )

  it.scoped("of Ollama is asked for the window that it gives a model", () =>
    Effect.gen(function* () {
      const loaded: Array<object> = []
      stub.script(
        byPath({
          "/v1/models": json({ data: [{ id: "qwen:8b" }] }),
          "/api/show": json({ model_info: { "qwen.context_length": 262_144 } }),
          "/api/ps": json({ models: loaded }),
          "/api/generate": (response, request) => {
            loaded.push({ name: request.body.model, context_length: 32_768 })
            return json({ done: true })(response, request)
          },
          "/v1/chat/completions": answer
        })
      )
      const env = { OLLAMA_HOST: stub.url }
      const stated = yield* open({ env }, { custom: { "qwen:8b": { provider: "ollama", contextWindow: 4096 } } })
      expect(yield* stated.refusal({ max_tokens: 10_000 })).toContain("is 2048")
      const { chat, listed } = yield* open({ env })
      expect(yield* listed("qwen")).toMatchObject([{ contextWindow: 4096 }])
      expect(loaded).toEqual([])
      expect((yield* chat({ max_tokens: 10_000 })).data.answer).toBe("Ok")
    })
  )
})

describe("a key alone", () => {
  it.scoped("enables OpenRouter, with a default that does not depend on its order", () =>
    Effect.gen(function* () {
      const models = json({ data: [{ id: "acme/newest" }, { id: "openai/gpt-6.2-sol" }] })
      stub.script(byPath({ "/v1/models": models, "/v1/chat/completions": sse(...plain.local(["Ok"])) }))
      yield* (yield* open({ env: { OPENROUTER_API_KEY: KEY, OPENROUTER_BASE_URL: `${stub.url}/v1` } })).chat()
      expect(stub.seen.at(-1)).toMatchObject({
        headers: { authorization: `Bearer ${KEY}` },
        body: { model: "openai/gpt-6.2-sol" }
      })
    })
  )

  it.scoped("enables Google as GOOGLE_API_KEY", () =>
    Effect.gen(function* () {
      stub.script(gemini("STOP", 1, 1))
      yield* (yield* open({ env: { GOOGLE_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: stub.url } })).chat()
      expect(stub.seen[0]?.headers["x-goog-api-key"]).toBe(KEY)
    })
  )
})

describe("a cloud", () => {
  it.scoped.each(["", "/openai/v1/", "/openai/responses?api-version=old"])("is Azure, given as '%s'", (path) =>
    Effect.gen(function* () {
      stub.script(sse(...plain.openai(["Ok"])))
      const { chat, listed } = yield* open({
        azure: { url: stub.url + path, apiKey: KEY, deployments: { review: "gpt-6.2-sol" } }
      })
      expect((yield* chat()).data).toMatchObject({ answer: "Ok", model: "azure/review" })
      expect(yield* listed("azure")).toMatchObject([{ contextWindow: 1_050_000, price: { input: 2 } }])
      const sdk = new OpenAI({ baseURL: `${stub.url}/openai/v1/`, apiKey: KEY })
      yield* Effect.promise(() => sdk.responses.create({ model: "review", input: "Why?", stream: true }))
      const [ours, theirs] = stub.seen
      expect(ours).toMatchObject({
        path: theirs?.path,
        headers: { "api-key": KEY },
        body: { model: theirs?.body.model }
      })
    })
  )

  it.scoped("is Bedrock, with an API key or with signed requests", () =>
    Effect.gen(function* () {
      stub.script(claude())
      const bedrock = { region: "eu-west-1", url: `${stub.url}/anthropic` }
      const { chat, refusal } = yield* open({ bedrock, env: { AWS_BEARER_TOKEN_BEDROCK: KEY } })
      expect((yield* chat({ model: "bedrock/claude-haiku-5-5" })).data.cost).toBe(0.00715)
      expect(yield* refusal({ web_search: true })).toContain("'supportsWebSearch' is false")
      expect(yield* refusal({ model: "claude-opus-5-6" })).toContain("Or ask for 'bedrock/claude-opus-5-6'")
      expect(stub.seen[0]).toMatchObject({
        path: "/anthropic/v1/messages",
        headers: { authorization: `Bearer ${KEY}`, "anthropic-version": "2026-10-21" },
        body: {
          model: "anthropic.claude-haiku-5-5",
          messages: [{ content: [{ cache_control: { type: "ephemeral" } }] }]
        }
      })

      const env = { AWS_ACCESS_KEY_ID: "id", AWS_SECRET_ACCESS_KEY: KEY, AWS_SESSION_TOKEN: "session" }
      yield* (yield* open({ bedrock, env })).chat({ structured_output_schema: citySchema })
      expect(stub.seen[1]?.headers).toMatchObject({
        authorization: expect.stringMatching(/^AWS4-HMAC-SHA256 Credential=id\/\d{8}\/eu-west-1\/bedrock-mantle\//),
        "x-amz-security-token": "session"
      })
      expect(stub.seen[1]?.raw).toContain("It must match this JSON Schema")
      expect(yield* (yield* open({ bedrock })).refusal()).toContain("bedrock: set AWS_BEARER_TOKEN_BEDROCK")
    })
  )

  it.scoped("is Vertex AI, with a token from Google's own library", () =>
    Effect.gen(function* () {
      const folder = mkdtempSync(join(tmpdir(), "signalbox-vertex-"))
      vi.stubEnv("METADATA_SERVER_DETECTION", "none").stubEnv("NO_PROXY", "127.0.0.1")
      yield* Effect.addFinalizer(() => Effect.sync(() => [vi.unstubAllEnvs(), rmSync(folder, { recursive: true })]))
      const [file, credentials] = [join(folder, "subject"), join(folder, "credentials.json")]
      const federated = { type: "external_account", audience: "test", subject_token_type: "jwt" }
      writeFileSync(file, "subject")
      writeFileSync(
        credentials,
        JSON.stringify({ ...federated, token_url: `${stub.url}/token`, credential_source: { file } })
      )
      stub.script(json({ access_token: "ya29.token", expires_in: 3600 }), claude())

      const setup = { vertex: { project: "acme", url: stub.url }, env: { GOOGLE_APPLICATION_CREDENTIALS: credentials } }
      expect((yield* (yield* open(setup)).chat()).data).toMatchObject({ model: "vertex/claude-opus-5-6", cost: 0.26 })
      const { path, headers, body } = stub.seen[1] ?? {}
      expect(path).toBe(
        "/v1/projects/acme/locations/global/publishers/anthropic/models/claude-opus-5-6:streamRawPredict"
      )
      expect([headers?.authorization, headers?.["anthropic-version"]]).toEqual(["Bearer ya29.token", undefined])
      expect([body?.anthropic_version, body?.model, body?.stream]).toEqual(["2026-10-21", undefined, true])
    })
  )
})
