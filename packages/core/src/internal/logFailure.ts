import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"

/** An interruption is how work is meant to end, and is not logged. */
export const logFailure = (cause: Cause.Cause<unknown>): Effect.Effect<void> =>
  Cause.isInterruptedOnly(cause) ? Effect.void : Effect.logError(cause)
