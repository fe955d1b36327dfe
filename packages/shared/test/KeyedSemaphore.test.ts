import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as KeyedSemaphore from "../src/KeyedSemaphore.js"

it.scoped.each([12, 25, 40, 2048])("gives a key one semaphore when fibers yield every %d steps", (steps) =>
  Effect.gen(function* () {
    const semaphoreOf = yield* KeyedSemaphore.make(1)
    const holders = new Set<string>()
    let mostHeld = 0
    const hold = Effect.fnUntraced(function* (key: string) {
      expect(holders.has(key)).toBe(false)
      mostHeld = Math.max(mostHeld, holders.add(key).size)
      yield* Effect.promise(() => new Promise((resolve) => setTimeout(resolve)))
      holders.delete(key)
    })
    yield* Effect.forEach([..."abababab"], (key) => semaphoreOf(key, (one) => one.withPermits(1)(hold(key))), {
      concurrency: "unbounded"
    }).pipe(Effect.withMaxOpsBeforeYield(steps))
    expect(mostHeld).toBe(2)
  })
)
