import { json } from "node:stream/consumers"
import { afterAll, expect, it } from "vitest"
import { connect, eras, example, listen, sandbox, textOf, until } from "../support/index.js"
import { bearer, listenOn, send } from "./support.js"

const box = sandbox()
afterAll(box.close)

interface Span {
  readonly name: string
  readonly spanId: string
  readonly parentSpanId?: string
}

it("the team's server has its own tools, sign-in, history, traces and the console", async () => {
  const spans: Array<Span> = []
  const collector = await listenOn(box, async (request, response) => {
    const batch = (await json(request)) as { resourceSpans: [{ scopeSpans: [{ spans: Array<Span> }] }] }
    spans.push(...batch.resourceSpans[0].scopeSpans[0].spans)
    response.end()
  })
  const server = await listen(box, example("team-server", "0"), {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.origin,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_BSP_SCHEDULE_DELAY: "50"
  })
  const tokenOf = async (name: string) =>
    bearer((await server.logged(new RegExp(`${name} signs in with (\\S+)`)))[1] ?? "")
  const [ops, agent] = [await tokenOf("ops"), await tokenOf("agent")]
  const at = (path: string) => new URL(path, server.url)
  const api = async (path: string) => JSON.parse((await send(at(`/console/api/${path}`), { headers: ops })).body)

  for (const path of ["/mcp", "/metrics", "/console/api/me"]) expect((await send(at(path))).status, path).toBe(401)
  for (const path of ["/healthz", "/readyz", "/console/", "/console/app.js"]) {
    expect((await send(at(path))).status, path).toBe(200)
  }
  expect(server.stderr()).toContain(`console: ${at("/console/")}`)

  const client = await connect(box, server.url, { headers: agent })
  expect(textOf(await client.callTool("file_ticket", { title: "Toner" }))).toBe("Filed ticket 1 as token:agent")
  const clearing = client.callTool("clear_tickets")
  const pause = await until(async () => (await api("pauses"))[0], "the pause")
  const decided = await send(at(`/console/api/pauses/${pause.id}`), { headers: ops, body: { _tag: "Resume" } })
  expect(decided.status, decided.body).toBe(200)
  expect(textOf(await clearing)).toContain("Deleted 1")
  const admin = await connect(box, server.url, { era: "2026-07-28", headers: ops })
  expect(textOf(await admin.callTool("clear_tickets"))).toBe("Deleted 0")

  expect((await api("traffic")).rows).toContainEqual(
    expect.objectContaining({ tool: "file_ticket", principal: "token:agent" })
  )
  expect(await api("conversations")).toEqual([])
  expect((await send(at("/metrics"), { headers: agent })).body).toContain(
    'tool="clear_tickets",origin="client",outcome="ok"} 2'
  )
  const call = await until(() => spans.find(({ name }) => name === "tools/call file_ticket"), "the call's span")
  expect(spans.find(({ name }) => name === "tickets.add")?.parentSpanId).toBe(call.spanId)
  expect((await server.stop()).code).toBe(0)
})

it("Hono serves MCP beside a page of its own, and stops in good order", async () => {
  const server = await listen(box, example("hono-server", "0"))
  expect((await send(new URL("/", server.url))).body).toBe("A page of your own")
  expect((await send(server.url, { headers: { host: "elsewhere.example" } })).status).toBe(403)
  for (const era of eras) {
    const client = await connect(box, server.url, { era })
    expect(textOf(await client.callTool("now"))).toMatch(/^\d{4}-/)
    await client.close()
  }
  expect((await server.stop()).code).toBe(0)
})
