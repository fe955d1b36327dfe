import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { gzipSync } from "node:zlib"
import * as ConfigProvider from "effect/ConfigProvider"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { describe, expect, it, onTestFinished } from "vitest"
import * as Catalogue from "../../src/Catalogue.js"
import * as Providers from "../../src/Providers.js"
import * as Usage from "../../src/Usage.js"
import { skippingWaits } from "./clock.js"
import { everyProviderAt, generate, KEY, withAdapter } from "./harness.js"
import { plain } from "./replies.js"
import { frames, json, sse, useStub } from "./stub.js"

const stub = useStub()

const catalogue = (env: Record<string, string>) =>
  Catalogue.Catalogue.pipe(
    Effect.provide(Layer.provideMerge(Providers.layer(), Layer.merge(Catalogue.layer(), Providers.layerHttpClient))),
    Effect.withConfigProvider(ConfigProvider.fromMap(new Map(Object.entries(env)))),
    Effect.runPromise
  )

describe("the built-in providers", () => {
  it("register without a key, and say what enables each", async () => {
    const adapters = await Effect.runPromise((await catalogue({ OPENAI_API_KEY: " " })).adapters)
    expect(adapters.map(({ provider, missing }) => `${provider}: ${missing}`)).toEqual([
      "openai: set OPENAI_API_KEY",
      "google: set GEMINI_API_KEY, or GOOGLE_CLOUD_PROJECT for Vertex AI",
      "xai: set XAI_API_KEY",
      "anthropic: set ANTHROPIC_API_KEY",
      "openai-compatible: set OLLAMA_HOST, or add models.endpoints to the config"
    ])
  })

  it("each feature one current model, and contact nobody for it", async () => {
    const featured = await Effect.runPromise((await catalogue(everyProviderAt(stub.url).env)).featured)
    expect(featured.map(({ blueprint }) => blueprint.id)).toEqual([
      "gpt-6.2-sol",
      "gemini-4-neon",
      "grok-4.7",
      "claude-opus-5-6"
    ])
    expect(stub.seen).toEqual([])
  })

  it.each([
    ["openai", { OPENAI_API_KEY: "sk-one\nsk-two" }, /^set OPENAI_API_KEY to the key alone[^\n]*$/],
    ["openai", { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: "localhost:1" }, /^set OPENAI_BASE_URL to an http/],
    ["ollama", { OLLAMA_HOST: "not a host" }, /^set OLLAMA_HOST to an address/]
  ])("explain a bad setting of %s: %j", async (provider, env, advice) => {
    expect((await Effect.runPromise(withAdapter({ env }, provider, Effect.succeed))).missing).toMatch(advice)
  })

  it("price cache reads, cache writes and long prompts", async () => {
    const { blueprint } = await Effect.runPromise((await catalogue({ OPENAI_API_KEY: KEY })).resolve("gpt-6.2-sol"))
    const cost = (usage: Partial<Usage.Usage>) =>
      blueprint.price && Usage.cost({ ...Usage.zero, ...usage }, blueprint.price)
    expect(
      cost({ inputTokens: 200_000, cachedInputTokens: 100_000, cacheWriteTokens: 40_000, outputTokens: 1000 })
    ).toBe(0.24)
    expect(cost({ inputTokens: 300_000, outputTokens: 1000 })).toBe(1.215)
  })
})

describe("the HTTP client", () => {
  const ask = () => generate(everyProviderAt(stub.url), "openai")

  it("names itself, follows a redirect within the origin, and reads a compressed reply", async () => {
    const headers = { "content-type": "text/event-stream", "content-encoding": "gzip" }
    stub.script(json({}, 308, { location: "/v2/responses" }), (response) =>
      response.writeHead(200, headers).end(gzipSync(frames(plain.openai(["Unpacked"]))))
    )
    expect((await Effect.runPromise(ask())).text).toBe("Unpacked")
    expect(stub.seen[1]).toMatchObject({
      path: "/v2/responses",
      raw: stub.seen[0]?.raw,
      headers: { authorization: `Bearer ${KEY}`, "user-agent": expect.stringMatching(/^signalbox\/\d/) }
    })
  })

  it("does not blame the key for a firewall's page", async () => {
    stub.script((response) => response.writeHead(403, { "content-type": "text/html" }).end("<h1>Blocked</h1>"))
    const { message } = await Effect.runPromise(Effect.flip(ask()))
    expect(message).toContain("firewall")
    expect(message).not.toContain("OPENAI_API_KEY")
  })
})

describe("HTTPS_PROXY", () => {
  it("tunnels HTTPS, and is not used for plain HTTP", async () => {
    const tunnels: Array<string | undefined> = []
    const proxy = createServer().on("connect", (request, socket) => {
      tunnels.push(request.url)
      socket.end("HTTP/1.1 403 Forbidden\r\n\r\n")
    })
    await new Promise<void>((resolve) => proxy.listen(0, "127.0.0.1", resolve))
    onTestFinished(() => void proxy.close())
    const env = { OPENAI_API_KEY: KEY, HTTPS_PROXY: `127.0.0.1:${(proxy.address() as AddressInfo).port}` }

    stub.script(sse(...plain.openai(["Direct"])))
    expect((await Effect.runPromise(generate({ env: { ...env, OPENAI_BASE_URL: stub.url } }, "openai"))).text).toBe(
      "Direct"
    )
    expect(tunnels).toEqual([])

    // The stub again, spelt so that it is not exempt from the proxy.
    const remote = `[::ffff:7f00:1]:${new URL(stub.url).port}`
    await skippingWaits(Effect.flip(generate({ env: { ...env, OPENAI_BASE_URL: `https://${remote}` } }, "openai")))
    expect(tunnels[0]).toBe(remote)
  })

  it("is named when it is no URL", async () => {
    const env = {
      ...everyProviderAt(stub.url).env,
      OPENAI_BASE_URL: `https://[::ffff:7f00:1]:${new URL(stub.url).port}`,
      HTTPS_PROXY: "not a url"
    }
    const { value } = await skippingWaits(Effect.flip(generate({ env }, "openai")))
    expect(value.message).toContain("HTTPS_PROXY is not a valid URL")
  })
})
