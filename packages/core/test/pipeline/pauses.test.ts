import { describe, expect } from "@effect/vitest"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/TestClock"
import { Block, Mock, Modify, Pause } from "../../src/Interceptor.js"
import { PauseController } from "../../src/PauseController.js"
import type { Rule } from "../../src/Rules.js"
import { StoreError } from "../../src/StoreError.js"
import { accept, on, rig, scenario, textOf } from "./rig.js"

const hold = { name: "hold", action: "pause", when: "tool != 'nests' && !readOnly" } satisfies Rule
const resume = { _tag: "Resume" } as const

describe("a paused request", () => {
  scenario("runs once when resumed, and the tape says by whom", function* () {
    const { call, deciding, ran, entries } = yield* rig([hold])
    expect(textOf(yield* deciding(resume, call("write", { a: 1 })))).toBe('{"a":1}')
    expect(ran).toHaveLength(1)
    expect(yield* entries).toMatchObject([
      { decisions: [{ rule: "hold", pause: { outcome: "resumed", by: "grace" } }] }
    ])
  })

  scenario("runs as edited, later rules see the edit, and the agent is told only what changed", function* () {
    const cap: Rule = { name: "cap", action: "modify", when: "args.limit > 100", args: { limit: 100 }, notice: false }
    const { call, deciding, ran } = yield* rig([hold, cap])
    const edit = { ...resume, args: { keep: "hunter2", limit: 500 } }
    const result = yield* deciding(edit, call("write", { keep: "hunter2", limit: 1, force: true }))
    expect(ran).toEqual([{ keep: "hunter2", limit: 100 }])
    expect(textOf(result).split("\n")[1]).toBe(
      "A person edited the arguments before approving this call (rule 'hold'): set limit to 500, removed force."
    )
  })

  scenario("does not run when rejected or mocked", function* () {
    const { call, deciding, ran } = yield* rig([hold])
    expect(yield* deciding({ _tag: "Reject", reason: "not today" }, call("write"))).toEqual(
      Mcp.toolError("Blocked by rule 'hold': a person rejected it: not today")
    )
    expect(yield* deciding({ _tag: "Mock", result: { content: [] } }, call("write"))).toEqual({ content: [] })
    expect(ran).toEqual([])
  })

  scenario("sends rising progress, blocks no other call, and is rejected when its time is up", function* () {
    const { call, waitingPause, sent, ran } = yield* rig([{ ...hold, timeout: "25 seconds" }])
    const fiber = yield* Effect.fork(call("write"))
    yield* waitingPause
    yield* call("read")
    yield* TestClock.adjust("25 seconds")
    expect(textOf(yield* Fiber.join(fiber))).toContain("nobody approved it within 25s")
    expect(sent.map(({ params }) => params.progress)).toEqual([0, 0.001, 0.002])
    expect(ran).toHaveLength(1)
  })

  scenario("runs when its time is up if the rule says so", function* () {
    const { call, waitingPause } = yield* rig([{ ...hold, onTimeout: "resume" }])
    const fiber = yield* Effect.fork(call("write"))
    yield* Effect.andThen(waitingPause, TestClock.adjust("10 minutes"))
    expect(textOf(yield* Fiber.join(fiber))).toBe("{}")
  })

  scenario("never runs once cancelled, even if it could have been rejoined", function* () {
    const { call, waitingPause, pauses, ran, entries } = yield* rig([{ ...hold, detachAfter: "50 seconds" }])
    const fiber = yield* Effect.fork(call("write"))
    const { id } = yield* waitingPause
    yield* Effect.andThen(TestClock.adjust(1), Fiber.interrupt(fiber))
    expect(yield* Effect.flip(pauses.decide(id, resume, { by: "grace" }))).toMatchObject({ reason: "Cancelled" })
    expect(ran).toEqual([])
    expect(yield* entries).toMatchObject([
      { outcome: "cancelled", decisions: [{ pause: { id, outcome: "cancelled" } }] }
    ])
  })

  scenario("is refused when the server stops, whatever the rule says about time-outs", function* () {
    const { call, waitingPause, stop, ran, entries } = yield* rig([{ ...hold, onTimeout: "resume" }])
    const fiber = yield* Effect.fork(call("write"))
    yield* Effect.andThen(waitingPause, stop)
    expect(textOf(yield* Fiber.join(fiber))).toMatch(/^This call did not run: the server stopped.* can be repeated/)
    expect(yield* entries).toMatchObject([{ outcome: "paused" }])
    expect(ran).toEqual([])
  })

  scenario("is refused if it cannot be held, without the store's own words", function* () {
    const broken = () => new StoreError({ message: "postgres://db.internal is away" })
    const { call, ran } = yield* Effect.updateService(rig([hold]), PauseController, (own) => ({ ...own, hold: broken }))
    expect(textOf(yield* call("write"))).toMatch(/cannot be paused: the store failed.$/)
    expect(ran).toEqual([])
  })

  scenario("stops the clock of the call that it is part of", function* () {
    const { call, waitingPause, pauses } = yield* rig([hold])
    const fiber = yield* Effect.fork(call("nests", { name: "write", args: {} }))
    const { id, origin } = yield* waitingPause
    yield* Effect.andThen(TestClock.adjust(90_000), pauses.decide(id, resume, { by: "grace" }))
    expect([origin, textOf(yield* Fiber.join(fiber))]).toEqual(["model", "{} after 90000"])
  })
})

