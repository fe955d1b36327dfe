import { request } from "node:http"
import { join } from "node:path"
import type { Entry, Page, PauseRow, Tool } from "@signalbox/console/api/Shapes"
import { afterAll, describe, expect, it } from "vitest"
import { connect, connectToSignalbox, root, run, sandbox, serve, textOf, until } from "../support/index.js"
import { apiAt, linkOf, production, startConsole } from "./support.js"

const box = sandbox()
const config = production(box)
box.configure(config)
afterAll(box.close)
const [alone, beside] = await Promise.all([startConsole(box), serve(box, ["--console"])])
const links = { "signalbox console": alone.link, "serve --console": await linkOf(beside) }
const api = apiAt(alone.link)

/** `fetch` would not send a Host of our choosing. */
const statusWith = (link: string, path: string, headers: Record<string, string>) =>
  new Promise((resolve, reject) => {
    const authorization = `Bearer ${link.split("#token=")[1]}`
    request(new URL(path, link), { headers: { authorization, ...headers } }, (answer) =>
      resolve(answer.resume().statusCode)
    )
      .on("error", reject)
      .end()
  })

const paused = () => until(async () => (await api.get<Array<PauseRow>>("pauses"))[0], "a pause")

describe.each(Object.entries(links))("%s", (_, link) => {
  it("refuses every route of its OpenAPI description without its own token", async () => {
    const { paths } = await apiAt(link).get<{ paths: Record<string, object> }>("openapi.json")
    const routes = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => ({ path, method }))
    )
    const token = link.split("#token=")[1]
    const another = Object.values(links)
      .find((other) => other !== link)
      ?.split("#token=")[1]
    expect(routes.length).toBeGreaterThan(15)
    for (const { path, method } of routes) {
      for (const headers of [
        {},
        { authorization: `Bearer ${another}` },
        { authorization: "Bearer é" }
      ] as Array<HeadersInit>) {
        expect((await fetch(new URL(`${path}?token=${token}`, link), { method, headers })).status, path).toBe(401)
      }
    }
  })

  it.each(["./", "api/me"])("refuses a foreign Host or Origin at %s, even with the token", async (path) => {
    expect(await statusWith(link, path, { origin: new URL(link).origin })).toBe(200)
    expect(await statusWith(link, path, { host: "rebound.example" })).toBe(403)
    expect(await statusWith(link, path, { origin: "https://elsewhere.example" })).toBe(403)
    expect(await statusWith(link, path, { origin: "null" })).toBe(403)
  })

  it("serves the page's own files alone, under a strict policy", async () => {
    const page = await fetch(new URL("/console", link))
    expect(await page.text()).toContain("<title>Signalbox</title>")
    expect(page.headers.get("content-security-policy")).toMatch(
      /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/
    )
    for (const path of ["..%2Fbin%2Fmain.cjs", "api/nothing"]) expect(await statusWith(link, path, {})).toBe(404)
  })
})

it("shows another process's call, and decides its pause once", async () => {
  const agent = await connectToSignalbox(box)
  const calling = agent.callTool("db__write", { sql: "delete all" })
  const { id, preview } = await paused()
  expect(preview).toBe('{"sql":"delete all"}')
  expect(await api.status(`pauses/${id}`, { _tag: "Resume", result: {} })).toBe(400)
  expect(await api.status(`pauses/${id}`, { _tag: "Resume", args: { sql: "delete one" } })).toBe(200)
  expect(await api.status(`pauses/${id}`, { _tag: "Reject" })).toBe(409)
  expect(textOf(await calling)).toContain('ran {"sql":"delete one"}')
  const query = new URLSearchParams({ filter: "args.sql == 'delete all'" })
  const row = await until(async () => (await api.get<Page>(`traffic?${query}`)).rows[0], "the call in the traffic")
  expect(await api.get<Entry>(`traffic/${row.id}`)).toMatchObject({
    modifiedParams: { arguments: { sql: "delete one" } },
    decisions: [{ rule: "writes", pause: { id, outcome: "resumed" } }]
  })
})

it("cancels a tried call when the page goes away", async () => {
  const response = await api.send("tools/call", { name: "db__write", arguments: { sql: "never" } })
  const { id } = await paused()
  await response.body?.cancel()
  await until(async () => (await api.get<PauseRow>(`pauses/${id}`)).status === "cancelled", "the cancellation")
})

it.each([
  ["traffic?filter=tol", undefined, 400, "Did you mean 'tool'"],
  ["traffic?limit=1001", undefined, 400, "limit"],
  ["traffic?before=1e300", undefined, 400, "before"],
  ["traffic/%00", undefined, 404, "no such call"],
  ["tape", { ids: [] }, 400, "ids"],
  ["tools/call", "{", 400, "not valid JSON"],
  ["tools/call", `${"[".repeat(5000)}${"]".repeat(5000)}`, 400, "deep at most"],
  ["tools/call", `"${"x".repeat(9_000_000)}"`, 413, "8 MiB"],
  ["pauses/unknown", { _tag: { toString: 0 } }, 400, "_tag must be a string"],
  ["pauses/unknown", { _tag: "Resume" }, 404, "no such pause"]
])("explains what is wrong with request %# to %s", async (path, body, status, message) => {
  const response = await api.send(path, body)
  expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(message)])
})

it("works while the config is broken, and tries tools once it is mended", async () => {
  const file = box.write("broken.json", '{ "rules": [ }')
  const other = apiAt((await startConsole(box, ["--config", file])).link)
  expect(await other.status("pauses")).toBe(200)
  await expect(other.get("tools")).rejects.toThrow(/503.*broken\.json/)
  box.write("broken.json", JSON.stringify(config))
  expect(await other.get<Array<Tool>>("tools")).toContainEqual(expect.objectContaining({ name: "db__write" }))
})

it("says when its port is taken, or when there is none", async () => {
  const taken = await run(box, ["console", "--port", new URL(alone.link).port])
  expect(taken).toMatchObject({ code: 1, stderr: expect.stringContaining("Choose another --port") })
  expect(await run(box, ["serve", "--console"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("needs --port")
  })
})

it("is no part of a plain serve, where a person's own config wins over the default one", async () => {
  const plain = await serve(box, ["--default-config", join(root, "examples/config.jsonc")])
  expect((await fetch(new URL("/console/", plain.url))).status).toBe(404)
  const names = (await (await connect(box, plain.url)).listTools()).map(({ name }) => name)
  expect(names).toContain("db__write")
  expect(names).not.toContain("demo__echo")
})

it("stops on SIGINT while a page is listening", async () => {
  await api.send("pauses/watch")
  expect((await alone.stop("SIGINT")).code).toBe(0)
})
