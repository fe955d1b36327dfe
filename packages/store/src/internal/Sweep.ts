import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

/** Late enough to stay out of start-up, early enough that short-lived processes sweep too. */
const firstAfter = Duration.seconds(10)

/** Runs `sweep` in the background, soon and then at each interval, until the scope closes. Failures are logged. */
export const every = <R>(
  interval: Duration.DurationInput,
  sweep: Effect.Effect<unknown, { readonly message: string }, R>
): Effect.Effect<void, never, R | Scope.Scope> =>
  sweep.pipe(
    Effect.catchAll((error) => Effect.logWarning(`Old rows could not be cleared. ${error.message}`)),
    Effect.zipRight(Effect.sleep(interval)),
    Effect.forever,
    Effect.delay(Duration.min(firstAfter, interval)),
    Effect.interruptible,
    Effect.forkScoped,
    Effect.asVoid
  )
