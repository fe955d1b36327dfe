import { describe, expect, it } from "@effect/vitest"
import { contradictions } from "../../src/internal/decodeJsonStrings.js"
import { rig, scenario, textOf } from "./rig.js"

const cases = (all: ReadonlyArray<readonly [when: string, args: Record<string, unknown>, outcome: string]>) => {
  for (const [when, args, outcome] of all) {
    scenario(`${when} with ${JSON.stringify(args).slice(0, 40)} gives ${outcome}`, function* () {
      const { call, ran } = yield* rig([{ name: "it", action: "block", when }])
      const text = textOf(yield* call("write", args))
      expect(ran.length > 0 ? "ran" : text).toContain(outcome)
    })
  }
}

describe("a value that only looks like the literal", () =>
  cases([
    ...["True", " yes", "on", "1", 1, 2, [true]].map(
      (force) => ["args.force == true", { force }, "Send a boolean"] as const
    ),
    ["args.?dry.orValue(true) != true", { dry: "false" }, "Send a boolean"],
    ["args.ids.exists(id, 7 == id)", { ids: [1, "7.0"] }, "Send a number"],
    ["args.env in ['prod', 'live']", { env: ["prod"] }, "Send a string"],
    ["args.force in [true, 'true']", { force: "true" }, "Blocked"],
    ["args.force == true", { force: "auto" }, "ran"],
    ["args.force == true", { force: false }, "ran"],
    ["args.id == 7", { id: "8" }, "ran"],
    ["args.force == true && tool.startsWith('other')", { force: 1 }, "ran"]
  ]))

describe("a condition's cost", () => {
  const many = Array.from({ length: 50_000 }, (_, index) => index)
  const long = "a".repeat(1_000_000)
  cases([
    ["args.list.exists(a, a < 0 || a > args.list.size())", { list: many }, "ran"],
    ["args.list.exists(a, args.list.exists(b, a + b < 0))", { list: many }, "steps"],
    ["!args.list.all(a, args.list.all(b, a + b >= 0)) || false", { list: many }, "steps"],
    ["args.list.map(a, args.list.filter(b, true)).size() == 0", { list: many }, "steps"],
    ["args.list.exists(a, !(a in args.list))", { list: many }, "steps"],
    ["args.list.exists(a, args.long.contains('b'))", { list: many, long }, "steps"],
    ["args.list.exists(a, a.missing || false)", { list: many }, "steps"],
    ["args.long.matches('b')", { long }, "ran"],
    ["args.long.matches(args.pattern)", { long, pattern: "(a|b){900}c" }, "steps"]
  ])

  scenario("is counted afresh for each message", function* () {
    const { call, ran } = yield* rig([
      { name: "it", action: "block", when: "args.l.exists(a, args.l.exists(b, b < 0))" }
    ])
    yield* call("write", { l: many })
    yield* call("write", { l: [1] })
    expect(ran).toEqual([{ l: [1] }])
  })
})

scenario("arguments that rules cannot see do not run", function* () {
  const { request, ran } = yield* rig([{ name: "it", action: "block", when: "has(args.force)" }])
  for (const params of [{ arguments: [{ force: true }] }, { arguments: "force" }, { Arguments: { force: true } }]) {
    expect(textOf(yield* request("tools/call", { name: "write", ...params }))).toMatch(/^Invalid arguments: /)
  }
  expect(ran).toEqual([])
})

const schema = {
  type: "object",
  $defs: { flag: { anyOf: [{ type: "boolean" }, { type: "null" }] } },
  properties: {
    force: { $ref: "#/$defs/flag" },
    mode: { enum: ["a", "b"] },
    rows: { type: "array", items: { type: "object", properties: { id: { type: "integer" } } } },
    pair: { type: "array", prefixItems: [{ type: "string" }], items: { type: "number" } },
    odd: { type: "bool" },
    any: {}
  }
}

it.each([
  [{ force: "banana" }, ["'force' must be of type boolean or null, not string"]],
  [
    { mode: 1, rows: [{ id: "x" }] },
    ["'mode' must be of type string, not number", "'rows.0.id' must be of type integer, not string"]
  ],
  [{ FORCE: true, rowſ: [] }, ["'FORCE' must be written 'force'", "'rowſ' must be written 'rows'"]],
  [{ force: true, mode: null, rows: [{ id: 1 }], pair: ["a", 1], odd: true, any: [1], other: 1 }, []]
])("%j contradicts its schema in %j", (args, expected) => {
  expect(contradictions(args, schema)).toEqual(expected)
})
