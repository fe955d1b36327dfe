/**
 * Uses an installed package as its users do: the command with the official clients, and the examples, compiled there.
 *   node scripts/run.mjs test/packaging/use.ts FOLDER NODE
 */
import assert from "node:assert/strict"
import { join } from "node:path"
import {
  connect,
  eras,
  listen,
  loopbackPreload,
  mockProviders,
  node,
  type Program,
  root,
  sandbox,
  start,
  textOf,
  until
} from "../support/index.js"
import { listenOn } from "../team/support.js"

const [folder = "", itsNode = process.execPath] = process.argv.slice(3)

const installed = (script: string, ...args: ReadonlyArray<string>): Program => ({
  command: itsNode,
  args: ["--require", loopbackPreload, join(folder, script), ...args]
})
const signalbox = (...args: ReadonlyArray<string>) => installed("node_modules/.bin/signalbox", ...args)

const question = { session_id: "review", model: "gpt-6.2-sol", instructions: "Review the lock", context: ["src"] }
const answer = "The lock is taken too late."
const providers = await mockProviders([
  { match: { userMessage: "Sum up" }, response: { content: "Too late." } },
  { match: { userMessage: "Review" }, response: { content: answer } }
])
const lastSent = () => JSON.stringify(providers.requests.at(-1)?.body)

const box = sandbox({ env: providers.env })
box.defer(providers.close)
box.write("src/lock.ts", "export const lockTheTable = () => {}\n")
box.configure({
  mcpServers: { db: node(join(root, "test/interception/upstream.mjs"), "ran.jsonl") },
  interceptors: [{ module: join(root, "examples/change-freeze.mjs"), options: { file: join(box.cwd, "freeze") } }],
  rules: [
    {
      name: "no-drop",
      when: "tool == 'db__query' && args.sql.matches('(?i)drop')",
      action: "block",
      reason: "No DROP"
    },
    { name: "writes", when: "tool == 'db__write'", action: "pause" }
  ]
})

const command = async (...args: ReadonlyArray<string>): Promise<string> => {
  const { code, stdout, stderr } = await start(box, signalbox(...args)).ended
  assert.equal(code, 0, `signalbox ${args.join(" ")}: ${stderr}`)
  return stdout
}

const consultAcrossRestarts = async () => {
  const today = await connect(box, signalbox("serve"))
  assert.ok(textOf(await today.callTool("chat", question)).includes(answer))
  assert.match(lastSent(), /lockTheTable/)
  await today.close()

  const tomorrow = await connect(box, signalbox("serve"), { era: "2026-07-28" })
  const followUp = { session_id: "review", model: "claude-opus-5-6", instructions: "Sum up" }
  assert.match(textOf(await tomorrow.callTool("chat", followUp)), /Too late\./)
  assert.ok(lastSent().includes(answer), "the second provider is told what the first said")
  await tomorrow.close()
}

const governAServer = async () => {
  const agent = await connect(box, signalbox("serve"))
  assert.match(textOf(await agent.callTool("db__query", { sql: "DROP TABLE orders" })), /No DROP/)

  const write = agent.callTool("db__write", { sql: "delete all" })
  const id = await until(async () => JSON.parse(await command("pauses", "list", "--json"))[0]?.id, "a pause")
  await command("pauses", "resume", id, "--args", '{"sql":"delete one"}')
  assert.match(textOf(await write), /ran .*delete one/)

  box.write("freeze", "Frozen until Monday")
  assert.match(textOf(await agent.callTool("db__send_email", { to: "ops@example.com" })), /Frozen until Monday/)
  await agent.close()
}

const replayWhatHappened = async () => {
  await command("tape", "export", "--since", "1h", "--out", "bug.jsonl")
  const sent = providers.requests.length
  const agent = await connect(box, signalbox("replay", "bug.jsonl"))
  assert.ok(textOf(await agent.callTool("chat", question)).includes(answer))
  assert.equal(providers.requests.length, sent)
}

const openTheConsole = async () => {
  const server = await listen(box, signalbox("serve", "--port", "0", "--console"))
  for (const file of ["", "app.js", "style.css", "icon.svg"]) {
    assert.equal((await fetch(new URL(`/console/${file}`, server.url))).status, 200, `/console/${file}`)
  }
}

const runCustomServers = async () => {
  const overHttp = await listen(box, installed("echo-server.js", "0"))
  for (const era of eras) {
    for (const server of [overHttp.url, installed("echo-server.js")]) {
      const client = await connect(box, server, { era })
      assert.equal(textOf(await client.callTool("echo", { message: "hello" })), "hello")
    }
  }
  const combined = await connect(box, installed("combined-server.js"))
  assert.match(textOf(await combined.callTool("now")), /^\d{4}-/)
  assert.match(textOf(await combined.callTool("notes__save_note", { name: "a", text: "b" })), /Not today/)
  assert.ok(textOf(await combined.callTool("chat", question)).includes(answer))

  // The endpoint makes it load the OTLP exporter, which is inlined in the library.
  const collector = await listenOn(box, (_, response) => response.end())
  const team = await listen(box, installed("team-server.js", "0"), { OTEL_EXPORTER_OTLP_ENDPOINT: collector.origin })
  assert.equal((await fetch(new URL("/console/app.js", team.url))).status, 200)
  assert.equal((await fetch(new URL("/console/api/me", team.url))).status, 401)

  const composed = await connect(box, installed("provided-server.js"))
  assert.ok(textOf(await composed.callTool("chat", { ...question, session_id: "own" })).includes(answer))
  assert.match(textOf(await composed.callTool("chat", { ...question, web_search: true })), /No web search here/)
}

try {
  for (const job of [consultAcrossRestarts, governAServer, replayWhatHappened, openTheConsole, runCustomServers]) {
    await job()
    console.log(`${job.name}: done`)
  }
} finally {
  await box.close()
}
