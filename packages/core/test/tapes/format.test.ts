import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Fc from "effect/FastCheck"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import * as Stream from "effect/Stream"
import { weigh } from "../../src/internal/tape/encode.js"
import { stabilise } from "../../src/internal/tape/stabilise.js"
import * as Redaction from "../../src/Redaction.js"
import * as Replay from "../../src/Replay.js"
import * as Tape from "../../src/Tape.js"
import type { Entry } from "../../src/TapeRecorder.js"
import { call, entry, said } from "./entries.js"

const write = (entries: ReadonlyArray<Entry>, options?: Tape.Options) =>
  Effect.runSync(Stream.mkString(Tape.encode(Stream.fromIterable(entries), options)))

const quietly = <A, E>(effect: Effect.Effect<A, E>) =>
  Effect.runSync(Effect.either(Logger.withMinimumLogLevel(effect, LogLevel.None)))

const read = (text: string) =>
  Either.map(quietly(Stream.runCollect(Tape.entries(Tape.decode(text)))), (all) => [...all])

const traffic = (run: string, at: number) => [
  entry({ parent: run, kind: "notification", method: "notifications/progress", direction: "server-to-client", at }),
  call("write", { b: 1, a: "é" }, said("ok"), {
    ...{ id: run, at, session: run, server: "db", principal: "bea", origin: "model", readOnly: true },
    modifiedParams: { name: "write" },
    originalAnswer: { error: { code: 1, message: "no" } },
    decisions: [{ rule: "r", phase: "request", action: "pause", pause: { id: run, outcome: "resumed", by: "al" } }]
  })
]

