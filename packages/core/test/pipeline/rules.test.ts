import { describe, expect, it } from "@effect/vitest"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as TestClock from "effect/TestClock"
import * as Condition from "../../src/Condition.js"
import { InterceptorChain } from "../../src/InterceptorChain.js"
import * as Rules from "../../src/Rules.js"
import type { Entry } from "../../src/TapeRecorder.js"
import { rig, scenario, textOf } from "./rig.js"

const block = (when: string): Rules.Rule => ({ name: "it", action: "block", when })

describe("a condition", () => {
  const args = { n: 500, half: 0.5, sql: "x;\nDROP y", pin: "hunter2", none: null, odd: { constructor: "", list: [1] } }
  const cases: ReadonlyArray<readonly [string, boolean | string]> = [
    ["args.n == 500 && args.n in [1, 500] && args.n > 100 && args.half < 1", true],
    ["args.n + 1 == 501 && 2 * args.half == 1 && args.n % 7 == 3 && args.n / 1000 == 0.5 && 501 - args.n == 1", true],
    ["args.n != 500 || args.sql == 1 || args.none != null", false],
    ["args.sql.matches('(?i)\\\\bdrop\\\\b') && matches(tool, '^wr') && args.pin.matches(args.pin)", true],
    ["args.odd.list[0] == 1 && args.odd.constructor == ''", true],
    ["args.?absent.orValue(101) > 100 && !has(args.absent)", true],
    ["method == 'tools/call' && params.name == tool && server == '' && !readOnly && origin == 'client'", true],
    [
      "[principal, client, session, transport, direction] == ['ada', 'agent', 'session', 'memory', 'client-to-server']",
      true
    ],
    ["result == {} && error == {} && !isError && text == ''", true],
    ["model == '' && provider == '' && files == [] && cost == 0 && tokens == 0", true],
    ["args.absent > 1 && tool == 'other'", false],
    ["tool == 'other' || args.n > 1", true],
    ["args.absent > 1", "args.absent is missing"],
    ["args[args.pin] == 1", "args[args.pin] is missing"],
    ["args.pin > 1", "args.pin > 1 cannot be evaluated: no such overload"],
    ["args['n'].startsWith('it\\'s hunter2')", "args['n'].startsWith('…') cannot be evaluated"],
    ["bool(args.pin)", "bool(args.pin) cannot be evaluated"],
    ["args.n.matches('5')", "args.n cannot be evaluated: matches() needs a string"],
    ["tool.matches(args.pin + '(')", "it is not an RE2 pattern"],
    ["args.pin", "args.pin is neither true nor false"]
  ]
  for (const [when, expected] of cases) {
    scenario(`${when} gives ${expected}`, function* () {
      const { call, ran } = yield* rig([block(when)])
      const text = textOf(yield* call("write", args))
      expect(ran).toHaveLength(expected === false ? 1 : 0)
      if (expected === false) return
      expect(text).toContain(expected === true ? "Blocked by rule 'it'" : expected)
      expect(text).not.toContain("hunter2")
    })
  }

  scenario("matches in linear time", function* () {
    const { call, ran } = yield* rig([block("args.text.matches('^(a+)+$')")])
    yield* call("write", { text: `${"a".repeat(50_000)}!` })
    expect(ran).toHaveLength(1)
  })

  scenario("sees a consultation's model, files and cost", function* () {
    const when = "model == 'o3' && cost > 1 && files.exists(file, file.endsWith('.pem'))"
    const { request } = yield* rig([{ ...block(when), method: "signalbox/consult" }])
    const refusal = yield* Effect.flip(request("signalbox/consult", { model: "o3", cost: 1.5, files: ["a.pem"] }))
    expect(refusal.message).toContain("Blocked by rule 'it'")
  })

  scenario("on an entry also sees how the call went", function* () {
    const { call, entries } = yield* rig([block("tool == 'write'")])
    yield* Effect.all([call("write"), call("read", { n: 1 })])
    const recorded = yield* entries
    const matching = (source: string) =>
      Effect.map(Condition.onEntry(source), (holds) => recorded.map((entry) => Either.getOrThrow(holds(entry))))
    expect(yield* matching("outcome == 'blocked' && 'it' in rules && isError")).toEqual([true, false])
    expect(yield* matching("readOnly && args.n == 1 && text.contains('n')")).toEqual([false, true])
    const general = "duration < 1 && kind == 'call' && parent != id && time < timestamp('2000-01-01T00:00:00Z')"
    expect(yield* matching(general)).toEqual([true, true])
    expect(yield* Effect.flip(Condition.onMessage("true && outcome == 'ok'"))).toMatchObject({ offset: 8 })
  })
})

