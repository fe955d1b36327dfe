// The soak's checks must be able to fail.
import { describe, expect, it } from "vitest"
import { levelRow } from "../bench/soak/level.mjs"
import { Tally } from "../bench/soak/Tally.mjs"

describe("levelling off", () => {
  it.each([
    ["warm-up, then noise", [10, 30, 41, 40, 42, 39, 48, 41], true],
    ["a steady leak", [40, 41, 42, 43, 44, 45, 46, 47], false],
    ["a leak that starts late", [40, 40, 40, 40, 40, 44, 48, 52], false]
  ])("%s", (_, samples, isLevel) => {
    expect(levelRow("Heap", samples, "MiB", 2).met).toBe(isLevel)
  })
})

describe("the tally", () => {
  const answer = (text, isError) => ({ id: 1, result: { content: [{ text }], isError } })
  const step = (progress) => ({ method: "notifications/progress", params: { progressToken: 1, progress } })

  it.each([
    ["the right answer", [step(1), step(2), answer("yes")], undefined],
    ["a clear error", [answer("Server 'db': The process was ended by SIGKILL", true)], undefined],
    ["two answers", [step(1), step(2), answer("yes"), answer("yes")], "A second answer"],
    ["another call's answer", [step(1), step(2), answer("no")], "wrong answer"],
    ["an unclear error", [{ id: 1, error: { message: "Internal error" } }], "wrong answer"],
    ["a repeated step", [step(1), step(1)], "out of turn"],
    ["a lost step", [step(1), answer("yes")], "1 of 2 steps"],
    ["no answer", [], "no answer"]
  ])("judges %s", (_, messages, fault) => {
    const tally = new Tally()
    const calls = new Map([[1, tally.begin({ label: "test", isRight: (text) => text === "yes", steps: 2 })]])
    for (const message of messages) tally.hear(calls, message)
    tally.failOverdue(Date.now() + 3_600_000)
    expect(tally.faults).toEqual(fault === undefined ? [] : [expect.stringContaining(fault)])
  })
})
