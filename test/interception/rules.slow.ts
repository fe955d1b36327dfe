import { readFileSync, rmSync } from "node:fs"
import { userInfo } from "node:os"
import { join } from "node:path"
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest"
import {
  connect,
  connectToSignalbox,
  eras,
  example,
  listen,
  root,
  run,
  sandbox,
  signalbox,
  type TestClient,
  textOf,
  until
} from "../support/index.js"
import { production } from "./production.js"

const mocked = { content: [{ type: "text", text: "Sent" }] }

const rules = [
  { name: "no-drop", when: "has(args.sql) && args.sql.matches('(?i)drop')", action: "block", reason: "No DROP" },
  {
    name: "cap",
    when: "tool == 'db__query' && args.?limit.orValue(101) > 100",
    action: "modify",
    args: { limit: 100 }
  },
  { name: "no-mail", when: "tool == 'db__send_email'", action: "mock", result: mocked },
  { name: "shy", method: "elicitation/create", phase: "response", action: "modify", result: { action: "decline" } },
  { name: "writes", when: "server == 'db' && !readOnly", action: "pause" }
]

describe.each([
  { era: "handshake", transport: "stdio" },
  { era: "2026-07-28", transport: "http" }
] as const)("an agent near production, $era over $transport", (pairing) => {
  const { box, pauses, held, ended, ran } = production({ rules, limits: { maxInFlight: 1 } })
  let agent: TestClient
  beforeAll(async () => {
    agent = await connectToSignalbox(box, { ...pairing, elicit: () => ({ action: "accept", content: {} }) })
  })
  afterAll(box.close)

  it("is denied DROP, capped and kept from sending mail", async () => {
    expect(await agent.callTool("db__write", { sql: "Drop table t" })).toMatchObject({
      isError: true,
      content: [{ text: "Blocked by rule 'no-drop': No DROP" }]
    })
    const capped = await agent.callTool("db__query", { sql: "select", limit: "5000" })
    expect(textOf(capped)).toContain("Rule 'cap' edited this call: set limit to 100.")
    expect(await agent.callTool("db__send_email", { to: "everyone" })).toMatchObject(mocked)
    expect(ran("tool")).toEqual([{ tool: "query", sql: "select", limit: 100 }])
  })

  it("has a write edited and approved from a second process, while other calls go on", async () => {
    const progress: Array<unknown> = []
    const call = agent.callTool("db__write", { sql: "delete all" }, { onprogress: (one) => progress.push(one.message) })
    const pause = await held("delete all")
    expect(pause).toMatchObject({ tool: "db__write", rule: "writes", server: "db", status: "waiting" })
    expect(textOf(await agent.callTool("db__query", { sql: "meanwhile", limit: 1 }))).toMatch(/^ran/)
    expect(await pauses("resume", pause.id, "--args", '{"sql": "delete one"}')).toMatchObject({ code: 0 })
    expect(textOf(await call)).toContain('set sql to "delete one"')
    expect(ran("delete")).toEqual([{ tool: "write", sql: "delete one" }])
    expect(progress[0]).toContain(pause.id)
    expect(await ended("delete all")).toMatchObject({
      status: "resumed",
      decidedBy: userInfo().username,
      decision: { action: "resume", args: { sql: "delete one" } }
    })
    expect(agent.stderr()).not.toContain("delete")
  })

  it("is told why the next was rejected", async () => {
    const call = agent.callTool("db__write", { sql: "truncate" })
    await pauses("reject", (await held("truncate")).id, "--reason", "Not on a Friday")
    expect(await call).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("Not on a Friday") }] })
    expect(ran("truncate")).toEqual([])
  })

  it("is approved once for a call that asks the user a question, whose answer meets the rules", async () => {
    const call = agent.callTool("db__migrate", { sql: "alter" })
    await pauses("resume", (await held("alter")).id)
    expect(textOf(await call)).toBe('ran {"sql":"alter"}')
    expect(ran("alter")).toEqual([{ tool: "migrate", sql: "alter", answer: "decline" }])
  })

  it("has nothing run on an approval that comes after it cancelled", async () => {
    const abort = new AbortController()
    const call = agent.callTool("db__write", { sql: "regret" }, { signal: abort.signal }).catch(() => "cancelled")
    const { id } = await held("regret")
    abort.abort()
    await Promise.all([call, ended("regret")])
    expect(await pauses("resume", id)).toMatchObject({ code: 1, stderr: expect.stringContaining("caller cancelled") })
    expect(ran("regret")).toEqual([])
  })
})

