/** The official clients check each result against the output schema that they listed, and throw if it does not fit. */
import { join } from "node:path"
import { afterAll, describe, expect, it } from "vitest"
import {
  connectToSignalbox,
  type Era,
  eras,
  node,
  root,
  run,
  sandbox,
  type ToolResult,
  textOf,
  until
} from "../support/index.js"

const ssn = "078-05-1120"
const onResponse = (name: string, fields: object) => ({
  name,
  when: `args.?case.orValue('') == '${name}'`,
  phase: "response",
  ...fields
})
const withheld = [{ type: "text", text: "Withheld" }]
const mcpServers = { db: node(join(root, "test/interception/literal-server.mjs")) }
const cap = { name: "cap", when: "has(args.limit)", action: "modify", args: { limit: 100 } }
const box = sandbox({
  config: {
    mcpServers,
    rules: [
      cap,
      onResponse("content", { action: "modify", result: { content: withheld } }),
      onResponse("structured", { action: "modify", result: { structuredContent: { ssn: null, content: null } } }),
      onResponse("fields", { action: "redact", fields: ["ssn", "salary", "content"] }),
      onResponse("pattern", { action: "redact", patterns: ["Ada \\([\\d-]+\\)", '"ssn":"[\\d-]+"'] }),
      onResponse("person", { action: "pause" })
    ]
  }
})
afterAll(box.close)

const agent = async (name: string, era: Era = "handshake", where = box) => {
  const client = await connectToSignalbox(where, { era, name })
  await client.sdk.listTools()
  return client
}

const structuredOrText = (result: ToolResult) =>
  result.structuredContent === undefined ? textOf(result) : JSON.stringify(result.structuredContent)

const tools = ["db__json", "db__prose", "db__wrapped", "db__free"]
const notice = "Rule 'cap' edited this call: set limit to 100."

describe.each(eras)("with the official client for %s", (era) => {
  const connected = agent("any", era)

  it.each(["content", "structured", "fields", "pattern"])("neither form keeps what rule '%s' removed", async (rule) => {
    for (const tool of tools) {
      const result = await (await connected).callTool(tool, { case: rule })
      expect(JSON.stringify(result), tool).not.toContain(ssn)
      if (rule === "content") expect(structuredOrText(result), tool).toContain("Withheld")
    }
  })

  it("a notice is in both forms, beside the tool's own result", async () => {
    for (const tool of tools) {
      const result = await (await connected).callTool(tool, { limit: 500 })
      expect(result.content.at(-1)).toEqual({ type: "text", text: notice })
      expect(result.structuredContent).toMatchObject({ signalbox_notice: notice })
      expect(structuredOrText(result)).toContain(ssn)
    }
  })
})

describe("an edited result", () => {
  const connected = agent("any")
  const call = async (tool: string, rule: string) => (await connected).callTool(tool, { case: rule })

  it("stays a success wherever the schema allows", async () => {
    expect(await call("db__wrapped", "content")).toEqual({
      content: withheld,
      structuredContent: { content: "Withheld" }
    })
    expect(await call("db__free", "content")).toEqual({ content: withheld })
    expect(await call("db__json", "structured")).toEqual({
      content: [{ type: "text", text: '{"name":"Ada","salary":91000}' }],
      structuredContent: { name: "Ada", salary: 91000 }
    })
    expect((await call("db__json", "fields")).structuredContent).toEqual({
      name: "Ada",
      signalbox_notice: expect.stringContaining("left out")
    })
    expect(textOf(await call("db__free", "fields"))).toBe("Ada ([redacted]) earns [redacted].")
  })

  it("is otherwise an error that says the call ran, and has all that is left", async () => {
    const result = await call("db__prose", "fields")
    expect(result.isError).toBe(true)
    expect(textOf(result)).toMatch(/"name":"Ada".*\nThe call itself ran/)
  })

  it("loses in both forms what a person took out of one", async () => {
    const answer = call("db__json", "person")
    const [{ id, result }] = await until(async () => {
      const waiting = JSON.parse((await run(box, ["pauses", "list", "--json"])).stdout)
      return waiting.length > 0 && waiting
    })
    const edited = { ...result, content: [{ type: "text", text: '{"name":"Ada"}' }] }
    await run(box, ["pauses", "resume", id, "--result", JSON.stringify(edited)])
    const signalbox_notice = "A person edited this result (rule 'person')."
    expect((await answer).structuredContent).toEqual({ name: "Ada", signalbox_notice })
  })
})

describe("output schemas", () => {
  it("and structured content are left alone for an agent that reads the text", async () => {
    const gemini = await agent("gemini-cli-mcp-client")
    expect(JSON.stringify(await gemini.sdk.listTools())).not.toContain("signalbox_notice")
    const result = await gemini.callTool("db__prose", { limit: 500 })
    expect(textOf(result)).toContain(notice)
    expect(result.structuredContent).not.toHaveProperty("signalbox_notice")
  })

  it("that were listed before the first rule was saved still fit, and Claude Code is told by a resource", async () => {
    const late = sandbox({ config: { mcpServers, rules: [{ name: "never", when: "false", action: "block" }] } })
    box.defer(late.close)
    const claude = await agent("claude-code", "handshake", late)
    expect(JSON.stringify(await claude.sdk.listTools())).not.toContain("signalbox_notice")
    late.configure({ mcpServers, rules: [cap] })
    const told = await until(async () => {
      const result = await claude.callTool("db__prose", { limit: 500 })
      return textOf(result).includes(notice) && result
    })
    expect(told.content).toContainEqual({ type: "resource", resource: expect.objectContaining({ text: notice }) })
  })
})
