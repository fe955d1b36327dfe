import { describe, expect, it } from "@effect/vitest"
import * as Interceptor from "@signalbox/core/Interceptor"
import type { Tool } from "@signalbox/core/Tool"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as MockAdapter from "@signalbox/testing/MockAdapter"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/TestClock"
import { PromptTooLong } from "../src/ModelError.js"
import * as ToolDispatcher from "../src/ToolDispatcher.js"
import { eventually, modelServer, type Options } from "./modelServer.js"

describe("ToolDispatcher", () => {
  const tool = (name: string, run: ToolDispatcher.ModelTool["run"]) => ({ name, description: "", inputSchema: {}, run })
  const call = (name: string, args: unknown = {}) => ({ id: `id-${name}`, name, arguments: args })

  it.effect("runs a batch in parallel up to its limit, and keeps the order", () =>
    Effect.gen(function* () {
      let [running, most] = [0, 0]
      const wait = tool("wait", ({ ms }) =>
        Effect.gen(function* () {
          most = Math.max(most, ++running)
          yield* Effect.sleep(Number(ms))
          running--
          return String(ms)
        })
      )
      const dispatcher = yield* ToolDispatcher.make([wait], { concurrency: 3 })
      const batch = yield* Effect.fork(dispatcher.executeBatch([50, 40, 30, 20, 10].map((ms) => call("wait", { ms }))))
      yield* TestClock.adjust(1000)
      expect((yield* Fiber.join(batch)).map(({ text }) => text)).toEqual(["50", "40", "30", "20", "10"])
      expect(most).toBe(3)
    })
  )

  it.effect("turns each failure into a result, and caps size and rounds", () =>
    Effect.gen(function* () {
      const tools = [
        tool("big", () => Effect.succeed("x".repeat(300_000))),
        tool("fails", () => Effect.fail({ message: "No" })),
        tool("crashes", () => Effect.die("a bug"))
      ]
      const dispatcher = yield* ToolDispatcher.make(tools, { maxRounds: 2 })
      expect(
        yield* dispatcher.executeBatch([call("fails"), call("crashes"), call("nope"), call("big", "{")])
      ).toMatchObject([
        { callId: "id-fails", isError: true, text: "No" },
        { isError: true, text: "Tool 'crashes' failed unexpectedly." },
        { isError: true, text: "There is no tool named 'nope'. Available: big, fails, crashes." },
        { isError: true, text: "The arguments must be one JSON object." }
      ])
      expect((yield* dispatcher.execute(call("big"))).text).toMatch(/\[Cut after 200000 of 300000/)
      expect((yield* Effect.flip(dispatcher.execute(call("big")))).message).toContain("after 2 replies")
    })
  )
})

describe("gateway tools", () => {
  const tool = (name: string, result: Mcp.Result = Mcp.textResult(`ran ${name}`)): Tool => ({
    definition: { name, inputSchema: { type: "object" } },
    call: () => Effect.succeed(result)
  })
  const picture = { content: [{ type: "image" }, { type: "resource", resource: { text: "Caption" } }] }
  const others = [
    tool("db__read"),
    tool("db__drop"),
    tool("3d.view", picture),
    tool("3d/view", { structuredContent: { n: 1 } })
  ]
  const callAll: MockAdapter.Options["replies"] = ({ messages, tools }) => {
    const last = messages.at(-1)
    return last?.role === "tool"
      ? last.results.map(({ text }) => text).join("|")
      : { toolCalls: tools.map(({ name }) => ({ name })) }
  }
  const setUp = (replies: MockAdapter.Options["replies"], options?: Options) => {
    const { adapter, requests } = MockAdapter.make({ replies })
    return Effect.map(modelServer([adapter], { others, ...options }), (made) => ({ ...made, requests }))
  }
  const onModelCall = (name: string, action: Interceptor.Action): Options => ({
    interceptors: [
      {
        name: "rule",
        intercept: ({ origin, phase, tool }) =>
          origin === "model" && phase === "request" && tool === name ? action : undefined
      }
    ]
  })

  it.scoped("go through the pipeline with the model as origin, under names that providers accept", () =>
    Effect.gen(function* () {
      const { call, chat, requests } = yield* setUp(callAll, onModelCall("db__drop", Interceptor.Block("Never")))
      const { data } = yield* chat({ tools: ["*"] })
      expect(data.answer).toMatch(
        /^ran db__read\|.*Never.*\|\[The image in this result cannot be shown\]\nCaption\|\{"n":1\}$/
      )
      expect(data.usage).toMatchObject({ inputTokens: 200 })
      expect(requests[0]?.tools.map(({ name }) => name)).toEqual([
        "db__read",
        "db__drop",
        "_3d_view",
        expect.stringMatching(/^_3d_view_\w+$/)
      ])
      expect((yield* call("db__drop")).text).toBe("ran db__drop")
    })
  )

  it.scoped("are only those that were chosen", () =>
    Effect.gen(function* () {
      const { chat, refusal, requests } = yield* setUp([{ toolCalls: [{ name: "db__drop" }] }, "Done", "Alone"])
      yield* chat({ tools: ["d*_*ead"] })
      expect(JSON.stringify(requests[1]?.messages)).toContain("There is no tool named 'db__drop'. Available: db__read.")
      yield* chat()
      expect(requests[2]?.tools).toEqual([])
      expect(yield* refusal({ tools: ["db__raed"] })).toContain("Did you mean 'db__read'?")
      expect(yield* refusal({ tools: ["db"] })).toContain("Did you mean 'db__*'?")
      expect(yield* refusal({ tools: ["chat"] })).toContain("no gateway tool matches 'chat'")
    })
  )

  it.scoped("can wait for a person past the model's time-out", () =>
    Effect.gen(function* () {
      const { chat, pauses } = yield* setUp(callAll, onModelCall("db__drop", Interceptor.Pause({ timeout: "1 day" })))
      const answer = yield* Effect.fork(chat({ tools: ["db__drop"] }))
      const { id } = yield* eventually(Effect.map(pauses.waiting(), ([first]) => first))
      yield* TestClock.adjust("21 minutes")
      yield* pauses.decide(id, { _tag: "Resume" }, { by: "test" })
      expect((yield* Fiber.join(answer)).data.answer).toBe("ran db__drop")
    })
  )

  it.scoped.each([{}, { detachAfter: "50 seconds" }] as const)(
    "end the turn when the server stops while they wait for a person: %j",
    (pause) =>
      Effect.gen(function* () {
        const stopping = yield* Effect.makeLatch(false)
        const { pauses, refusal, requests, spent } = yield* setUp(callAll, {
          ...onModelCall("db__drop", Interceptor.Pause(pause)),
          stopping
        })
        const refused = yield* Effect.fork(refusal({ tools: ["db__*"] }))
        yield* Effect.zipRight(eventually(Effect.map(pauses.waiting(), ([first]) => first)), stopping.open)
        expect(yield* Fiber.join(refused)).toContain(
          "The server is stopping and the call of 'db__drop' did not succeed"
        )
        expect(requests).toHaveLength(1)
        expect(yield* spent).toMatchObject([{ requests: 1, reserved: 0 }])
      })
  )

  it.scoped("that work let the turn finish while the server stops", () =>
    Effect.gen(function* () {
      const { chat } = yield* setUp(callAll, { stopping: yield* Effect.makeLatch(true) })
      expect((yield* chat({ tools: ["db__read"] })).data.answer).toBe("ran db__read")
    })
  )

  it.scoped("are not called anew by a tighter prompt", () =>
    Effect.gen(function* () {
      const { chat, refusal, requests } = yield* setUp(({ messages, tools }) => {
        if (tools.length === 0) return "A long answer. ".repeat(1000)
        const tooLong = new PromptTooLong({ provider: "mock", message: "Too long." })
        return messages.at(-1)?.role === "tool" ? Effect.fail(tooLong) : { toolCalls: [{ name: "db__drop" }] }
      })
      yield* chat({ session_id: "s" })
      expect(yield* refusal({ session_id: "s", tools: ["db__drop"] })).toMatch(
        /^Too long\. .*already called other servers' tools/
      )
      expect(requests).toHaveLength(3)
    })
  )

  it.scoped("are capped in rounds and in nesting", () =>
    Effect.gen(function* () {
      const marks: Array<unknown> = []
      const intercept = ({ message, origin }: Interceptor.Context) =>
        void (origin === "model" && marks.push(message.params._meta))
      const { request, requests } = yield* setUp(() => ({ toolCalls: [{ name: "db__read" }] }), {
        maxToolRounds: 3,
        interceptors: [{ name: "watch", intercept }]
      })
      const nested = (level: number) =>
        request("tools/call", {
          name: "chat",
          arguments: { instructions: "?", tools: ["db__read"] },
          _meta: { "signalbox/nesting": level }
        })
      expect(JSON.stringify(yield* nested(1))).toContain("still calling tools after 3 replies")
      expect(marks[0]).toEqual({ "signalbox/nesting": 2 })
      expect(JSON.stringify(yield* nested(2))).toContain("2 deep at most")
      expect(requests).toHaveLength(4)
    })
  )
})
