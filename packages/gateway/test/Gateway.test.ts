import { describe, expect, it } from "@effect/vitest"
import type { Route } from "@signalbox/core/Handler"
import { Requestor } from "@signalbox/core/internal/pipeline/Requestor"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type { Upstream } from "../src/Upstream.js"
import { caller, pass, Scripted, settled, setUp } from "./support.js"

const work = { name: "s__work" }
const done = { content: [] }
const tool = (name: string, more = {}) => ({ name, inputSchema: { type: "object" }, ...more })

const one = (more: Partial<Upstream> = {}, server = new Scripted()) =>
  Effect.map(setUp({ upstreams: [{ name: "s", target: server, ...more }] }), (world) => ({ ...world, server }))

describe("a time-out", () => {
  it.scoped("starts again with progress, and then cancels the call upstream", () =>
    Effect.gen(function* () {
      const { server, begin } = yield* one({ timeout: "10 seconds" })
      const call = yield* begin("tools/call", work)
      const { id } = server.last.all("tools/call")[0] ?? {}
      yield* pass("9 seconds")
      server.last.say({ method: "notifications/progress", params: { progressToken: id, progress: 1 } })
      yield* pass("9 seconds")
      expect(call.unsafePoll()).toBeNull()
      yield* pass("1 second")
      expect(yield* Fiber.join(call)).toMatchObject({
        isError: true,
        content: [{ text: expect.stringContaining("'s' was silent for 10s") }]
      })
      expect(server.last.all("notifications/cancelled")).toMatchObject([{ params: { requestId: id } }])
    })
  )

  it.scoped("leaves out the time that the call is paused", () =>
    Effect.gen(function* () {
      const { begin } = yield* one({ timeout: "10 seconds" })
      const requestor = new Requestor(caller())
      const call = yield* begin("tools/call", work, caller(), requestor)
      yield* Effect.fork(requestor.whilePaused(Effect.sleep("1 minute")))
      yield* pass("69 seconds")
      expect(call.unsafePoll()).toBeNull()
      yield* pass("1 second")
      expect(yield* Fiber.join(call)).toMatchObject({ isError: true })
    })
  )
})

describe("a server in trouble", () => {
  it.scoped("holds up the first list only, and is announced when it comes", () =>
    Effect.gen(function* () {
      const late = Object.assign(new Scripted(), { state: "mute" })
      const { names, listen } = yield* setUp({
        upstreams: [
          { name: "late", target: late, revision: "handshake" },
          { name: "ok", target: new Scripted() }
        ]
      })
      const heard = yield* listen({ toolsListChanged: true })
      const first = yield* Effect.fork(names)
      yield* pass("4 seconds")
      expect(yield* Fiber.join(first)).toEqual(["ok__work"])
      expect(yield* names).toEqual(["ok__work"])
      Object.assign(late, { state: "up" })
      late.last.answer("initialize", { protocolVersion: "2025-11-25", capabilities: { tools: {} } })
      yield* settled
      expect(heard).toHaveLength(1)
      expect(yield* names).toEqual(["late__work", "ok__work"])
    })
  )

  it.scoped("is tried at growing intervals, and clients of every kind are told when it is back", () =>
    Effect.gen(function* () {
      const { server, gateway, request, listen } = yield* one()
      const other = caller({ capabilities: { sampling: {} } })
      const heard = yield* listen({ toolsListChanged: true }, other)
      server.state = "down"
      expect(yield* gateway.check).toMatchObject([{ state: "failed", error: "Server 's': Nobody there" }])
      expect(yield* request("tools/list", {}, other)).toMatchObject({ tools: [] })
      yield* pass("62 seconds")
      // After 0.25, 0.5, 1, 2, 4, 8, 16 and 30 seconds.
      expect(server.attempts).toBe(9)
      server.state = "up"
      yield* pass("30 seconds")
      expect(yield* gateway.health).toMatchObject([{ state: "ready", restarts: 9, tools: 1, error: undefined }])
      expect(heard).toHaveLength(1)
    })
  )

  it.scoped("is still failed when nothing needs it any more, and idle only once it has worked", () =>
    Effect.gen(function* () {
      const { server, gateway } = yield* one()
      server.state = "down"
      yield* gateway.check
      yield* pass("11 minutes")
      expect(yield* gateway.health).toMatchObject([{ state: "failed", instances: 0 }])
      server.state = "up"
      yield* gateway.check
      yield* pass("11 minutes")
      expect(yield* gateway.health).toMatchObject([{ state: "idle", instances: 0, error: undefined }])
    })
  )

  it.scoped("is tried at once when its entry changes, so that a wrong fix shows", () =>
    Effect.gen(function* () {
      const { server, gateway } = yield* one()
      server.state = "down"
      yield* gateway.check
      for (const [state, expected] of [
        ["down", "failed"],
        ["up", "ready"]
      ] as const) {
        const target = Object.assign(new Scripted(), { state })
        yield* gateway.configure({ upstreams: [{ name: "s", target }] })
        yield* settled
        expect(yield* gateway.health).toMatchObject([{ state: expected, restarts: 0 }])
      }
    })
  )

  it.scoped("fails the call that it died in, which is not sent again, and stays listed", () =>
    Effect.gen(function* () {
      const { server, begin, names } = yield* one()
      const call = yield* begin("tools/call", work)
      server.last.receiver.closed("It crashed")
      expect(yield* Fiber.join(call)).toMatchObject({ isError: true, content: [{ text: "Server 's': It crashed" }] })
      yield* settled
      expect(yield* names).toEqual(["s__work"])
      yield* pass("1 second")
      expect(server.runs.map((run) => run.all("tools/call").length)).toEqual([1, 0])
    })
  )

  it.scoped("has its malformed tools mended or left out, and reported", () =>
    Effect.gen(function* () {
      const { server, gateway, request } = yield* one()
      const marked = { inputSchema: { type: "object", properties: { a: { type: "array", "x-mcp-header": "A" } } } }
      const union = { anyOf: [{ required: ["a"] }] }
      server.lists = {
        tools: [
          { name: "bare", description: null },
          tool("bare"),
          tool("odd", { title: 1 }),
          tool("marked", marked),
          {},
          tool("either", { inputSchema: union })
        ]
      }
      expect((yield* request("tools/list")).tools).toEqual([
        tool("s__bare"),
        tool("s__odd"),
        tool("s__either", { inputSchema: { ...union, type: "object" } })
      ])
      expect((yield* gateway.health)[0]?.problems).toEqual(
        [
          '"bare" is mended',
          "an earlier one",
          '"odd" is mended',
          "x-mcp-header",
          'no "name"',
          '"either" is mended',
          "union"
        ].map((part) => expect.stringContaining(part))
      )
    })
  )
})

