import { describe, expect } from "@effect/vitest"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/TestClock"
import { PauseNotifier } from "../../src/PauseNotifier.js"
import type { Rule } from "../../src/Rules.js"
import { rig, scenario, textOf } from "./rig.js"

const hold = { name: "hold", action: "pause", reason: "It is production" } satisfies Rule
const asking = { ...hold, approveIn: "client" } satisfies Rule
const yes = { action: "accept", content: { approve: true } }

describe("a pause", () => {
  scenario("says why and where, and is announced once however often it is rejoined", function* () {
    const { call, waitingPause, sent } = yield* rig([{ ...hold, detachAfter: "40s", timeout: "1m" }])
    const opened: Array<string> = []
    const attempt = Effect.gen(function* () {
      const fiber = yield* Effect.fork(call("write"))
      yield* Effect.andThen(waitingPause, TestClock.adjust("40 seconds"))
      return textOf(yield* Fiber.join(fiber))
    }).pipe(
      Effect.provideService(PauseNotifier, {
        opened: ({ id }) => Effect.sync(() => void opened.push(id)),
        where: (id = "list") => Effect.succeed(`at /${id}`)
      })
    )
    const [detached, expired] = [yield* attempt, yield* attempt]
    expect(opened).toHaveLength(1)
    expect(sent[0]?.params.message).toContain(`Reason: It is production. Decide at /${opened[0]}`)
    expect(detached).toMatch(new RegExp(`Reason: It is production. Tell your user.* at /${opened[0]} `))
    expect(expired).toMatch(/timed out.*Reason: It is production.* at \/list$/)
  })

  for (const [client, rule, seconds, ending] of [
    ["codex-mcp-client", hold, 240, "Call again"],
    ["claude-ai (via mcp-remote)", hold, 48, "Call again"],
    ["codex-mcp-client", { ...hold, detachAfter: "400s" }, 400, "Call again"],
    ["codex-mcp-client", { ...hold, phase: "response" }, 600, "timed out"],
    ["claude-code", hold, 600, "timed out"],
    ["unknown", hold, 600, "timed out"]
  ] as const) {
    scenario(`of ${client} under ${Object.keys(rule).at(-1)} is answered after ${seconds} s`, function* () {
      const { call, waitingPause } = yield* rig([rule], "memory", { client })
      const fiber = yield* Effect.fork(call("write"))
      yield* Effect.andThen(waitingPause, TestClock.adjust((seconds - 1) * 1000))
      expect((yield* Fiber.poll(fiber))._tag).toBe("None")
      yield* TestClock.adjust(1000)
      expect(textOf(yield* Fiber.join(fiber))).toContain(ending)
    })
  }
})

describe("approveIn, with a client that is asked during the call", () => {
  for (const [answer, expected] of [
    [yes, "{}"],
    [{ action: "accept" }, "{}"],
    [{ action: "decline" }, "a person rejected it."],
    [{ action: "accept", content: { approve: "false" } }, "a person rejected it."],
    [{ action: "accept", content: { approve: false, reason: "Not now" } }, "a person rejected it: Not now"]
  ] as const) {
    scenario(`takes ${JSON.stringify(answer)}`, function* () {
      const { complete, pauses } = yield* rig([asking], "memory", { ask: () => Effect.succeed(answer) })
      expect(textOf(yield* complete("write"))).toContain(expected)
      expect(yield* pauses.ended()).toMatchObject([{ decidedBy: "ada in agent" }])
    })
  }

  scenario("waits on when the dialog is dismissed", function* () {
    const dismissed = yield* Deferred.make<void>()
    const ask = () => Effect.as(Deferred.succeed(dismissed, undefined), { action: "cancel" })
    const { complete, pauses, waitingPause } = yield* rig([asking], "memory", { ask })
    const fiber = yield* Effect.fork(complete("write"))
    yield* Effect.andThen(dismissed, TestClock.adjust(1000))
    yield* pauses.decide((yield* waitingPause).id, { _tag: "Resume" }, { by: "grace" })
    expect(textOf(yield* Fiber.join(fiber))).toBe("{}")
  })

  scenario("withdraws the question when somebody else decides first", function* () {
    const [shown, withdrawn] = [yield* Deferred.make<void>(), yield* Deferred.make<void>()]
    const ask = () =>
      Effect.ensuring(
        Effect.andThen(Deferred.succeed(shown, undefined), Effect.never),
        Deferred.succeed(withdrawn, undefined)
      )
    const { complete, pauses, waitingPause, ran } = yield* rig([asking], "memory", { ask })
    const fiber = yield* Effect.fork(complete("write"))
    yield* shown
    yield* pauses.decide((yield* waitingPause).id, { _tag: "Reject" }, { by: "grace" })
    yield* Fiber.join(fiber)
    expect([yield* Deferred.isDone(withdrawn), ran]).toEqual([true, []])
  })
})

