import { inspect } from "node:util"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { describe, expect, it, vi } from "vitest"
import { skippingWaits } from "./clock.js"
import { type Call, clientOf, everyProviderAt, generate, KEY, providers } from "./harness.js"
import { plain } from "./replies.js"
import { cut, hang, json, type Responder, sse, useStub } from "./stub.js"

const stub = useStub()
const ask = (provider: string, call?: Call) => generate(everyProviderAt(stub.url), provider, call)
const failure = async (provider = "openai") => (await skippingWaits(Effect.flip(ask(provider)))).value
const fine = sse(...plain.openai(["Fine"]))
const error = (status: number, body: object, headers?: Record<string, string>) => json({ error: body }, status, headers)

describe.each(providers)("%s", (provider) => {
  const events = plain[provider](["Half", " and half"])
  const whole = sse(...events)

  it.each([
    ["ends early", sse(...events.slice(0, -1))],
    ["breaks", cut(...events.slice(0, -1))]
  ])("never passes off a stream that %s as an answer", async (_, responder) => {
    stub.script(responder)
    expect(await failure(provider)).toMatchObject({ _tag: "ProviderError", reason: "Network", provider })
    expect(stub.seen).toHaveLength(4)
  })

  it("asks again after a break, without doubling the text, and says so", async () => {
    stub.script(sse(...events.slice(0, -1)), whole)
    const { value } = await skippingWaits(ask(provider))
    expect(value).toMatchObject({ text: "Half and half", notices: [expect.stringContaining("may bill both")] })
  })

  it("reports an empty reply as it is", async () => {
    stub.script(sse(...plain[provider]([])))
    expect(await clientOf(stub, provider).ask()).toMatchObject({ text: "", stopReason: "stop" })
  })

  it.each<[string, Responder]>([
    ["before any reply", () => {}],
    ["in the middle of one", hang(...events.slice(0, 2))]
  ])("closes the request when interrupted %s", async (_, responder) => {
    stub.script(responder)
    const fiber = Effect.runFork(ask(provider))
    const request = await vi.waitUntil(() => stub.seen[0], 60_000)
    await Effect.runPromise(Fiber.interrupt(fiber))
    await request.closed
    expect(stub.seen).toHaveLength(1)
  })

  it("keeps the key and control characters out of an error", async () => {
    stub.script(error(401, { message: `Key ${KEY} is\n\u001b[31mwrong` }))
    const refused = await failure(provider)
    expect(refused).toMatchObject({ reason: "Unauthorized", status: 401 })
    expect(refused.message).toMatch(/Key \[redacted\] is \[31mwrong\. Check \S+(API_KEY|apiKey)\.$/)
    expect(inspect(refused, { depth: 10 })).not.toContain(KEY)
    expect(stub.seen).toHaveLength(1)
  })
})

describe("retries", () => {
  const retryInfo = { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "36s" }

  it.each([
    ["Retry-After in seconds", error(429, {}, { "retry-after": "7" }), 7000],
    ["Retry-After as a date", error(503, {}, { "retry-after": new Date(9000).toUTCString() }), 9000],
    ["retry-after-ms first", error(429, {}, { "retry-after-ms": "250", "retry-after": "7" }), 250],
    ["Google's RetryInfo", error(429, { message: "You exceeded your current quota", details: [retryInfo] }), 36_000]
  ])("honour %s", async (_, limited, wait) => {
    stub.script(limited, fine)
    const progress: Array<string> = []
    expect(await skippingWaits(ask("openai", { progress }))).toMatchObject({
      value: { text: "Fine", notices: [] },
      waits: [wait]
    })
    expect(progress[0]).toMatch(/^Retrying in \d+ s \(HTTP \d+\)$/)
  })

  it.each([408, 409, 429, 500, 529])("back off from HTTP %i, and stop after four attempts", async (status) => {
    stub.script(error(status, {}, { "retry-after": "soon" }))
    const { value, waits } = await skippingWaits(Effect.flip(ask("openai")))
    expect(value).toMatchObject({ status })
    expect(waits.map((wait, at) => Math.round(wait / 500 / 2 ** at))).toEqual([1, 1, 1])
  })

  it("follow an overload that is reported inside the stream", async () => {
    stub.script(sse({ type: "error", error: { type: "overloaded_error" } }), sse(...plain.anthropic(["Fine"])))
    expect((await skippingWaits(ask("anthropic"))).value.text).toBe("Fine")
  })

  it("name a wait that is too long to sit out", async () => {
    stub.script(error(429, { message: "Slow down" }, { "retry-after": "3600" }))
    expect((await failure()).message).toMatch(/Slow down\. It asks for a wait of 3600 s\.$/)
    expect(stub.seen).toHaveLength(1)
  })

  it.each([
    [500, "false", 1],
    [422, "true", 4],
    [400, "true", 1]
  ])("with HTTP %i and x-should-retry %s make %i attempts", async (status, advice, attempts) => {
    stub.script(error(status, {}, { "x-should-retry": advice }))
    await failure()
    expect(stub.seen).toHaveLength(attempts)
  })

  it.each([
    ["OpenAI", error(429, { code: "insufficient_quota" })],
    ["Gemini", error(429, { details: [retryInfo, { violations: [{ quotaId: "RequestsPerDayPerProject" }] }] })],
    ["Anthropic", error(429, { type: "rate_limit_error", details: { error_code: "enforced_spend_limit_reached" } })],
    ["xAI", json({ code: "Forbidden", error: "Your team has used all available credits" }, 403)],
    ["OpenRouter", sse({ error: { code: 402, message: "Pay up" } })]
  ])("are not spent on the exhausted quota of %s", async (_, exhausted) => {
    stub.script(exhausted)
    expect(await failure()).toMatchObject({ reason: "OutOfQuota" })
    expect(stub.seen).toHaveLength(1)
  })

  it("are not spent on a reply that was complete when its connection broke", async () => {
    stub.script(cut(...plain.google(["Fine"])))
    expect((await skippingWaits(ask("google"))).value.text).toBe("Fine")
    expect(stub.seen).toHaveLength(1)
  })
})

it.each([
  ["OpenAI", sse({ type: "error", code: "context_length_exceeded", message: "Too much" }), undefined],
  [
    "Gemini",
    error(400, { message: "The input token count (9) exceeds the maximum number of tokens allowed (1048576)." }),
    1_048_576
  ],
  ["Anthropic", error(400, { message: "prompt is too long: 210000 tokens > 200000 maximum" }), 200_000],
  ["xAI", json({ error: "This model's maximum prompt length is 131072 but the request contains 9" }, 400), 131_072],
  ["vLLM", json({ message: "This model's maximum context length is 8192 tokens." }, 400), 8192],
  ["llama.cpp", error(400, { type: "exceed_context_size_error", n_ctx: 4096 }), 4096],
  ["a proxy", json("Too large", 413), undefined]
])("recognises how %s says that a prompt is too long", async (_, responder, limit) => {
  stub.script(responder)
  expect(await failure()).toMatchObject({ _tag: "PromptTooLong", limit })
  expect(stub.seen).toHaveLength(1)
})

describe("a server that is no provider", () => {
  const page =
    (status: number): Responder =>
    (response) =>
      response.writeHead(status, { "content-type": "text/html" }).end("<html>")

  it.each<[string, Responder, RegExp]>([
    ["a page", page(200), /a web page\. Check OPENAI_BASE_URL\.$/],
    ["a missing page", page(404), /\(HTTP 404\): a web page\. Check the model's name and OPENAI_BASE_URL\.$/],
    [
      "a redirect to another origin",
      (response) => response.writeHead(307, { location: stub.url.replace("127.0.0.1", "localhost") }).end(),
      /redirect, which is not followed/
    ],
    ["a damaged event", sse('{"type":', ...plain.openai(["Fine"])), /an event is not valid JSON/],
    ["a long complaint", json("x".repeat(200_000), 400), /^.{600,700}$/]
  ])("is reported at once for %s", async (_, responder, message) => {
    stub.script(responder)
    expect((await failure()).message).toMatch(message)
    expect(stub.seen).toHaveLength(1)
  })

  it.each(["text/event-stream", "application/json"])("is cut off when its %s never ends", async (type) => {
    stub.script((response) => {
      const more = (): unknown => response.write("x".repeat(2 ** 20), (failed) => failed || more())
      response.writeHead(200, { "content-type": type }).write("data: ", more)
    })
    expect((await failure()).message).toMatch(/larger than 16 MiB/)
    await stub.seen[0]?.closed
  })

  it("is named by the system's code when it hangs up", async () => {
    stub.script((response) => response.destroy())
    expect((await failure()).message).toMatch(
      /could not be reached, or hung up: [A-Z_]+\. Check the connection and OPENAI_BASE_URL\.$/
    )
  })
})
