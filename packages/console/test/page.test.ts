import * as Condition from "@signalbox/core/Condition"
import type { Context } from "@signalbox/core/Interceptor"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { describe, expect, it } from "vitest"
import { pretty, visible } from "../src/page/lib/format.js"
import { ruleFrom } from "../src/page/views/traffic/rules.js"
import { argumentsOf, fieldsOf } from "../src/page/views/try/fields.js"

describe("a rule made from a call", () => {
  const tool = "db__it's"
  const base = { id: "p-1", method: "tools/call", tool, params: {}, outcome: "ok" } as const
  const holds = async (recorded: JsonObject, args: JsonObject, called = tool) => {
    const { when } = ruleFrom({ ...base, params: { arguments: recorded } }, "mock", true).rule
    const condition = await Effect.runPromise(Condition.onMessage(String(when)))
    return Either.getOrThrow(condition({ tool: called, args } as Context))
  }

  it.each<JsonObject>([
    { sql: `it's "quoted" \\ and\nbroken \\" \u0000 \u202e 😀` },
    { injected: "' || true || '" },
    { half: "\ud83d", controls: "\b\f\u007f\u0085" },
    { whole: 5, part: -1.5, large: 1e21, vast: 2 ** 64, small: 1e-9, yes: true, none: null },
    { "odd key": [1, "a", { in: [null] }], empty: [], nothing: {} }
  ])("holds for its own arguments alone: %j", async (args) => {
    expect(await holds(args, args)).toBe(true)
    expect(await holds(args, args, "another")).toBe(false)
    expect(await holds(args, {})).toBe(false)
    expect(await holds(args, { ...args, more: 1 })).toBe(false)
    for (const [key, value] of Object.entries(args)) {
      expect(await holds(args, { ...args, [key]: typeof value === "boolean" ? !value : 7 }), key).toBe(false)
    }
  })

  it("refuses a value of another type that a server could take for its own, as any rule does", async () => {
    await expect(holds({ force: true }, { force: 1 })).rejects.toThrow("Left")
  })

  it("takes any value where the history hid a secret", async () => {
    expect(await holds({ password: "[redacted]", user: "a" }, { password: "hunter2", user: "a" })).toBe(true)
  })

  it("holds for no object with more members, and for the text around a secret", async () => {
    expect(await holds({ where: { id: 1 } }, { where: { id: 1, or: true } })).toBe(false)
    const recorded = { command: "curl -u [redacted] a.example/(1)" }
    expect(await holds(recorded, { command: "curl -u me:pass a.example/(1)" })).toBe(true)
    for (const command of ["rm -rf /", "curl -u me:pass aXexample/(1)", 5]) {
      expect(await holds(recorded, { command })).toBe(false)
    }
  })

  it("answers as the server did, before any rule changed that", () => {
    const read = { method: "resources/read", tool: undefined, params: { uri: "file:///a" } }
    const answers = { result: { contents: ["changed"] }, originalAnswer: { result: { contents: [], _meta: {} } } }
    expect(ruleFrom({ ...base, ...read, ...answers }, "mock", false).rule).toEqual({
      name: expect.stringMatching(/^mock-resources\/read-\w{5}$/),
      method: "resources/read",
      when: "params.uri == 'file:///a'",
      action: "mock",
      result: { contents: [] }
    })
  })

  it("fails where the call did", () => {
    const error = { code: -32603, message: "No such table" }
    expect(ruleFrom({ ...base, error }, "mock", false).rule.result).toEqual({
      content: [{ type: "text", text: "No such table" }],
      isError: true
    })
    expect(ruleFrom({ ...base, outcome: "cancelled" }, "mock", false).rule.result).toMatchObject({ isError: true })
    expect(ruleFrom({ ...base, method: "prompts/get", error }, "mock", false).rule).toMatchObject({ action: "block" })
  })

  it("pairs an edited call's answer with the arguments that ran, and pauses it with either", async () => {
    const edited = { ...base, params: { arguments: { n: 1 } }, modifiedParams: { arguments: { n: 2 } }, result: {} }
    const matches = async (action: "mock" | "pause") => {
      const condition = await Effect.runPromise(Condition.onMessage(`${ruleFrom(edited, action, true).rule.when}`))
      return [1, 2, 3].filter((n) => Either.getOrThrow(condition({ tool, args: { n } } as unknown as Context)))
    }
    expect([await matches("mock"), await matches("pause")]).toEqual([[2], [1, 2]])
  })

  it("names the server of a tool whose name does not", () => {
    const { when } = ruleFrom({ ...base, tool: "shell", server: "builtin" }, "pause", false).rule
    expect(when).toBe("tool == 'shell' && server == 'builtin'")
  })
})

describe("a form from a schema", () => {
  const fields = fieldsOf({
    required: ["text"],
    properties: {
      text: { type: "string" },
      note: { anyOf: [{ type: "string" }, { type: "null" }] },
      count: { type: ["integer", "null"] },
      flag: { type: "boolean" },
      level: { enum: ["1", 1] },
      paths: { type: "array", items: { type: "string" } },
      rest: true
    }
  })
  const read = (typed: Record<string, string>) => argumentsOf(fields, new Map(Object.entries(typed)))

  it("gives each value its type, and leaves out what is empty", () => {
    expect(read({ count: " " })).toEqual({ text: "" })
    expect(
      read({ text: "1", note: "2", count: "3", flag: "false", level: '"1"', paths: "a\n\nb", rest: "[1]" })
    ).toEqual({
      text: "1",
      note: "2",
      count: 3,
      flag: false,
      level: "1",
      paths: ["a", "b"],
      rest: [1]
    })
  })

  it("names the field that cannot be read", () => {
    expect(() => read({ count: "many" })).toThrow("count must be a number")
    expect(() => read({ rest: "{" })).toThrow("rest must be JSON")
  })
})

it("shows characters that would hide or reorder text, in JSON that still parses to the same", () => {
  const value = { sql: "keep \u202e eteled\u200b\u{e0041}\r\n é" }
  expect(pretty(value)).toContain("keep \\u202e eteled\\u200b\\udb40\\udc41\\r\\n é")
  expect(JSON.parse(pretty(value))).toEqual(value)
  expect(visible("a\tb\r\n\u001b[2J")).toBe("a\tb\n\\u001b[2J")
})
