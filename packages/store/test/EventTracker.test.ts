import { describe, expect, it } from "@effect/vitest"
import { type Event, EventTracker, type Limits, layerMemoryWith } from "@signalbox/core/EventTracker"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import * as FastCheck from "effect/FastCheck"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as Queue from "effect/Queue"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { Database } from "../src/Database.js"
import * as SqlEventTracker from "../src/SqlEventTracker.js"
import { backends } from "./support/backends.js"
import { startProcess } from "./support/processes.js"

type Tracker = EventTracker["Type"]

const limits: Limits = { maxEventsPerStream: 5, maxBytesPerStream: 100, maxFinishedStreamsPerSession: 2 }
const event = (seq: number, changes: Partial<Event> = {}): Event => ({
  session: "s",
  stream: "x",
  seq,
  data: `e${seq}`,
  last: false,
  ...changes
})
const whole = (count: number, changes: Partial<Event> = {}) =>
  Array.from({ length: count }, (_, seq) => event(seq, { last: seq === count - 1, ...changes }))

/** What a reader is told, as it happens: each event's data, then "end" or why the rest is lost. */
const told = (tracker: Tracker, seq: number, changes: Partial<Event> = {}) =>
  tracker.follow(event(seq, changes)).pipe(
    Stream.map(({ data }) => data),
    Stream.concat(Stream.make("end")),
    Stream.catchTag("EventsLost", ({ reason }) => Stream.make(reason))
  )
const resume = (...args: Parameters<typeof told>) => Effect.map(Stream.runCollect(told(...args)), (all) => [...all])
const watch = (...args: Parameters<typeof told>) =>
  Effect.tap(Queue.unbounded<string>(), (queue) =>
    Effect.forkScoped(Stream.runForEach(told(...args), (each) => queue.offer(each)))
  )

const layers: ReadonlyArray<{ name: string; layer: Layer.Layer<EventTracker, StoreError> }> = [
  { name: "memory", layer: layerMemoryWith(limits) },
  ...backends.map(({ name, layer }) => ({ name, layer: Layer.provide(SqlEventTracker.layerWith(limits), layer) }))
]

describe.each(layers)("EventTracker on $name", ({ layer }) => {
  const test = <E>(name: string, body: (tracker: Tracker) => Effect.Effect<void, E, Scope.Scope>) =>
    it.effect(name, () => Effect.provide(Effect.scoped(Effect.flatMap(EventTracker, body)), layer))

  test("gives what was missed, and nothing of other streams", (tracker) =>
    Effect.gen(function* () {
      yield* Effect.forEach([...whole(3), ...whole(4, { stream: "y" }), ...whole(4, { session: "t" })], tracker.append)
      expect([...(yield* Stream.runCollect(tracker.follow(event(0))))]).toEqual(whole(3).slice(1))
      expect(yield* resume(tracker, 2)).toEqual(["end"])
      expect(yield* resume(tracker, 3)).toEqual(["Unknown"])
      expect(yield* resume(tracker, 1e30)).toEqual(["Unknown"])
      expect(yield* resume(tracker, 0, { stream: "z" })).toEqual(["Unknown"])
    }))

  test("goes on with what is to come", (tracker) =>
    Effect.gen(function* () {
      yield* Effect.forEach([event(0), event(1)], tracker.append)
      const next = yield* watch(tracker, 0)
      expect(yield* next.take).toBe("e1")
      yield* tracker.append(event(2, { last: true }))
      expect([yield* next.take, yield* next.take]).toEqual(["e2", "end"])
    }))

  test("keeps within its limits, and says what it let go", (tracker) =>
    Effect.gen(function* () {
      yield* Effect.forEach(whole(8), tracker.append)
      expect(yield* resume(tracker, 1)).toEqual(["Trimmed"])
      expect(yield* resume(tracker, 2)).toEqual(["e3", "e4", "e5", "e6", "e7", "end"])
      const large = { stream: "large", data: "x".repeat(101) }
      yield* Effect.forEach(whole(3, large), tracker.append)
      expect(yield* resume(tracker, 0, large)).toEqual(["Trimmed"])
      expect(yield* resume(tracker, 1, large)).toEqual([large.data, "end"])
    }))

  test("forgets the streams that finished first, never an unfinished one", (tracker) =>
    Effect.gen(function* () {
      yield* tracker.append(event(0))
      yield* Effect.forEach(
        ["a", "b", "c"].flatMap((stream) => whole(2, { stream })),
        tracker.append
      )
      expect(yield* resume(tracker, 0, { stream: "a" })).toEqual(["Unknown"])
      yield* tracker.append(event(1, { last: true }))
      const outcomes = yield* Effect.forEach(["b", "c", "x"], (stream) => resume(tracker, 0, { stream }))
      expect(outcomes).toEqual([["Unknown"], ["e1", "end"], ["e1", "end"]])
    }))

  test("drops a session, ends its followers, and is not revived by a late event", (tracker) =>
    Effect.gen(function* () {
      yield* Effect.forEach([event(0), event(1), ...whole(2, { session: "t" })], tracker.append)
      const next = yield* watch(tracker, 0)
      yield* next.take
      yield* tracker.drop(["s"])
      expect(yield* next.take).toBe("Unknown")
      yield* tracker.append(event(2))
      expect(yield* resume(tracker, 1)).toEqual(["Unknown"])
      expect(yield* resume(tracker, 0, { session: "t" })).toEqual(["e1", "end"])
    }))
})

