import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import type { Finding } from "@signalbox/agents/Doctor"
import { parse } from "jsonc-parser"
import { afterEach, beforeEach, expect, it } from "vitest"
import { connect, run, type Sandbox, sandbox, signalbox, start, until } from "../support/index.js"

let box: Sandbox
beforeEach(() => {
  box = sandbox()
})
afterEach(() => box.close())

const bash = (command: string, more: object = {}) =>
  JSON.stringify({ hook_event_name: "PreToolUse", cwd: box.cwd, tool_name: "Bash", tool_input: { command }, ...more })
const hook = (input: string, ...flags: ReadonlyArray<string>) => run(box, ["hook", "claude-code", ...flags], { input })
const listed = async (...words: ReadonlyArray<string>) => JSON.parse((await run(box, [...words, "--json"])).stdout)
const passed = { code: 0, stdout: "", stderr: "" }
const refused = (why: string) => ({ code: 2, stdout: "", stderr: expect.stringContaining(why) })
const noPush = { name: "no-push", when: "args.commands.exists(c, 'push' in c)", action: "block" }

it("judges by the config as it is now, records a call with its result, and refuses on any failure", async () => {
  const mcpServers = { db: { command: "db", env: { A: `\${NOT_SET_FOR_HOOKS}` } } }
  box.configure({ mcpServers, rules: [noPush, { name: "one", action: "limit", max: 1, per: "1m" }] })
  // All three start a background process, and one of those serves them.
  const parallel = await Promise.all([1, 2, 3].map(() => hook(bash("ls", { tool_use_id: "1" }))))
  expect(parallel.filter(({ stdout }) => stdout.includes("Blocked by rule 'one'"))).toHaveLength(2)
  expect(parallel).toContainEqual(passed)
  expect((await hook(bash("sudo git push"))).stdout).toContain("Blocked by rule 'no-push'")
  const result = { hook_event_name: "PostToolUse", tool_use_id: "1", tool_response: { stdout: "a.txt" } }
  expect(await hook(bash("ls", result))).toEqual(passed)
  const [ran] = await until(async () => {
    const found = await listed("history", "--where", "text == 'a.txt'")
    return found.length > 0 && found
  })
  expect(ran).toMatchObject({ server: "builtin", tool: "shell", client: "claude-code", outcome: "ok" })
  expect(await listed("history")).toHaveLength(4)

  expect(await hook("{")).toEqual(refused("is not JSON"))
  expect(await hook(bash("ls", { hook_event_name: "Stop" }))).toEqual(refused("is for Stop"))
  expect(await hook(" ".repeat(33 * 1024 * 1024))).toEqual(refused("32 MiB"))
  expect(await run(box, ["hook", "claude"])).toEqual(refused("Unknown agent 'claude'"))
  box.configure({ rules: [{ ...noPush, when: "tol" }] })
  expect(await hook(bash("ls"))).toEqual(refused("Unknown variable 'tol'"))
  box.configure({})
  expect(await hook(bash("git push"))).toEqual(passed)

  expect(await run(box, ["tape", "export", "--here", "--out", "t.jsonl"])).toMatchObject({ code: 0 })
  expect((await run(box, ["tape", "verify", "t.jsonl", "--writes"])).stdout).toContain("which no server ran")
  expect(await (await connect(box, signalbox("replay", "t.jsonl"))).listTools()).toEqual([])
})

it("detaches a pause before the time-out, and cancels one whose hook is ended", async () => {
  box.configure({ rules: [{ name: "hold", when: "args.command != 'ls'", action: "pause" }] })
  expect(await hook(bash("ls"))).toEqual(passed)
  const { stdout } = await hook(bash("make"), "--timeout", "10")
  const id = /has not run \(rule 'hold', pause (\w+)\)/.exec(stdout)?.[1] ?? stdout
  expect(await run(box, ["pauses", "resume", id, "--args", '{"command":"make -n"}'])).toMatchObject({ code: 0 })
  expect(JSON.parse((await hook(bash("make"))).stdout).hookSpecificOutput.updatedInput).toEqual({ command: "make -n" })

  const running = start(box, signalbox("hook", "codex"))
  running.child.stdin.end(bash("make"))
  await until(async () => (await listed("pauses", "list")).length === 1)
  await running.stop("SIGKILL")
  await until(async () => (await listed("pauses", "log"))[0].status === "cancelled")
})

