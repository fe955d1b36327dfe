import type { IncomingHttpHeaders } from "node:http"
import { buffer } from "node:stream/consumers"
import { afterAll, describe, expect, it } from "vitest"
import { connect, connectToSignalbox, eras, mockProviders, sandbox, serve, textOf, until } from "../support/index.js"
import { bearer, createToken, listenOn, modern, open, send, witness } from "./support.js"

const usage = { input_tokens: 120, output_tokens: 30 }
const providers = await mockProviders([
  { match: { userMessage: "Greet", hasToolResult: true }, response: { content: "Greeted.", usage } },
  { match: { userMessage: "Greet" }, response: { toolCalls: [{ name: "up__hello", arguments: {} }], usage } }
])
const box = sandbox({ env: providers.envOf.openai })
afterAll(box.close)
afterAll(providers.close)
const upstream = await witness(box)
const plain = {
  mcpServers: { up: { url: upstream.url } },
  rules: [{ name: 'no "x"', when: "has(args.x)", action: "block", reason: "No x" }]
}
box.configure({ ...plain, auth: { tokens: true }, metrics: true })

interface Attribute {
  readonly key: string
  readonly value: object
}

const flat = (attributes: ReadonlyArray<Attribute>) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]))

const posts: Array<{ path: string | undefined; headers: IncomingHttpHeaders; bytes: Buffer }> = []
const collector = await listenOn(box, async (request, response) => {
  posts.push({ path: request.url, headers: request.headers, bytes: await buffer(request) })
  response.writeHead(request.url === "/refuses" ? 401 : 200).end()
})
const batches = () =>
  posts.flatMap(({ headers, bytes }) =>
    headers["content-type"] === "application/json" ? JSON.parse(bytes.toString()).resourceSpans : []
  )
const spansOf = (traceId: string) =>
  batches()
    .flatMap((batch) => batch.scopeSpans[0].spans)
    .flatMap((span) => (span.traceId === traceId ? [{ ...span, attributes: flat(span.attributes) }] : []))

/** The spans of a trace, once the outermost has arrived. */
const finished = (traceId: string) =>
  until(() => spansOf(traceId).some(({ kind }) => kind === 2) && spansOf(traceId), "the trace")

const [serverKind, clientKind, callersSpan] = [2, 3, "00f067aa0ba902b7"]
const newTrace = (flags = "01") => {
  const traceId = crypto.randomUUID().replaceAll("-", "")
  return { traceId, _meta: { traceparent: `00-${traceId}-${callersSpan}-${flags}`, tracestate: "a=b" } }
}
const lastMeta = () => upstream.received.findLast(({ body }) => body.method === "tools/call")?.body.params?._meta

const headers = bearer(await createToken(box, "alice"))
const server = await serve(box, [], {
  SIGNALBOX_LOG_FORMAT: "json",
  OTEL_EXPORTER_OTLP_ENDPOINT: `${collector.origin}/`,
  OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
  OTEL_EXPORTER_OTLP_HEADERS: "x-key=a%20b==",
  OTEL_RESOURCE_ATTRIBUTES: "deployment.environment.name=test",
  OTEL_SERVICE_NAME: "box",
  OTEL_BSP_SCHEDULE_DELAY: "50"
})
const client = await connect(box, server.url, { era: "2026-07-28", headers })
const at = (path: string, url = server.url) => new URL(path, url)
const elsewhere = { host: "pod.internal:7777" }

