import { describe, expect } from "@effect/vitest"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { type Decision, PauseController } from "../../src/PauseController.js"
import { rig, scenario } from "./rig.js"

const inputSchema = {
  type: "object",
  properties: { message: { type: "string" }, limit: { type: "integer", maximum: 9 } },
  required: ["message"]
}
const outputSchema = {
  type: "object",
  properties: { rows: { type: "number" }, took: { type: "number" } },
  required: ["rows", "took"],
  additionalProperties: false
}

const edit = (args: Record<string, unknown>): Decision => ({ _tag: "Resume", args })
const mock = (result: Mcp.Result): Decision => ({ _tag: "Mock", result })
const structured = (structuredContent: unknown) => mock({ content: [], structuredContent })

const cases: ReadonlyArray<readonly [Decision, string | undefined]> = [
  [edit({ mesage: "x" }), "it has no 'mesage', but it has 'message'"],
  [edit({ message: "x", limt: 1 }), "it has no 'limt', but it has 'limit'"],
  [edit({}), 'required property "message"'],
  [edit({ message: "x", limit: 10 }), "at limit, 10 is greater than 9"],
  [edit({ message: "x", limit: "5", other: true }), undefined],
  [mock({ content: ["hi"] }), "content[0] is not a content block"],
  [mock({ content: [{ type: "text" }] }), "content[0] is not a content block"],
  [mock({ content: [], isError: "yes" }), "at isError"],
  [mock(Mcp.textResult("Done")), 'needs "structuredContent" with ["rows","took"]'],
  [structured({ rows: "1", took: 1 }), "at rows, "],
  [structured({ rows: 1, took: 1, more: 1 }), '"more"'],
  [structured({ rows: 1, took: 1 }), undefined],
  [mock(Mcp.textResult('{"rows":1,"took":2}')), undefined],
  [mock(Mcp.toolError("No")), undefined]
]

describe("an edit or a mock", () => {
  for (const [decision, problem] of cases) {
    scenario(`${JSON.stringify(decision)} is ${problem ? "refused, and the pause waits on" : "taken"}`, function* () {
      const { call, waitingPause, pauses } = yield* Effect.updateService(
        rig([{ name: "hold", action: "pause" }]),
        PauseController,
        (own) => ({ ...own, hold: (request) => own.hold({ ...request, inputSchema, outputSchema }) })
      )
      yield* Effect.fork(call("write", { message: "a" }))
      const { id } = yield* waitingPause
      const outcome = yield* Effect.either(pauses.decide(id, decision, { by: "grace" }))
      const refusal = outcome._tag === "Left" ? outcome.left.message : undefined
      expect(refusal).toEqual(problem && expect.stringContaining(problem))
      expect(yield* pauses.waiting()).toHaveLength(problem ? 1 : 0)
    })
  }

  scenario("is checked against the schema of the tool that was paused, unless it is forced", function* () {
    const { call, waitingPause, pauses, ran } = yield* rig([{ name: "hold", action: "pause" }])
    const fiber = yield* Effect.fork(call("typed"))
    const { id, inputSchema } = yield* waitingPause
    expect(inputSchema).toMatchObject({ properties: { limit: { type: "number" } } })
    const refusal = yield* Effect.flip(pauses.decide(id, edit({ limit: "x" }), { by: "grace" }))
    expect(refusal._tag).toBe("InvalidDecision")
    yield* pauses.decide(id, edit({ limit: "x" }), { by: "grace", force: true })
    expect(yield* Fiber.join(fiber)).toMatchObject({ isError: true })
    expect(ran).toEqual([])
  })
})