describe("a rule with a typo", () => {
  const typo = [{ name: "no-drop", when: "tol == 'db__write'", action: "block" }]

  it("stops the start with its place", async () => {
    const box = sandbox({ config: JSON.stringify({ rules: typo }, null, 2) })
    onTestFinished(box.close)
    for (const command of [["serve"], ["config", "check"]]) {
      const { code, stderr } = await run(box, command)
      expect(stderr).toMatch(/config.json:5:7: rules\[0\].when: .*'tol' \(at character 1\). Did you mean 'tool'\?/)
      expect(code).toBe(2)
    }
  })

  it("leaves the last good rules in force, and a person can still decide", async () => {
    const once = { name: "once", when: "tool == 'db__query'", action: "limit", max: 1, per: "1h" }
    const { box, configure, pauses, held } = production({ rules: [once, ...rules] })
    onTestFinished(box.close)
    const agent = await connectToSignalbox(box, { era: "2026-07-28" })
    const say = async (tool: string, sql: string) => textOf(await agent.callTool(tool, { sql }))
    expect(await say("db__query", "select")).toMatch(/^ran/)

    configure({ rules: typo })
    await until(() => /Keeping the last good config.*'tol'/.test(agent.stderr()))
    expect(await say("db__write", "drop")).toContain("No DROP")

    box.configure('{ "rules": [{ "name": ')
    const call = say("db__write", "update")
    await pauses("mock", (await held("update")).id, "--result", JSON.stringify(mocked))
    expect(await call).toBe("Sent")

    configure({ rules: [once] })
    await until(() => agent.stderr().includes("Reloaded the config: rules changed"))
    expect(await say("db__write", "drop")).toMatch(/^ran/)
    expect(await say("db__query", "select")).toContain("the rate limit of 1 per 1h is reached")
  })
})

describe("users' own interceptors", () => {
  it("load from modules, with their options, and cannot corrupt stdio", async () => {
    const { box, configure, ran } = production({})
    onTestFinished(box.close)
    const file = box.write("freeze.txt", "Frozen for the release\n")
    const noisy = box.write(
      "noisy.mjs",
      'export default async () => [{ name: "noisy", intercept: () => console.log("hi") }]'
    )
    configure({ interceptors: [noisy, { module: join(root, "examples/change-freeze.mjs"), options: { file } }] })
    const agent = await connectToSignalbox(box)
    const write = async () => textOf(await agent.callTool("db__write", { sql: "update" }))
    expect(await write()).toBe("Blocked by rule 'change-freeze': Frozen for the release")
    rmSync(file)
    await write()
    expect(ran("update")).toHaveLength(1)
    await until(() => /^hi$.*The freeze stopped db__write/ms.test(agent.stderr()))
  })

  it.each([
    ["export default {", "Unexpected"],
    ["export const other = 1", "export default"],
    ["export default () => ({ name: 'x' })", "must return { name, intercept(context) }"],
    ["export default () => ({ name: 'x', timeout: 'soon', intercept() {} })", '"30 seconds"'],
    ["export default () => ({ name: 'cap', intercept() {} })", "already named 'cap'"]
  ])("stop the start if the module is %s", async (source, words) => {
    const box = sandbox({ config: { rules, interceptors: ["../project/own.mjs"] } })
    onTestFinished(box.close)
    box.write("own.mjs", source)
    const { code, stderr } = await run(box, ["serve"])
    expect(stderr).toContain("interceptors[0]")
    expect(stderr).toContain(words)
    expect(code).toBe(2)
  })

  it.each(eras)("guard the example server, for a %s client", async (era) => {
    const box = sandbox()
    onTestFinished(box.close)
    const client = await connect(box, example("interceptor-server"), { era })
    expect(textOf(await client.callTool("query", { sql: "SELECT 1" }))).toBe("Ran: SELECT 1")
    expect(textOf(await client.callTool("query", { sql: "DROP t" }))).toContain("Blocked by rule 'select-only'")
  })
})

it("warns, at the start and on a reload, of a rule that gives a proxied server's tool a prefix", async () => {
  const rule = (name: string, when: string) => ({ name, when, action: "block" })
  const fitting = [rule("both", "tool in ['db__query', 'query']"), rule("other", "tool == 'mail__send'")]
  const { box, configure } = production({ rules: [...fitting, rule("first", "tool == 'db__write'")] })
  onTestFinished(box.close)
  const server = await listen(box, signalbox("serve", "--port", "0", "--server", "db"))
  await server.logged(/WARN .*rules\[2\].when: Rule 'first': .* Write server == 'db' && tool == 'write'\./)
  configure({ rules: [...fitting, rule("second", "tool.startsWith('db__')")] })
  await server.logged(/WARN .*Rule 'second': .* Write server == 'db'\./)
  expect((await server.stop()).stderr).not.toMatch(/'both'|'other'/)
})

it("does with the example rules of the docs what they say", async () => {
  const example = /```jsonc\n(.*?)```/s.exec(readFileSync(join(root, "docs/reference/rules.md"), "utf8"))?.[1] ?? ""
  const { box, ran } = production({ rules: JSON.parse(example).rules })
  onTestFinished(box.close)
  const agent = await connectToSignalbox(box)
  const query = async (args: Record<string, unknown>) => textOf(await agent.callTool("db__query", args))
  expect(await query({ sql: "DROP table t" })).toContain("No DROP")
  for (const limit of [undefined, null, 500, 5]) await query({ sql: "select * from dropped_carts", limit })
  expect(ran("dropped_carts")).toMatchObject([{ limit: 100 }, { limit: 100 }, { limit: 100 }, { limit: 5 }])
})
