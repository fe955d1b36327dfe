// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the config's own references
/** Several servers behind one endpoint, from the config. */
import { join } from "node:path"
import * as Sqlite from "@signalbox/store/Sqlite"
import * as SqlUpstreams from "@signalbox/store/SqlUpstreams"
import * as Effect from "effect/Effect"
import type { Health } from "signalbox/gateway"
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest"
import {
  connect,
  connectToSignalbox,
  eras,
  example,
  listen,
  run,
  sandbox,
  serve,
  signalbox,
  type TestClient,
  textOf,
  until
} from "../support/index.js"
import { ask, fixture, fronting, heard, isRunning, namesOf } from "./support.js"

const script = (code: string) => ({ command: process.execPath, args: ["-e", code] })
const labelled = (LABEL: string, more = {}) => ({ ...fixture, env: { LABEL }, ...more })
const beyondBase = (env: object) =>
  Object.keys(env).filter((name) => !/^(HOME|LOGNAME|PATH|SHELL|TERM|USER)$/.test(name))
/** A busy machine must not make a healthy server miss the first list. */
const patient = { listWait: "60s" }

const fresh = (config: object = {}) => {
  const box = sandbox({
    config,
    env: { OPENAI_API_KEY: "sk-never-leaves", OPENAI_BASE_URL: "http://127.0.0.1:9/v1", MINE: "mine" }
  })
  onTestFinished(box.close)
  return box
}

describe("aggregated servers", () => {
  const box = sandbox({
    env: { OPENAI_API_KEY: "sk-never-leaves", OPENAI_BASE_URL: "http://127.0.0.1:9/v1", SECRET: "tok-123456789" },
    config: {
      gateway: patient,
      rules: [
        {
          name: "no-force",
          when: "server == 'one' && tool == 'one__echo' && has(args.force) && args.force == true",
          action: "block",
          reason: "Not forced"
        }
      ],
      mcpServers: {
        one: { ...fixture, env: { LABEL: "one", TOKEN: "${SECRET}" }, exclude: ["spawn_*"] },
        "two.example": labelled("two", { include: ["about"] }),
        bare: labelled("bare", { prefix: false, include: ["about", "abuot"] }),
        shadowed: labelled("shadowed", { prefix: false, include: ["about"] }),
        dead: script("console.error('no database'); process.exit(7)")
      }
    }
  })
  afterAll(box.close)
  let client: TestClient
  beforeAll(async () => {
    client = await connectToSignalbox(box)
  })
  const healthOf = async (name: string) => {
    const store = Sqlite.layer({ file: join(box.home, "signalbox.db") })
    const reports = await Effect.runPromise(Effect.provide(SqlUpstreams.list<Health>(), store))
    return reports.flatMap(({ servers }) => servers).find((server) => server.name === name)
  }

  it("are listed beside the model tools, under safe and distinct names that route", async () => {
    const names = await namesOf(client)
    expect(names).toEqual(expect.arrayContaining(["chat", "one__about", "about"]))
    expect(names.filter((name) => !/^[\w-]{1,48}$/.test(name))).toEqual([])
    const abouts = names.filter((name) => name.includes("about"))
    expect(await Promise.all(abouts.map(async (name) => (await ask(client, name)).label))).toEqual([
      "one",
      "two",
      "bare"
    ])
    expect(client.sdk.getInstructions()).toContain("Be brief.")
  })

  it("have their resources routed by URI", async () => {
    for (const label of ["two", "one"]) {
      expect(await client.sdk.readResource({ uri: `${label}://a` })).toMatchObject({ contents: [{ text: label }] })
    }
    await expect(client.sdk.readResource({ uri: "none://a" })).rejects.toMatchObject({ code: -32002 })
  })

  it("hide excluded tools from lists and from calls", async () => {
    expect(await namesOf(client)).not.toContain("one__spawn_child")
    for (const name of ["one__spawn_child", "echo"]) await expect(client.callTool(name)).rejects.toThrow("Unknown tool")
  })

  it("show rules the server, and arguments that came as JSON strings decoded", async () => {
    expect(textOf(await client.callTool("one__echo", { force: "true" }))).toContain("Not forced")
    expect(await ask(client, "one__echo", { force: "false" })).toEqual({ force: false })
  })

  it("get their own variables and none of ours, in the project", async () => {
    const { env, cwd } = await ask(client, "one__about")
    expect(beyondBase(env)).toEqual(["LABEL", "TOKEN"])
    expect(cwd).toBe(box.cwd)
  })

  it("name the one that cannot start, and those with wrong names, also in the store", async () => {
    expect(textOf(await client.callTool("dead__query"))).toMatch(/'dead'.*exited with code 7.*no database/s)
    expect(client.stderr()).toContain("\"about\" collides with one of the tools of 'bare'")
    await expect
      .poll(() => healthOf("dead"), { timeout: 30_000 })
      .toMatchObject({ state: "failed", exitCode: 7, stderr: expect.arrayContaining(["no database"]) })
    await expect
      .poll(async () => (await healthOf("bare"))?.problems, { timeout: 30_000 })
      .toEqual([expect.stringContaining("'abuot' in \"include\" matches no tool")])
  })

  it("restart one that dies, without showing its secret", async () => {
    const { pid } = await ask(client, "one__about")
    expect(textOf(await client.callTool("one__crash"))).toMatch(/'one'.*code 3.*fatal: \[redacted\] was refused/s)
    const after = await until(() => ask(client, "one__about").catch(() => undefined))
    expect(after.pid).not.toBe(pid)
    await expect
      .poll(() => healthOf("one"), { timeout: 30_000 })
      .toMatchObject({
        state: "ready",
        revision: "2025-11-25",
        pids: [after.pid],
        restarts: 1,
        exitCode: 3,
        stderr: ["fatal: [redacted] was refused"]
      })
    expect(client.stderr()).not.toContain("tok-123456789")
  })
})