it("adds the hook beside the user's own, tells which rules it reaches, and takes it back", async () => {
  const theirs =
    '{\n  "hooks": {\n    "PreToolUse": [\n      // mine\n      { "hooks": [{ "command": "lint" }] }\n    ]\n  }\n}\n'
  const claude = box.write("../user/.claude/settings.json", theirs)
  const codex = box.write("../user/.codex/hooks.json", theirs)
  const gemini = box.write("../user/.gemini/settings.json", "\ufeff{}\r\n")
  box.write("../user/.config/opencode/opencode.json", "{}")
  const rules = [
    { name: "writes", when: "!readOnly", action: "pause" },
    { name: "sql", when: "args.sql == 'DROP'", action: "block" },
    { name: "db", when: "server == 'db'", action: "block" }
  ]
  const config = box.configure(JSON.stringify({ rules }, null, 2))
  const before = [claude, codex, gemini, config].map((file) => readFileSync(file, "utf8"))

  const { code, stderr } = await run(box, ["init", "--hooks", "--starter-rules", "--yes"])
  expect(code, stderr).toBe(0)
  expect(stderr).toContain("'writes' (pause) matches ordinary calls of: shell, write, other tools.")
  expect(stderr).toContain("'sql' cannot be evaluated, and so refuses every call")
  expect(stderr).not.toContain("'db'")
  expect(readFileSync(claude, "utf8")).toContain('// mine\n      { "hooks": [{ "command": "lint" }] },\n')
  expect(readFileSync(config, "utf8")).toContain("// Reading .env files")
  expect((await run(box, ["init", "--starter-rules", "--yes"])).stderr).toContain("Nothing was changed.")

  const { command } = parse(readFileSync(claude, "utf8")).hooks.PreToolUse[1].hooks[0]
  const moved = start(box, { command: "sh", args: ["-c", command.replace("signalbox.js", "gone/signalbox.js")] })
  expect(await moved.ended).toMatchObject({ code: 2 })

  writeFileSync(gemini, "{}")
  box.write(".claude/settings.json", '{ "disableAllHooks": true }')
  const findings: ReadonlyArray<Finding> = (await listed("doctor")).findings
  expect(findings.filter(({ check }) => /^(hooks|rules)/.test(check) && check !== "rules")).toMatchObject([
    { check: "hooks (Claude Code)", status: "fault", message: expect.stringContaining("disableAllHooks") },
    { check: "hooks (Codex)", status: "fault", message: expect.stringContaining("does not trust") },
    { check: "hooks (Gemini CLI)", status: "warning", message: expect.stringContaining("missing") },
    { check: "hooks (opencode)", status: "ok" },
    { check: "hooks", status: "fault", message: expect.stringContaining("'sql'") }
  ])
  expect(JSON.stringify(findings)).not.toMatch(/'(builtin|shell|write)' names no/)

  writeFileSync(codex, readFileSync(codex, "utf8").replace("// mine", "// still mine"))
  expect(await run(box, ["init", "--undo", "--yes"])).toMatchObject({ code: 0 })
  expect([claude, config].map((file) => readFileSync(file, "utf8"))).toEqual([before[0], before[3]])
  expect(readFileSync(codex, "utf8")).toBe(theirs.replace("// mine", "// still mine"))
  expect(readdirSync(join(box.cwd, "../user/.config/opencode"))).toEqual(["opencode.json"])
})

it("takes back the hook alone from a file that also has the server", async () => {
  const file = box.write("../user/.gemini/settings.json", "{}\n")
  for (const flags of [["--hooks"], [], ["--undo", "--hooks"]]) {
    expect(await run(box, ["init", "--yes", ...flags])).toMatchObject({ code: 0 })
  }
  expect(Object.keys(parse(readFileSync(file, "utf8")))).toEqual(["mcpServers"])
  await run(box, ["init", "--yes", "--undo"])
  expect(readFileSync(file, "utf8")).not.toContain("signalbox")
  expect(existsSync(join(box.home, "config.json"))).toBe(false)
})
