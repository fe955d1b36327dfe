import { readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { production } from "./interception/production.js"
import {
  connect,
  connectToSignalbox,
  eras,
  listen,
  mockProviders,
  node,
  pairings,
  referenceServer,
  root,
  run,
  sandbox,
  serve,
  signalbox,
  type ToolResult,
  textOf,
  until
} from "./support/index.js"

const accept = () => ({ action: "accept" as const, content: {} })

describe("turning a bug into a test", async () => {
  const providers = await mockProviders([{ match: { userMessage: "Why" }, response: { content: "A race." } }])
  const laptop = sandbox({ env: providers.envOf.openai })
  const ci = sandbox()
  const journal = laptop.write("ran.jsonl", "")
  const notes = laptop.write("notes/todo.txt", "fix the race")
  const tape = join(ci.cwd, "bug.jsonl")
  const answers: Record<string, ToolResult> = {}
  afterAll(() => Promise.all([laptop.close(), ci.close(), providers.close()]))

  laptop.configure({
    mcpServers: {
      db: node(join(root, "test/interception/upstream.mjs"), journal),
      demo: { ...referenceServer("everything"), env: { DEMO_LICENCE: "only-on-the-laptop" } },
      files: referenceServer("filesystem", laptop.cwd)
    }
  })

  beforeAll(async () => {
    const client = await connectToSignalbox(laptop, { elicit: accept })
    await until(async () => new Set((await client.listTools()).map(({ name }) => name.split("__")[0])).has("files"))
    await client.callTool("db__query", { sql: "before the bug" })
    const since = new Date(Date.now() + 1).toISOString()
    await until(() => new Date().toISOString() > since)
    const calls = {
      db__query: { sql: "select 1", limit: 5 },
      db__write: { sql: "insert" },
      db__migrate: { sql: "alter" },
      "demo__get-env": {},
      demo__echo: { message: "use test-openai-key" },
      "demo__trigger-long-running-operation": { duration: 0.02, steps: 2 },
      files__read_text_file: { path: notes },
      chat: { instructions: "Why does it fail?", context: [notes] }
    }
    for (const [name, args] of Object.entries(calls)) {
      answers[name] = await client.callTool(name, args, { onprogress: () => {} })
    }
    await client.close()
    const exported = await run(laptop, ["tape", "export", "--since", since, "--out", tape])
    expect(exported.stderr).toMatch(/^Wrote \d+ entries/)
  })

  it("exports the window, with no secret on the tape or in the store", () => {
    const text = readFileSync(tape, "utf8")
    expect(JSON.parse(text.split("\n")[0] ?? "")).toEqual({ signalbox: "tape", version: 1, root: laptop.cwd })
    expect(text).not.toContain("before the bug")
    expect(textOf(answers["demo__get-env"] as ToolResult)).toContain("only-on-the-laptop")
    const stored = readFileSync(join(laptop.home, "signalbox.db"), "latin1")
    expect(stored).toContain("before the bug")
    expect(text + stored).not.toMatch(/only-on-the-laptop|test-openai-key/)
  })

  it("lists the history, and shows the tape as a timeline", async () => {
    const listed = await run(laptop, ["history", "--json", "--where", "tool == 'chat'"])
    const [row] = JSON.parse(listed.stdout)
    expect(row).toMatchObject({ tool: "chat", outcome: "ok", client: "signalbox-tests" })
    expect((await run(laptop, ["history", row.id])).stdout).toMatch(/A race[\s\S]*→ signalbox\/consult/)
    const { stdout } = await run(ci, ["tape", "show", tape, "--where", "server == 'db'"])
    expect(stdout).toMatch(/→ db__query \{"limit":5,"sql":"select 1"\}\n +ok in [\d.]+m?s {2}ran /)
    expect(stdout).not.toContain("demo__")
  })

  it.each(pairings)("replays elsewhere, in any order: $era over $transport", async ({ era, transport }) => {
    const server = transport === "http" ? await listen(ci, signalbox("replay", tape, "--port", "0")) : undefined
    const client = await connect(ci, server?.url ?? signalbox("replay", tape), { era, elicit: accept })
    const tools = await client.listTools()
    expect(tools.find(({ name }) => name === "db__query")?.inputSchema).toHaveProperty("properties.sql")
    const here = join(ci.cwd, "notes/todo.txt")
    const [chat, read, migrate, query, echo] = await Promise.all([
      client.callTool("chat", { context: [here], instructions: "Why does it fail?" }),
      client.callTool("files__read_text_file", { path: here }),
      client.callTool("db__migrate", { sql: "alter" }),
      client.callTool("db__query", { limit: 5, sql: "select 1" }),
      client.callTool("demo__echo", { message: "use another-key" })
    ])
    expect(chat.structuredContent).toMatchObject({ answer: "A race." })
    expect(textOf(read)).toBe("fix the race")
    expect([migrate.content, query.content]).toEqual([answers.db__migrate?.content, answers.db__query?.content])
    expect(textOf(echo)).toBe("Echo: use [redacted]")
    await client.close()
    if (server !== undefined) expect((await server.stop()).code).toBe(0)
    expect(providers.requests).toHaveLength(1)
  })

  it("fails on a changed argument, with the difference, over stdio and over HTTP", async () => {
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientCapabilities": {}
    }
    const params = { name: "db__query", arguments: { sql: "select 2", limit: 5 }, _meta }
    const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`
    const { code, stdout } = await run(ci, ["replay", tape, "--misses", "misses.txt"], { input })
    expect(JSON.parse(stdout).error.message).toContain('arguments.sql: recorded "select 1", got "select 2"')
    expect(readFileSync(join(ci.cwd, "misses.txt"), "utf8")).toContain("db__query")
    expect(code).toBe(1)
    expect((await run(ci, ["replay", tape, "--ignore", "sql"], { input })).code).toBe(0)

    const server = await listen(ci, signalbox("replay", tape, "--port", "0"))
    await expect((await connect(ci, server.url)).callTool("db__qeury")).rejects.toThrow(/nearest is .* db__query/)
    expect((await server.stop()).code).toBe(1)
  })

  it("applies rules only when asked, and needs no variable of the servers", async () => {
    const rules = [{ name: "outage", when: "server == 'db'", action: "block", reason: "Timed out" }]
    ci.configure({ rules, mcpServers: { db: { command: "$".concat("{NOT_SET}") } } })
    const query = async (...flags: ReadonlyArray<string>) => {
      const client = await connect(ci, signalbox("replay", tape, ...flags))
      return textOf(await client.callTool("db__query", { sql: "select 1", limit: 5 }))
    }
    expect(await Promise.all([query(), query("--rules")])).toEqual([
      expect.stringMatching(/^ran/),
      expect.stringContaining("Timed out")
    ])
  })

  it("verifies against the live servers, and repeats a write only when told to", async () => {
    const writes = () => readFileSync(journal, "utf8").match(/insert|alter/g)
    laptop.write("notes/todo.txt", "nothing left")
    const first = await run(laptop, ["tape", "verify", tape, "--ignore", "SHELL,TERM,USER,LOGNAME"])
    expect(first.stdout).toMatch(/same +line \d+: db__query/)
    expect(first.stdout).toMatch(/skipped +line \d+: db__write .*\n {2}it is not marked read-only/)
    expect(first.stdout).toContain('result.content.0.text: recorded "fix the race", got "nothing left"')
    expect(first.stdout).toContain(" 1 different")
    expect([first.code, writes()?.length, providers.requests.length]).toEqual([1, 2, 1])

    const ignoring = (...patterns: ReadonlyArray<string>) =>
      run(laptop, [
        "tape",
        "verify",
        tape,
        "--ignore",
        "SHELL,TERM,USER,LOGNAME",
        ...patterns.flatMap((each) => ["--ignore-text", each])
      ])
    expect((await ignoring("fix the |noth")).stdout).toContain('recorded "race", got "ing left"')
    expect((await ignoring("fix the \\w{1,9}", "nothing left")).code).toBe(0)
    expect(await ignoring("(")).toMatchObject({ code: 2, stderr: expect.stringContaining("takes an RE2 pattern") })

    const where = ["--since", "1h", "--where", "server == 'db'"]
    const own = laptop.write("db.jsonl", (await run(laptop, ["tape", "export", "--stable", ...where])).stdout)
    const second = await run(laptop, ["tape", "verify", own, "--writes"])
    expect(second.stdout).toMatch(/same +line \d+: db__migrate/)
    expect([second.code, writes()?.length]).toEqual([0, 4])
  })
})

describe("--record", () => {
  const { box, configure, ran } = production({ history: false })
  afterAll(box.close)

  it.each(eras)("records a question of a %s client, which the other era then answers", async (era) => {
    const client = await connectToSignalbox(box, { era, elicit: accept, args: ["--record", `${era}.jsonl`] })
    const live = await client.callTool("db__migrate", { sql: "alter" })
    await client.close()
    let action: "accept" | "decline" = "accept"
    const options = { era: eras.find((other) => other !== era) ?? era, elicit: () => ({ ...accept(), action }) }
    const replayed = await connect(box, signalbox("replay", `${era}.jsonl`), options)
    expect((await replayed.callTool("db__migrate", { sql: "alter" })).content).toEqual(live.content)
    action = "decline"
    await expect(replayed.callTool("db__migrate", { sql: "alter" })).rejects.toThrow('recorded "accept", got "decline"')
    expect((await run(box, ["history", "--json"])).stdout).toBe("[]\n")
  })

  it("leaves a tape that opens after kill -9, and that a later run adds to", async () => {
    const server = await serve(box, ["--record", "killed.jsonl"])
    const client = await connect(box, server.url)
    const flood = (async () => {
      for (let n = 0; ; n++) await client.callTool("db__query", { sql: `select ${n}` })
    })().catch(() => {})
    const file = join(box.cwd, "killed.jsonl")
    await until(() => readFileSync(file, "utf8").includes("select 20"))
    await server.stop("SIGKILL")
    await client.close()
    await flood
    expect(statSync(file).mode & 0o077).toBe(0)
    box.write("killed.jsonl", `${readFileSync(file, "utf8")}{"method":"tools/ca`)
    const shown = await run(box, ["tape", "show", file])
    expect(shown).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("select 20"),
      stderr: expect.stringContaining("cut short")
    })
    const again = await connectToSignalbox(box, { args: ["--record", file] })
    await again.callTool("db__query", { sql: "afterwards" })
    await again.close()
    const both = await run(box, ["tape", "show", file])
    expect(both).toMatchObject({ stdout: expect.stringMatching(/select 20[\s\S]*afterwards/), stderr: "" })
  })

  it("tries new rules on the history and on a tape, and runs nothing", async () => {
    configure({})
    const client = await connectToSignalbox(box, { args: ["--record", "day.jsonl"] })
    await client.callTool("db__write", { sql: "DROP TABLE t" })
    await client.callTool("db__query", { sql: "everything", limit: 5000 })
    await client.close()
    const rules = [
      { name: "no-drop", when: "args.sql.matches('(?i)drop')", action: "block", reason: "No DROP" },
      { name: "cap", when: "args.limit > 100", action: "modify", args: { limit: 100 } },
      { name: "no-mail", when: "tool == 'db__send_email'", action: "mock", result: { content: [] } }
    ]
    configure({ rules })
    for (const source of [["--since", "1d"], ["day.jsonl"]]) {
      const { code, stdout } = await run(box, ["rules", "check", ...source])
      expect(stdout).toContain('db__write {"sql":"DROP TABLE t"}\n  no-drop: block: No DROP')
      expect(stdout).toMatch(/cap: modify: db__query .*"limit":100[\s\S]*no-mail +mock +0 +0/)
      expect(code).toBe(0)
    }
    configure({ rules: rules.slice(1) })
    const failing = await run(box, ["rules", "check", "day.jsonl", "--json"])
    expect(JSON.parse(failing.stdout)[0]).toMatchObject({ rule: "cap", action: "fail", entry: { tool: "db__write" } })
    expect([failing.code, ran("DROP").length]).toEqual([1, 1])
  })

  it("refuses a newer tape, and a file that is no tape, and changes neither", async () => {
    box.write("new.jsonl", '{"signalbox":"tape","version":2}\n')
    const other = box.write("notes.txt", "my notes")
    for (const command of [["replay"], ["tape", "show"], ["serve", "--record"]]) {
      const refused = await run(box, [...command, "new.jsonl"])
      expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("has format version 2") })
    }
    expect((await run(box, ["serve", "--record", other])).stderr).toContain("is not a tape")
    expect(readFileSync(other, "utf8")).toBe("my notes")
  })
})
