// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the config's own references
/** A server that is started before Signalbox has loaded, because the same start was accepted before. */
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it, onTestFinished } from "vitest"
import { type Env, type Running, run, sandbox, signalbox, start, until } from "../support/index.js"
import { fixture, isRunning } from "./support.js"

const rule = { name: "no-drop", when: "tool == 'drop'", action: "block" }

/** The server notes how it was started, and leaves behind a process that does not end with its stdin. */
const prepare = () => {
  const box = sandbox({ env: { TOKEN: "tok-123456789", OTHER: "never passed", HTTPS_PROXY: "http://127.0.0.1:9" } })
  onTestFinished(box.close)
  const log = join(box.cwd, "starts")
  const note = `sleep 600 & echo "$$ $! $(pwd) $* $(env | sort | tr '\\n' ' ')" >> '${log}'; exec "$@"`
  const line = ["/bin/sh", "-c", note, "sh", fixture.command, ...fixture.args]
  const entry = { command: line[0], args: line.slice(1), env: { KEY: "${TOKEN}" } }
  const config = { rules: [rule], mcpServers: { db: entry }, gateway: { listWait: "60s" } }
  box.configure(config)
  const starts = () =>
    (existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1) : []).map((text) => {
      const [pid, descendant, ...how] = text.split(" ")
      return { pids: [Number(pid), Number(descendant)], how: how.join(" ") }
    })
  const serve = (flags: ReadonlyArray<string>, env?: Env) => start(box, signalbox("serve", ...flags), env)
  const useOnce = async (flags: ReadonlyArray<string>) => {
    const running = serve(flags)
    await listTools(running)
    running.child.stdin.end()
    await running.ended
  }
  /** Without a message from the client, only a head start can bring the server up. */
  const startEarly = async (flags: ReadonlyArray<string>, env?: Env) => {
    await useOnce(flags)
    const running = serve(flags, env)
    return { running, early: await until(() => starts()[1], "the early child") }
  }
  return { box, line, entry, config, starts, serve, useOnce, startEarly }
}

const listTools = async ({ child, stdout }: Running) => {
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } }
  const messages = [
    { id: 1, method: "initialize", params },
    { id: 2, method: "tools/list" }
  ]
  for (const message of messages) child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`)
  await until(() => /"name":"(db__)?about"/.test(stdout()), "the server's tools")
}

const gone = (pids: ReadonlyArray<number>) => until(() => !pids.some(isRunning), "the child's end")

const named = ["--server", "db"]

it.each<[string, (line: ReadonlyArray<string>) => ReadonlyArray<string>]>([
  ["a command", (line) => ["--env", "TOKEN", "--", ...line, "--port"]],
  ["a command as init wraps it", (line) => [...named, "--env", "all,TOKEN", "--", ...line]],
  ["one server of the config", () => named],
  ["all servers of the config", () => []]
])("starts %s as it would have been started later, and only once", async (_, flagsFor) => {
  const { line, starts, startEarly } = prepare()
  const { running, early } = await startEarly(flagsFor(line))
  expect(early.how).toBe(starts()[0]?.how)
  await listTools(running)
  expect(starts()).toHaveLength(2)
})

it("is not put off by a variable that nothing names, and keeps no secret", async () => {
  const { box, startEarly } = prepare()
  const { early } = await startEarly(named, { TERM_SESSION_ID: "another" })
  expect(early.how).not.toContain("never passed")
  expect(readFileSync(join(box.home, "accepted-starts"), "utf8")).toMatch(/^[\da-f]{64}$/)
})

it("starts nothing once the config, a variable that it needs or the command line is wrong", async () => {
  const { box, config, starts, useOnce } = prepare()
  const guarded = { ...config, limits: { shutdownGrace: "${GRACE:-1s}" } }
  const refuses = async (flags: ReadonlyArray<string>, env: Env = {}) => {
    // Twice, since a refused start must not count as accepted either.
    for (const _ of [1, 2]) expect((await run(box, ["serve", ...flags], { env })).code).toBe(2)
  }
  box.configure(guarded)
  await useOnce(named)
  await refuses(named, { GRACE: "soon" })
  await refuses([...named, "--console"])
  box.configure({ ...guarded, rules: [{ ...rule, when: "tool ==" }] })
  await refuses(named)
  expect(starts()).toHaveLength(1)
})

it("starts nothing early for a config that depends on another file", async () => {
  const { box, config, starts, useOnce } = prepare()
  const module = box.write("guard.mjs", "export default () => []")
  box.configure({ ...config, interceptors: [module] })
  await useOnce(named)
  rmSync(module)
  expect((await run(box, ["serve", ...named])).code).toBe(2)
  expect(starts()).toHaveLength(1)
})

it("stops starting early after a start that failed for another reason", async () => {
  const { box, useOnce } = prepare()
  await useOnce(named)
  writeFileSync(join(box.home, "signalbox.db"), "not a database".repeat(100))
  expect((await run(box, ["serve", ...named])).code).toBe(1)
  expect(readFileSync(join(box.home, "accepted-starts"), "utf8")).toBe("")
})

describe("a child that no client has asked for", () => {
  it.each<[string, (running: Running) => unknown]>([
    ["stdin closes", ({ child }) => child.stdin.end()],
    ["SIGTERM comes", ({ stop }) => stop("SIGTERM")],
    ["Signalbox is killed", ({ stop }) => stop("SIGKILL")]
  ])("ends with its descendants when %s", async (_, end) => {
    const { running, early } = await prepare().startEarly(named)
    await end(running)
    await gone(early.pids)
  })

  it("gives way to the one that a changed config names", async () => {
    const { box, config, entry, starts, startEarly } = prepare()
    const { running, early } = await startEarly(named)
    box.configure({ ...config, mcpServers: { db: { ...entry, env: { KEY: "changed" } } } })
    await gone(early.pids)
    await listTools(running)
    expect(starts()[2]?.how).toContain("KEY=changed")
  })

  it("is started again if it has died", async () => {
    const { starts, startEarly } = prepare()
    const { running, early } = await startEarly(named)
    process.kill(early.pids[0] as number, "SIGKILL")
    await gone(early.pids)
    await listTools(running)
    expect(starts()).toHaveLength(3)
  })
})
