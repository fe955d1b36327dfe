import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"

/**
 * `try` and `finally` for the path that every call takes, in half the steps of `Effect.ensuring`. `cleanUp` runs however
 * the work ends, even if an interruption comes before `work` is called.
 */
export const tryFinally = <A, E, R>(work: () => Effect.Effect<A, E, R>, cleanUp: () => void): Effect.Effect<A, E, R> =>
  Effect.uninterruptibleMask((restore) =>
    Effect.matchCauseEffect(restore(Effect.suspend(work)), {
      onFailure: (cause) => {
        cleanUp()
        return Exit.failCause(cause)
      },
      onSuccess: (value) => {
        cleanUp()
        return Exit.succeed(value)
      }
    })
  )