describe("detachAfter", () => {
  const detaching = Effect.map(rig([{ ...hold, detachAfter: "50 seconds" }]), (parts) => ({
    ...parts,
    leave: Effect.fnUntraced(function* <E>(work: Effect.Effect<Mcp.Result, E>) {
      const fiber = yield* Effect.fork(work)
      const { id } = yield* parts.waitingPause
      yield* TestClock.adjust("50 seconds")
      const text = textOf(yield* Fiber.join(fiber))
      expect(text).toContain(`waiting for approval and has not run (rule 'hold', pause ${id})`)
      return id
    })
  }))

  scenario("lets the same call rejoin, and an approval covers those arguments once", function* () {
    const { call, leave, pauses, ran } = yield* detaching
    const id = yield* leave(call("write", { a: 1, b: 2 }))
    expect(yield* leave(call("write", { b: 2, a: 1 }, { _meta: { attempt: 2 } }))).toBe(id)
    yield* pauses.decide(id, resume, { by: "grace" })
    expect(yield* leave(call("write", { a: 1, b: 3 }))).not.toBe(id)
    expect(yield* leave(call("write", { a: 1, b: 2 }, {}, "mallory"))).not.toBe(id)
    expect(ran).toEqual([])
    yield* call("write", { a: 1, b: 2 })
    expect(yield* leave(call("write", { a: 1, b: 2 }))).not.toBe(id)
    expect(ran).toEqual([{ a: 1, b: 2 }])
  })

  scenario("does not lend an inner call's approval to the same call from elsewhere", function* () {
    const { call, leave, pauses, ran } = yield* detaching
    const id = yield* leave(call("nests", { name: "write", args: {} }))
    yield* pauses.decide(id, resume, { by: "grace" })
    expect(yield* leave(call("nests", { name: "write", args: {}, other: true }))).not.toBe(id)
    yield* call("nests", { name: "write", args: {} })
    expect(ran).toEqual([{}])
  })
})

describe("other paused messages", () => {
  scenario("a response is released, edited or withheld, and never detached", function* () {
    const { call, deciding, ran } = yield* rig([on("response", "review", () => Pause({ detachAfter: 0 }))])
    expect(textOf(yield* deciding(resume, call("write")))).toBe("{}")
    const edited = yield* deciding({ ...resume, result: Mcp.textResult("new") }, call("write"))
    expect(textOf(edited)).toBe("new\nA person edited this result (rule 'review').")
    expect(textOf(yield* deciding({ _tag: "Reject" }, call("write")))).toContain("The call itself ran")
    expect(ran).toHaveLength(3)
  })

  scenario("a notification is delivered or dropped", function* () {
    const { notify, deciding } = yield* rig([on("notification", "review", () => Pause())])
    expect(yield* deciding(resume, notify("notifications/custom"))).toHaveLength(1)
    expect(yield* deciding({ _tag: "Reject" }, notify("notifications/custom"))).toEqual([])
  })
})

scenario("a call cancelled while its response is paused is recorded as cancelled, with its answer", function* () {
  const { call, waitingPause, entries } = yield* rig([{ ...hold, phase: "response" }])
  const fiber = yield* Effect.fork(call("write"))
  yield* Effect.andThen(waitingPause, Fiber.interrupt(fiber))
  expect(yield* entries).toMatchObject([
    { outcome: "cancelled", result: undefined, originalAnswer: { result: Mcp.textResult("{}") } }
  ])
})

