import { join } from "node:path"
import { afterAll, beforeAll, describe, expect, it } from "@effect/vitest"
import * as Client from "@signalbox/core/Client"
import type { ClientTransport } from "@signalbox/core/ClientTransport"
import * as NodeClient from "@signalbox/node/NodeClient"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { example, listen, node, root, sandbox, start, until } from "../support/index.js"

const box = sandbox()
afterAll(box.close)

const sdk = (...args: Array<string>) => node(join(root, "test/client/sdk-server.mjs"), ...args)
const urls = { one: "", two: "", ours: "", echo: "" }
beforeAll(async () => {
  const programs = {
    one: sdk("1", "http"),
    two: sdk("2", "http"),
    ours: example("conformance-server", "0"),
    echo: example("echo-server", "0")
  }
  await Promise.all(
    Object.entries(programs).map(async ([name, program]) =>
      Object.assign(urls, { [name]: (await listen(box, program)).url })
    )
  )
})

const [modern, legacy] = ["2026-07-28", "2025-11-25"] as const
const onElicit = () => Effect.succeed({ action: "accept", content: { name: "Ann" } } as const)
type Row = [name: string, transport: () => ClientTransport, wanted: Client.Options["revision"], found: string]

describe("against the official SDK", () => {
  it.scopedLive.each<Row>([
    ["1.32 on stdio", () => NodeClient.stdio(sdk("1", "stdio")), "auto", legacy],
    ["1.32 on stdio, held back", () => NodeClient.stdio(sdk("1", "stdio")), "2025-06-18", "2025-06-18"],
    ["1.32 on HTTP", () => NodeClient.url({ url: urls.one }), "auto", legacy],
    ["1.32 on HTTP+SSE, by fallback", () => NodeClient.url({ url: new URL("/sse", urls.one) }), "auto", legacy],
    ["2.6 on stdio", () => NodeClient.stdio(sdk("2", "stdio")), "auto", modern],
    ["2.6 on stdio, with a handshake", () => NodeClient.stdio(sdk("2", "stdio")), "handshake", legacy],
    ["2.6 on HTTP", () => NodeClient.url({ url: urls.two }), "auto", modern]
  ])("calls, hears, answers and cancels: %s", ([, transport, revision, found]) =>
    Effect.gen(function* () {
      const heard: Array<unknown> = []
      const hear = (what: unknown) => Effect.sync(() => void heard.push(what))
      const client = yield* Client.connect(transport(), { revision, onElicit, onLog: ({ data }) => hear(data) })
      expect([client.revision, client.server.serverInfo?.name]).toEqual([found, expect.stringMatching(/^sdk-/)])
      expect(yield* client.listTools).toHaveLength(6)
      const message = "日本語 🚦\n".repeat(20_000)
      expect(yield* client.callToolAs(Schema.String, "echo", { message })).toBe(message)
      expect(yield* client.callToolAs(Schema.String, "ask")).toBe("Ann")

      yield* client.callTool("chatty", {}, { onProgress: hear })
      expect(new Set(heard)).toEqual(new Set([{ progress: 1 }, "Working"]))

      const changed = yield* Deferred.make<string>()
      yield* client.listen({ toolsListChanged: true }, ({ method }) => Deferred.succeed(changed, method))
      yield* client.callTool("announce")
      expect(yield* changed).toBe("notifications/tools/list_changed")

      const running = yield* Effect.makeLatch()
      yield* Effect.race(client.callTool("hang", {}, { onProgress: () => running.open }), running.await)
      const cancelled = () => Effect.runPromise(client.callToolAs(Schema.Number, "cancelled"))
      expect(yield* Effect.promise(() => until(cancelled))).toBeGreaterThan(0)
    })
  )
})

describe("against our own Server", () => {
  const transports: Record<string, () => ClientTransport> = {
    stdio: () => NodeClient.stdio(example("conformance-server")),
    http: () => NodeClient.http({ url: urls.ours }),
    websocket: () => NodeClient.url({ url: urls.ours.replace("http", "ws") }),
    sse: () => NodeClient.sse({ url: urls.ours })
  }
  const rows = Object.keys(transports).flatMap((name) =>
    (name === "sse" ? [legacy] : [modern, legacy]).map((revision) => ({ name, revision }))
  )

  it.scopedLive.each(rows)("serves $revision over $name", ({ name, revision }) =>
    Effect.gen(function* () {
      const transport = (transports[name] as () => ClientTransport)()
      const client = yield* Client.connect(transport, { revision: revision === modern ? "auto" : revision, onElicit })
      expect([client.transport, client.revision]).toEqual([name, revision])
      const steps: Array<number> = []
      yield* client.callTool(
        "test_tool_with_progress",
        {},
        { onProgress: ({ progress }) => Effect.sync(() => steps.push(progress)) }
      )
      expect(steps).toEqual([0, 50, 100])
      expect(yield* client.callToolAs(Schema.String, "test_input_required_result_elicitation")).toContain("Ann")
      // With a session over HTTP, this tool closes its stream before it answers.
      expect((yield* client.callTool("test_reconnection")).isError).toBeUndefined()
      expect((yield* client.callTool("test_header_parameter", { region: " é " })).isError).toBeUndefined()

      const [uri, updated] = ["test://watched-resource", yield* Deferred.make<unknown>()]
      yield* client.listen({ resourceSubscriptions: [uri] }, ({ params }) => Deferred.succeed(updated, params.uri))
      yield* client.callTool("test_touch_watched_resource")
      expect(yield* updated).toBe(uri)
    })
  )

  it.scopedLive.each([modern, legacy])("names it while it is down, and carries on when it returns (%s)", (revision) =>
    Effect.gen(function* () {
      const first = yield* Effect.promise(() => listen(box, example("echo-server", "0")))
      const client = yield* Client.connect(NodeClient.http({ url: first.url }), { name: "echo", revision })
      const changed = yield* Effect.makeLatch()
      yield* client.listen({ toolsListChanged: true }, () => changed.open)
      yield* Effect.promise(() => first.stop("SIGKILL"))
      expect((yield* Effect.flip(client.listTools)).message).toBe("echo: Nothing listens there (ECONNREFUSED)")
      yield* Effect.promise(() => listen(box, example("echo-server", new URL(first.url).port)))
      yield* changed.await
      expect(yield* client.callToolAs(Schema.String, "echo", { message: "back" })).toBe("back")
    })
  )
})

it("runs the examples, which end by themselves", async () => {
  const { command, args } = example("echo-server")
  const programs = [
    example("client", urls.echo),
    example("client", command, ...args),
    example("async-client", urls.echo)
  ]
  expect(await Promise.all(programs.map((program) => start(box, program).ended))).toEqual([
    { code: 0, stderr: "", stdout: "Revision 2026-07-28, with echo\nHello\n" },
    { code: 0, stderr: "", stdout: "Revision 2026-07-28, with echo\nHello\n" },
    { code: 0, stderr: "", stdout: '[{"type":"text","text":"Hello"}]\n' }
  ])
})