it("serves the rest while one server never answers", async () => {
  const mute = { ...script("setInterval(() => {}, 1000)"), startupTimeout: "1h" }
  const client = await connectToSignalbox(fresh({ gateway: { listWait: "200ms" }, mcpServers: { mute, one: fixture } }))
  await until(async () => (await namesOf(client)).includes("one__echo"))
  expect(await ask(client, "one__echo", { a: 1 })).toEqual({ a: 1 })
})

it("does not start itself without end when its config lists it", async () => {
  const box = fresh()
  const file = join(box.home, "config.json")
  box.configure({
    gateway: patient,
    mcpServers: { self: { ...signalbox("serve", "--config", file), env: { SIGNALBOX_HOME: box.home } } }
  })
  const client = await connectToSignalbox(box)
  expect(textOf(await client.callTool("self__chat"))).toContain("starts Signalbox with this same config")
})

it.each(eras)("puts the tools behind find_tools and call_tool for a %s client", async (era) => {
  const box = fresh({
    gateway: { ...patient, findTools: true },
    rules: [{ name: "no", when: "tool == 'suite__test_error_handling'", action: "block", reason: "Seen by name" }],
    mcpServers: { suite: example("conformance-server") }
  })
  const elicit = () => ({ action: "accept" as const, content: { username: "ada", email: "a@example.com" } })
  const client = await connectToSignalbox(box, { era, transport: "http", elicit })
  expect((await namesOf(client)).filter((name) => /tools?$|suite/.test(name))).toEqual(["find_tools", "call_tool"])
  expect(client.sdk.getInstructions()).toContain("from suite, are not listed. Search them with find_tools")
  const found = await ask(client, "find_tools", { query: "play some audio", limit: 1 })
  expect(found.tools).toMatchObject([{ name: "suite__test_audio_content", inputSchema: { type: "object" } }])
  const call = async (name: string, args: unknown) =>
    textOf(await client.callTool("call_tool", { name, arguments: args }))
  expect(await call("suite__test_elicitation", '{"message":"Who?"}')).toContain("ada")
  expect(await call("suite__test_error_handling", {})).toContain("Seen by name")
  expect(await call("suite__nothing", {})).toContain("find_tools")
  const { tools } = await ask(client, "find_tools", { query: "header", limit: 1 })
  const [mirrored] = Object.entries(tools[0].inputSchema.properties).filter(
    ([, each]) => "x-mcp-header" in Object(each)
  )
  expect(await call(tools[0].name, { [mirrored?.[0] ?? ""]: "north" })).toContain("north")
})