describe("traces", () => {
  it.each(eras)("join the trace of a client of %s, and carry it to the upstream", async (era) => {
    const { traceId, _meta } = newTrace()
    const caller = await connect(box, server.url, { era, headers })
    await caller.request("tools/call", { name: "up__hello", arguments: { word: "private" }, _meta })
    const [outgoing, incoming, ...others] = await finished(traceId)
    expect(others).toEqual([])
    expect(incoming).toMatchObject({ name: "tools/call up__hello", kind: serverKind, parentSpanId: callersSpan })
    expect(incoming.attributes).toMatchObject({
      "mcp.method.name": "tools/call",
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": "up__hello",
      "enduser.id": "token:alice"
    })
    expect(outgoing).toMatchObject({ name: "tools/call hello", kind: clientKind, parentSpanId: incoming.spanId })
    expect(lastMeta()).toMatchObject({ traceparent: `00-${traceId}-${outgoing.spanId}-01`, tracestate: "a=b" })
    expect(posts[0]).toMatchObject({ path: "/v1/traces", headers: { "x-key": "a b==" } })
    expect(flat(batches()[0].resource.attributes)).toMatchObject({
      "service.name": "box",
      "deployment.environment.name": "test"
    })
  })

  it("nest a consultation and the tools that its model calls", async () => {
    const { traceId, _meta } = newTrace()
    const args = { model: "o3", instructions: "Greet in private", tools: ["up__hello"] }
    await client.request("tools/call", { name: "chat", arguments: args, _meta })
    const spans = await finished(traceId)
    const named = (name: string) => spans.find((span) => span.name === name)
    expect(named("chat o3")).toMatchObject({ kind: clientKind, parentSpanId: named("tools/call chat").spanId })
    expect(named("chat o3").attributes).toMatchObject({
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "openai",
      "gen_ai.request.model": "o3",
      "gen_ai.usage.input_tokens": 240,
      "gen_ai.usage.output_tokens": 60
    })
    expect(named("tools/call up__hello")).toMatchObject({
      parentSpanId: named("tools/call chat").spanId,
      attributes: { "signalbox.origin": "model" }
    })
    expect(lastMeta()).toMatchObject({
      traceparent: `00-${traceId}-${named("tools/call hello").spanId}-01`,
      tracestate: "a=b"
    })
  })

  it.each([
    ["up__fail", {}, { "error.type": "tool_error", "signalbox.outcome": "error" }],
    ["up__hello", { x: 1 }, { "error.type": "tool_error", "signalbox.outcome": "blocked" }],
    ["made-up", {}, { "error.type": "-32602", "rpc.response.status_code": "-32602" }]
  ])("mark the failure of %s %j", async (name, args, attributes) => {
    const { traceId, _meta } = newTrace()
    await client.request("tools/call", { name, arguments: args, _meta }).catch(() => {})
    const span = (await finished(traceId)).at(-1)
    expect(span).toMatchObject({ status: { code: 2 }, attributes, events: [] })
    expect(Object.keys(span.attributes).join()).not.toContain("interrupted")
  })

  it("follow a caller's choice not to sample, and start anew after a malformed traceparent", async () => {
    const unsampled = newTrace("00")
    await client.request("tools/call", { name: "up__hello", _meta: unsampled._meta })
    expect(lastMeta()).toMatchObject(unsampled._meta)
    await client.request("tools/call", {
      name: "up__hello",
      _meta: { traceparent: `00-${"0".repeat(32)}-${callersSpan}-01` }
    })
    const spans = await finished(String(lastMeta()?.traceparent).slice(3, 35))
    expect(spans.at(-1).parentSpanId).toBeUndefined()
    expect(spansOf(unsampled.traceId)).toEqual([])
  })

  it("hold no argument, result or token", () => {
    expect(JSON.stringify(batches())).not.toMatch(/private|Greeted|sbx_/)
  })

  it("go as protobuf by default, and are sent before a server on stdio exits", async () => {
    const env = { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${collector.origin}/proto`, OTEL_BSP_SCHEDULE_DELAY: "600000" }
    const local = await connectToSignalbox(box, { env })
    const { traceId, _meta } = newTrace()
    await local.request("tools/call", { name: "up__hello", _meta })
    await local.close()
    const { headers, bytes } = await until(() => posts.find(({ path }) => path === "/proto"))
    expect(headers["content-type"]).toBe("application/x-protobuf")
    expect(bytes.includes(Buffer.from(traceId, "hex"))).toBe(true)
  })

  it.each([
    [{ OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, /Tracing is off: OTEL_EXPORTER_OTLP_PROTOCOL must be/],
    [{ OTEL_BSP_SCHEDULE_DELAY: "50" }, /Spans are being dropped: .* answered 401/]
  ])("say what is wrong with %j, and serve all the same", async (more, warning) => {
    const env = { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${collector.origin}/refuses`, ...more }
    const local = await connectToSignalbox(box, { env })
    expect(textOf(await local.callTool("up__hello"))).toBe("Hello")
    await until(() => warning.test(local.stderr()), String(warning))
  })
})