describe("instances", () => {
  const as = (principal: string) => caller({ principal })

  it.scoped("of revision 2026-07-28 serve all capabilities of one principal, and no other principal", () =>
    Effect.gen(function* () {
      const { server, begin } = yield* one({}, new Scripted("modern"))
      for (const capabilities of [{ sampling: {} }, { roots: {} }])
        yield* begin("tools/call", work, caller({ capabilities }))
      expect(server.runs).toHaveLength(1)
      expect(server.last.all("tools/call").map(({ params }) => params?._meta)).toMatchObject([
        { "io.modelcontextprotocol/clientCapabilities": { sampling: {} } },
        { "io.modelcontextprotocol/clientCapabilities": { roots: {} } }
      ])
      yield* begin("tools/call", work, as("other"))
      expect(server.runs).toHaveLength(2)
    })
  )

  it.scoped("stop when idle, but not in a call", () =>
    Effect.gen(function* () {
      const { server, begin } = yield* one()
      yield* begin("tools/call", work)
      yield* pass("11 minutes")
      server.last.answer("tools/call", done)
      yield* pass("9 minutes")
      expect(server.last.isOpen).toBe(true)
      yield* pass("61 seconds")
      expect(server.last.isOpen).toBe(false)
    })
  )

  it.scoped("are bounded: the idlest makes room, and when all are busy the caller is told", () =>
    Effect.gen(function* () {
      const { server, begin, request } = yield* one({ maxInstances: 2 })
      yield* begin("tools/call", work, as("a"))
      yield* request("tools/list", {}, as("b"))
      yield* begin("tools/call", work, as("c"))
      yield* pass("1 second")
      expect(server.runs.map(({ isOpen }) => isOpen)).toEqual([true, false, true])
      const refused = yield* begin("tools/call", work, as("d"))
      yield* pass("31 seconds")
      expect(JSON.stringify(yield* Fiber.join(refused))).toContain("may run 2 instances")
      expect(server.runs).toHaveLength(3)
    })
  )

  it.scoped("started for nobody give way to a client's own", () =>
    Effect.gen(function* () {
      const { server, gateway, begin } = yield* one()
      yield* gateway.check
      yield* begin("tools/list", {}, caller({ capabilities: { sampling: {} } }))
      yield* pass("1 second")
      expect(server.runs.map(({ isOpen }) => isOpen)).toEqual([false, true])
    })
  )
})

