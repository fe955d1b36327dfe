/** How long an operation keeps trying while the database is busy or away. */
import { StoreError } from "@signalbox/core/StoreError"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"

class Limit extends Context.Reference<Limit>()("signalbox/Store/patience", {
  defaultValue: () => Number.POSITIVE_INFINITY
}) {}

/** Gives up sooner than the database's own limit, for work that can be done later or not at all. */
export const within = <A, E, R>(millis: number, work: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Effect.provideService(work, Limit, millis)

/** Waiting a moment may mend it. */
export const isPassing = (error: unknown): error is StoreError =>
  error instanceof StoreError && (error.reason === "Busy" || error.reason === "Unreachable")

/** The store is sound, and takes no writes for now. */
export const isBlocked = (error: unknown): error is StoreError =>
  error instanceof StoreError && (error.reason === "Busy" || error.reason === "Full")

/** Even in a long outage, an operation outwaits another process's ordinary write. */
const leastMillis = 250

/** Random, so that processes do not collide again, and longer as the trouble lasts. */
const pauses = Schedule.elapsed.pipe(
  Schedule.addDelay((elapsed) => Math.min(5 + Duration.toMillis(elapsed) / 20, 100)),
  Schedule.jitteredWith({ min: 0.2, max: 1 })
)

/** Other processes do not follow a TestClock, so the pauses cannot either. */
const retryInRealTime = <A, E, R>(attempt: Effect.Effect<A, E, R>, mayRetry: (error: E) => boolean) =>
  Effect.clockWith((ambient) =>
    Effect.withClock(
      Effect.retry(Effect.withClock(attempt, ambient), Schedule.whileInput(pauses, mayRetry)),
      Clock.make()
    )
  )

export type Retry = <A, E, R>(kind: "read" | "write", attempt: Effect.Effect<A, E, R>) => Effect.Effect<A, E, R>

/**
 * Retries after short random pauses. The limit counts from the start of the trouble, for all operations together, so
 * that a call which makes several does not wait for each in turn.
 */
export const make = (patienceMillis: number): Retry => {
  const troubleSince = new Map<StoreError["reason"], number>()
  const mendedBy = { read: () => void troubleSince.delete("Unreachable"), write: () => troubleSince.clear() }

  return <A, E, R>(kind: "read" | "write", attempt: Effect.Effect<A, E, R>) =>
    Effect.flatMap(Limit, (limit) => {
      const began = performance.now()
      const mayRetry = (error: E): boolean => {
        if (!isPassing(error)) return false
        const since = troubleSince.get(error.reason) ?? began
        troubleSince.set(error.reason, since)
        const deadline = Math.max(since + Math.min(limit, patienceMillis), began + Math.min(limit, leastMillis))
        return performance.now() < deadline
      }
      // Most operations succeed at once, and need no Schedule.
      return Effect.tap(
        Effect.catchIf(attempt, mayRetry, () => retryInRealTime(attempt, mayRetry)),
        mendedBy[kind]
      )
    })
}
