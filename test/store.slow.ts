/** A wrapped server and the commands, on a store that is locked, full, deleted, or holds large pauses. */
import { execFileSync } from "node:child_process"
import * as Fs from "node:fs"
import { join } from "node:path"
import Driver from "better-sqlite3"
import { describe, expect, it, onTestFinished } from "vitest"
import { storeFile } from "./formats/fixtures.js"
import { production } from "./interception/production.js"
import { connect, type Program, run, serve, signalbox, start, textOf, until } from "./support/index.js"

const rules = [
  { name: "plain", when: "args.sql.startsWith('plain')", action: "pause" },
  { name: "patient", when: "args.sql.startsWith('patient')", action: "pause", detachAfter: "5m" },
  { name: "detach", when: "args.sql.startsWith('detach')", action: "pause", detachAfter: "1ms" }
].map((rule) => ({ ...rule, when: `has(args.sql) && ${rule.when}` }))

const setUp = () => {
  const made = production({ rules })
  onTestFinished(made.box.close)
  const wrapped = signalbox("serve", "--server", "db")
  const agentOf = async (program: Program = wrapped) => {
    const agent = await connect(made.box, program, { elicit: () => ({ action: "accept", content: {} }) })
    const say = async (tool: string, sql: string) => textOf(await agent.callTool(tool, { sql }))
    return { ...agent, say }
  }
  return { ...made, wrapped, agentOf, file: join(made.box.home, "signalbox.db") }
}

/** Holds the write lock, as a process does that is suspended in a write. Gives the way to let go. */
const lock = (file: string) => {
  const database = new Driver(file).exec("BEGIN IMMEDIATE")
  onTestFinished(() => void database.close())
  return () => database.exec("ROLLBACK")
}

const withoutRoom = ({ command, args }: Program): Program => ({
  command: "prlimit",
  args: ["--fsize=1:", command, ...args]
})
const limitFiles = (pid: unknown, bytes: string) => execFileSync("prlimit", [`--pid=${pid}`, `--fsize=${bytes}:`])
const pidOf = ({ sdk }: Awaited<ReturnType<typeof connect>>) => (sdk.transport as { pid?: number }).pid

describe("a store whose write lock is held", () => {
  it("is read, starts a wrapped server, and refuses only a pause until it is free", async () => {
    const { box, file, agentOf, listed, held, pauses } = setUp()
    const first = await agentOf()
    const waiting = first.say("write", "plain before")
    const { id } = await held("plain before")
    const unlock = lock(file)
    const agent = await agentOf()
    expect(await agent.say("query", "select")).toContain("ran")
    expect(await agent.say("migrate", "asks a question")).toContain("ran")
    expect(await listed("list")).toMatchObject([{ id }])
    for (const command of ["history", "sessions", "spend"]) expect((await run(box, [command])).code).toBe(0)
    expect(await agent.say("write", "plain refused")).toContain("another process keeps it locked")
    expect(agent.stderr()).toContain("locked")

    unlock()
    expect((await pauses("resume", id)).code).toBe(0)
    expect(await waiting).toContain("ran")
    const later = agent.say("write", "plain later")
    await pauses("resume", (await held("plain later")).id)
    expect(await later).toContain("ran")
    await until(async () => JSON.parse((await run(box, ["sessions", "--json"])).stdout).length === 2, "both sessions")
  })

  it("is read while it waits to be upgraded, and is upgraded once it is free", async () => {
    const { file, agentOf, listed, held } = setUp()
    Fs.copyFileSync(storeFile(1), file)
    new Driver(file).exec("PRAGMA journal_mode = WAL").close()
    const unlock = lock(file)
    const agent = await agentOf()
    expect(await agent.say("query", "select")).toContain("ran")
    expect(await listed("log")).toContainEqual(expect.objectContaining({ status: "rejected", args: { sql: "delete" } }))
    unlock()
    expect(await agent.say("write", "detach")).toContain("waiting for approval")
    await held("detach")
  })
})