describe("among several servers", () => {
  const two = (era: Scripted["era"], more: Partial<Upstream> = {}) => {
    const [a, b] = [new Scripted(era), new Scripted(era)]
    const upstreams = [
      { name: "a", target: a, ...more },
      { name: "b", target: b, ...more }
    ]
    return Effect.map(setUp({ upstreams }), (world) => ({ ...world, a, b, upstreams }))
  }

  it.scoped("a URI goes to the one whose template it fits, or that linked to it", () =>
    Effect.gen(function* () {
      const { a, b, begin } = yield* two("handshake")
      const templates = (uriTemplate: string) => ({ ...a.lists, resourceTemplates: [{ name: "t", uriTemplate }] })
      a.lists = templates("x://a/{id}")
      b.lists = templates("x://b/{id}")
      yield* begin("resources/read", { uri: "x://b/1" })
      yield* begin("completion/complete", { ref: { type: "ref/resource", uri: "x://b/{id}" } })
      yield* begin("tools/call", { name: "b__work" })
      b.last.answer("tools/call", { content: [{ type: "resource_link", name: "r", uri: "x://elsewhere" }] })
      yield* settled
      yield* begin("resources/read", { uri: "x://elsewhere" })
      expect(b.last.all("resources/read").map(({ params }) => params?.uri)).toEqual(["x://b/1", "x://elsewhere"])
      expect([b.last.all("completion/complete").length, a.last.all("resources/read").length]).toEqual([1, 0])
    })
  )

  it.scoped("a name stays with the first, even while that is down", () =>
    Effect.gen(function* () {
      const { a, b, gateway, names, request } = yield* two("handshake", { prefix: false })
      expect(yield* gateway.check).toMatchObject([
        { problems: [] },
        { problems: [expect.stringContaining("collides")] }
      ])
      expect(yield* names).toEqual(["work"])
      a.last.receiver.closed("It crashed")
      yield* settled
      expect(JSON.stringify(yield* request("tools/call", { name: "work" }))).toContain("Server 'a'")
      expect(b.last.all("tools/call")).toEqual([])
    })
  )

  it.scoped("a request that waited through a reload does not run a tool that is hidden now", () =>
    Effect.gen(function* () {
      const { a, gateway, upstreams, follow } = yield* two("handshake")
      const route = yield* gateway.route({ method: "tools/call", params: { name: "a__work" } }, caller())
      yield* gateway.configure({ upstreams: upstreams.map((each) => ({ ...each, exclude: ["work"] })) })
      expect(JSON.stringify(yield* follow(route as Route))).toContain("It did not run")
      expect(a.last.all("tools/call")).toEqual([])
    })
  )

  it.scoped("a list that was being read during a reload does not bring back a tool that is hidden now", () =>
    Effect.gen(function* () {
      const { a, gateway, upstreams, names, begin } = yield* two("handshake")
      yield* names
      a.state = "mute"
      yield* begin("tools/list")
      yield* gateway.configure({ upstreams: upstreams.map((each) => ({ ...each, exclude: ["work"] })) })
      a.last.answer("tools/list", a.lists)
      yield* settled
      a.last.receiver.closed("It crashed")
      yield* settled
      expect(yield* names).toEqual([])
    })
  )

  it.scoped("tasks with the same id stay apart, belong to their principal, and keep their server running", () =>
    Effect.gen(function* () {
      const { a, b, begin, request, listen } = yield* two("modern")
      const ada = caller({ principal: "ada", capabilities: { extensions: { "io.modelcontextprotocol/tasks": {} } } })
      const start = Effect.fnUntraced(function* (name: string, server: Scripted) {
        const call = yield* begin("tools/call", { name }, ada)
        server.last.answer("tools/call", { resultType: "task", taskId: "1", status: "working", ttlMs: 3_600_000 })
        return (yield* Fiber.join(call)).taskId
      })
      const taskId = yield* start("b__work", b)
      expect(yield* start("a__work", a)).not.toBe(taskId)
      yield* pass("30 minutes")
      const poll = yield* begin("tasks/get", { taskId }, ada)
      expect(b.runs[0]?.all("tasks/get")).toMatchObject([{ params: { taskId: "1" } }])
      b.last.answer("tasks/get", { taskId: "1", status: "completed" })
      expect(yield* Fiber.join(poll)).toEqual({ taskId, status: "completed" })
      expect((yield* Effect.flip(request("tasks/get", { taskId }, { ...ada, principal: "eve" }))).code).toBe(-32602)

      const listening = yield* Effect.zipLeft(Effect.fork(listen({ taskIds: [taskId] }, ada)), settled)
      const _meta = { "io.modelcontextprotocol/subscriptionId": b.last.all("subscriptions/listen")[0]?.id }
      b.last.say({
        method: "notifications/subscriptions/acknowledged",
        params: { _meta, notifications: { taskIds: ["1"] } }
      })
      b.last.say({ method: "notifications/tasks", params: { _meta, taskId: "1" } })
      const heard: Array<Mcp.Notification> = yield* Effect.zipLeft(Fiber.join(listening), settled)
      expect(heard).toEqual([{ method: "notifications/tasks", params: { taskId } }])
    })
  )
})