it("reloads without dropping a call or an unchanged server, and keeps the last good config", async () => {
  const configOf = (mcpServers: object) => ({ gateway: patient, mcpServers })
  const box = fresh(configOf({ kept: labelled("kept"), changed: labelled("old") }))
  const client = await connectToSignalbox(box)
  const { pid } = await ask(client, "kept__about")
  const giveUp = new AbortController()
  let outcome = "running"
  const call = client
    .callTool("changed__wait", {}, { signal: giveUp.signal })
    .catch(() => {})
    .finally(() => {
      outcome = "over"
    })
  const old = await until(() => ask(client, "changed__about").then((about) => about.waiting === 1 && about))

  box.configure(configOf({ kept: labelled("kept", { exclude: ["echo"] }), changed: labelled("new"), added: fixture }))
  await until(() => heard(client, "tools/list_changed").length > 0)
  const names = await namesOf(client)
  expect(names).toContain("added__echo")
  expect(names).not.toContain("kept__echo")
  expect((await ask(client, "kept__about")).pid).toBe(pid)
  expect((await ask(client, "changed__about")).label).toBe("new")
  expect([outcome, isRunning(old.pid)]).toEqual(["running", true])
  giveUp.abort()
  await call
  await until(() => !isRunning(old.pid), "the old process to end")

  box.configure(configOf({ kept: { comand: "node" } }))
  await until(() => /last good config.*comand.*Did you mean 'command'/s.test(client.stderr()))
  expect(await namesOf(client)).toEqual(names)

  box.configure(configOf({}))
  await until(() => !isRunning(pid), "the removed server to end")
  expect(await namesOf(client)).not.toContain("kept__about")
})

describe("one proxied server", () => {
  it("gets only the variables that --env names", async () => {
    const box = fresh()
    const client = await connectToSignalbox(box, { args: ["--env", "MINE,UNSET", ...fronting(fixture)] })
    const { env, cwd } = await ask(client, "about")
    expect(beyondBase(env)).toEqual(["MINE"])
    expect(env.PATH).toBe(box.env.PATH)
    expect(cwd).toBe(box.cwd)
    expect(await namesOf(client)).not.toContain("chat")
  })

  it("can be an entry of the config, whose filter also stops unlisted names", async () => {
    const box = fresh({ mcpServers: { other: fixture, one: { ...fixture, include: ["echo"] } } })
    const client = await connectToSignalbox(box, { args: ["--server", "one"] })
    expect(await namesOf(client)).toEqual(["echo"])
    for (const name of ["about", "secret"]) await expect(client.callTool(name)).rejects.toThrow("Unknown tool")
  })

  it("can be a URL, and is named while it is away", async () => {
    const box = fresh()
    const upstream = await listen(box, example("echo-server", "0"))
    const client = await connect(box, (await serve(box, ["--url", upstream.url, "--server", "far"])).url)
    const echo = async () => textOf(await client.callTool("echo", { message: "here" }))
    expect(await echo()).toBe("here")
    await upstream.stop()
    expect(await echo()).toContain("Server 'far'")
    await listen(box, example("echo-server", new URL(upstream.url).port))
    await until(async () => (await echo()) === "here")
  })

  it("tells the client why it cannot start", async () => {
    const args = fronting(script("console.error('bad flag'); process.exit(2)"))
    await expect(connectToSignalbox(fresh(), { args })).rejects.toThrow(/exited with code 2.*bad flag/s)
  })

  it("tells a client without a handshake too, at its first request", async () => {
    const args = fronting(script("console.error('bad flag'); process.exit(2)"))
    const client = await connectToSignalbox(fresh(), { args, era: "2026-07-28" })
    await expect(client.listTools()).rejects.toThrow(/exited with code 2.*bad flag/s)
    expect(textOf(await client.callTool("any"))).toMatch(/exited with code 2.*bad flag/s)
    await until(() => client.stderr().includes("exited with code 2"))
  })

  it.each([
    [["--server", "onee"], "Did you mean 'one'?"],
    [["--url", "example.com"], "must begin with http://"],
    [["--url", "http://127.0.0.1:9", "--", "node"], "not both"],
    [["--url", "http://127.0.0.1:9", "--headers", "Authorization=UNSET"], "is not set"],
    [["--env", "A=hunter2", "--", "node"], "takes the names"]
  ])("refuses %j", async (args, message) => {
    const { code, stderr } = await run(fresh({ mcpServers: { one: fixture } }), ["serve", ...args])
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(message) })
  })
})