describe("a rule that could not work is refused at load", () => {
  const cases: ReadonlyArray<readonly [object, string, string]> = [
    [{ when: "args.a == 1 && tol == 'x'" }, "when", "Unknown variable 'tol' (at character 16). Did you mean 'tool'?"],
    [{ when: "tool == db_query" }, "when", "Text needs quotes"],
    [{ when: "tool ==" }, "when", "(at character 8)"],
    [{ when: "tool.startswith('a')" }, "when", "no matching overload"],
    [{ when: "args.sql.match('a')" }, "when", "Did you mean 'matches'?"],
    [{ when: "server == 'db' and has(args.sql)" }, "when", "as &&, || and !"],
    [{ when: "tool = 'this and that'" }, "when", "Compare with == or !="],
    [{ when: "tool.matches('(?=a)')" }, "when", "(at character 14)"],
    [{ when: "tool" }, "when", "must be true or false"],
    [{ when: `tool == '${"a".repeat(10_000)}'` }, "when", "10000 characters at most"],
    [{ name: "first" }, "name", "An earlier rule has this name"],
    [{ method: "tool/call" }, "method", "Did you mean 'tools/call'?"],
    [{ method: "tools/*" }, "method", 'Write one method or "*"'],
    [{ method: "notifications/message", phase: "response" }, "phase", "has no response"],
    [{ phase: "notification" }, "phase", "Name the notification"],
    [{ action: "modify" }, "action", "Give the changes"],
    [{ action: "modify", phase: "response" }, "action", "Give the changes"],
    [{ action: "modify", result: {} }, "result", '"phase": "response"'],
    [{ action: "modify", phase: "response", args: {} }, "args", "too late"],
    [{ action: "pause", phase: "response", detachAfter: 1 }, "detachAfter", "run the call twice"],
    [{ action: "mock", result: { text: "Sent" } }, "result", 'needs a "content" list'],
    [{ action: "redact" }, "action", 'Give "patterns" or "fields"'],
    [{ action: "redact", patterns: ["("] }, "patterns", "missing closing )"],
    [{ action: "limit", max: 0, per: 1 }, "max", "from 1 to"],
    [{ action: "limit", max: 1, per: 0 }, "per", "longer than 0"]
  ]
  it.each(cases)("%j", async (fields, field, words) => {
    const rules = [{ name: "first" }, { name: "it", ...fields }].map((rule) => ({ action: "block", ...rule }))
    const error = await Effect.runPromise(Effect.flip(Rules.compile(rules as Array<Rules.Rule>)))
    expect(error).toMatchObject({ index: 1, field, message: expect.stringContaining(words) })
  })
})

