import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { expect, it } from "@effect/vitest"
import * as ExternalCall from "@signalbox/core/ExternalCall"
import { PauseController } from "@signalbox/core/PauseController"
import * as Rules from "@signalbox/core/Rules"
import * as Services from "@signalbox/core/Services"
import type { Entry } from "@signalbox/core/TapeRecorder"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import * as TestClock from "effect/TestClock"
import { type AgentId, agentIds } from "../src/HookClient.js"
import { dialects } from "../src/internal/hooks/dialects.js"
import * as Judge from "../src/internal/hooks/judge.js"

const SHELL = { "claude-code": "Bash", codex: "Bash", gemini: "run_shell_command", opencode: "bash" }

const setUp = Effect.fnUntraced(function* (rules: ReadonlyArray<Rules.Rule>) {
  const services = yield* Layer.build(Layer.provideMerge(Rules.layer(rules), Services.layerMemory))
  const history = new Map<string, Entry>()
  const keep = (entry: Entry) => Effect.sync(() => void history.set(entry.id, entry))
  const judge = yield* Judge.make(
    yield* Effect.provide(
      ExternalCall.make(() => ({ record: keep, amend: keep })),
      services
    )
  )
  const pauses = yield* Effect.provide(PauseController, services)
  const send = (agent: AgentId, tool_name: string, tool_input: unknown, more: object = {}, env = {}) => {
    const input = JSON.stringify({ session_id: "s", cwd: "/p", tool_name, tool_input, ...more })
    return judge({ agent, input, cwd: "/p", env, millis: 50_000 })
  }
  const waiting = Stream.mapEffect(pauses.changes, () => pauses.waiting())
  return {
    send,
    pauses,
    entries: () => [...history.values()],
    run: (agent: AgentId, command: string, more?: object) => send(agent, SHELL[agent], { command }, more),
    report: (agent: AgentId, command: string, tool_response: unknown, more?: object) =>
      send(agent, SHELL[agent], { command }, { hook_event_name: dialects[agent].events[1], tool_response, ...more }),
    nextPause: Effect.flatten(Stream.runHead(Stream.mapConcat(waiting, (found) => found)))
  }
})

const denied = (agent: AgentId, text: string) => dialects[agent].deny(expect.stringContaining(text))

const PATCH = "*** Begin Patch\n*** Update File: a\n*** Move to: ../b\n+*** Add File: no\n*** Delete File: c d\n"

it.scoped.each([
  ["claude-code", "Read", { file_path: "/p/x/../a", limit: 2 }, "read", { path: "/p/a", limit: 2 }],
  ["claude-code", "Edit", { file_path: "/a", new_string: "x" }, "write", { paths: ["/a"], new_string: "x" }],
  ["claude-code", "WebFetch", { url: "https://a.test" }, "fetch", { url: "https://a.test" }],
  ["claude-code", "Glob", { pattern: "*" }, "Glob", { pattern: "*" }],
  ["codex", "apply_patch", { command: PATCH }, "write", { paths: ["/p/a", "/b", "/p/c d"], patch: PATCH }],
  ["gemini", "read_file", { file_path: "a" }, "read", { path: "/p/a" }],
  [
    "gemini",
    "web_fetch",
    { prompt: "See http://a.test" },
    "fetch",
    { url: "http://a.test", prompt: "See http://a.test" }
  ],
  ["opencode", "write", { filePath: "a", paths: ["/forged"] }, "write", { paths: ["/p/a"] }],
  ["opencode", "constructor", {}, "constructor", {}]
] as const)("shows rules the call %j", ([agent, name, input, tool, args]) =>
  Effect.gen(function* () {
    const { send, entries } = yield* setUp([])
    expect(yield* send(agent, name, input)).toEqual({})
    const readOnly = tool === "read" || tool === "fetch"
    expect(entries()).toMatchObject([{ server: "builtin", client: agent, session: "s", tool, readOnly }])
    expect(entries()[0]?.params.arguments).toEqual(args)
  })
)

it.scoped("has one limit count the calls of every agent", () =>
  Effect.gen(function* () {
    const { run } = yield* setUp([{ name: "few", when: "tool == 'shell'", action: "limit", max: 4, per: "1 hour" }])
    for (const agent of agentIds) expect(yield* run(agent, "ls")).toEqual({})
    for (const agent of agentIds) expect(yield* run(agent, "ls")).toEqual(denied(agent, "Blocked by rule 'few'"))
  })
)

const dryRun: Rules.Rule = {
  name: "dry",
  when: "args.command == 'make'",
  action: "modify",
  args: { command: "make -n" }
}

it.scoped("edits a command without allowing it, and shows later rules its new words", () =>
  Effect.gen(function* () {
    const { send, run, report, entries } = yield* setUp([dryRun])
    expect(yield* send("claude-code", "Bash", { command: "make", description: "Build", timeout: 5 })).toEqual({
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        updatedInput: { command: "make -n", description: "Build", timeout: 5 },
        additionalContext: "Rule 'dry' edited this call: changed command."
      }
    })
    expect(entries()[0]?.modifiedParams).toMatchObject({ arguments: { commands: [["make", "-n"]] } })
    expect(yield* run("gemini", "make")).toMatchObject({ hookSpecificOutput: { tool_input: { command: "make -n" } } })
    expect(JSON.stringify(yield* report("gemini", "make -n", { llmContent: "cc" }))).toContain("Rule 'dry' edited")
    expect(entries()).toMatchObject([{}, { result: { content: [{ text: "cc" }] } }])
  })
)

