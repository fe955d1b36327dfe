/**
 * Writes the fixtures of the newest format versions, by giving the built command a little of every kind of work.
 * `npm run fixtures -- store`, `tape`, or both. The fixture of a released version is never written again.
 */
import assert from "node:assert/strict"
import { execFileSync } from "node:child_process"
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import * as Tape from "@signalbox/core/Tape"
import { versions } from "@signalbox/store/internal/tables/versions"
import Sqlite from "better-sqlite3"
import Pg from "pg"
import { protectedServer } from "../client/protected.js"
import {
  connect,
  mockProviders,
  root,
  run,
  type Sandbox,
  sandbox,
  serve,
  type TestClient,
  textOf,
  until
} from "../support/index.js"
import {
  dumpFile,
  dumpNotesFile,
  type Notes,
  notesFile,
  oneLine,
  pretending,
  type SqliteNotes,
  signedIn,
  statementsUpTo,
  storeFile,
  tapeFile
} from "./fixtures.js"

const wanted = process.argv.slice(3)
if (wanted.length === 0 || !wanted.every((name) => name === "store" || name === "tape")) {
  console.error("Usage: npm run fixtures -- store | tape | store tape")
  process.exit(2)
}

const says = (content: string, input_tokens = 1200) => ({ content, usage: { input_tokens, output_tokens: 30 } })
const calls = (name: string, sql: string) => ({ toolCalls: [{ name, arguments: { sql } }] })

const providers = await mockProviders([
  { match: { userMessage: "Count", hasToolResult: true }, response: says("There are 3 orders.") },
  { match: { userMessage: "Count" }, response: calls("db__query", "count") },
  { match: { userMessage: "Sum up" }, response: says("Three, in short. ✓") },
  // Near enough to the estimate to correct it.
  { match: { userMessage: "Review" }, response: says("The lock is taken too late.", 5000) },
  { match: { userMessage: "Explain" }, response: says(`${"It goes on.\n".repeat(400)}That is all.`) },
  { match: { userMessage: "Tidy", hasToolResult: true }, response: says("I was not allowed to.") },
  { match: { userMessage: "Tidy" }, response: calls("db__write", "vacuum") }
])
/** The home of the run in hand. There is one run for each database. */
let box: Sandbox

const command = async (...args: ReadonlyArray<string>): Promise<string> => {
  const { code, stdout, stderr } = await run(box, args)
  assert.equal(code, 0, `signalbox ${args.join(" ")}: ${stderr}`)
  return stdout.trim()
}

const configure = async (store: string | undefined): Promise<string> => {
  const { url, issuer, robot } = await protectedServer(box)
  const oauth = { issuer, clientId: robot.client_id, clientSecret: robot.client_secret, grant: "client_credentials" }
  const onSql = (name: string, action: object) => ({ name, when: `has(args.sql) && args.sql == '${name}'`, ...action })
  // A pause keeps its server's command line, which must not have the checkout's path.
  const modules = ["test/support/loopback.cjs", "test/interception/upstream.mjs"].map((path) => join(root, path))
  box.write("upstream.mjs", modules.map((path) => `import ${JSON.stringify(path)}\n`).join(""))
  box.configure({
    store,
    auth: { tokens: true },
    gateway: { pin: true, listWait: "1m" },
    roots: [box.cwd],
    mcpServers: {
      db: { command: process.execPath, args: ["upstream.mjs", "ran.jsonl"], cwd: box.cwd },
      docs: { url, oauth }
    },
    models: {
      project: "shop",
      jobs: { pageTokens: 1000 },
      custom: { narrow: { provider: "openai", like: "gpt-6.2-sol", contextWindow: 8000, maxOutputTokens: 1000 } }
    },
    rules: [
      onSql("drop", { action: "block", reason: "No DROP" }),
      onSql("select", { action: "modify", args: { limit: 100 } }),
      { name: "no-mail", when: "tool == 'db__send_email'", action: "mock", result: { content: [] } },
      { name: "writes", when: "tool in ['db__write', 'db__migrate']", action: "pause", timeout: "1d" }
    ]
  })
  return url
}

const makeTokens = async (): Promise<Pick<Notes, "token" | "revokedToken">> => {
  const token = await command("tokens", "create", "agent", "--role", "viewer")
  const revokedToken = await command("tokens", "create", "retired")
  for (const name of ["retired", "user:departed"]) await command("tokens", "revoke", name)
  return { token, revokedToken }
}

const useTools = async (agent: TestClient) => {
  await agent.listTools()
  await command("pins", "accept", "--yes")
  await until(async () => (await agent.listTools()).some(({ name }) => name === "db__query"), "the accepted tools")
  for (const sql of ["select", "drop"]) await agent.callTool("db__query", { sql })
  await agent.callTool("db__send_email", { to: "ops@example.com" })
  assert.equal(textOf(await agent.callTool("docs__read")), "Did read")
}

const consult = async (agent: TestClient) => {
  box.write("src/lock.ts", "export const lock = () => {}\n")
  // Too large for the model, so that it is indexed.
  box.write("src/orders.ts", "export const order = { total: 1 }\n".repeat(2000))
  for (const args of [
    { session_id: "orders", model: "gpt-6.2-sol", instructions: "Count the orders", tools: ["db__query"] },
    { session_id: "orders", model: "claude-opus-5-6", instructions: "Sum up" },
    { session_id: "review", model: "narrow", instructions: "Review the lock", context: ["src"] }
  ]) {
    const result = await agent.callTool("chat", args)
    assert.ok(!result.isError, textOf(result))
  }
}