describe.each(backends)("events shared through $name", ({ create }) => {
  const starter = (within: Partial<Limits> = {}) =>
    Effect.map(create, (store) => startProcess(EventTracker, SqlEventTracker.layerWith(within), store))

  it.scoped("a stream is followed from a position that its writer has not stored yet", () =>
    Effect.gen(function* () {
      const start = yield* starter()
      const [writer, reader] = [yield* start, yield* start]
      yield* Effect.forEach([event(0), event(1), event(2)], writer.append)
      const next = yield* watch(reader, 1)
      expect(yield* next.take).toBe("e2")
      yield* writer.append(event(3, { last: true }))
      expect([yield* next.take, yield* next.take]).toEqual(["e3", "end"])
    })
  )

  it.scoped("after its writer stops, a stream gives all that was written and then says if that was all", () =>
    Effect.gen(function* () {
      const start = yield* starter()
      const [writer, reader] = [yield* start, yield* start]
      yield* Effect.forEach([event(0), event(1), ...whole(2, { stream: "y" })], writer.append)
      const following = yield* Effect.fork(resume(reader, 0))
      yield* writer.stop
      expect(yield* Fiber.join(following)).toEqual(["e1", "Abandoned"])
      expect(yield* resume(reader, 5)).toEqual(["Abandoned"])
      expect(yield* resume(yield* start, 0, { stream: "y" })).toEqual(["e1", "end"])
    })
  )

  it.scoped("a reader that reconnects anywhere, to either process, gets each event once and in order", () =>
    Effect.gen(function* () {
      const start = yield* starter()
      const processes = [yield* start, yield* start] as const
      const visit = FastCheck.record({ written: FastCheck.nat(6), read: FastCheck.nat(6), far: FastCheck.boolean() })
      const histories = FastCheck.sample(FastCheck.array(visit, { maxLength: 6 }), { seed: 7, numRuns: 40 })
      const check = Effect.fnUntraced(function* (visits: (typeof histories)[number], run: number) {
        const all = whole(
          visits.reduce((sum, each) => sum + each.written, 2),
          { session: `s${run}` }
        )
        const received = all.slice(0, 1)
        let written = 0
        for (const each of [{ written: 1, read: 0, far: false }, ...visits, { written: 1, read: 99, far: true }]) {
          yield* Effect.forEach(all.slice(written, written + each.written), processes[0].append)
          written += each.written
          const missed = processes[each.far ? 1 : 0].follow(received.at(-1) as Event)
          received.push(
            ...(yield* Stream.runCollect(Stream.take(missed, Math.min(each.read, written - received.length))))
          )
        }
        expect(received).toEqual(all)
      })
      yield* Effect.forEach(histories, check, { concurrency: 10 })
    })
  )

  it.scoped("whatever the batches, the limits leave what they leave in memory", () =>
    Effect.gen(function* () {
      const stored = yield* yield* starter(limits)
      const model = yield* Effect.provide(EventTracker, layerMemoryWith(limits))
      const step = FastCheck.record({ stream: FastCheck.nat(2), size: FastCheck.nat(60), flush: FastCheck.boolean() })
      const histories = FastCheck.sample(FastCheck.array(step, { maxLength: 24, size: "max" }), {
        seed: 7,
        numRuns: 15
      })
      for (const [run, steps] of histories.entries()) {
        const written: Array<Event> = []
        const endings = [2, 0, 1].map((stream) => ({ stream, size: 1, flush: false }))
        for (const [index, { stream, size, flush }] of [...steps, ...endings].entries()) {
          const id = { session: `s${run}`, stream: String(stream) }
          const seq = written.filter((each) => each.stream === id.stream).length
          const next = event(seq, { ...id, data: String(seq).padEnd(size), last: index >= steps.length })
          written.push(next)
          yield* Effect.all([stored.append(next), model.append(next)])
          if (flush) yield* stored.drop(["another"])
        }
        for (const at of written) expect(yield* resume(stored, at.seq, at)).toEqual(yield* resume(model, at.seq, at))
      }
    })
  )
})

describe.each(backends)("stored events on $name", ({ create }) => {
  it.scoped("stay within one size for all sessions, and the oldest streams go first", () =>
    Effect.gen(function* () {
      const layer = Layer.provideMerge(SqlEventTracker.layerWith({ maxBytes: 100_000 }), yield* create)
      const context = yield* Layer.build(layer)
      const [tracker, { sql, read }] = yield* Effect.provide(Effect.all([EventTracker, Database]), context)
      const after = (session: string) =>
        Stream.runCollect(Stream.take(tracker.follow({ session, stream: "s", seq: 0 }), 1))
      for (let index = 0; index < 30; index++) {
        const stream = { session: String(index), stream: "s" }
        yield* tracker.append({ ...stream, seq: 0, data: "", last: false })
        yield* tracker.append({ ...stream, seq: 1, data: "語".repeat(4000), last: index > 0 })
        expect(yield* after(stream.session)).toHaveLength(1)
      }
      const [held] = yield* read(sql<{ bytes: number }>`SELECT sum(octet_length(data)) AS bytes FROM events`)
      expect(held?.bytes).toBeLessThan(100_000 * 1.125)
      expect(yield* Effect.flip(after("0"))).toMatchObject({ reason: "Trimmed" })
      expect(yield* Effect.flip(after("1"))).toMatchObject({ reason: "Unknown" })
      expect(yield* after("26")).toHaveLength(1)
    })
  )
})