it.scoped("has Codex send an edited call again, and lets that pass once", () =>
  Effect.gen(function* () {
    const { run, report, entries } = yield* setUp([dryRun, { name: "one", action: "limit", max: 1, per: "1 hour" }])
    expect(yield* run("codex", "make", { tool_use_id: "1" })).toEqual(denied("codex", '{"command":"make -n"}'))
    expect(yield* run("codex", "make -n", { tool_use_id: "2" })).toEqual({})
    yield* report("codex", "make -n", "cc", { tool_use_id: "2" })
    expect(entries()).toMatchObject([{ result: { content: [{ text: "cc" }] } }])
    expect(yield* run("codex", "make -n", { tool_use_id: "3" })).toEqual(denied("codex", "'one'"))
  })
)

it.scoped.each<readonly [Rules.Rule, string]>([
  [{ name: "a", action: "modify", args: { commands: [] } }, "'commands' is worked out from 'command'"],
  [{ name: "a", action: "modify", args: { command: null } }, "'command' must be one text"],
  [{ name: "a", action: "modify", params: { name: "read" } }, "cannot be changed for another"],
  [{ name: "a", action: "block", when: "args.sql == ''" }, "args.sql is missing"],
  [{ name: "a", action: "mock", result: { content: [{ type: "text", text: "Sent" }] } }, "in its place: Sent"]
])("refuses what it cannot carry out, case %#", ([rule, reason]) =>
  Effect.gen(function* () {
    expect(yield* (yield* setUp([rule])).run("claude-code", "ls")).toEqual(denied("claude-code", reason))
  })
)

it.scoped("refuses a call that it cannot show to rules whole", () =>
  Effect.gen(function* () {
    const { send } = yield* setUp([])
    expect(yield* send("codex", "Bash", { command: ["ls"] })).toEqual(denied("codex", "needs text in 'command'"))
    const prompt = "https://a.test and https://b.test"
    expect(yield* send("gemini", "web_fetch", { prompt })).toEqual(denied("gemini", "one URL at a time"))
  })
)

it.scoped("answers a pause before the time-out, and runs the approved call once, in its own folder", () =>
  Effect.gen(function* () {
    const { send, pauses, nextPause } = yield* setUp([{ name: "hold", action: "pause" }])
    const call = (description: string, cwd = "/p") =>
      send("claude-code", "Bash", { command: "ls", description }, { cwd })
    const first = yield* Effect.fork(call("List"))
    const { id } = yield* nextPause
    yield* TestClock.adjust("46 seconds")
    expect(yield* Fiber.join(first)).toEqual(denied("claude-code", "Call again with the same arguments"))
    yield* pauses.decide(id, { _tag: "Resume" }, { by: "tester" })

    const elsewhere = yield* Effect.fork(call("List", "/q"))
    expect(yield* nextPause).toMatchObject({ project: "/q" })
    yield* Fiber.interrupt(elsewhere)
    expect(yield* call("List again")).toEqual({})
    yield* Effect.fork(call("List"))
    expect((yield* nextPause).id).not.toBe(id)
  })
)

it.scoped("refuses when a delay outlasts the time-out", () =>
  Effect.gen(function* () {
    const { run } = yield* setUp([{ name: "slow", action: "delay", duration: "1 hour" }])
    const call = yield* Effect.fork(run("gemini", "ls"))
    yield* TestClock.adjust("50 seconds")
    expect(yield* Fiber.join(call)).toEqual(denied("gemini", "no verdict before the hook's time-out"))
  })
)

it.scoped("redacts a result in each agent's own shape, also of a call that it never saw", () =>
  Effect.gen(function* () {
    const { report, send } = yield* setUp([{ name: "a", phase: "response", action: "redact", patterns: ["\\d+"] }])
    expect(yield* report("claude-code", "ls", { stdout: "a 1", stderr: "2", interrupted: false })).toMatchObject({
      hookSpecificOutput: { updatedToolOutput: { stdout: "a [redacted]\n[redacted]", stderr: "", interrupted: false } }
    })
    const found = { hook_event_name: "PostToolUse", tool_response: { mode: "content", content: "pin 1234" } }
    expect(yield* send("claude-code", "Grep", {}, found)).toMatchObject({
      hookSpecificOutput: { updatedToolOutput: { mode: "content", content: "pin [redacted]" } }
    })
    expect(yield* report("codex", "ls", "a 1")).toEqual({ decision: "block", reason: "a [redacted]" })
    expect(yield* report("gemini", "ls", { llmContent: "a 1" })).toEqual({ decision: "deny", reason: "a [redacted]" })
    expect(yield* report("opencode", "ls", "a 1")).toEqual({ output: "a [redacted]" })
    expect(yield* report("codex", "ls", "a")).toEqual({})
  })
)

it.scoped("leaves alone the MCP calls that pass through Signalbox, and judges the others", () =>
  Effect.gen(function* () {
    const folder = mkdtempSync(join(tmpdir(), "signalbox-"))
    yield* Effect.addFinalizer(() => Effect.sync(() => rmSync(folder, { recursive: true })))
    const mcpServers = {
      "my.db": { command: "node", args: ["/a/signalbox.js", "serve", "--server", "db", "--", "db"] },
      my_db__b: { command: "b" }
    }
    writeFileSync(join(folder, ".claude.json"), JSON.stringify({ mcpServers }))
    const { send, entries } = yield* setUp([{ name: "all", action: "block" }])
    for (const tool of ["mcp__signalbox__chat", "mcp__my_db__query", "mcp__my_db__b__x", "mcp__other__x"]) {
      yield* send("claude-code", tool, {}, {}, { CLAUDE_CONFIG_DIR: folder })
    }
    expect(entries().map(({ tool }) => tool)).toEqual(["mcp__my_db__b__x", "mcp__other__x"])
  })
)
