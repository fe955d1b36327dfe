import { describe, expect, it } from "@effect/vitest"
import * as Condition from "@signalbox/core/Condition"
import type { Entry, InFlight } from "@signalbox/core/TapeRecorder"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { call, said } from "../../core/test/tapes/entries.js"
import { Database } from "../src/Database.js"
import * as SqlHistory from "../src/SqlHistory.js"
import * as SqlRuleSets from "../src/SqlRuleSets.js"
import { backends } from "./support/backends.js"
import { startProcess } from "./support/processes.js"

const entryOf = (id: string, args: Record<string, unknown> = {}, more: Partial<Entry> = {}) =>
  call("work", args, said("private answer"), { id, at: Date.now(), ...more })

type Changing = { -readonly [Key in keyof InFlight]: InFlight[Key] }

const inFlight = (entry: Entry, more: Partial<InFlight> = {}): Changing => ({
  isPaused: false,
  isJudged: true,
  progress: undefined,
  entry: () => entry,
  ...more
})

const until = <A, E, R>(read: Effect.Effect<A, E, R>, holds: (value: A) => boolean) =>
  Effect.repeat(Effect.delay(read, "50 millis"), { until: holds })

describe.each(backends)("in $name", ({ create, layer }) => {
  it.scopedLive("another process sees a long call, without its secrets, and then finds it lost or ended", () =>
    Effect.gen(function* () {
      const store = yield* create
      const writer = yield* startProcess(SqlHistory.History, SqlHistory.layer(), store)
      const reader = yield* startProcess(SqlHistory.History, SqlHistory.layerReader, store)
      const { sql, read, write } = yield* startProcess(Database, Layer.service(Database), store)
      const stored = read(sql`SELECT * FROM running_calls`)
      const long = inFlight(entryOf("p-1", { password: "hunter2-secret", n: 1 }))
      const short = inFlight(entryOf("p-0"))
      const held = inFlight(entryOf("p-2", { card: "4111" }, { principal: "bob" }), { isJudged: false, isPaused: true })
      const large = inFlight(entryOf("p-3", { text: "large ".repeat(10_000) }))
      const [ofShort, ofLong] = [short, long, held, large].map((each) => writer.inFlight?.add(each))
      ofShort?.remove()

      expect(yield* until(reader.unfinished({}), (calls) => calls.length > 0)).toMatchObject([
        { id: "p-3", outcome: "running", withheld: "large" },
        { id: "p-2", isPaused: true, withheld: "unjudged" },
        { id: "p-1" }
      ])
      expect(JSON.stringify(yield* stored)).not.toMatch(/hunter2|4111|large large|private answer/)
      expect(yield* reader.unfinished({ principal: "bob" })).toMatchObject([{ id: "p-2" }])
      const where = yield* Condition.onEntry("args.n == 1 && outcome == 'running'")
      expect(yield* reader.unfinished({ where })).toMatchObject([{ id: "p-1" }])

      long.progress = { progress: 3, total: 10, message: "Copying" }
      const one = reader.unfinished({ id: "p-1" })
      expect(yield* until(one, ([first]) => first?.progress === 3)).toMatchObject([{ total: 10, message: "Copying" }])
      ofLong?.remove()
      yield* writer.record(long.entry("call"))
      yield* until(one, (calls) => calls.length === 0)
      expect(yield* reader.get("p-1")).toBeDefined()

      yield* write(null, sql`UPDATE running_calls SET owner = 'dead' WHERE id = 'p-2'`)
      yield* writer.stop
      expect(yield* reader.unfinished({})).toMatchObject([{ id: "p-2", outcome: "lost", isPaused: false }])
      expect(yield* stored).toHaveLength(1)
    })
  )

  it.live("rules are counted once for each message, a stretch at a time, and tried on the newest", () =>
    Effect.gen(function* () {
      const history = yield* SqlHistory.History
      const decisions = (["request", "response"] as const).map((phase) => ({
        rule: "a",
        phase,
        action: "modify" as const
      }))
      const entries = Arr.makeBy(2300, (n) => entryOf(`p-${n}`, {}, { decisions: n % 10 === 0 ? [] : decisions }))
      const failed = entryOf(
        "p-x",
        {},
        { principal: "bob", decisions: [{ rule: "a", phase: "request", action: "fail" }] }
      )
      yield* Effect.forEach([...entries, failed], history.record)
      const first = yield* history.forRules.tallies({})
      const second = yield* history.forRules.tallies({ after: first.next })
      expect([first, second]).toMatchObject([
        { tallies: [{ rule: "a", acted: 2000, failed: 0 }], more: true },
        { tallies: [{ rule: "a", acted: 70, failed: 1 }], more: false }
      ])
      expect(yield* history.forRules.tallies({ after: second.next })).toEqual({
        tallies: [],
        next: second.next,
        more: false
      })
      expect((yield* history.forRules.tallies({ principal: "bob" })).tallies).toMatchObject([{ acted: 0, failed: 1 }])
      const latest = [...(yield* Stream.runCollect(history.forRules.latest(2101, {})))]
      expect([latest.length, latest[0]?.id, latest.at(-1)?.id]).toEqual([2101, "p-200", "p-x"])
    }).pipe(Effect.provide(Layer.provide(SqlHistory.layer(), layer)))
  )

  it.live("a process's rules replace those that it reported before", () =>
    Effect.gen(function* () {
      yield* SqlRuleSets.publish({ rules: [{ name: "old" }] })
      yield* SqlRuleSets.publish({ rules: [{ name: "new" }], refusal: "No" })
      expect(yield* SqlRuleSets.list).toMatchObject([{ pid: process.pid, rules: [{ name: "new" }], refusal: "No" }])
    }).pipe(Effect.provide(layer))
  )
})
