import { setImmediate } from "node:timers/promises"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/TestClock"
import * as TestContext from "effect/TestContext"

/**
 * Runs an effect that talks to a real socket on a TestClock, skipping each wait as it begins. Waits longer than
 * `longest` are time-outs, and are left alone.
 */
export const skippingWaits = <A, E>(
  effect: Effect.Effect<A, E>,
  longest = Number.POSITIVE_INFINITY
): Promise<{ readonly value: A; readonly waits: ReadonlyArray<number> }> =>
  Effect.gen(function* () {
    const fiber = yield* Effect.fork(effect)
    const waits: Array<number> = []
    while (fiber.unsafePoll() === null) {
      const wait = Math.min(...(yield* TestClock.sleeps())) - (yield* Clock.currentTimeMillis)
      if (Number.isFinite(wait) && wait <= longest) {
        waits.push(wait)
        yield* TestClock.adjust(wait)
      } else yield* Effect.promise(() => setImmediate())
    }
    return { value: yield* Fiber.join(fiber), waits }
  }).pipe(Effect.provide(TestContext.TestContext), Effect.runPromise)
