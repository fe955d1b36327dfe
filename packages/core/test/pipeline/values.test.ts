import { describe, expect } from "@effect/vitest"
import * as Mcp from "@signalbox/protocol/Mcp"
import { type JsonObject, parseJson, printJson } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import { it } from "vitest"
import * as Interceptor from "../../src/Interceptor.js"
import { carryOver } from "../../src/internal/results/forms.js"
import { checkerOf } from "../../src/internal/results/outputSchema.js"
import { on, rig, scenario, textOf } from "./rig.js"

describe("an interceptor that sees plain numbers", () => {
  const rows = '{"rows":[{"id":9007199254740992,"n":1.0},{"id":9007199254740993,"n":1e400}]}'
  const editing = (edit: (rows: ReadonlyArray<JsonObject>) => unknown) =>
    on("request", "edit", ({ message, args }) =>
      Interceptor.Modify({ params: { ...message.params, arguments: { rows: edit(args.rows as Array<JsonObject>) } } })
    )

  scenario("keeps the digits of what it copies", function* () {
    const { call, ran } = yield* rig([editing((all) => all.map((row) => ({ ...row })))])
    yield* call("write", parseJson(rows))
    expect(printJson(ran[0])).toBe(rows)
  })

  scenario("keeps the digits of what it picks", function* () {
    const { call, ran } = yield* rig([editing((all) => all.slice(1))])
    yield* call("write", parseJson(rows))
    expect(printJson(ran[0])).toBe('{"rows":[{"id":9007199254740993,"n":1e400}]}')
  })

  scenario("is refused if it moves one of two numbers that round alike, unless it asks for exact ones", function* () {
    const moves = editing((all) => all[1]?.id)
    const { call, ran, registration } = yield* rig([moves])
    expect(textOf(yield* call("write", parseJson(rows)))).toContain("exactNumbers: true")
    yield* registration.replace([{ ...moves, exactNumbers: true }])
    yield* call("write", parseJson(rows))
    expect(printJson(ran)).toBe('[{"rows":9007199254740993}]')
  })
})

describe("an edit of one form", () => {
  const image = { type: "image", data: "AA==", mimeType: "image/png" }
  const text = (words: string) => ({ type: "text", text: words })
  const attached = (words: string) => ({ type: "resource", resource: { uri: "a:b", text: words } })
  const structuredContent = { name: "Ada", pin: 4711, tags: ["x"] }
  const before = { content: [text("Ada has 4711, not 47110."), image, attached('{"code":4711}')], structuredContent }

  it("leaves the other alone if it only adds", () => {
    for (const added of [
      { content: [...before.content, text("PS")] },
      { structuredContent: { ...structuredContent, n: 1 } }
    ]) {
      expect(carryOver(before, { ...before, ...added })).toEqual({ ...before, ...added })
    }
  })

  it("replaces every block that has text, and keeps images", () => {
    const { content } = carryOver(before, { ...before, structuredContent: { name: "Ada" } })
    expect(content).toEqual([text('{"name":"Ada"}'), image])
  })

  it("unwraps text that the structured content only wrapped", () => {
    const wrapped = { ...Mcp.textResult("old"), structuredContent: { result: "old" } }
    expect(carryOver(wrapped, { ...wrapped, structuredContent: { result: "new" } }).content).toEqual([text("new")])
  })

  it("takes the structured content along if it removes all text", () => {
    expect(carryOver(before, { ...before, content: [] })).toEqual({ content: [] })
  })

  it("hides whole values in prose and in other JSON if it conceals", () => {
    const after = { ...before, structuredContent: { ...structuredContent, pin: "***" } }
    expect(carryOver(before, after, true).content).toEqual([
      text("Ada has [redacted], not 47110."),
      image,
      attached('{"code":"[redacted]"}')
    ])
  })
})

scenario("a condition on `text` reads the structured content of a result that has no text", function* () {
  const result = Mcp.textResult("Withheld")
  const { call } = yield* rig([
    { name: "it", phase: "response", when: "text.contains('4711')", action: "modify", result }
  ])
  expect(yield* call("answer", { content: [], structuredContent: { pin: 4711 } })).toEqual(result)
})

describe("an output schema", () => {
  scenario("finds the parts that do not fit, at any depth", function* () {
    const row = { type: "object", properties: { "a/b": { type: ["number", "null"] } } }
    const checker = yield* checkerOf({ type: "object", properties: { rows: { type: "array", items: row } } })
    const value = { rows: [{ "a/b": 1 }, { "a/b": "[redacted]" }] }
    expect(checker.replaceMisfits(value, undefined)).toEqual({ rows: [{ "a/b": 1 }, {}] })
    expect(checker.replaceMisfits(value, null)).toEqual({ rows: [{ "a/b": 1 }, { "a/b": null }] })
  })

  scenario("that is unusable fits nothing", function* () {
    expect(yield* Effect.map(checkerOf({ $ref: "#/nowhere" }), (checker) => checker.fits({}))).toBe(false)
  })
})
