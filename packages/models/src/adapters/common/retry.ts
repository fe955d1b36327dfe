import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import type { Fault } from "./fault.js"

const MAX_ATTEMPTS = 4
const FIRST_WAIT_MILLIS = 500
/** Past this, the caller is better served by an error that names the wait. */
const MAX_WAIT_MILLIS = 120_000

/** Tries again after a passing fault: as late as the provider asks, or else after a doubling, jittered wait. */
export const retrying = <A>(
  attempt: Effect.Effect<A, Fault>,
  progress: (message: string) => Effect.Effect<void>,
  tried = 1
): Effect.Effect<A, Fault> =>
  Effect.catchIf(
    attempt,
    (fault) => fault.retry && tried < MAX_ATTEMPTS && (fault.waitMillis ?? 0) <= MAX_WAIT_MILLIS,
    (fault) =>
      Effect.gen(function* () {
        const wait = fault.waitMillis ?? FIRST_WAIT_MILLIS * 2 ** (tried - 1) * (yield* Random.nextRange(0.75, 1))
        const cause = fault.status ? `HTTP ${fault.status}` : fault.reason.replace(/\B(?=[A-Z])/g, " ").toLowerCase()
        yield* progress(`Retrying in ${Math.ceil(wait / 1000)} s (${cause})`)
        yield* Effect.sleep(wait)
        return yield* retrying(attempt, progress, tried + 1)
      })
  )