describe("the tape format", () => {
  it("reads back what was written, with its own ids", () => {
    const [part, whole] = traffic("x", 1e12)
    expect(Either.getOrThrow(read(write(traffic("x", 1e12))))).toEqual([
      { ...part, id: "line 2", parent: "1", frame: 2 },
      { ...whole, id: "1", session: "1", frame: 3 }
    ])
  })

  it("gives the same bytes for the same traffic when stable", () => {
    expect(write(traffic("x", 1), { stable: true })).toBe(write(traffic("y", 2), { stable: true }))
    expect(write(traffic("x", 1))).toContain('"params":{"arguments":{"a":"é","b":1},"name":"write"}')
  })

  it("sorts the calls whose order meant nothing, and no others", () => {
    const at = (time: number, tool: string, answer: string, more: Partial<Entry> = {}) =>
      call(tool, {}, said(answer), { at: time, durationMs: 5, ...more })
    const readOnly = { readOnly: true }
    const stable = (entries: ReadonlyArray<Entry>) => write(stabilise(entries), { stable: true })
    const part = entry({ parent: "z", kind: "notification", method: "notifications/progress" })
    const later = [at(20, "insert", "3"), at(30, "delete", "4")]
    const first = [part, at(1, "z", "1", { id: "z" }), at(2, "y", "2"), ...later]
    const second = [at(1, "y", "2"), part, at(2, "z", "1", { id: "z" }), ...later]
    const reads = [at(40, "b", "6", readOnly), at(50, "a", "5", readOnly), at(60, "b", "0", readOnly)]
    expect(stable([...first, ...reads])).toBe(stable([...second, ...reads]))
    expect(
      stable([...first, ...reads])
        .match(/progress|(?<="text":")\d/g)
        ?.join()
    ).toBe("2,progress,1,3,4,5,6,0")
  })

  it("numbers the conversations that Signalbox named, also where they are continued", () => {
    const talk = (id: string) =>
      [{}, { session_id: id }].map((args, at) =>
        call("chat", args, { ...said(`session_id: ${id}`), structuredContent: { session_id: id } }, { at: at * 9 })
      )
    const [one, two] = ["0123456789ab", "ba9876543210"].map((id) => write(stabilise(talk(id)), { stable: true }))
    expect(one).toBe(two)
    expect(one?.match(/conversation-1/g)).toHaveLength(5)
  })

  const header = write([])

  it.each([
    ["", "is empty"],
    ['{"method":"ping"}\n', "is not a tape"],
    ['{"signalbox":"tape","version":2}\n', "has format version 2, and this Signalbox knows only up to 1"],
    ['{"signalbox":"tape"}\n', '"version" is missing'],
    [`${header}\n{"method"\n`, "damaged at line 3"],
    [`${header}{"method":"a","run":{"at":"noon"}}`, '"run.at" is missing or has the wrong form'],
    [`${header}{"method":"a","params":{"a":${"[".repeat(400)}${"]".repeat(400)}}}`, "nests more than 300 deep"]
  ])("refuses a bad tape: %#", (text, message) => {
    expect(Either.getOrThrow(Either.flip(read(text))).message).toContain(message)
  })

  it("opens up to its last whole line wherever it is cut, and tells of gaps", () => {
    const text = `${header}{"lost":3}\n${write(traffic("x", 1))}`
    for (let end = header.length; end <= text.length; end += 5) {
      const whole = text.slice(0, end + 1).match(/"method".*\n/g) ?? []
      expect(Either.getOrThrow(read(text.slice(0, end)))).toHaveLength(whole.length)
    }
    expect([...Effect.runSync(Stream.runCollect(Tape.decode(text)))]).toContainEqual({ _tag: "Gap", lost: 3 })
  })

  it("either loads a mangled tape or names the fault", () => {
    const asking = { resultType: "input_required", inputRequests: { q: { method: "elicitation/create" } } }
    const list = entry({ method: "tools/list", result: { tools: [{ name: "a" }] } })
    const text = write([...traffic("x", 1), list, call("ask", {}, asking)])
    const values = [...text.matchAll(/(?<=:)(?:"[^"]*"|\d+|\{[^{}]*\}|\[[^[\]]*\])/g)]
    const replaced = Fc.tuple(Fc.constantFrom(...values), Fc.json({ maxDepth: 2 })).map(
      ([old, value]) => text.slice(0, old.index) + value + text.slice(old.index + old[0].length)
    )
    const spliced = Fc.tuple(Fc.nat(text.length), Fc.nat(20), Fc.string({ unit: "binary", maxLength: 3 })).map(
      ([at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut)
    )
    const loads = (mangled: string) =>
      Either.match(quietly(Replay.make(Tape.decode(mangled))), {
        onLeft: (error) => /at line \d+|not a tape|version/.test(error.message),
        onRight: () => true
      })
    Fc.assert(Fc.property(Fc.oneof(replaced, spliced), loads), { seed: 5, numRuns: 200 })
  })

  it("weighs an entry by its size", () => {
    expect(weigh(call("a", { list: ["x".repeat(5000)] }, said("y".repeat(5000)))) / 10_000).toBeCloseTo(1, 0)
  })
})

describe("redaction", () => {
  const redaction = Redaction.make(['known "value"/1', "tiny"])
  const tail = "a1B2".repeat(9)

  it.each([
    ['is known "value"/1.', "is [redacted]."],
    [JSON.stringify({ a: 'known "value"/1' }), '{"a":"[redacted]"}'],
    [`?q=${encodeURIComponent('known "value"/1')}`, "?q=[redacted]"],
    [`key sk-proj-${tail}, ghp_${tail} and AIza${tail}`, "key [redacted], [redacted] and [redacted]"],
    [`AKIA${"AB23".repeat(4)} eyJ${tail}.${tail}.${tail}`, "[redacted] [redacted]"],
    [`{"log":"first\\nghp_${tail}"}`, '{"log":"first\\n[redacted]"}'],
    ["Authorization: Bearer abc123def456ghi", "Authorization: Bearer [redacted]"],
    ["postgres://me:pa55@db/x?token=abc&page=2", "postgres://me:[redacted]@db/x?token=[redacted]&page=2"],
    ["DB_PASSWORD=letmein\nPORT=1", "DB_PASSWORD=[redacted]\nPORT=1"],
    ['{"user": "al", "api_key": "a\\"b"}', '{"user": "al", "api_key": "[redacted]"}'],
    [`a -----BEGIN ${"PRIVATE"} KEY-----\n${tail}\n-----END PRIVATE KEY----- b`, "a [redacted] b"]
  ])("hides a secret in text: %#", (text, hidden) => {
    expect(redaction.value(text)).toBe(hidden)
  })

  it.each([`-----BEGIN ${"PRIVATE"} KEY-----`, "sk-"])("takes a very long text after %s", (opening) =>
    expect(redaction.value(opening + "a".repeat(20_000_000)).slice(0, 30)).toContain("[redacted]")
  )

  it("leaves alone what only sounds secret", () => {
    const plain = {
      max_tokens: 5,
      nextPageToken: "abcdefgh",
      text: "a tiny task-management-system-overview of Basic authentication, at http://host:80/a@b",
      inputSchema: { properties: { password: { type: "string", description: "The password" } } },
      image: { type: "image", data: `AIza${tail}` }
    }
    expect(redaction.value(plain)).toBe(plain)
  })

  it("hides what is under a secret key, and its echo in the answer", () => {
    const args = { clientSecret: "hunter22", credentials: { pin: 1234, on: true }, [`ghp_${tail}`]: 1 }
    expect(redaction.entry(call("hunter22", args, said("Wrong: hunter22")))).toMatchObject({
      params: {
        name: "hunter22",
        arguments: { clientSecret: "[redacted]", credentials: { pin: "[redacted]", on: true }, "[redacted]": 1 }
      },
      result: said("Wrong: [redacted]")
    })
  })

  it("keeps the names of tools and methods", () => {
    const hiding = Redaction.make(["execute", "create"])
    const result = {
      tools: [{ name: "execute", inputSchema: {} }],
      inputRequests: { q: { method: "elicitation/create" } }
    }
    expect(hiding.value(result)).toBe(result)
    const changed = call("execute", {}, said("execute"), { modifiedParams: { name: "execute" } })
    expect(hiding.entry(changed)).toEqual({ ...changed, result: said("[redacted]") })
  })

  it("keeps the words that the protocol needs", () => {
    const args = { auth: "resource", count: 1 }
    const result = { content: [{ type: "resource", resource: { uri: "x://a", text: "hi" } }] }
    expect(Redaction.make(["content"]).entry(call("get", args, result)).result).toEqual(result)
  })
})
