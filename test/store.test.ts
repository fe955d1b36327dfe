/** The built command on a store: one process after another, and two side by side behind a proxy. */
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest"
import { freshSchema, postgresUrl, restartPostgres } from "../packages/store/test/support/backends.js"
import { balancer } from "./support/balancer.js"
import {
  type ClientOptions,
  connect,
  type Listening,
  node,
  root,
  run,
  sandbox,
  serve,
  textOf,
  until
} from "./support/index.js"

const stores = [
  { name: "SQLite", server: undefined },
  ...(postgresUrl === undefined ? [] : [{ name: "PostgreSQL", server: postgresUrl }])
]

describe.each(stores)("instances that share $name", ({ server }) => {
  const schema = server === undefined ? undefined : freshSchema(server)
  const box = sandbox({ config: { store: schema?.url } })
  const upstream = node(join(root, "test/fixtures/waiting-server.mjs"), box.cwd)
  const start = () => serve(box, ["--", upstream.command, ...upstream.args])
  let a: Listening
  let b: Listening

  beforeAll(async () => {
    ;[a, b] = await Promise.all([start(), start()])
  })
  afterAll(async () => {
    await box.close()
    await schema?.drop()
  })

  const open = async (instances: ReadonlyArray<Listening>, options: ClientOptions = {}) => {
    const proxy = await balancer(
      box,
      instances.map(({ url }) => url)
    )
    const client = await connect(box, proxy.url, options)
    onTestFinished(client.close)
    if (options.era !== "2026-07-28") await until(() => proxy.forwarded.some(({ method }) => method === "GET"))
    const sent = (text: string) => proxy.forwarded.filter(({ body }) => body.includes(text))
    return {
      proxy,
      client,
      sent,
      routeTo: ({ url }: Listening) => void Object.assign(proxy, { targets: [url] }),
      echo: async (text: string) => expect(textOf(await client.callTool("echo", { text }))).toBe(text),
      /** Starts a call and waits until it is half done. */
      begin: async (name: string, signal?: AbortSignal) => {
        const seen: Array<number> = []
        const result = client
          .callTool("steps", { name }, { onprogress: ({ progress }) => seen.push(progress), ...(signal && { signal }) })
          .then(textOf, String)
        await until(() => seen.length === 2, "the first two steps")
        const finish = async () => {
          box.write(name, "")
          await until(() => seen.length >= 4, "the last two steps")
          box.write(`${name}.end`, "")
          return { result: await result, seen }
        }
        return { result, finish }
      }
    }
  }
  const complete = { result: "done", seen: [1, 2, 3, 4] }
  const listed = async (): Promise<Array<{ id: string }>> => JSON.parse((await run(box, ["sessions", "--json"])).stdout)

  it("a session opened on one is served by both, is listed, and ends on both", async () => {
    const { client, echo, sent } = await open([a, b])
    for (const text of ["1", "2", "3", "4"]) await echo(text)
    expect(new Set(sent("tools/call").map(({ target }) => target))).toEqual(new Set([a.url, b.url]))
    const id = client.sdk.transport?.sessionId ?? ""
    expect(await listed()).toContainEqual(expect.objectContaining({ id, transport: "http", principal: "local" }))
    expect((await run(box, ["sessions"])).stdout).toMatch(new RegExp(`${id} +signalbox-tests 1.0.0`))

    const headers = {
      "mcp-session-id": id,
      "content-type": "application/json",
      accept: "application/json, text/event-stream"
    }
    const ping = { method: "POST", headers, body: '{"jsonrpc":"2.0","id":1,"method":"ping"}' }
    expect((await fetch(a.url, { method: "DELETE", headers })).status).toBe(200)
    await until(async () => (await fetch(b.url, ping)).status === 404, "the other instance to forget the session")
    expect(await listed()).not.toContainEqual(expect.objectContaining({ id }))
  })

  it("a broken stream resumes on the other, with each event once", async () => {
    const { proxy, begin, routeTo, sent } = await open([a])
    const call = await begin("resumed")
    routeTo(b)
    sent("resumed")[0]?.cut()
    expect(await call.finish()).toEqual(complete)
    expect(proxy.forwarded.filter(({ lastEventId }) => lastEventId).map(({ target }) => target)).toEqual([b.url])
  })

  it("a cancellation finds the instance that runs the call", async () => {
    const { begin, routeTo, sent } = await open([a])
    const abort = new AbortController()
    await begin("stopped", abort.signal)
    routeTo(b)
    abort.abort()
    await until(() => existsSync(join(box.cwd, "stopped.cancelled")), "the upstream call to be cancelled")
    expect(sent("notifications/cancelled").map(({ target }) => target)).toEqual([b.url])
  })

  it("an answer finds the instance that asked", async () => {
    const elicit = () => {
      routeTo(b)
      return { action: "accept" as const, content: { name: "Ada" } }
    }
    const { client, routeTo, sent } = await open([a], { elicit })
    expect(textOf(await client.callTool("ask"))).toBe("Hello, Ada")
    expect(sent("Ada").map(({ target }) => target)).toEqual([b.url])
  })

  it("a session survives a restart", async () => {
    const first = await start()
    const { echo, routeTo, sent } = await open([first])
    await echo("before")
    await first.stop()
    routeTo(await start())
    await echo("after")
    expect(sent('"initialize"')).toHaveLength(1)
  })

  it("after kill -9 the session goes on, and the call that was running is reported lost", async () => {
    const doomed = await start()
    const { begin, echo, routeTo, sent } = await open([doomed])
    const call = await begin("killed")
    routeTo(b)
    await doomed.stop("SIGKILL")
    await echo("after")
    expect(await call.result).toMatch(/cannot be resumed.*The call may have run/)
    expect(sent("killed")).toHaveLength(1)
  })

  if (server === undefined || restartPostgres === undefined) return
  const restart = restartPostgres

  it("a crash of the database loses neither the session nor the stream", async () => {
    const { begin, echo, routeTo, sent } = await open([a])
    const call = await begin("outage")
    await restart()
    routeTo(b)
    sent("outage")[0]?.cut()
    expect(await call.finish()).toEqual(complete)
    await echo("after")
  })
})

it("a damaged store stops the server with the cause and the fix, and is left alone", async () => {
  const box = sandbox()
  onTestFinished(box.close)
  const file = join(box.home, "signalbox.db")
  writeFileSync(file, "not a database at all")
  const { code, stdout, stderr } = await run(box, ["serve"])
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" })
  expect(stderr).toMatch(/signalbox\.db is damaged.*move it aside/)
  expect(readFileSync(file, "utf8")).toBe("not a database at all")
})
