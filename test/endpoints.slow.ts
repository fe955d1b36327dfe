import { afterAll, describe, expect, it } from "vitest"
import { connectToSignalbox, mockProviders, run, sandbox, textOf } from "./support/index.js"

describe("OpenAI-compatible endpoints", async () => {
  const providers = await mockProviders([
    {
      match: { model: "tiny", userMessage: "fox" },
      response: { content: "A fox.", usage: { prompt_tokens: 2048, completion_tokens: 3 } }
    }
  ])
  const mine = { url: `${providers.url}/v1`, apiKey: "test-endpoint-key", contextWindow: 64_000 }
  const box = sandbox({ config: { models: { endpoints: { mine } } } })
  afterAll(box.close)
  afterAll(providers.close)

  it("have their models discovered, and say when one read less than was sent", async () => {
    const client = await connectToSignalbox(box)
    const instructions = "The quick brown fox jumps over one lazy dog. ".repeat(1800)
    const result = await client.callTool("chat", { model: "mine/tiny", instructions })
    expect(textOf(result)).toContain("A fox.")
    expect(textOf(result)).toContain("'mine' read only 2048 of about")
    expect(providers.requests.at(-1)).toMatchObject({
      path: "/v1/chat/completions",
      headers: { authorization: "Bearer test-endpoint-key" },
      body: { model: "tiny" }
    })
  })

  it.each([
    [{ openai: mine }, "models.endpoints.openai", "built-in provider"],
    [{ "my box": mine }, "my box", "needs a name"],
    [{ mine: { url: "localhost:8080" } }, "models.endpoints.mine.url", "http or https URL"],
    [{ mine: { url: mine.url, apikey: "x" } }, "models.endpoints.mine.apikey", "apiKey"]
  ])("are refused by name when written wrongly: case %#", async (endpoints, where, advice) => {
    const config = box.write("wrong.json", JSON.stringify({ models: { endpoints } }))
    const { code, stderr } = await run(box, ["models", "--config", config])
    expect(code).toBe(2)
    expect(stderr).toContain(where)
    expect(stderr).toContain(advice)
  })
})