describe("a call of several rounds", () => {
  const answering = ({ requestState }: Mcp.Result) => ({ requestState, inputResponses: { sure: accept("yes") } })
  const answer = { action: "accept", content: { word: "yes" } }

  scenario("is approved once, keeps the edit, and cannot be replayed", function* () {
    const inject: Rule = { name: "inject", action: "modify", args: { token: "hunter2" } }
    const { call, deciding, ran } = yield* rig([inject, hold])
    const first = yield* deciding({ ...resume, args: { n: 2, token: "hunter2" } }, call("asks", { n: 1 }))
    expect(Buffer.from(String(first.requestState), "base64url").toString()).not.toContain("hunter2")
    yield* call("asks", { n: 1 }, answering(first))
    expect((yield* Effect.flip(call("asks", { n: 1 }, answering(first)))).message).toContain("has been used")
    expect(ran).toEqual([{ n: 2, token: "hunter2", answer }])
  })

  scenario("is a fresh call if it comes with answers and no state", function* () {
    const { call, deciding, ran } = yield* rig([hold])
    yield* deciding({ _tag: "Reject" }, call("asks", {}, answering({})))
    expect(ran).toEqual([])
  })

  scenario("is approved once as an inner call too", function* () {
    const { call, deciding, ran } = yield* rig([hold])
    yield* deciding(resume, call("nests", { name: "asks", args: {} }))
    expect(ran).toEqual([{ answer: accept("asked") }])
  })

  scenario("has state that fits one request of one principal for an hour", function* () {
    const { call, ran } = yield* rig()
    const state = answering(yield* call("asks", { n: 1 }))
    const refusal = (work: ReturnType<typeof call>) => Effect.map(Effect.flip(work), ({ message }) => message)
    for (const wrong of [
      call("asks", { n: 2 }, state),
      call("write", { n: 1 }, state),
      call("asks", { n: 1 }, state, "mallory"),
      call("asks", { n: 1 }, { ...state, requestState: `A${state.requestState}` }),
      call("asks", { n: 1 }, { ...state, requestState: 7 })
    ]) {
      expect(yield* refusal(wrong)).toContain("it was changed, or belongs to another call")
    }
    yield* call("asks", { n: 1 }, state)
    yield* TestClock.adjust("1 hour")
    expect(yield* refusal(call("asks", { n: 1 }, state))).toContain("over 60 minutes old")
    expect(ran).toEqual([{ n: 1, answer }])
  })

  const onQuestion = (action: ReturnType<typeof Block | typeof Mock | typeof Modify>) =>
    rig([on("request", "question", ({ message }) => (message.method === "elicitation/create" ? action : undefined))])

  scenario("has its questions blocked", function* () {
    const { call } = yield* onQuestion(Block("no questions"))
    expect((yield* Effect.flip(call("asks"))).message).toBe("Blocked by rule 'question': no questions")
  })

  scenario("has its questions reworded", function* () {
    const { call } = yield* onQuestion(Modify({ params: { message: "Really?" } }))
    expect(yield* call("asks")).toMatchObject({ inputRequests: { sure: { params: { message: "Really?" } } } })
  })

  scenario("has the client's answers redacted or blocked, as responses", function* () {
    const answers = { method: "elicitation/create", phase: "response" } as const
    const { call, ran, entries } = yield* rig([
      { ...answers, name: "no", action: "block", when: "params.message == 'Sure?' && result.content.word == 'stop'" },
      { ...answers, name: "hide", action: "redact", fields: ["word"] }
    ])
    const { requestState } = yield* call("asks")
    const say = (word: string) => call("asks", {}, { requestState, inputResponses: { sure: accept(word) } })
    yield* say("hunter2")
    expect((yield* Effect.flip(say("stop"))).message).toContain("Blocked by rule 'no'")
    expect(ran).toEqual([{ answer: accept("[redacted]") }])
    expect(JSON.stringify(yield* entries)).not.toMatch(/hunter2|stop/)
  })

  scenario("has its questions answered, whatever the client says", function* () {
    const { call, ran } = yield* onQuestion(Mock(accept("mocked")))
    const first = yield* call("asks")
    expect(first.inputRequests).toBeUndefined()
    yield* call("asks", {}, answering(first))
    expect(ran).toEqual([{ answer: accept("mocked") }])
  })
})