/** A job is kept when its answer has more pages. */
const askAtLength = async (agent: TestClient): Promise<string> => {
  const text = textOf(await agent.callTool("chat", { session_id: "long", instructions: "Explain everything" }))
  return /job_[\da-f]{8,}/.exec(text)?.[0] ?? assert.fail(`No job in: ${text}`)
}

const nextPause = async (): Promise<string> =>
  until(async () => JSON.parse(await command("pauses", "list", "--json"))[0]?.id, "a pause")

const decidePauses = async (agent: TestClient) => {
  for (const [tool, sql, decision, ...flags] of [
    ["db__write", "update", "resume", "--args", '{"sql":"update one"}'],
    ["db__write", "delete", "reject", "--reason", "Not today"],
    ["db__write", "insert", "mock", "--result", '{"content":[{"type":"text","text":"Inserted"}]}'],
    // It asks a question, so its approval is spent in a second round.
    ["db__migrate", "alter", "resume"]
  ] as const) {
    const call = agent.callTool(tool, { sql })
    await command("pauses", decision, await nextPause(), ...flags)
    await call
  }
}

/** A turn that waits in a pause, in a session: the rows of live work, as a crash would leave them. */
const leaveWorkUndone = async (agent: TestClient) => {
  const args = { session_id: "undone", model: "gpt-6.2-sol", instructions: "Tidy up", tools: ["db__write"] }
  // The call ends only when the server stops, after the copy has been made.
  agent.callTool("chat", args, { onprogress: () => {} }).catch(() => {})
  await nextPause()
}

const version = versions.length

const saveNotes = (file: string, notes: Notes | SqliteNotes) =>
  writeFileSync(file, `${JSON.stringify(notes, undefined, 2)}\n`)

/** Only processes of version 1 write to these. */
const retired = ["indexed_files", "file_terms"]

/** Some rows are written in batches. */
const untilNoneIs = async (empty: () => Promise<ReadonlyArray<string>>) => {
  const unused = async () => (await empty()).filter((name) => !retired.includes(name))
  await until(async () => (await unused()).length === 0).catch(async () => {
    const tables = (await unused()).join(", ")
    throw new Error(`Nothing was written to ${tables}. Add work that does to test/formats/write.ts.`)
  })
}

const saveSqlite = async (notes: Notes) => {
  const database = new Sqlite(join(box.home, "signalbox.db"), { readonly: true })
  box.defer(() => database.close())
  const tables = "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type <> 'shadow'"
  await untilNoneIs(async () =>
    (database.prepare(tables).pluck().all() as Array<string>).filter(
      (name) => database.prepare(`SELECT 1 FROM ${name}`).get() === undefined
    )
  )
  rmSync(storeFile(version), { force: true })
  database.prepare("VACUUM INTO ?").run(storeFile(version))
  saveNotes(notesFile(version), { ...notes, postgres: statementsUpTo(version, "pg").map(oneLine) })
}

const savePostgres = async (url: string, notes: Notes) => {
  const pool = new Pg.Pool({ connectionString: url })
  box.defer(() => pool.end())
  const { rows } = await pool.query<{ name: string }>(
    "SELECT tablename AS name FROM pg_tables WHERE schemaname = 'signalbox'"
  )
  await untilNoneIs(async () => {
    const found = await Promise.all(rows.map(({ name }) => pool.query(`SELECT 1 FROM signalbox.${name} LIMIT 1`)))
    return rows.filter((_, index) => found[index]?.rowCount === 0).map(({ name }) => name)
  })
  const flags = ["--schema=signalbox", "--inserts", "--no-owner", "--no-privileges"]
  const dump = execFileSync("pg_dump", [...flags, url], { encoding: "utf8", maxBuffer: 2 ** 26 })
  // These two lines are commands of psql, and the tests load the dump without it.
  writeFileSync(dumpFile(version), dump.replace(/^\\(un)?restrict \w+\n/gm, ""))
  saveNotes(dumpNotesFile(version), notes)
}

/** Does all the work on SQLite, or on the PostgreSQL at `store`, and saves what is wanted of it. */
const write = async (store: string | undefined) => {
  box = sandbox({ env: { ...providers.env, ...pretending() } })
  try {
    const [signedInTo, tokens] = [await configure(store), await makeTokens()]
    const server = await serve(box, ["--record", "tape.jsonl"])
    const headers = signedIn(tokens.token)
    const agent = await connect(box, server.url, {
      era: "2026-07-28",
      headers,
      elicit: () => ({ action: "accept", content: {} })
    })
    await useTools(agent)
    await consult(agent)
    const job = await askAtLength(agent)
    await decidePauses(agent)
    await leaveWorkUndone(await connect(box, server.url, { era: "handshake", headers }))
    const notes = { writtenAt: Date.now(), ...tokens, signedInTo, job }
    if (store !== undefined) return await savePostgres(store, notes)
    if (wanted.includes("store")) await saveSqlite(notes)
    await server.stop()
    if (wanted.includes("tape")) copyFileSync(join(box.cwd, "tape.jsonl"), tapeFile(Tape.version))
  } finally {
    await box.close()
  }
}

try {
  mkdirSync(dirname(tapeFile(Tape.version)), { recursive: true })
  await write(undefined)
  if (wanted.includes("store")) await write(process.env.SIGNALBOX_TEST_POSTGRES ?? assert.fail("Use npm run fixtures"))
  console.log(`Wrote the ${wanted.join(" and the ")} in test/formats/fixtures.`)
} finally {
  await providers.close()
}
