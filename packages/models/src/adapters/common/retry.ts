import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import type { Fault } from "./fault.js"

const MAX_RETRIES = 3
/** Past this, the caller is better served by an error that names the wait. */
const MAX_WAIT_MILLIS = 120_000

const backoff = Schedule.exponential("500 millis").pipe(
  Schedule.jitteredWith({ min: 0.75, max: 1 }),
  Schedule.intersect(Schedule.recurs(MAX_RETRIES)),
  Schedule.passthrough<unknown, Fault, never>,
  Schedule.whileInput((fault: Fault) => fault.retry && (fault.waitMillis ?? 0) <= MAX_WAIT_MILLIS)
)

/** Tries again after a passing fault: as late as the provider asks, or else after a doubling, jittered wait. */
export const retrying = <A>(
  attempt: Effect.Effect<A, Fault>,
  progress: (message: string) => Effect.Effect<void>
): Effect.Effect<A, Fault> =>
  Effect.retry(
    attempt,
    Schedule.modifyDelayEffect(backoff, (fault, delay) => {
      const wait = fault.waitMillis ?? Duration.toMillis(delay)
      const cause = fault.status ? `HTTP ${fault.status}` : fault.reason.replace(/\B(?=[A-Z])/g, " ").toLowerCase()
      return Effect.as(progress(`Retrying in ${Math.ceil(wait / 1000)} s (${cause})`), wait)
    })
  )
