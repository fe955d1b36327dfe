import { existsSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import type { Finding } from "@signalbox/agents/Doctor"
import { afterEach, beforeEach, expect, it } from "vitest"
import * as Support from "../support/index.js"
import { onTerminal } from "./terminal.js"

const { node, referenceServer, run, sandbox, signalbox } = Support

let box: Support.Sandbox
beforeEach(() => {
  box = sandbox()
})
afterEach(() => box.close())

const doctor = async (args: ReadonlyArray<string> = [], env: Support.Env = {}) => {
  const { code, stdout } = await run(box, ["doctor", "--json", ...args], { env })
  const { ok, findings } = JSON.parse(stdout) as { ok: boolean; findings: ReadonlyArray<Finding> }
  expect(code).toBe(ok ? 0 : 1)
  for (const { status, fix } of findings) expect(fix === undefined).toBe(status === "ok")
  return findings.map(({ status, check, message }) => `${status} ${check}: ${message}`).join("\n")
}

it("finds no fault in a fresh installation, and says what is missing", async () => {
  const said = await doctor()
  expect(said).not.toMatch(/^fault/m)
  expect(said).toMatch(/ok node.*\nok config.*\nok store: SQLite.*\nwarning keys.*\nok rules.*\nwarning agents/)
})

it("names a misspelt key", async () => {
  box.configure({ rulez: [] })
  expect(await doctor()).toMatch(/fault config: .*:1:2: rulez: unknown key/)
})

it("warns of a restriction to a provider that does not exist", async () => {
  box.configure({ files: { restrict: [{ paths: ["customer/**"], only: ["openai", "antropic"] }] } })
  const { findings } = JSON.parse((await run(box, ["doctor", "--json"])).stdout) as { findings: Array<Finding> }
  expect(findings.filter(({ check }) => check === "files")).toEqual([
    {
      status: "warning",
      check: "files",
      message: expect.stringContaining("files.restrict[0].only[1]: names no provider."),
      fix: "Did you mean 'anthropic'?"
    }
  ])
})

it("reports every fault in one run", async () => {
  box.configure({
    rules: [{ name: "a", when: "tool ==", action: "block" }],
    mcpServers: {
      good: referenceServer("everything"),
      absent: { command: "no-such-program" },
      loud: { ...node("-e", "console.error('bad ' + process.env.KEY); process.exit(2)"), env: { KEY: "very-secret" } }
    }
  })
  writeFileSync(join(box.home, "signalbox.db"), "not a database ".repeat(100))
  const ours = { command: "/gone/node", args: ["/gone/signalbox.js", "serve"] }
  box.write(".gemini/settings.json", JSON.stringify({ mcpServers: { signalbox: ours } }))
  box.write(".mcp.json", "{")
  const said = await doctor([], { OPENAI_API_KEY: '"sk-quoted"' })
  for (const pattern of [
    /fault store/,
    /fault keys: OPENAI_API_KEY holds quotes/,
    /fault rules: .*rules\[0\]\.when/,
    /ok server good: \d+ tools, stdio/,
    /fault server absent: .*no such command/,
    /fault server loud: .*code 2[\s\S]*bad \[redacted\]/,
    /fault Claude Code: .*\.mcp\.json:1:2/,
    /fault Gemini CLI: .*\/gone\/node.*gone/,
    /warning Gemini CLI: .*not given OPENAI_API_KEY/
  ]) {
    expect(said).toMatch(pattern)
  }
  expect(said).not.toMatch(/very-secret|sk-quoted/)
})

it("warns of tools that collide, and of more than a client takes", async () => {
  const every = referenceServer("everything")
  box.configure({ mcpServers: { a: { ...every, prefix: false }, b: { ...every, prefix: false }, c: every, d: every } })
  expect(await doctor()).toMatch(/warning server b: Hidden by .* in a: echo[\s\S]*warning tools: Cursor takes 40/)
})

it("starts nothing from a project's file unasked", async () => {
  box.write(".mcp.json", JSON.stringify({ mcpServers: { mark: node("-e", "fs.writeFileSync('started', '')") } }))
  await run(box, ["init", "--wrap", "--yes"])
  expect(await doctor()).toContain("add --wrapped")
  expect(existsSync(join(box.cwd, "started"))).toBe(false)
  await doctor(["--wrapped"])
  expect(existsSync(join(box.cwd, "started"))).toBe(true)
})

const blocking = (...conditions: ReadonlyArray<string>) =>
  conditions.map((when, index) => ({ name: `r${index}`, when, action: "block" }))

/** Each warning about a rule, from the rule's name on, with its fix. */
const ruleWarnings = async (args: ReadonlyArray<string> = [], env: Support.Env = {}) =>
  (JSON.parse((await run(box, ["doctor", "--json", ...args], { env })).stdout).findings as ReadonlyArray<Finding>)
    .filter(({ check, status }) => check === "rules" && status !== "ok")
    .map(({ message, fix }) => `${message.replace(/^.*config.json:1:\d+: rules\[\d+\].when: /, "")} ${fix}`)

const database = () => node(join(Support.root, "test/interception/upstream.mjs"), box.write("ran.jsonl", ""))

it("warns of rules that name no tool or server", async () => {
  box.write(".mcp.json", JSON.stringify({ mcpServers: { db: database() } }))
  await run(box, ["init", "--wrap", "--yes"])
  const wrong = ["tool == 'db__query'", "tool.startsWith('db__')", "'bd' == server", "tool in ['write', 'shop__qeury']"]
  const right = ["server == 'db' && tool == 'query'", "tool in ['db__write', 'write']", "tool.matches('^shop__w')"]
  box.configure({ mcpServers: { shop: database() }, rules: blocking(...wrong, "tool != 'migrat'", ...right) })
  const unstarted = [
    expect.stringMatching(/^Rule 'r0': 'db__query' names no tool.* Write server == 'db' && tool == 'query'\.$/),
    expect.stringMatching(/^Rule 'r1': .* Write server == 'db'\.$/),
    expect.stringMatching(/^Rule 'r2': 'bd' names no server.* Did you mean 'db'\?$/),
    "Rule 'r3': 'shop__qeury' names no tool. Did you mean 'shop__query'?"
  ]
  expect(await ruleWarnings()).toEqual(unstarted)
  expect(await ruleWarnings(["--wrapped"])).toEqual([...unstarted, expect.stringContaining("Did you mean 'migrate'?")])
})

it("takes a tool's two names together, where a rule has both", async () => {
  const rules = blocking("tool in ['query', 'db__query']", "tool in ['drop', 'db__drop']", "tool == 'write'")
  box.configure({ mcpServers: { db: database() }, rules })
  expect(await ruleWarnings()).toEqual([
    expect.stringContaining("'drop' names no tool"),
    expect.stringContaining("'db__drop' names no tool"),
    "Rule 'r2': 'write' names no tool. Did you mean 'db__write'?"
  ])
})

it("knows every tool of Signalbox's own", async () => {
  const providers = await Support.mockProviders()
  box.defer(providers.close)
  const env = providers.envOf.openai
  const config = { mcpServers: { db: database() }, gateway: { findTools: true } }
  box.configure(config)
  const tools: ReadonlyArray<{ name: string }> = JSON.parse((await run(box, ["call", "--json"], { env })).stdout)
  expect(tools.length).toBeGreaterThan(6)
  box.configure({ ...config, rules: blocking(...tools.map(({ name }) => `tool == '${name}'`)) })
  expect(await ruleWarnings([], env)).toEqual([])
})

it("warns of a rule that names no principal, and does not send a server's operator to init", async () => {
  await run(box, ["tokens", "create", "junior"])
  const rules = blocking(
    "principal == 'junior'",
    "principal in ['token:junior', 'local']",
    "principal != 'group:leads'"
  )
  box.configure({ auth: { tokens: true }, rules })
  expect(await ruleWarnings()).toEqual([
    "Rule 'r0': 'junior' names no principal. Did you mean 'token:junior'?",
    "Rule 'r2': 'group:leads' names no principal. A principal is token:NAME, user:NAME or local."
  ])
  expect(await doctor()).not.toContain("warning agents")
})

it("warns, as the log does, of an empty config and of a config.jsonc", async () => {
  box.configure("// nothing")
  writeFileSync(join(box.home, "config.jsonc"), "{}")
  expect(await doctor()).toMatch(/warning config: .*config.json is empty.*\nwarning config: .*config.jsonc is ignored/)
  const { code, stderr } = await run(box, ["serve"], { input: "" })
  expect([code, stderr]).toEqual([0, expect.stringMatching(/WARN .* is empty.*\n.* WARN .* is ignored/)])
})

it("leaves an editor's own references to the editor", async () => {
  const db = { ...database(), env: { PASSWORD: `$\{input:pw}` } }
  box.write(".vscode/mcp.json", JSON.stringify({ servers: { db } }))
  await run(box, ["init", "--wrap", "--yes"])
  expect(await doctor(["--wrapped"])).toContain("Not started: only VS Code can fill in its references.")
})

it("contacts a provider only when asked", async () => {
  const providers = await Support.mockProviders()
  providers.mock.on({ model: /^gpt/ }, { content: "OK" })
  box.defer(providers.close)
  const env = { ...providers.envOf.openai, ...providers.envOf.anthropic }
  expect(await doctor([], { ...env, OLLAMA_HOST: providers.url })).toContain("ok keys: Set for openai, anthropic")
  expect(providers.requests).toEqual([])
  const report = await doctor(["--online"], env)
  expect(report).toMatch(/ok provider openai: .* answered\nfault provider anthropic/)
  expect(report).toMatch(/ok catalogue: openai also lists gpt-.*add it under models.custom/)
})

it("says on a terminal which server it is waiting for", async () => {
  box.configure({ mcpServers: { sleepy: node("-e", "setInterval(() => {}, 1000)") } })
  const terminal = onTerminal(box, signalbox("doctor"))
  await terminal.answer(/\ds Checking sleepy/, "\u0003")
  expect((await terminal.ended).code).toBe(130)
})

it("fits its help to the terminal", async () => {
  const { stdout } = await onTerminal(box, signalbox("doctor", "--help"), 60).ended
  expect(stdout.replace(/\s+/g, " ")).toContain("the project's included")
  expect(stdout).not.toMatch(/.{61}/)
})
