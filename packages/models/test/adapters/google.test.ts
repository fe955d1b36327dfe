import { mkdtemp, rm, writeFile } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { type Content, type GenerationConfig, ThinkingLevel, type Tool, type ToolConfig } from "@google/genai"
import * as Effect from "effect/Effect"
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest"
import { hostOf } from "../../src/adapters/google/vertex.js"
import type { Usage } from "../../src/Usage.js"
import {
  citySchema,
  clientOf,
  foreignHistory,
  generate,
  KEY,
  picture,
  stored,
  user,
  weather,
  withAdapter
} from "./harness.js"
import { candidate } from "./replies.js"
import { json, sse, useStub } from "./stub.js"

/** The SDK has a type for each field of the body, but none for the whole. */
interface Body {
  systemInstruction?: Content
  contents: Array<Content>
  tools?: Array<Tool>
  toolConfig?: ToolConfig
  generationConfig: GenerationConfig
}

const stub = useStub()
const { ask, failure } = clientOf(stub, "google")
const fine = sse(candidate([{ text: "Fine" }], "STOP"))
const said = (text: string): Content => ({ role: "user", parts: [{ text }] })

describe("requests", () => {
  it("send every parameter in Google's terms, with the key in a header", async () => {
    stub.script(fine)
    await ask({
      model: "gemini-3.1-pro-preview",
      messages: [picture],
      tools: [weather],
      params: {
        temperature: 0,
        reasoning_effort: "low",
        max_tokens: 50,
        web_search: true,
        structured_output_schema: citySchema
      }
    })
    expect(stub.seen[0]).toMatchObject({
      path: "/v1beta/models/gemini-3.1-pro-preview:streamGenerateContent?alt=sse",
      headers: { "x-goog-api-key": KEY }
    })
    expect(stub.seen[0]?.body).toEqual({
      systemInstruction: { parts: [{ text: "Be brief." }] },
      contents: [
        { role: "user", parts: [{ text: "<file>" }, { inlineData: { mimeType: "image/png", data: "AAAA" } }] }
      ],
      tools: [
        { functionDeclarations: [{ name: "wx", description: "Weather", parametersJsonSchema: citySchema }] },
        { googleSearch: {} }
      ],
      toolConfig: { includeServerSideToolInvocations: true },
      generationConfig: {
        temperature: 0,
        maxOutputTokens: 50,
        thinkingConfig: { thinkingLevel: ThinkingLevel.LOW },
        responseMimeType: "application/json",
        responseJsonSchema: citySchema
      }
    } satisfies Body)
  })

  it("keep a schema within Gemini's subset, and describe the rest", async () => {
    stub.script(fine)
    const properties = {
      pattern: { type: "string", pattern: "^a", description: "Code" },
      kind: { oneOf: [{ const: "x" }, { const: true }] },
      next: { $ref: "#", description: "Next" }
    }
    await ask({ params: { structured_output_schema: { $schema: "draft", type: "object", properties } } })
    expect((stub.seen[0]?.body.generationConfig as GenerationConfig | undefined)?.responseJsonSchema).toEqual({
      type: "object",
      properties: {
        pattern: { type: "string", description: 'Code\nMust also satisfy: {"pattern":"^a"}' },
        kind: { anyOf: [{ enum: ["x"] }, { description: 'Must also satisfy: {"enum":[true]}' }] },
        next: { $ref: "#" }
      }
    })
  })
})