describe("a rule", () => {
  scenario("is one interceptor under its name, unless it is switched off", function* () {
    const chain = Effect.map(InterceptorChain, ({ current }) => current().map(({ name }) => name))
    const rules = [block("true"), { ...block("broken ("), name: "off", enabled: false }]
    expect(yield* Effect.provide(chain, Rules.layer(rules))).toEqual(["it"])
  })

  scenario("applies to tool calls only, unless it names a method or a phase", function* () {
    const { call, request, notify, registration } = yield* rig()
    const stopped = Effect.fnUntraced(function* (fields: Pick<Rules.Rule, "method" | "phase">) {
      yield* registration.replace(yield* Rules.compile([{ ...block("true"), ...fields }]))
      const text = textOf(yield* call("write"))
      return [
        text.startsWith("Blocked") && (text.includes("ran") ? "response" : "call"),
        Either.isLeft(yield* Effect.either(request("tools/list"))) && "list",
        (yield* notify("notifications/custom")).length === 0 && "notification"
      ].filter(Boolean)
    })
    expect(yield* stopped({})).toEqual(["call"])
    expect(yield* stopped({ phase: "response" })).toEqual(["response"])
    expect(yield* stopped({ method: "tools/list" })).toEqual(["list"])
    expect(yield* stopped({ method: "notifications/custom" })).toEqual(["notification"])
    expect(yield* stopped({ method: "*" })).toEqual(["call", "list", "notification"])
    expect(yield* stopped({ method: "*", phase: "request" })).toEqual(["call", "list"])
  })

  scenario("caps a limit, and tells the agent without giving away text", function* () {
    const when = "!has(args.limit) || args.limit > 100"
    const cap: Rules.Rule = { name: "cap", action: "modify", when, args: { limit: 100, key: "hunter2", force: null } }
    const { call, ran } = yield* rig([cap])
    const told = textOf(yield* call("write", { limit: 500, force: true })).split("\n")[1]
    expect(told).toBe("Rule 'cap' edited this call: set limit to 100, changed key, removed force.")
    yield* Effect.all([call("write"), call("write", { limit: 5 })])
    expect(ran.map(({ limit }) => limit)).toEqual([100, 100, 5])
  })

  scenario("that changes nothing leaves no trace", function* () {
    const { call, entries } = yield* rig([{ name: "same", action: "modify", args: { a: { b: 1 }, c: null } }])
    expect(textOf(yield* call("write", { a: { b: 1 } }))).toBe('{"a":{"b":1}}')
    expect(yield* entries).toMatchObject([{ decisions: [], modifiedParams: undefined }])
  })

  scenario("patches parameters, and final results only", function* () {
    const { call } = yield* rig([
      { name: "rename", action: "modify", when: "tool == 'old'", params: { name: "read" }, notice: false },
      { name: "stamp", action: "modify", phase: "response", result: { _meta: { seen: true } } }
    ])
    expect(yield* call("old")).toEqual({ ...Mcp.textResult("{}"), _meta: { seen: true } })
    expect(yield* call("asks")).not.toHaveProperty("_meta")
    expect((yield* Effect.flip(call("absent"))).message).toContain("Unknown tool")
  })

  scenario("limits each principal in a sliding window, in which refusals do not count", function* () {
    const { call } = yield* rig([{ name: "rate", action: "limit", max: 2, per: "1 minute" }])
    const attemptAt = (seconds: number, principal?: string) =>
      Effect.andThen(TestClock.setTime(seconds * 1000), Effect.map(call("write", {}, {}, principal), textOf))
    expect([yield* attemptAt(0), yield* attemptAt(40), yield* attemptAt(45, "bob")]).toEqual(["{}", "{}", "{}"])
    expect(yield* attemptAt(50)).toBe(
      "Blocked by rule 'rate': the rate limit of 2 per 1m is reached. Try again in 10s."
    )
    expect(yield* attemptAt(60)).toBe("{}")
    expect(yield* attemptAt(61)).toContain("Try again in 39s")
    expect([yield* attemptAt(500), yield* attemptAt(500)]).toEqual(["{}", "{}"])
  })
})

