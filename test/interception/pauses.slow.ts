import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { connect, connectToSignalbox, eras, run, serve, type TestClient, textOf } from "../support/index.js"
import { production } from "./production.js"

const pausing = (name: string, fields: object) => ({
  name,
  when: `args.sql.startsWith('${name}')`,
  action: "pause",
  ...fields
})

const { box, pauses, listed, held, ran } = production({
  rules: [
    pausing("plain", { reason: "It is production" }),
    pausing("brief", { timeout: "50ms" }),
    pausing("detach", { detachAfter: "50ms" }),
    pausing("patient", { detachAfter: "5m" }),
    pausing("review", { phase: "response" })
  ]
})
afterAll(box.close)

const write = async (agent: TestClient, sql: string) => textOf(await agent.callTool("db__write", { sql }))
const failure = (words: string) => ({ code: 1, stderr: expect.stringContaining(words) })

describe("signalbox pauses", () => {
  let agent: TestClient
  beforeAll(async () => {
    agent = await connectToSignalbox(box, { era: "2026-07-28" })
  })

  it("lets one of two racing approvers win, and the call runs once", async () => {
    const call = write(agent, "plain race")
    const { id } = await held("plain race")
    const names = ["first", "second"]
    const racers = await Promise.all(names.map((name) => pauses("resume", id, "--args", `{"sql": "raced ${name}"}`)))
    const winner = racers.findIndex(({ code }) => code === 0)
    expect(racers[1 - winner]).toMatchObject(failure("already resumed by"))
    await call
    expect(ran("raced")).toEqual([{ tool: "write", sql: `raced ${names[winner]}` }])
  })

  it("lists a pause with its server and reason, and knows the start of its id", async () => {
    const call = write(agent, "plain listed")
    const { id } = await held("plain listed")
    const [table, cut] = await Promise.all([pauses(), pauses("resume", id.slice(0, 5))])
    expect(table.stdout).toMatch(
      /^ID +RULE +SERVER +CALL +REASON +EXPIRES +ARGS\n\w+ +plain +db +db__write +It is production/
    )
    expect(cut).toMatchObject(failure(`Did you mean '${id}'?`))
    await pauses("reject", id)
    expect(await call).toContain("Blocked")
  })

  it("tells the approver that a pause has expired", async () => {
    expect(await write(agent, "brief")).toContain("nobody approved it within 50ms")
    const [last] = await listed("log")
    expect(await pauses("resume", last?.id ?? "")).toMatchObject(failure("it expired at"))
    expect(ran("brief")).toEqual([])
  })

  it("shows a held response as plain text, refuses what does not fit it, and edits it", async () => {
    const sql = "review \u001b[2J\u202e\u200b\u{e0041}"
    const call = write(agent, sql)
    const { id } = await held(sql)
    const [table, shown, text, notJson, misfit, unknown] = await Promise.all([
      pauses("list"),
      pauses("show", id, "--json"),
      pauses("show", id),
      pauses("resume", id, "--result", "[1]"),
      pauses("resume", id, "--args", "{}"),
      pauses("reject", "nonesuch")
    ])
    expect(table.stdout).toContain("db__write (response)")
    expect(table.stdout).toContain("review \\u001b[2J\\u202e\\u200b\\udb40\\udc41")
    expect(JSON.parse(shown.stdout)).toMatchObject({ id, result: { content: [{ type: "text" }] } })
    expect(text.stdout).toMatch(/^rule: .*^args: \{\n {2}"sql": "review \\u001b\[2J\\u202e\\u200b\\udb40\\udc41"/ms)
    expect(notJson.code).toBe(2)
    expect(misfit).toMatchObject(failure("is still waiting"))
    expect(unknown).toMatchObject(failure("There is no pause 'nonesuch'"))
    await pauses("resume", id, "--result", '{"content": [{"type": "text", "text": "vetted"}]}')
    expect(await call).toMatch(/^vetted/)
  })
})

it("lists a session with the server that its process fronts", async () => {
  const fronting = await serve(box, ["--server", "db"])
  const agent = await connect(box, fronting.url, { era: "handshake" })
  expect((await run(box, ["sessions"])).stdout).toMatch(/^ID +CLIENT +SERVER +TRANSPORT .*\n.* db +http /)
  await agent.close()
  await fronting.stop()
})

describe.each(eras)("a restart while calls are held, with a %s client", (era) => {
  it.each(["SIGTERM", "SIGKILL"] as const)("by %s keeps the pauses that can be rejoined", async (signal) => {
    const [plain, detach, patient] = ["plain", "detach", "patient"].map((name) => `${name} ${era} ${signal}`) as [
      string,
      string,
      string
    ]
    const before = await serve(box)
    const agent = await connect(box, before.url, { era })
    expect(await write(agent, detach)).toContain("waiting for approval and has not run")
    const calls = Promise.all([plain, patient].map((sql) => write(agent, sql).catch(() => "no answer")))
    const [lost, attached] = await Promise.all([held(plain), held(patient)])
    await before.stop(signal)
    if (signal === "SIGTERM") {
      expect(await calls).toEqual([expect.stringContaining("server stopped"), expect.stringContaining("Call again")])
    }
    await agent.close()

    const [again, detached, late] = await Promise.all([
      connectToSignalbox(box, { era }),
      held(detach),
      pauses("resume", lost.id)
    ])
    expect(late).toMatchObject(failure("lost with the process"))
    expect(await write(again, detach)).toContain(`pause ${detached.id}`)
    const approvals = await Promise.all([detached, attached].map(({ id }) => pauses("resume", id)))
    for (const { stdout } of approvals)
      expect(stdout).toContain("takes effect when the agent sends the same call again")
    expect(ran(`${era} ${signal}`)).toEqual([])

    for (const sql of [detach, patient]) expect(await write(again, sql)).toMatch(/^ran/)
    expect(await write(again, detach)).toContain("waiting for approval")
    expect(ran(`${era} ${signal}`)).toMatchObject([{ sql: detach }, { sql: patient }])
    await again.close()
  })
})