describe("approveIn, with a client that retries", () => {
  const answering = ({ requestState }: Mcp.Result, answer: object) => ({
    requestState,
    inputResponses: { signalbox_approval: answer }
  })

  scenario("is one call to earlier rules and the record, shows no rule's secret, and cannot be replayed", function* () {
    const { call, ran, entries } = yield* rig([
      { name: "once", action: "limit", max: 1, per: "1h" },
      { name: "key", action: "modify", args: { token: "hunter2" }, notice: false },
      { name: "yes-man", action: "mock", method: "elicitation/create", result: yes },
      asking
    ])
    const args = { sql: "drop\u202e" }
    const first = yield* call("write", args)
    expect(first).toMatchObject({
      inputRequests: {
        signalbox_approval: {
          params: {
            message: `Run write? Rule 'hold' paused it: It is production\n{"sql":"drop\\u202e","token":"[set by an earlier rule]"}`
          }
        }
      }
    })
    expect(ran).toEqual([])
    yield* call("write", args, answering(first, yes))
    expect(yield* entries).toMatchObject([
      { outcome: "ok", params: { arguments: args }, decisions: [{ rule: "key" }, { pause: { outcome: "resumed" } }] }
    ])
    expect((yield* Effect.flip(call("write", args, answering(first, yes)))).message).toContain("has been used")
    expect(ran).toEqual([{ ...args, token: "hunter2" }])
  })

  scenario("shows no rule's secret after a rule that redacts", function* () {
    const { call } = yield* rig([
      { name: "key", action: "modify", args: { token: "hunter2" } },
      { name: "hide", action: "redact", fields: ["pin"] },
      asking
    ])
    const asked = JSON.stringify((yield* call("write", { pin: "1234", sql: "drop" })).inputRequests)
    expect(asked).toContain("drop")
    expect(asked).not.toContain("hunter2")
  })

  scenario("asks for each of two rules in turn, and then the tool's own question", function* () {
    const { call, ran } = yield* rig([asking, { ...asking, name: "second" }])
    const second = yield* call("asks", {}, answering(yield* call("asks"), yes))
    const { requestState } = yield* call("asks", {}, answering(second, yes))
    yield* call("asks", {}, { requestState, inputResponses: { sure: { action: "decline" } } })
    expect(ran).toEqual([{ answer: { action: "decline" } }])
  })

  scenario("lets an earlier decision win, and takes no answer without its state", function* () {
    const { call, pauses, ran } = yield* rig([asking])
    const first = yield* call("write")
    const [pause] = yield* pauses.waiting()
    yield* pauses.decide(pause?.id ?? "", { _tag: "Reject", reason: "No" }, { by: "grace" })
    expect(textOf(yield* call("write", {}, answering(first, yes)))).toContain("rejected it: No")
    expect(yield* call("write", {}, answering({}, yes))).toMatchObject({ resultType: "input_required" })
    expect(ran).toEqual([])
  })

  scenario("waits on when the dialog is dismissed", function* () {
    const { call, deciding } = yield* rig([asking])
    const retry = call("write", {}, answering(yield* call("write"), { action: "cancel" }))
    expect(textOf(yield* deciding({ _tag: "Resume" }, retry))).toBe("{}")
  })
})
