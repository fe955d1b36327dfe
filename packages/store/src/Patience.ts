/** How long an operation keeps trying while the database is busy or away. */
import { StoreError } from "@signalbox/core/StoreError"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { pause } from "./internal/realTime.js"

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
      const again = (error: E): Effect.Effect<A, E, R> => {
        if (!isPassing(error)) return Effect.fail(error)
        const since = troubleSince.get(error.reason) ?? began
        troubleSince.set(error.reason, since)
        const deadline = Math.max(since + Math.min(limit, patienceMillis), began + Math.min(limit, leastMillis))
        const now = performance.now()
        if (now >= deadline) return Effect.fail(error)
        const rest = pause(1 + Math.random() * Math.min(5 + (now - began) / 20, 100))
        return Effect.zipRight(rest, Effect.catchAll(attempt, again))
      }
      return Effect.tap(Effect.catchAll(attempt, again), mendedBy[kind])
    })
}
