import type { ResponseCreateParamsStreaming } from "openai/resources/responses/responses"
import { afterAll, describe, expect, it } from "vitest"
import { connectToSignalbox, mockProviders, referenceServer, run, sandbox, textOf, until } from "./support/index.js"

const toolCalls = [
  { name: "demo__get-sum", arguments: { a: 20, b: 22 } },
  { name: "demo__echo", arguments: { message: "unseen" } }
]
const providers = await mockProviders([
  { match: { userMessage: "Add", hasToolResult: true }, response: { content: "42." } },
  { match: { userMessage: "Add" }, response: { toolCalls } },
  { match: { userMessage: "Think" }, response: { content: "Done." } }
])
const rules = [
  { name: "quiet", when: "origin == 'model' && tool == 'demo__echo'", action: "block", reason: "Models may not echo" },
  {
    name: "no-haiku",
    method: "signalbox/consult",
    when: "model.contains('haiku')",
    action: "block",
    reason: "Not that one"
  },
  { name: "dear", method: "signalbox/consult", when: "cost > 2.0", action: "pause" }
]
const box = sandbox({ env: providers.env, config: { rules, mcpServers: { demo: referenceServer("everything") } } })
afterAll(box.close)
afterAll(providers.close)
const client = await connectToSignalbox(box, { era: "2026-07-28" })

describe("a model that is offered an upstream's tools", () => {
  it.each(["gpt-6.2-sol", "gemini-4-neon", "grok-4.7", "claude-opus-5-6"])(
    "calls them under the rules: %s",
    async (model) => {
      const result = await client.callTool("chat", {
        model,
        instructions: "Add them",
        tools: ["demo__get-sum", "demo__ec*"]
      })
      expect(result.structuredContent, textOf(result)).toMatchObject({ answer: "42." })
      const followUp = JSON.stringify(providers.requests.at(-1)?.body)
      expect(followUp).toMatch(/sum of 20 and 22 is 42.*Models may not echo/)
      expect(followUp).not.toContain("Echo: unseen")
    }
  )

  it("is offered only those, while the client is not held to the model's rule", async () => {
    await client.callTool("chat", { instructions: "Think", tools: '["demo__get-sum"]' })
    const body = providers.requests.at(-1)?.body as ResponseCreateParamsStreaming
    expect(body.tools).toMatchObject([
      { type: "function", name: "demo__get-sum", parameters: { required: ["a", "b"] } }
    ])
    expect(textOf(await client.callTool("demo__echo", { message: "hello" }))).toBe("Echo: hello")
  })
})

describe("rules on signalbox/consult", () => {
  it("block a model with a tool error", async () => {
    const sent = providers.requests.length
    const result = await client.callTool("chat", { model: "claude-haiku-5-5", instructions: "Think" })
    expect([result.isError, textOf(result)]).toEqual([true, expect.stringMatching(/no-haiku.*Not that one/)])
    expect(providers.requests).toHaveLength(sent)
  })

  it("hold a dear consultation until another process approves it", async () => {
    const sent = providers.requests.length
    const answer = client.callTool("chat", { model: "claude-fable-5-2", instructions: "Think", max_tokens: 100_000 })
    const { id, params } = await until(async () => JSON.parse((await run(box, ["pauses", "list", "--json"])).stdout)[0])
    expect(params).toMatchObject({ model: "claude-fable-5-2", question: "Think" })
    expect(providers.requests).toHaveLength(sent)
    await run(box, ["pauses", "resume", id])
    expect((await answer).structuredContent).toMatchObject({ answer: "Done." })
  })
})
