import { describe, expect, it } from "@effect/vitest"
import * as Condition from "@signalbox/core/Condition"
import * as Redaction from "@signalbox/core/Redaction"
import * as Tape from "@signalbox/core/Tape"
import type { Entry } from "@signalbox/core/TapeRecorder"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import * as TestClock from "effect/TestClock"
import { call, entry, said } from "../../core/test/tapes/entries.js"
import type { Selection } from "../src/internal/history/filters.js"
import * as SqlHistory from "../src/SqlHistory.js"
import { backends } from "./support/backends.js"

const numbered = (count: number) => Arr.makeBy(count, (n) => call("echo", { n }, said("hi"), { id: `p-${n}`, at: n }))
const ids = (items: Iterable<{ readonly id: string }>) => [...items].map(({ id }) => id)

describe.each(backends)("History in $name", ({ layer: store }) => {
  const layer = (options: SqlHistory.Options) => Layer.provide(SqlHistory.layer(options), store)
  const test = (
    title: string,
    entries: ReadonlyArray<Entry>,
    body: (history: SqlHistory.Service) => Effect.Effect<void, unknown, SqlHistory.History>,
    options: SqlHistory.Options = {}
  ) =>
    it.effect(title, () =>
      Effect.gen(function* () {
        const history = yield* SqlHistory.History
        yield* Effect.forEach(entries, history.record)
        yield* body(history)
      }).pipe(Effect.provide(layer(options)))
    )

  test("amends an entry in its place, and notes the folder that it was made in", [], (history) =>
    Effect.gen(function* () {
      const { record, amend } = history.recorderFor("/project")
      const entries = numbered(3)
      yield* Effect.forEach(entries, record)
      yield* amend({ ...(entries[1] as Entry), outcome: "error" })
      yield* history.flush
      yield* amend({ ...(entries[0] as Entry), outcome: "blocked" })
      expect((yield* history.page({})).rows.map(({ outcome }) => outcome)).toEqual(["ok", "error", "blocked"])
      expect([...(yield* history.folders)]).toEqual([["p-", "/project"]])
    })
  )

  test("pages newest first, and gives what is newer than a cursor", numbered(5), (history) =>
    Effect.gen(function* () {
      const first = yield* history.page({ limit: 3 })
      expect([ids(first.rows), first.more]).toEqual([["p-4", "p-3", "p-2"], true])
      expect(first.rows[0]).toMatchObject({ tool: "echo", outcome: "ok", principal: "local", rules: [] })
      expect(first.rows[0]).not.toHaveProperty("params")
      const second = yield* history.page({ limit: 3, before: first.next })
      expect([ids(second.rows), second.more]).toEqual([["p-1", "p-0"], false])
      const newer = yield* history.page({ after: first.next })
      expect(ids(newer.rows)).toEqual(["p-3", "p-4"])
      expect(yield* history.page({ after: newer.next })).toEqual({ rows: [], next: newer.next, more: false })
    })
  )

  test("filters by time and by a condition, past many rows that do not match", numbered(450), (history) =>
    Effect.gen(function* () {
      const where = yield* Condition.onEntry("args.n == 3 || args.n == 449 || args.absent")
      expect(ids((yield* history.page({ where })).rows)).toEqual(["p-449", "p-3"])
      expect(ids((yield* history.page({ since: 447, until: 448 })).rows)).toEqual(["p-448", "p-447"])
      expect(ids(yield* Stream.runCollect(history.entries({ since: 10 })))).toEqual(ids(numbered(450).slice(10)))
      expect(ids(yield* Stream.runCollect(history.entries({ since: 999 })))).toEqual([])
      const chosen = history.entries({ ids: ids(numbered(450)).reverse() })
      expect(ids(yield* Stream.runCollect(chosen))).toEqual(ids(numbered(450)))
    })
  )

  const family = [
    entry({ id: "p-3", parent: "p-2", kind: "notification", method: "notifications/progress" }),
    call("inner", {}, said("b"), { id: "p-2", parent: "p-1" }),
    call("other", {}, said("c"), { id: "p-4", principal: "bea" }),
    call("outer", {}, said("a"), { id: "p-1" })
  ]

  test("keeps calls with their parts, and principals apart", family, (history) =>
    Effect.gen(function* () {
      const found = yield* history.get("p-1")
      expect(found).toEqual({ entry: family[3], children: [family[1]] })
      expect(yield* history.get("p-1", { principal: "bea" })).toBeUndefined()
      expect(ids((yield* history.page({ principal: "bea" })).rows)).toEqual(["p-4"])
      const streamed = (selection: Selection) => Effect.map(Stream.runCollect(history.entries(selection)), ids)
      expect(yield* streamed({})).toEqual(["p-4", "p-3", "p-2", "p-1"])
      expect(yield* streamed({ ids: ["p-1", "p-2"] })).toEqual(["p-3", "p-2", "p-1"])
      expect(yield* streamed({ ids: ["p-1"], principal: "bea" })).toEqual([])
      expect(yield* streamed({ where: yield* Condition.onEntry("tool == 'inner'") })).toEqual(["p-3", "p-2"])
    })
  )

  test(
    "lists a call with the start of its first text argument, less any secret",
    [
      call("login", { password: "correct-horse-battery" }, said(""), { id: "p-1" }),
      call("write", { force: true, paths: ["/a.ts"], content: "text" }, said(""), { id: "p-2" }),
      call("shell", { command: "x".repeat(1000) }, said(""), { id: "p-3" }),
      call("sum", { a: 1 }, said(""), { id: "p-4" })
    ],
    (history) =>
      Effect.map(history.page({}), ({ rows }) => {
        expect(rows.map(({ subject }) => subject)).toEqual([undefined, `${"x".repeat(159)}…`, "/a.ts", "[redacted]"])
      })
  )

  test(
    "drops the oldest entries past its size",
    numbered(300),
    (history) =>
      Effect.map(history.page({ limit: 1000 }), ({ rows }) => {
        expect(rows[0]?.id).toBe("p-299")
        expect(rows.length).toBeGreaterThan(10)
        expect(rows.length).toBeLessThan(50)
      }),
    { maxBytes: 20_000 }
  )

  test(
    "forgets entries past their age",
    numbered(5),
    (history) =>
      Effect.gen(function* () {
        yield* TestClock.adjust(1003)
        expect(ids((yield* history.page({})).rows)).toEqual(["p-4", "p-3"])
      }),
    { keep: "1 second" }
  )

  test(
    "keeps no secret, and says so of a message that is too large",
    [
      call("login", { password: "hunter2", note: "a\0b" }, said("key: known-value"), { id: "p-1" }),
      call("dump", { table: "t" }, said("x".repeat(9_000_000)), { id: "p-2" }),
      call("count", {}, { total: { toJSON: () => JSON.parse("not JSON") } }, { id: "p-3" })
    ],
    (history) =>
      Effect.gen(function* () {
        expect((yield* history.get("p-1"))?.entry).toMatchObject({
          params: { arguments: { password: "[redacted]", note: "a\0b" } },
          result: said("key: [redacted]")
        })
        const large = (yield* history.get("p-2"))?.entry
        expect(large).toMatchObject({
          params: { arguments: { table: "t" } },
          error: { message: expect.stringContaining("8 MiB") }
        })
        expect(large?.result).toBeUndefined()
        expect((yield* history.get("p-3"))?.entry.error?.message).toContain("not JSON")
      }),
    { redaction: Redaction.make(["known-value"]) }
  )

  const listing = (id: string, name: string) => entry({ id, method: "tools/list", result: { tools: [{ name }] } })
  const traffic = [
    listing("p-1", "old"),
    listing("p-2", "echo"),
    listing("q-1", "sum"),
    listing("r-1", "unrelated"),
    call("echo", {}, said("hi"), { id: "p-3", at: 100 }),
    call("sum", {}, said("3"), { id: "q-2", at: 100 })
  ]

  test(
    "knows the folder of each process, and chooses by process",
    traffic,
    (history) =>
      Effect.gen(function* () {
        expect(Object.fromEntries(yield* history.folders)).toEqual({ "p-": "/shop", "q-": "/shop", "r-": "/shop" })
        expect(ids(yield* Stream.runCollect(history.entries({ processes: new Set(["q-"]) })))).toEqual(["q-1", "q-2"])
      }),
    { folder: "/shop" }
  )

  test("makes a tape that begins with the lists from before its window", traffic, (history) =>
    Effect.gen(function* () {
      const text = yield* Stream.mkString(Tape.encode(history.forTape({ since: 100 })))
      expect([...(yield* Stream.runCollect(Tape.entries(Tape.decode(text))))]).toMatchObject([
        { method: "tools/list", result: { tools: [{ name: "echo" }, { name: "sum" }] } },
        { tool: "echo" },
        { tool: "sum" }
      ])
    })
  )
})
