import { expect, it } from "@effect/vitest"
import { Effect, Schema, Stream } from "effect"
import { inProcess } from "../../src/InProcess.js"
import { Client, Input, Server, Tape, Tool } from "../../src/index.js"
import type { Entry } from "../../src/TapeRecorder.js"
import { inMemory } from "../server/wire.js"
import { call, entry, said } from "./entries.js"

const tapeOf = (entries: ReadonlyArray<Entry>, options?: Tape.ExportOptions) =>
  Stream.mkString(Tape.fromEntries(Stream.fromIterable(entries), options))

const verify = (entries: ReadonlyArray<Entry>, options?: Tape.VerifyOptions, revision?: "handshake") => {
  const ran: Array<string> = []
  const echo = (name: string, readOnlyHint: boolean) =>
    Tool.make({
      name,
      annotations: { readOnlyHint },
      parameters: Schema.Struct({ text: Schema.String }),
      run: ({ text }) =>
        Effect.as(
          Effect.sync(() => ran.push(name)),
          text
        )
    })
  const who = Input.ask("who", Input.form("Who?", Schema.Struct({ name: Schema.String })))
  const greet = Tool.make({
    name: "greet",
    run: () => Effect.map(who, (answer) => (answer.action === "accept" ? answer.content.name : ""))
  })
  return Effect.gen(function* () {
    const client = yield* Client.connect(inProcess(yield* Server.Server), { revision })
    const tape = Tape.decode(yield* tapeOf(entries, { root: "/old/app" }))
    return { ...(yield* Tape.verify(tape, client, options)), ran }
  }).pipe(Effect.scoped, Effect.provide(inMemory({ tools: [echo("read", true), echo("write", false), greet] })))
}

const read = (text: string, answer = text) => call("read", { text }, said(answer), { readOnly: true })

it.effect.each([undefined, "handshake"] as const)("reports each difference as data (%s)", (revision) =>
  Effect.map(verify([read("a"), read("b", "c")], {}, revision), (report) => {
    expect(report).toMatchObject({ passed: false, same: [{ entry: { frame: 2 } }], skipped: [] })
    expect(report.differs).toMatchObject([
      {
        differences: [{ path: ["result", "content", "0", "text"], recorded: "c", actual: "b" }],
        details: ['result.content.0.text: recorded "c", got "b"']
      }
    ])
  })
)

it.effect("sends nothing that is unsafe to repeat, and does not pass on nothing", () =>
  Effect.gen(function* () {
    const writes = [call("write", { text: "a" }, said("a"), { readOnly: true }), { ...read("a"), readOnly: false }]
    const report = yield* verify([
      ...writes,
      { ...read("a"), outcome: "mocked" },
      { ...read("a"), decisions: [{ rule: "ask", phase: "request", action: "pause" }] },
      read("password=hunter2hunter2")
    ])
    expect(report).toMatchObject({ passed: false, differs: [], ran: [] })
    expect(report.skipped.map(({ reason }) => reason)).toEqual([
      "NotReadOnly",
      "NotReadOnly",
      "DidNotRun",
      "NeedsApproval",
      "Redacted"
    ])
    expect(yield* verify(writes, { writes: true })).toMatchObject({ passed: true, ran: ["write", "read"] })
  })
)

it.effect.each<readonly [string, Entry, Tape.VerifyOptions]>([
  ["ignore", read('{"id":1}', '{"id":2}'), { ignore: ["id"] }],
  ["normalise", read("took 3 ms", "took 14 ms"), { normalise: (text) => text.replace(/\d+/, "") }],
  ["where", read("a", "b"), { where: ({ frame }) => frame === 2 }],
  ["root", read("/new/app/a", "/old/app/a"), { root: "/new/app" }]
])("leaves out a difference by %s", ([, recorded, options]) =>
  Effect.gen(function* () {
    expect((yield* verify([read("a"), recorded])).passed).toBe(false)
    expect((yield* verify([read("a"), recorded], options)).passed).toBe(true)
  })
)

it.effect("answers a question as the recorded client did", () => {
  const result = { action: "accept", content: { name: "Ann" } }
  const question = entry({ parent: "1", direction: "server-to-client", method: "elicitation/create", result })
  const verified = verify([question, call("greet", {}, said("Ann"), { id: "1" })], { writes: true })
  return Effect.map(verified, (report) => expect(report).toMatchObject({ passed: true, differs: [] }))
})

it.effect("exports the same redacted bytes however parallel calls interleave", () =>
  Effect.gen(function* () {
    const a = { ...read("a"), id: "a" }
    const b = { ...read("password=hunter2hunter2"), id: "b" }
    const log = (parent: string) =>
      entry({ parent, kind: "notification", method: "notifications/message", params: { data: parent } })
    const text = yield* tapeOf([log("a"), a, log("b"), b], { stable: true })
    expect(yield* tapeOf([log("b"), log("a"), b, a], { stable: true })).toBe(text)
    expect(text).not.toContain("hunter2")
  })
)

it.effect("does not take the member for notices for a change of the server's", () =>
  Effect.gen(function* () {
    const listing = (properties: object) => ({
      tools: [{ name: "read", inputSchema: { type: "object" as const }, outputSchema: { type: "object", properties } }]
    })
    const tape = yield* tapeOf([entry({ method: "tools/list", params: {}, result: listing({ n: {} }) })])
    const passes = (properties: object) => {
      const client = { listTools: Effect.succeed([]), send: () => Effect.succeed(listing(properties)) }
      return Effect.map(Tape.verify(Tape.decode(tape), client), ({ passed }) => passed)
    }
    expect(yield* passes({ n: {}, signalbox_notice: { type: "string" } })).toBe(true)
    expect(yield* passes({ n: {}, other: { type: "string" } })).toBe(false)
  })
)
