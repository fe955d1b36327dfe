import { expect, it, vi } from "@effect/vitest"
import { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import * as TestClock from "effect/TestClock"
import * as Batch from "../src/internal/Batch.js"
import * as Sweep from "../src/internal/Sweep.js"

const disk = () => {
  const state = { full: false, writes: [] as Array<ReadonlyArray<number>>, logs: [] as Array<string> }
  const write = (items: ReadonlyArray<number>) =>
    Effect.suspend(() => {
      if (state.full) return new StoreError({ reason: "Full", message: "The disk is full." })
      if (items.includes(-1)) return new StoreError({ reason: "Failed", message: "Not a count." })
      return Effect.succeed(state.writes.push(items))
    })
  const logger = Logger.make(({ message }) => state.logs.push(String(message)))
  return { state, write, logging: Effect.provide(Logger.replace(Logger.defaultLogger, logger)) }
}
const never = 1e9

it.scoped("writes what was added together, unasked", () =>
  Effect.gen(function* () {
    const { state, write } = disk()
    const batch = yield* Batch.make({ name: "counts", write, delayMillis: 1 })
    yield* Effect.forEach([1, 2, 3], batch.add)
    yield* Effect.promise(() => vi.waitFor(() => expect(state.writes).toEqual([[1, 2, 3]]), 60_000))
  })
)

it.effect("is bounded, keeps its items while the store fails, and flushes at shutdown", () =>
  Effect.gen(function* () {
    const { state, write } = disk()
    yield* Effect.gen(function* () {
      const batch = yield* Batch.make({ name: "counts", write, capacity: 2, delayMillis: never })
      state.full = true
      yield* Effect.forEach([1, 2], batch.add)
      expect(batch.unsafeOffer(3)).toBe(false)
      expect((yield* Effect.flip(batch.add(3))).reason).toBe("Full")
      state.full = false
      yield* batch.add(4)
    }).pipe(Effect.scoped)
    expect(state.writes).toEqual([[1, 2], [4]])
  })
)

it.effect("says what it could not store, and stores the rest", () =>
  Effect.gen(function* () {
    const { state, write, logging } = disk()
    yield* Effect.gen(function* () {
      const batch = yield* Batch.make({ name: "counts", write, delayMillis: never })
      yield* Effect.forEach([1, 2, -1, 4, 5], batch.add)
      yield* batch.flush
      yield* Effect.forEach([6, 7], batch.add)
      state.full = true
    }).pipe(Effect.scoped, logging)
    expect(state.writes.flat()).toEqual([1, 2, 4, 5])
    expect(state.logs).toEqual([
      "One of the counts was not stored. Not a count.",
      "2 counts were not stored. The disk is full."
    ])
  })
)

it.scoped("a sweep stays out of start-up, and goes on after a failure", () =>
  Effect.gen(function* () {
    const { state, write, logging } = disk()
    state.full = true
    yield* logging(Sweep.every("1 hour", write([1])))
    yield* TestClock.adjust("9 seconds")
    expect(state.logs).toEqual([])
    yield* TestClock.adjust("1 second")
    expect(state.logs).toEqual(["Old rows could not be cleared. The disk is full."])
    state.full = false
    yield* TestClock.adjust("2 hours")
    expect(state.writes).toEqual([[1], [1]])
  })
)