describe("history", () => {
  it("keeps each signature on its part, and echoes only the ids that Gemini gave", async () => {
    const calls = [
      { functionCall: { id: "g1", name: "wx", args: { city: "Oslo" } }, thoughtSignature: "first" },
      { functionCall: { name: "wx", args: { city: "Rome" } } }
    ]
    const signed = { text: "", thoughtSignature: "second" }
    stub.script(
      sse(candidate(calls, "STOP")),
      sse(
        candidate([{ text: "Hmm", thought: true }]),
        candidate([{ text: "Sun" }]),
        candidate([{ text: "ny" }, signed], "STOP")
      )
    )
    const reply = await ask({ tools: [weather] })
    expect(reply.text).toBe("Sunny")
    await ask({ messages: [user("hello"), ...stored(reply), user("again")] })
    expect(stub.seen[2]?.body.contents).toEqual([
      said("hello"),
      { role: "model", parts: calls },
      {
        role: "user",
        parts: [
          { functionResponse: { id: "g1", name: "wx", response: { output: "Sunny in Oslo" } } },
          { functionResponse: { name: "wx", response: { error: "no data" } } }
        ]
      },
      { role: "model", parts: [{ text: "Hmm", thought: true }, { text: "Sunny" }, signed] },
      said("again")
    ] satisfies Array<Content>)
  })

  it("marks another provider's calls as unsigned", async () => {
    stub.script(fine)
    await ask({ messages: [...foreignHistory, user("now")] })
    const call = {
      functionCall: { name: "wx", args: { city: "Oslo" } },
      thoughtSignature: "skip_thought_signature_validator"
    }
    expect(stub.seen[0]?.body.contents).toEqual([
      said("before"),
      { role: "model", parts: [{ text: "Looking." }, call] },
      { role: "user", parts: [{ functionResponse: { name: "wx", response: { output: "Rain" } } }] },
      { role: "model", parts: [{ text: "It rains." }] },
      said("now")
    ] satisfies Array<Content>)
  })
})

describe("replies", () => {
  it("give citations, and usage that follows the finish reason", async () => {
    const groundingMetadata = { groundingChunks: [{ web: { uri: "https://a.example/", title: "A" } }] }
    const usageMetadata = {
      promptTokenCount: 100,
      cachedContentTokenCount: 60,
      candidatesTokenCount: 5,
      thoughtsTokenCount: 15
    }
    stub.script(sse(candidate([{ text: "Yes" }], "STOP", { groundingMetadata }), { usageMetadata }))
    expect(await ask()).toMatchObject({
      usage: { inputTokens: 100, cachedInputTokens: 60, outputTokens: 20, reasoningTokens: 15 },
      citations: [{ url: "https://a.example/", title: "A" }]
    })
  })

  it.each([
    [{ candidates: [{ finishReason: "SAFETY" }] }, "refusal", "SAFETY"],
    [{ promptFeedback: { blockReason: "OTHER" } }, "refusal", "OTHER"],
    [{ candidates: [{ content: {}, finishReason: "MAX_TOKENS" }] }, "length", "MAX_TOKENS"],
    [{ candidates: [{ finishReason: "MALFORMED_FUNCTION_CALL" }] }, "other", "MALFORMED_FUNCTION_CALL"]
  ])("report %j", async (event, stopReason, stopDetail) => {
    stub.script(sse(event))
    expect(await ask()).toMatchObject({ text: "", stopReason, stopDetail })
  })

  const leg = sse({
    ...candidate([{ text: "More. " }], "CONTINUATION", { continuationToken: "t" }),
    usageMetadata: { promptTokenCount: 7 }
  })

  it("are continued with their token", async () => {
    stub.script(leg, fine)
    expect(await ask()).toMatchObject({ text: "More. Fine", stopReason: "stop", usage: { inputTokens: 7 } })
    expect(stub.seen[1]?.body).toEqual({ ...stub.seen[0]?.body, continuationToken: "t" })
  })

  it("are reported as cut off after ten legs", async () => {
    stub.script(leg)
    expect(await ask()).toMatchObject({ stopReason: "length", usage: { inputTokens: 70 } })
  })

  it("count the legs before one that fails", async () => {
    stub.script(leg, json({}, 400))
    const billed: Array<Usage> = []
    await failure({ billed })
    expect(billed).toMatchObject([{ inputTokens: 7 }])
  })
})