describe("redact", () => {
  const hide = { name: "hide", action: "redact", patterns: ["sk-\\w+"], fields: ["password"] } satisfies Rules.Rule

  scenario("hides arguments from the tool and the tape", function* () {
    const { call, ran, entries } = yield* rig([{ ...hide, replacement: "$0" }])
    yield* call("write", { type: "a sk-one b sk-two", deep: [{ PassWord: { pin: "hunter2" } }], n: 1 })
    expect(ran).toEqual([{ type: "a $0 b $0", deep: [{ PassWord: "$0" }], n: 1 }])
    expect(JSON.stringify(yield* entries)).not.toMatch(/sk-|hunter2/)
  })

  scenario("hides a result in all its forms, and leaves it well formed", function* () {
    const stamp: Rules.Rule = { name: "stamp", action: "modify", phase: "response", result: { stamped: true } }
    const { call, entries } = yield* rig([stamp, { ...hide, patterns: ["sk-\\w+", "image"], phase: "response" }])
    const image = { type: "image", mimeType: "image/png", data: "imageAAA" }
    const formsOf = (user: object) => ({
      content: [{ type: "text", text: JSON.stringify(user) }, image],
      structuredContent: user
    })
    const hidden = { ...formsOf({ password: "[redacted]", note: "[redacted]" }), stamped: true }
    expect(yield* call("answer", formsOf({ password: "hunter2", note: "sk-one" }))).toEqual(hidden)
    expect(yield* entries).toMatchObject([{ result: hidden, originalAnswer: undefined }])
    expect((yield* Effect.flip(call("sk-tool"))).message).toContain("Unknown tool '[redacted]'")
  })

  const texts: Record<string, (value: unknown) => string> = {
    "JSON Lines": (password) => `{"id":12345678901234567891}\n${JSON.stringify({ password })}\n{"cut":`,
    "JSON after a heading": (Password) => `The 5" user's row:\n${JSON.stringify({ Password, n: 1 }, null, 2)}\nDone`,
    "JSON in JSON": (password) => JSON.stringify({ a: JSON.stringify({ b: JSON.stringify({ password, n: 1 }) }) }),
    "JSON with an escaped key": (password) => `{"pass\\u0077ord" : ${JSON.stringify(password)}, "n": 1.0}`,
    "coloured JSON": (password) => `\x1b[34m"password"\x1b[0m: \x1b[32m${JSON.stringify(password)}\x1b[0m, "n": 1`
  }

  for (const [form, write] of Object.entries(texts)) {
    scenario(`hides a field of any type in ${form}, and changes nothing else`, function* () {
      const replacement = 'a "gap"'
      const { call, ran } = yield* rig([{ ...hide, replacement }])
      const values = ['a"b\\', 12, null, ["x", ["]"]], { pin: { y: "}" } }]
      yield* call("write", { texts: values.map(write) })
      expect(ran).toEqual([{ texts: values.map(() => write(replacement)) }])
    })
  }

  scenario("keeps JSON in a text valid when a pattern matches a number", function* () {
    const { call, ran } = yield* rig([{ ...hide, patterns: ["\\d{6}"] }])
    yield* call("write", { json: '{"a":123456,"b":[-0.1234567,7],"c":"x 123456"}', text: "code: 123456" })
    expect(ran).toEqual([
      { json: '{"a":"[redacted]","b":["[redacted]",7],"c":"x [redacted]"}', text: "code: [redacted]" }
    ])
  })

  scenario("hides a pattern in keys and under escapes, and loses no member", function* () {
    const { call, ran } = yield* rig([{ ...hide, patterns: ["\\b\\w+@\\w+"] }])
    yield* call("write", { "al@x": 1, "bo@x": 2, text: '{"to":"1\\nal\\u0040x"}', url: "/?to=al%40x" })
    expect(ran).toEqual([
      { "[redacted]": 1, "[redacted] 2": 2, text: '{"to":"1\\n[redacted]"}', url: "/?to=[redacted]" }
    ])
  })

  scenario("refuses JSON that is escaped too often to be read", function* () {
    const { call, ran } = yield* rig([hide])
    const text = Array.from({ length: 10 }).reduce((inner) => JSON.stringify(inner), { password: "hunter2" })
    expect(JSON.stringify(yield* Effect.either(call("write", { text })))).toContain("nests too deep")
    expect(ran).toEqual([])
  })

  scenario("leaves alone a message with nothing to hide", function* () {
    const { call, entries } = yield* rig([hide, { ...hide, name: "back", phase: "response" }])
    yield* call("write", { list: ["{ not JSON", '{ "a": 1 }'] })
    expect(yield* entries).toMatchObject([{ decisions: [] }])
  })
})

describe("a rehearsal", () => {
  scenario("tells what each rule would have done, and waits for nothing", function* () {
    const { call, notify, entries } = yield* rig()
    for (const args of [{ sql: "drop" }, { sql: "select", limit: 500 }, {}, { sql: "select" }])
      yield* call("write", args)
    yield* Effect.all([call("read"), notify("notifications/custom")])
    const rehearse = yield* Rules.rehearse([
      { name: "no-drop", action: "block", when: "tool == 'write' && args.sql == 'drop'", reason: "No" },
      { name: "fake", action: "mock", when: "readOnly", result: { content: [] } },
      { name: "cap", action: "modify", when: "has(args.limit)", args: { limit: 100 } },
      { name: "hold", action: "pause", when: "has(args.limit) && args.limit == 100" },
      { name: "slow", action: "delay", method: "notifications/custom", duration: "1 hour" },
      { name: "rate", action: "limit", max: 1, per: "1 minute" },
      { name: "hide", action: "redact", phase: "response", patterns: ["select"] }
    ])
    const recorded = yield* entries
    const verdicts = recorded.map(rehearse)
    expect(verdicts.map((all) => all.map(({ rule, action }) => `${rule} ${action}`))).toEqual([
      ["no-drop block"],
      ["cap modify", "hold pause", "hide redact"],
      ["no-drop fail"],
      ["rate limit"],
      ["fake mock"],
      ["slow delay"]
    ])
    expect(verdicts[1]?.[0]?.message?.params.arguments).toEqual({ sql: "select", limit: 100 })
    expect(rehearse({ ...(recorded[3] as Entry), at: 60_000 })).toMatchObject([{ rule: "hide" }])
  })
})

it.effect("refuses a length of time that is none, which would fail every call", () =>
  Effect.gen(function* () {
    const pasted: Rules.Rule = JSON.parse('{ "name": "slow", "action": "delay", "duration": "soon" }')
    expect(yield* Effect.flip(Rules.compile([pasted]))).toMatchObject({ field: "duration" })
  })
)
