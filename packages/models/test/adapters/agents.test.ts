/** What the adapters make of an agent's output. `test/agents/consulted.agents.ts` runs the real ones. */
import { existsSync, readdirSync } from "node:fs"
import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as AgentProviders from "../../src/AgentProviders.js"
import type { Run } from "../../src/adapters/agents/adapter.js"
import { modelServer } from "../modelServer.js"

const setUp = Effect.fnUntraced(function* (events: ReadonlyArray<object>, complaint = "") {
  const runs: Array<{ readonly cwd: string; readonly input: string; readonly found: ReadonlyArray<string> }> = []
  const run: Run = ({ cwd, input }, onLine) => {
    runs.push({ cwd, input, found: readdirSync(cwd) })
    const lines = ["A warning", ...events.map((event) => JSON.stringify(event))]
    return Effect.as(Effect.forEach(lines, onLine), { code: complaint ? 2 : 0, complaint })
  }
  const adapters = AgentProviders.make({ codex: { env: { KEY: "hunter2-hunter2" } }, "claude-code": {} }, run)
  return { ...(yield* modelServer(adapters, { budget: { daily: 1 } })), runs }
})

const answered = [
  { type: "item.completed", item: { type: "agent_message", text: "A race." } },
  { type: "turn.completed", usage: { input_tokens: 70, output_tokens: 3 } }
]

it.scoped("runs in an empty folder that it then removes, and writes the history into one message", () =>
  Effect.gen(function* () {
    const { chat, runs } = yield* setUp(answered)
    const { data } = yield* chat({ instructions: "/init", session_id: "s", max_cost: 0.01 })
    expect(data).toMatchObject({ model: "codex", answer: "A race.", cost: 0, usage: { inputTokens: 70 } })
    yield* chat({ session_id: "s" })
    expect(runs[1]?.input).toMatch(/^A conv.*<(user-\w+)>\n\/init\n<\/\1>.*<assistant-\w+>\nA race\..*Why\?/s)
    expect(runs.map(({ cwd, found }) => [found, existsSync(cwd)])).toEqual(Array(2).fill([[], false]))
  })
)

it.scoped("is for the local user alone", () =>
  Effect.gen(function* () {
    const { call, runs } = yield* setUp(answered)
    const calls = [
      call("chat", { instructions: "Why?" }, "token:ann"),
      call("consult_panel", { instructions: "Why?", models: ["codex", "claude-code"] }, "token:ann")
    ]
    for (const { text } of yield* Effect.all(calls)) expect(text).toContain("for that person alone")
    expect(runs).toEqual([])
  })
)

it.scoped.each([
  {
    model: "codex",
    events: [{ type: "item.started", item: { type: "mcp_tool_call" } }, ...answered],
    says: "has tools"
  },
  { model: "claude-code", events: [{ type: "system", subtype: "init", tools: ["Read"] }], says: "has tools (Read)" },
  { model: "codex", events: answered.slice(0, 1), says: "without an answer" },
  { model: "codex", events: [], complaint: ": no flag for hunter2-hunter2", says: "version 0.177.3: no flag for" },
  { model: "claude-code", events: [{ type: "result", stop_reason: "refusal", is_error: true }], says: "refused to" }
])("fails with: $says", ({ complaint, events, model, says }) =>
  Effect.gen(function* () {
    const text = yield* (yield* setUp(events, complaint)).refusal({ model })
    expect(text).toContain(says)
    expect(text).not.toContain("hunter2")
  })
)
