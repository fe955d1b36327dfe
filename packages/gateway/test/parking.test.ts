import { expect, it } from "@effect/vitest"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/TestClock"
import type { Upstream } from "../src/Upstream.js"
import { caller, pass, Scripted, settled, setUp } from "./support.js"

const askable = caller({ capabilities: { elicitation: {} } })
const work = { name: "s__work" }
const question = { id: "q", method: "elicitation/create", params: { message: "Sure?" } }
const yes = { action: "accept" }

const parked = Effect.fnUntraced(function* (more: Partial<Upstream> = {}) {
  const server = new Scripted()
  const world = yield* setUp({ upstreams: [{ name: "s", target: server, ...more }] })
  const first = yield* world.begin("tools/call", work, askable)
  const run = server.last
  run.say(question)
  const { inputRequests = {}, requestState } = (yield* Fiber.join(first)) as Mcp.InputRequired
  const retry = { ...work, requestState, inputResponses: { [Object.keys(inputRequests)[0] ?? ""]: yes } }
  return { ...world, server, run, inputRequests, retry }
})

it.scoped("a retry resumes the call, once, and only for its principal", () =>
  Effect.gen(function* () {
    const { run, begin, request, retry, inputRequests } = yield* parked()
    expect(Object.values(inputRequests)).toEqual([{ method: question.method, params: question.params }])
    const stolen = yield* Effect.flip(request("tools/call", retry, { ...askable, principal: "other" }))
    expect(stolen.message).toContain("Invalid requestState")
    const second = yield* begin("tools/call", retry, askable)
    expect(run.received.at(-1)).toMatchObject({ id: "q", result: yes })
    run.answer("tools/call", { content: [] })
    expect(yield* Fiber.join(second)).toEqual({ content: [] })
    expect((yield* Effect.flip(request("tools/call", retry, askable))).message).toContain("it has been used")
    expect([run.all("tools/call").length, run.all("notifications/cancelled").length]).toEqual([1, 0])
  })
)

it.scoped("a retry without the answer is asked again", () =>
  Effect.gen(function* () {
    const { request, retry, inputRequests } = yield* parked()
    expect(yield* request("tools/call", { ...retry, inputResponses: {} }, askable)).toMatchObject({ inputRequests })
  })
)

it.scoped("a call that nobody comes back for is cancelled, and a late answer runs nothing", () =>
  Effect.gen(function* () {
    const { run, server, request, retry } = yield* parked()
    yield* TestClock.adjust("10 minutes")
    yield* settled
    expect(run.all("notifications/cancelled")).toMatchObject([{ params: { requestId: run.all("tools/call")[0]?.id } }])
    expect((yield* Effect.flip(request("tools/call", retry, askable))).message).toContain("10 minutes old")
    expect(server.runs.flatMap((each) => each.all("tools/call"))).toHaveLength(1)
  })
)

it.scoped("the wait for an answer does not count towards the time-out", () =>
  Effect.gen(function* () {
    const { run, begin, retry } = yield* parked({ timeout: "5 seconds" })
    yield* TestClock.adjust("5 minutes")
    const second = yield* begin("tools/call", retry, askable)
    yield* TestClock.adjust("4 seconds")
    run.answer("tools/call", { content: [] })
    expect(yield* Fiber.join(second)).toEqual({ content: [] })
  })
)

it.scoped("a parked call outlasts the removal of its server", () =>
  Effect.gen(function* () {
    const { gateway, run, begin, retry } = yield* parked()
    yield* gateway.configure({ upstreams: [] })
    const second = yield* begin("tools/call", retry, askable)
    run.answer("tools/call", { content: [] })
    expect(yield* Fiber.join(second)).toEqual({ content: [] })
    yield* settled
    expect(run.isOpen).toBe(false)
  })
)

it.scoped("a call that is given up has its question refused, and leaves the server running", () =>
  Effect.gen(function* () {
    const { server, run, begin } = yield* parked({ idleTimeout: "1 hour" })
    yield* pass("10 minutes")
    expect(run.received.find(({ id }) => id === "q")).toHaveProperty("error")
    yield* begin("tools/call", work, askable)
    expect([server.runs.length, run.all("tools/call").length]).toEqual([1, 2])
  })
)

it.scoped("a question that the client cannot answer is refused to the server", () =>
  Effect.gen(function* () {
    const { run } = yield* parked()
    run.say({ id: "s", method: "sampling/createMessage", params: {} })
    yield* settled
    expect(run.received.at(-1)).toMatchObject({ id: "s", error: { code: -32601 } })
  })
)
