/** What each agent gives its model of a `chat` answer, and where it cuts it, is as the real agents were seen to do. */
import { afterAll, describe, expect, it } from "vitest"
import { connectToSignalbox, mockProviders, sandbox, type ToolResult, textOf } from "./support/index.js"

const answers = {
  prose: Array.from(
    { length: 1500 },
    (_, n) => `Line ${n}: the lock is taken after the check, so "two" callers can pass.`
  ),
  indented: Array.from({ length: 1500 }, (_, n) => `${" ".repeat(40)}internationalization(configuration, ${n})`),
  short: Array.from({ length: 5000 }, (_, n) => `${n}`)
}
const providers = await mockProviders([
  ...Object.entries(answers).map(([name, lines]) => ({
    match: { userMessage: `Write ${name}` },
    response: { content: lines.join("\n") },
    chunkSize: 100_000
  })),
  { match: { userMessage: "Count" }, response: { content: '{"word":"MARK"}' } }
])
const box = sandbox({ env: providers.envOf.openai })
afterAll(box.close)
afterAll(providers.close)

const agents = {
  "claude-code": { sees: (result: ToolResult) => JSON.stringify(result.structuredContent), bytes: 50_000 },
  "codex-mcp-client": { sees: ({ _meta, ...result }: ToolResult) => JSON.stringify(result), bytes: 40_000 },
  "gemini-cli-mcp-client": { sees: textOf, bytes: 40_000 },
  opencode: { sees: textOf, bytes: 50_000 }
}

describe.each(Object.entries(agents))("the model of %s", (name, { sees, bytes }) => {
  const connected = connectToSignalbox(box, { name })

  it("gets an answer once, with its session", async () => {
    const structured_output_schema = { type: "object", properties: { word: { type: "string" } } }
    const seen = sees(await (await connected).callTool("chat", { instructions: "Count", structured_output_schema }))
    expect(seen.match(/MARK/g)).toHaveLength(1)
    expect(seen).toContain("session_id")
  })

  it.each(Object.entries(answers))(
    "gets all of a long answer (%s), in pages that it does not cut",
    async (kind, lines) => {
      const client = await connected
      let result = await client.callTool("chat", { instructions: `Write ${kind}` })
      let joined = ""
      for (let page = 2; ; page++) {
        const seen = sees(result)
        expect(Buffer.byteLength(seen)).toBeLessThanOrEqual(bytes)
        expect(seen.split("\n").length).toBeLessThanOrEqual(2000)
        joined += textOf(result).split("\n\n---\n")[0]
        if (!seen.includes("The answer goes on")) break
        result = await client.callTool("get_result", { job_id: /job_[0-9a-f]+/.exec(seen)?.[0], page })
      }
      expect(joined).toBe(lines.join("\n"))
    }
  )
})

it("any other client gets the answer in both forms", async () => {
  const client = await connectToSignalbox(box)
  const structured_output_schema = { type: "object" }
  const result = await client.callTool("chat", { instructions: "Count", structured_output_schema })
  expect(textOf(result)).toContain("MARK")
  expect(result.structuredContent).toMatchObject({ answer: '{"word":"MARK"}', data: { word: "MARK" } })
})
