import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"

/** Sleeps by the wall clock. Other processes do not follow a TestClock, so locks, polls and heartbeats cannot either. */
export const pause = (millis: number): Effect.Effect<void> => Clock.make().sleep(Duration.millis(millis))

/** Lets the event loop serve what waits, between two pieces of blocking work. */
export const breathe: Effect.Effect<void> = Effect.async((resume) => void setImmediate(() => resume(Effect.void)))

/** Waits for `effect`, but no longer than `millis`. It also works in a finalizer of an interrupted fiber. */
export const atMost = (millis: number, effect: Effect.Effect<unknown>): Effect.Effect<void> =>
  Effect.asVoid(Effect.race(Effect.interruptible(effect), Effect.interruptible(pause(millis))))
