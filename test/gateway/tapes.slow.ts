/** The history and tapes of servers that are wrapped one by one, as `signalbox init --wrap` leaves them. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { production } from "../interception/production.js"
import {
  connect,
  connectToSignalbox,
  mockProviders,
  root,
  run,
  sandbox,
  serve,
  signalbox,
  textOf,
  until
} from "../support/index.js"

const upstream = (journal: string) => ["--", process.execPath, join(root, "test/interception/upstream.mjs"), journal]

describe("two wrapped servers with the same tools", () => {
  const box = sandbox({ env: { PGDATABASE: "orders", GIT_BRANCH: "fix-the-long-cart", DB_PASSWORD: "hunter22" } })
  const other = sandbox()
  const command = upstream(box.write("ran.jsonl", ""))
  const sql = "select * from orders -- fix-the-long-cart"
  afterAll(() => Promise.all([box.close(), other.close()]))

  beforeAll(async () => {
    for (const [place, server, calls] of [
      [box, "db", [sql, "connect hunter22"]],
      [box, "staging", ["select 2"]],
      [other, "theirs", ["select 3"]]
    ] as const) {
      const flags = ["--home", box.home, "--server", server, "--env", "all"]
      const client = await connect(place, signalbox("serve", ...flags, ...command))
      await client.listTools()
      for (const each of calls) await client.callTool("query", { sql: each })
      await client.close()
    }
    await run(box, ["tape", "export", "--here", "here.jsonl"])
  })

  it("says what it exports, and keeps to this folder when told to", async () => {
    const all = await run(box, ["tape", "export"])
    expect(all.stderr).toMatch(new RegExp(`from ${box.cwd}: db \\d+, staging \\d+\n`))
    expect(all.stderr).toMatch(new RegExp(`from ${other.cwd}: theirs \\d+\n--here leaves out`))
    const here = readFileSync(join(box.cwd, "here.jsonl"), "utf8")
    expect([all.stdout.includes("select 3"), here.includes("theirs"), here.includes("hunter22")]).toEqual([
      true,
      false,
      false
    ])
    expect(here).toContain(sql)
  })

  it("replaces only a tape, and says so", async () => {
    const source = box.write("cart.js", "export {}\n")
    expect(await run(box, ["tape", "export", source])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("not a tape")
    })
    expect(readFileSync(source, "utf8")).toBe("export {}\n")
    const old = box.write("old.jsonl", '{"signalbox":"tape","version":1}\n')
    expect((await run(box, ["tape", "export", "--out", old])).stderr).toContain("in place of the tape that was there")
    expect((await run(box, ["tape", "export", "--out", "new.jsonl", old])).code).toBe(2)
  })

  it("replays one of them, and not one for the other", async () => {
    const replay = (...flags: Array<string>) => connect(box, signalbox("replay", "here.jsonl", ...flags))
    const [db, both] = [await replay("--server", "db"), await replay()]
    expect(textOf(await db.callTool("query", { sql }))).toContain("orders")
    expect(textOf(await db.callTool("query", { sql: "connect another" }))).toContain("connect [redacted]")
    await expect(db.callTool("query", { sql: "connect x; DROP TABLE x" })).rejects.toThrow("Replay miss")
    await expect(db.callTool("query", { sql: "select 2" })).rejects.toThrow("Replay miss")
    await expect(both.callTool("query", { sql })).rejects.toThrow("db, staging. Choose one with --server")
    expect((await run(box, ["replay", "here.jsonl", "--server", "bd", "--misses", "out/m.txt"])).code).toBe(2)
    expect(readFileSync(join(box.cwd, "out/m.txt"), "utf8")).toContain("has no server 'bd'. It has: db, staging")
  })

  it("verifies one of them", async () => {
    const one = await run(box, ["tape", "verify", "here.jsonl", "--server", "staging", ...command])
    expect(one.stdout).toMatch(/same +line \d+: \[staging\] query/)
    expect([one.code, one.stdout.includes("[db]")]).toEqual([0, false])
    expect(await run(box, ["tape", "verify", "here.jsonl"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--server NAME")
    })
  })

  it("names the server, and gives times in one form", async () => {
    box.configure({ rules: [{ name: "slow", when: "true", action: "delay", duration: "1ms" }] })
    const where = ["--where", "args.sql.contains('orders')"]
    const outputs = async (...flags: Array<string>) => {
      const commands = [["history"], ["tape", "show", "here.jsonl"], ["rules", "check"]]
      return (await Promise.all(commands.map((each) => run(box, [...each, ...where, ...flags])))).map(
        ({ stdout }) => stdout
      )
    }
    for (const text of await outputs()) expect(text).toMatch(/db\W+query/)
    const texts = await outputs("--json")
    const [[row], [entry], [verdict]] = texts.map((text) => JSON.parse(text)) as [
      Array<{ at: string }>,
      Array<object>,
      Array<object>
    ]
    expect(texts).toEqual(texts.map((text) => `${JSON.stringify(JSON.parse(text), null, 2)}\n`))
    expect(row?.at).toMatch(/^\d{4}-.*Z$/)
    expect([entry, verdict]).toMatchObject([{ at: row?.at }, { entry: { at: row?.at } }])
    expect((await run(box, ["history", "--principal", "bea"])).stderr).toContain("must be token:NAME")
    expect((await run(box, ["history", "--principal", "token:bea", "--json"])).stdout).toBe("[]\n")
  })
})

describe("a tape of aggregated servers", async () => {
  const providers = await mockProviders([{ match: { userMessage: "Why" }, response: { content: "A race." } }])
  const { box, configure, ran } = production({})
  const env = providers.envOf.openai
  afterAll(() => Promise.all([box.close(), providers.close()]))

  beforeAll(async () => {
    const client = await connect(box, (await serve(box, ["--record", "day.jsonl"], env)).url)
    await until(async () => (await client.listTools()).some(({ name }) => name === "db__write"))
    await client.callTool("db__write", { sql: "insert" })
    await client.callTool("chat", { instructions: "Why?" })
    await until(() => readFileSync(join(box.cwd, "day.jsonl"), "utf8").includes('"tool":"chat"'))
  })

  it("is replayed for one server under its own names", async () => {
    const client = await connect(box, signalbox("replay", "day.jsonl", "--server", "db"))
    expect((await client.listTools()).map(({ name }) => name)).toEqual(["query", "write", "migrate", "send_email"])
    expect(textOf(await client.callTool("write", { sql: "insert" }))).toBe('ran {"sql":"insert"}')
  })

  it("verifies a consultation by its answer, and repeats nothing else when told so", async () => {
    const flags = ["--writes", "--where", "tool == 'chat'"]
    const { code, stdout } = await run(box, ["tape", "verify", "day.jsonl", ...flags], { env })
    expect(stdout).toContain("1 same, 0 different, 0 skipped")
    expect([code, providers.requests.length, ran("insert").length]).toEqual([0, 2, 1])
  })

  it("gives the same stable bytes for reads in another order, and another conversation", async () => {
    const record = async (order: Array<string>) => {
      const since = new Date().toISOString()
      const client = await connect(box, (await serve(box, [], env)).url)
      await client.callTool("chat", { instructions: "Why?" })
      await Promise.all(order.map((sql) => client.callTool("db__query", { sql })))
      const flags = ["--stable", "--since", since, "--where", "method == 'tools/call'"]
      return until(async () => {
        const { stdout } = await run(box, ["tape", "export", ...flags])
        return stdout.match(/"tool":"db__query"/g)?.length === order.length && stdout
      })
    }
    expect(await record(["a", "b", "c"])).toBe(await record(["c", "a", "b"]))
  })

  it("fails when it has compared nothing", async () => {
    const { code, stdout, stderr } = await run(box, ["tape", "verify", "day.jsonl", "--where", "tool == 'db__write'"])
    expect([code, stdout]).toEqual([1, expect.stringContaining("0 same, 0 different, 1 skipped")])
    expect(stderr).toContain("Nothing was compared")
  })

  it("skips a call that a rule would pause", async () => {
    configure({ rules: [{ name: "writes", when: "!readOnly", action: "pause" }] })
    const { code, stdout } = await run(box, ["tape", "verify", "day.jsonl", "--server", "db", "--writes"])
    expect(stdout).toMatch(/skipped .* write .*\n {2}rule 'writes' pauses it/)
    expect([code, ran("insert").length]).toEqual([0, 1])
  })

  it("has the outcome 'paused' for a call that is told to call again", async () => {
    configure({ rules: [{ name: "writes", when: "!readOnly", action: "pause", detachAfter: "1ms" }] })
    const client = await connectToSignalbox(box)
    expect(textOf(await client.callTool("db__write", { sql: "later" }))).toContain("Call again")
    await client.close()
    const { stdout } = await run(box, ["history", "--json", "--where", "outcome == 'paused'"])
    expect(JSON.parse(stdout)).toMatchObject([{ tool: "db__write", rules: ["writes"] }])
  })
})

it("warns of a mock that a client would refuse, and of what a rule could not see", async () => {
  const box = sandbox({
    config: { rules: [{ name: "no-mail", when: "true", action: "mock", result: { content: [] } }] }
  })
  const lines = [
    { signalbox: "tape", version: 1 },
    { method: "tools/list", result: { tools: [{ name: "send", outputSchema: {} }] } },
    { method: "tools/call", server: "mail", params: { name: "send", arguments: { key: "[redacted]" } } }
  ]
  const tape = box.write("t.jsonl", lines.map((line) => `${JSON.stringify(line)}\n`).join(""))
  const { stderr } = await run(box, ["rules", "check", tape]).finally(box.close)
  expect(stderr).toMatch(/Rule 'no-mail' mocks send, which has an output schema.*\n1 message held a redacted value/)
})