describe("with sign-in", () => {
  it("probes need no token and may use any Host, unlike MCP", async () => {
    expect(await send(at("/healthz"), { headers: elsewhere })).toMatchObject({ status: 200, body: "ok\n" })
    expect(await send(at("/readyz?x"), { headers: elsewhere })).toMatchObject({ status: 200, body: "ready\n" })
    expect((await send(server.url, modern({ ...headers, ...elsewhere }, "tools/list"))).status).toBe(403)
  })

  it("metrics need a token, and have no label that a caller made up", async () => {
    await client.request("made/up").catch(() => {})
    expect((await send(at("/metrics"))).status).toBe(401)
    const page = await send(at("/metrics"), { headers: { ...headers, ...elsewhere } })
    expect(page.headers["content-type"]).toBe("text/plain; version=0.0.4; charset=utf-8")
    expect(page.body.split("\n")).toEqual(
      expect.arrayContaining([
        'signalbox_requests_total{method="tools/call",server="up",tool="up__hello",origin="client",outcome="ok"} 4',
        'signalbox_requests_total{method="tools/call",server="up",tool="up__hello",origin="model",outcome="ok"} 1',
        'signalbox_requests_total{method="tools/call",origin="client",outcome="error"} 1',
        'signalbox_request_duration_seconds_bucket{le="+Inf",method="signalbox/consult"} 1',
        'signalbox_decisions_total{rule="no \\"x\\"",action="block"} 1',
        'signalbox_model_tokens_total{provider="openai",model="o3",type="input"} 240',
        'signalbox_upstream_failed{server="up"} 0',
        "signalbox_pauses_waiting 0"
      ])
    )
    expect(page.body).not.toMatch(/made|alice/)
  })

  it("readiness ends when stopping begins, and every log line is JSON", async () => {
    const call = await open(server.url, modern(headers, "tools/call", { name: "up__wait" }))
    await until(() => upstream.waiting.length > 0)
    const stopped = server.stop()
    await until(async () => (await send(at("/readyz"))).status === 503)
    expect((await send(at("/healthz"))).status).toBe(200)
    upstream.release()
    expect(await call.ended).toContain("Waited")
    const lines = (await stopped).stderr.trim().split("\n")
    expect(lines.map((line) => JSON.parse(line))).toContainEqual({
      time: expect.stringMatching(/^\d{4}-.*Z$/),
      level: "info",
      message: `Signalbox is listening on ${server.url}`
    })
  })
})

describe("without sign-in or tracing", () => {
  it("metrics keep to the Host check, and a traceparent passes unchanged", async () => {
    box.configure({ ...plain, metrics: true })
    const { url } = await serve(box)
    const { _meta } = newTrace()
    await (await connect(box, url)).request("tools/call", { name: "up__hello", _meta })
    expect(lastMeta()).toMatchObject(_meta)
    expect((await send(at("/metrics", url))).body).toContain('tool="up__hello",origin="client",outcome="ok"} 1')
    expect((await send(at("/metrics", url), { headers: elsewhere })).status).toBe(403)
  })

  it("metrics are off unless asked for", async () => {
    box.configure({})
    const { url } = await serve(box)
    expect(await send(at("/metrics", url))).toMatchObject({
      status: 404,
      body: expect.stringContaining("Metrics are off")
    })
    expect((await send(at("/readyz", url))).status).toBe(200)
  })
})