describe("Vertex", () => {
  let folder: string
  const env = (file: string) => ({
    GOOGLE_CLOUD_PROJECT: "acme",
    GOOGLE_CLOUD_LOCATION: "europe-west4",
    GOOGLE_VERTEX_BASE_URL: stub.url,
    GOOGLE_APPLICATION_CREDENTIALS: join(folder, file)
  })

  // Federated credentials name their own token server, so the real library runs against the stub.
  beforeAll(async () => {
    vi.stubEnv("METADATA_SERVER_DETECTION", "none")
    vi.stubEnv("NO_PROXY", "127.0.0.1")
    folder = await mkdtemp(join(tmpdir(), "signalbox-vertex-"))
    await writeFile(join(folder, "subject"), "subject-token")
    const credentials = {
      type: "external_account",
      audience: "test",
      subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
      token_url: `${stub.url}/token`,
      credential_source: { file: join(folder, "subject") }
    }
    await writeFile(join(folder, "credentials.json"), JSON.stringify(credentials))
  })
  afterAll(() => {
    vi.unstubAllEnvs()
    return rm(folder, { recursive: true })
  })
  const token = json({ access_token: "ya29.short-lived", token_type: "Bearer", expires_in: 3600 })

  it("gets one token for all its requests, and omits the field that Vertex lacks", async () => {
    stub.script(token, sse(candidate([{ functionCall: { name: "wx" } }], "STOP")), fine)
    await Effect.runPromise(
      generate({ env: env("credentials.json") }, "google", { tools: [weather], params: { web_search: true } })
    )
    const path =
      "/v1/projects/acme/locations/europe-west4/publishers/google/models/gemini-4-neon:streamGenerateContent?alt=sse"
    expect(stub.seen.map((request) => request.path)).toEqual(["/token", path, path])
    expect(stub.seen[2]?.headers.authorization).toBe("Bearer ya29.short-lived")
    expect(stub.seen[2]?.body.toolConfig).toBeUndefined()
  })

  it("keeps the token out of errors", async () => {
    stub.script(token, json([{ error: { message: "ya29.short-lived may not" } }], 403))
    const error = await Effect.runPromise(Effect.flip(generate({ env: env("credentials.json") }, "google")))
    expect(error.message).toContain("[redacted] may not. Check GOOGLE_CLOUD_PROJECT")
  })

  it("says how to log in when there are no credentials", async () => {
    const error = await Effect.runPromise(Effect.flip(generate({ env: env("absent.json") }, "google")))
    expect(error.message).toMatch(/\(ENOENT\)\. Run 'gcloud auth application-default login'/)
    expect(stub.seen).toEqual([])
  })

  it("uses a key alone in express mode", async () => {
    stub.script(fine)
    const express = { GEMINI_API_KEY: KEY, GOOGLE_GENAI_USE_VERTEXAI: "true", GOOGLE_GEMINI_BASE_URL: stub.url }
    await Effect.runPromise(generate({ env: express }, "google"))
    expect(stub.seen[0]?.path).toMatch(/^\/v1\/publishers\/google\/models\//)
    expect(stub.seen[0]?.headers["x-goog-api-key"]).toBe(KEY)
  })

  it("gives way to a key unless asked for", async () => {
    stub.script(fine)
    await Effect.runPromise(
      generate({ env: { ...env("absent.json"), GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: stub.url } }, "google")
    )
    expect(stub.seen[0]?.path).toMatch(/^\/v1beta\/models\//)
  })

  it("refuses a location that is no region", async () => {
    const setup = { env: { ...env("absent.json"), GOOGLE_CLOUD_LOCATION: "us central/1" } }
    expect(await Effect.runPromise(withAdapter(setup, "google", ({ missing }) => Effect.succeed(missing)))).toMatch(
      /^set GOOGLE_CLOUD_LOCATION/
    )
  })

  it("has a host for each kind of location", () => {
    expect(["global", "eu", "us-east4"].map(hostOf)).toEqual([
      "https://aiplatform.googleapis.com",
      "https://aiplatform.eu.rep.googleapis.com",
      "https://us-east4-aiplatform.googleapis.com"
    ])
  })
})
