import { describe, expect, it } from "@effect/vitest"
import { tasksExtension } from "@signalbox/protocol/Method"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/TestClock"
import { call, collect, connected, greeting, legacy, type Respond, until } from "./script.js"

const saying =
  (result: JsonObject): Respond =>
  ({ id }, server) =>
    server.answer(id, result)

const done = { content: [] }
const tools = [{ name: "work", execution: { taskSupport: "required" } }, { name: "plain" }]

describe("a tool that needs a task of 2025-11-25", () => {
  const script = {
    ...legacy,
    initialize: saying({ ...greeting, capabilities: { tasks: {} } }),
    "tools/list": saying({ tools }),
    "tools/call": ({ id, params }, server) => server.answer(id, params.task ? { task: { taskId: "t" } } : done),
    "tasks/get": saying({ status: "working", statusMessage: "Reading" })
  } satisfies Record<string, Respond>

  it.scoped("gives its result, with its status as progress", () =>
    Effect.gen(function* () {
      const [progress, heard] = [collect<unknown>(), collect<unknown>()]
      const { client, server } = yield* connected(script, { onNotification: heard.take })
      const calling = yield* Effect.fork(client.send(call, { onProgress: progress.take }))
      const { id } = yield* server.got("tasks/result")
      yield* until(() => progress.items.length > 0)
      server.say({ method: "notifications/tasks/status", params: { taskId: "t" } })
      server.answer(id, { ...done, _meta: { "io.modelcontextprotocol/related-task": { taskId: "t" } } })
      expect([yield* calling, progress.items, heard.items]).toEqual([done, [{ progress: 1, message: "Reading" }], []])
      expect(yield* client.callTool("plain")).toEqual(done)
      expect([server.all("tools/list").length, server.all("tasks/cancel").length]).toEqual([1, 0])
    })
  )

  it.scoped("has its task cancelled when the caller gives up", () =>
    Effect.gen(function* () {
      const { client, server } = yield* connected(script)
      const calling = yield* Effect.fork(client.send(call))
      yield* server.got("tasks/result")
      yield* Fiber.interrupt(calling)
      expect((yield* server.got("tasks/cancel")).params).toEqual({ taskId: "t" })
    })
  )
})

describe("a tool that needs the tasks extension", () => {
  const extensions = { [tasksExtension]: {} }
  const script = (...states: Array<JsonObject>): Record<string, Respond> => ({
    "server/discover": saying({ supportedVersions: ["2026-07-28"], capabilities: { extensions } }),
    "tools/call": ({ id, params }, server) =>
      JSON.stringify(params).includes(tasksExtension)
        ? server.answer(id, { resultType: "task", taskId: "t" })
        : server.fail(id, -32021, { requiredCapabilities: { extensions } }),
    "tasks/get": ({ id }, server) => server.answer(id, states.shift() ?? {}),
    "tasks/update": saying({})
  })

  it.scoped("is awaited for a client that cannot declare it, and asks each question once", () =>
    Effect.gen(function* () {
      const asking = { status: "input_required", inputRequests: { who: { method: "roots/list" } } }
      const { client, server } = yield* connected(script(asking, asking, { status: "completed", result: done }))
      expect(yield* Effect.flip(client.send(call))).toMatchObject({ code: -32021 })
      const calling = yield* Effect.fork(
        client.send(call, { keepErrors: true, onRequest: () => Effect.succeed({ roots: [] }) })
      )
      while (calling.unsafePoll() === null) yield* TestClock.adjust("1 second")
      expect(yield* calling).toEqual(done)
      expect(server.all("tasks/update")).toMatchObject([{ params: { inputResponses: { who: { roots: [] } } } }])
    })
  )

  it.scoped.each([
    [{ status: "failed", error: { code: 7, message: "Out of paper" } }, "Out of paper"],
    [{ status: "cancelled", statusMessage: "By the admin" }, "The server cancelled the task: By the admin"]
  ] as const)("fails as its task does (%#)", ([state, message]) =>
    Effect.gen(function* () {
      const { client } = yield* connected(script(state))
      expect((yield* Effect.flip(client.send(call, { keepErrors: true }))).message).toBe(message)
    })
  )
})
