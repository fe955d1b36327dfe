/** What an earlier Signalbox wrote, this one opens whole. "Formats" in docs/contributing.md says how to add a version. */
import { copyFileSync, existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import * as Tape from "@signalbox/core/Tape"
import { versions } from "@signalbox/store/internal/tables/versions"
import Sqlite from "better-sqlite3"
import Pg from "pg"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import {
  connect,
  type Listening,
  mockProviders,
  run,
  type Sandbox,
  sandbox,
  serve,
  signalbox,
  type TestClient,
  textOf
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

const upTo = (newest: number) => Array.from({ length: newest }, (_, index) => index + 1)

const output = async (box: Sandbox, ...args: ReadonlyArray<string>): Promise<string> => {
  const { code, stdout, stderr } = await run(box, args)
  expect(code, stderr).toBe(0)
  return stdout
}

const listed = async (box: Sandbox, ...args: ReadonlyArray<string>) => JSON.parse(await output(box, ...args, "--json"))

const tablesOf = (database: Sqlite.Database): ReadonlyArray<string> => {
  const query = database.prepare<[], string>("SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name")
  return query.pluck().all().map(oneLine)
}

it("has a fixture of every format version", () => {
  const files = [
    ...upTo(versions.length).flatMap((version) => [storeFile(version), dumpFile(version)]),
    ...upTo(Tape.version).map(tapeFile)
  ]
  expect(
    files.filter((file) => !existsSync(file)),
    "write them with 'npm run fixtures'"
  ).toEqual([])
})

const written = upTo(versions.length).filter((version) => existsSync(storeFile(version)))

it.each(written)("makes the tables of version %i as its fixture has them", (version) => {
  const notes: SqliteNotes = JSON.parse(readFileSync(notesFile(version), "utf8"))
  const advice = `A released version never changes: add version ${version + 1}. If this one is not released yet, run 'npm run fixtures -- store'`
  const [committed, made] = [new Sqlite(readFileSync(storeFile(version))), new Sqlite(":memory:")]
  for (const statement of statementsUpTo(version, "sqlite")) made.exec(statement)
  expect(committed.pragma("user_version", { simple: true })).toBe(version)
  expect(tablesOf(made), advice).toEqual(tablesOf(committed))
  expect(statementsUpTo(version, "pg").map(oneLine), advice).toEqual(notes.postgres)
})

/** A fixture put back where the command finds it. */
interface Restored {
  /** The config's `store`. */
  readonly store?: string
  readonly historyRows: number
}

const restoreFile = async (box: Sandbox, version: number): Promise<Restored> => {
  copyFileSync(storeFile(version), join(box.home, "signalbox.db"))
  const count = new Sqlite(readFileSync(storeFile(version))).prepare("SELECT count(*) FROM history")
  return { historyRows: Number(count.pluck().get()) }
}

const query = async (url: string, sql: string) => {
  const client = new Pg.Client(url)
  await client.connect()
  return client.query(sql).finally(() => client.end())
}

/** A dump names its schema, so each gets a database of its own. */
const restoreDump =
  (server: string) =>
  async (box: Sandbox, version: number): Promise<Restored> => {
    const name = `fixture_${crypto.randomUUID().replaceAll("-", "")}`
    await query(server, `CREATE DATABASE ${name}`)
    box.defer(() => query(server, `DROP DATABASE ${name} WITH (FORCE)`))
    const store = new URL(`/${name}`, server).href
    await query(store, readFileSync(dumpFile(version), "utf8"))
    return { store, historyRows: Number((await query(store, "SELECT count(*) FROM signalbox.history")).rows[0].count) }
  }

const postgres = process.env.SIGNALBOX_TEST_POSTGRES
const databases = [
  { name: "SQLite", notesOf: notesFile, restore: restoreFile },
  ...(postgres ? [{ name: "PostgreSQL", notesOf: dumpNotesFile, restore: restoreDump(postgres) }] : [])
]

describe.each(databases.flatMap((database) => written.map((version) => ({ ...database, version }))))(
  "a $name store of version $version",
  ({ version, notesOf, restore }) => {
    const notes: Notes = JSON.parse(readFileSync(notesOf(version), "utf8"))
    const box = sandbox({ env: pretending(notes.writtenAt) })
    let restored: Restored
    beforeAll(async () => {
      restored = await restore(box, version)
      box.configure({
        store: restored.store,
        auth: { tokens: true },
        models: { project: "shop" },
        mcpServers: { docs: { url: notes.signedInTo, enabled: false } }
      })
    })
    afterAll(box.close)

    it("shows and searches conversations, with their spend", async () => {
      expect(await output(box, "conversations", "show", "orders", "--all")).toMatch(
        /Count the orders.*Called: db__query.*There are 3 orders\..*Sum up.*Three, in short\. ✓/s
      )
      const found = await listed(box, "conversations", "search", "taken", "late", "--all")
      const inputTokens = version < 2 ? 1200 : 5000
      expect(found).toMatchObject([{ id: "review", principal: "token:agent", turns: 1, inputTokens }])
      expect(found[0].cost).toBeGreaterThan(0)
      expect(await listed(box, "conversations", "search", "locking", "src/", "--all")).toMatchObject([{ id: "review" }])
    })

    it("has the decisions on pauses", async () => {
      const log: ReadonlyArray<{ decidedBy?: string }> = await listed(box, "pauses", "log")
      expect(log.filter(({ decidedBy }) => decidedBy === "approver")).toMatchObject([
        { status: "resumed", tool: "db__migrate" },
        { status: "mocked", decision: { result: { content: [{ text: "Inserted" }] } } },
        { status: "rejected", args: { sql: "delete" }, decision: { reason: "Not today" } },
        { status: "resumed", args: { sql: "update" }, decision: { args: { sql: "update one" } } }
      ])
    })

    it("lists its pauses in brief, from version 2 on with their project and server", async () => {
      expect(await output(box, "pauses", "log")).toMatch(/db__write .*rejected +approver .*Not today/)
      const [{ project, target }] = await listed(box, "pauses", "log")
      expect({ project, target }).toEqual(
        version < 2 ? {} : { project: "shop", target: expect.stringContaining("upstream.mjs") }
      )
    })

    it("reads every entry of the history", async () => {
      await output(box, "tape", "export", "history.jsonl")
      expect(await listed(box, "tape", "show", "history.jsonl")).toHaveLength(restored.historyRows)
      expect(await listed(box, "history", "--where", "tool == 'db__query' && isError")).toMatchObject([
        { outcome: "blocked", rules: ["drop"] }
      ])
    })

    it("lists tokens and sessions, and knows the sign-in to a server", async () => {
      expect(await listed(box, "tokens", "list")).toMatchObject([
        { principal: "token:agent", roles: ["viewer"], status: "active" },
        { principal: "token:retired", status: "revoked" },
        { principal: "user:departed", status: "revoked" }
      ])
      expect(await listed(box, "sessions")).toMatchObject([{ principal: "token:agent", transport: "http" }])
      expect(await output(box, "logout", "docs")).toBe("Signed out of docs.\n")
    })

    describe("under a server", async () => {
      const providers = await mockProviders([{ match: { userMessage: "again" }, response: { content: "As I said." } }])
      box.defer(providers.close)
      let server: Listening
      let agent: TestClient
      beforeAll(async () => {
        server = await serve(box, [], providers.envOf.openai)
        agent = await connect(box, server.url, { era: "2026-07-28", headers: signedIn(notes.token) })
      })

      it.each([
        ["orders", /Count the orders.*There are 3 orders.*Three, in short.*Say it again/],
        ["review", /Review the lock.*The lock is taken too late.*Say it again/]
      ])("continues the conversation '%s'", async (session_id, history) => {
        const result = await agent.callTool("chat", { session_id, model: "gpt-6.2-sol", instructions: "Say it again" })
        expect(result.structuredContent, textOf(result)).toMatchObject({ answer: "As I said." })
        expect(JSON.stringify(providers.requests.at(-1)?.body)).toMatch(history)
      })

      it("gives a later page of a job's answer", async () => {
        expect(textOf(await agent.callTool("get_result", { job_id: notes.job, page: 2 }))).toMatch(
          /It goes on\..*Page 2 of/s
        )
      })

      it("carries on the MCP session, but not for the revoked token", async () => {
        const [{ id, revision }] = await listed(box, "sessions")
        const ping = (token: string) =>
          fetch(server.url, {
            method: "POST",
            headers: {
              ...signedIn(token),
              "content-type": "application/json",
              accept: "application/json, text/event-stream",
              "mcp-session-id": id,
              "mcp-protocol-version": revision
            },
            body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" })
          })
        expect([(await ping(notes.token)).status, (await ping(notes.revokedToken)).status]).toEqual([200, 401])
      })
    })
  }
)

describe.each(upTo(Tape.version).filter((version) => existsSync(tapeFile(version))))(
  "a tape of version %i",
  (version) => {
    const file = tapeFile(version)
    const [header = "", ...lines] = readFileSync(file, "utf8").trimEnd().split("\n")
    const box = sandbox()
    afterAll(box.close)

    it("is shown whole", async () => {
      expect(JSON.parse(header)).toMatchObject({ signalbox: "tape", version })
      expect(await listed(box, "tape", "show", file)).toHaveLength(lines.length)
      expect(await output(box, "tape", "show", file)).toMatch(
        /ran as db__query \{"sql":"select","limit":100\}.*rule 'drop': block \(No DROP\).*Three, in short\. ✓.*Not today/s
      )
    })

    it("is replayed", async () => {
      const elicit = () => ({ action: "accept" as const, content: {} })
      const agent = await connect(box, signalbox("replay", file), { era: "2026-07-28", elicit })
      const answer = async (tool: string, args: Record<string, unknown>) => textOf(await agent.callTool(tool, args))
      expect((await agent.listTools()).map(({ name }) => name)).toEqual(expect.arrayContaining(["chat", "db__query"]))
      expect(await answer("db__query", { sql: "select" })).toContain('ran {"sql":"select","limit":100}')
      expect(await answer("db__query", { sql: "drop" })).toBe("Blocked by rule 'drop': No DROP")
      expect(await answer("db__write", { sql: "insert" })).toBe("Inserted")
      expect(await answer("db__migrate", { sql: "alter" })).toBe('ran {"sql":"alter"}')
      const question = { session_id: "orders", model: "claude-opus-5-6", instructions: "Sum up" }
      expect(await answer("chat", question)).toContain("Three, in short. ✓")
    })
  }
)