describe.runIf(process.platform === "linux")("a full disk", () => {
  it.each(["a used", "no"])(
    "with %s store starts a wrapped server, which pauses again once there is room",
    async (store) => {
      const { box, wrapped, agentOf, held } = setUp()
      if (store === "a used") {
        const earlier = await agentOf()
        await earlier.say("write", "detach earlier")
        await earlier.close()
        const { code, stdout } = await start(box, withoutRoom(signalbox("pauses", "list"))).ended
        expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining("detach earlier") })
      }
      const agent = await agentOf(withoutRoom(wrapped))
      expect((await agent.listTools()).map(({ name }) => name)).toContain("query")
      expect(await agent.say("write", "detach refused")).toContain("its disk is full")
      expect(agent.stderr()).toContain("Free some space")
      limitFiles(pidOf(agent), "unlimited")
      expect(await agent.say("write", "detach later")).toContain("waiting for approval")
      await held("detach later")
    }
  )

  it.each(["lives on", "is killed"])("lets nobody approve a pause cancelled in a process that %s", async (fate) => {
    const { agentOf, held, pauses, listed, ran } = setUp()
    const agent = await agentOf()
    const cancel = new AbortController()
    const call = agent.callTool("write", { sql: "patient" }, { signal: cancel.signal })
    const { id } = await held("patient")
    limitFiles(pidOf(agent), "1")
    cancel.abort()
    await expect(call).rejects.toThrow()
    await until(() => agent.stderr().includes("cancellations of pauses"), "the cancellation to fail")
    if (fate === "is killed") process.kill(Number(pidOf(agent)), "SIGKILL")
    expect(await pauses("resume", id)).toMatchObject({ code: 1, stderr: expect.stringContaining("cancelled it") })
    expect(await listed("log")).toMatchObject([{ id, status: "cancelled" }])
    expect(ran("patient")).toEqual([])
  })
})

describe.runIf(process.platform !== "win32")("a store that is taken away", () => {
  it.each<[string, (file: string) => void]>([
    ["deleted", (file) => Fs.rmSync(file)],
    ["deleted with its log", (file) => ["", "-wal", "-shm"].map((end) => Fs.rmSync(file + end))],
    ["robbed of its log", (file) => ["-wal", "-shm"].map((end) => Fs.rmSync(file + end))],
    ["moved aside", (file) => Fs.renameSync(file, `${file}.old`)]
  ])("%s, ends the wait and says so", async (_, takeAway) => {
    const { file, agentOf, held, pauses } = setUp()
    const agent = await agentOf()
    const waiting = agent.say("write", "plain waiting")
    await held("plain waiting")
    takeAway(file)
    expect(await waiting).toContain("it was deleted")
    expect(await agent.say("write", "plain next")).toContain("it was deleted")
    expect(await agent.say("query", "select")).toContain("ran")
    expect(agent.stderr()).toMatch(/was deleted, moved or replaced.*Restart Signalbox/)

    const next = await agentOf()
    const approved = next.say("write", "plain anew")
    await agent.close()
    await pauses("resume", (await held("plain anew")).id)
    expect(await approved).toContain("ran")
  })
})

it("lists 40 pauses of 2 MB in less memory than they take", async () => {
  const { box, agentOf } = setUp()
  const agent = await agentOf()
  for (let index = 0; index < 40; index++) await agent.say("write", `detach ${index} ${"x".repeat(2_000_000)}`)
  const env = { NODE_OPTIONS: "--max-old-space-size=128" }
  const table = await run(box, ["pauses", "list"], { env })
  expect(table.stdout.match(/detach \d+ x+… \(\d+ more characters\)/g)).toHaveLength(40)
  const whole = JSON.parse((await run(box, ["pauses", "list", "--json"], { env })).stdout)
  expect([whole.length, whole[0].args.sql.length]).toEqual([40, 2_000_009])

  const server = await serve(box, ["--console"], env)
  const [, origin, token] = await server.logged(/(http:\/\/[\d.:]+)\/\S*#token=([\w-]+)/)
  const response = await fetch(`${origin}/console/api/pauses`, { headers: { authorization: `Bearer ${token}` } })
  expect(await response.json()).toHaveLength(40)
})
