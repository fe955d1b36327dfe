import { existsSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import type { Finding } from "@signalbox/cli/setup/doctor/Finding"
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

it("contacts a provider only when asked", async () => {
  const providers = await Support.mockProviders()
  providers.mock.on({ model: /^gpt/ }, { content: "OK" })
  box.defer(providers.close)
  const env = { ...providers.envOf.openai, ...providers.envOf.anthropic }
  expect(await doctor([], { ...env, OLLAMA_HOST: providers.url })).toContain("ok keys: Set for openai, anthropic")
  expect(providers.requests).toEqual([])
  expect(await doctor(["--online"], env)).toMatch(/ok provider openai: .* answered\nfault provider anthropic/)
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
