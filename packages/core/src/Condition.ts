/** Conditions in CEL, over a message on its way or over a recorded entry. CEL loads when the first is compiled. */
import * as Effect from "effect/Effect"
import type * as Either from "effect/Either"
import type { Context } from "./Interceptor.js"
import type { ConditionFailed, InvalidCondition } from "./internal/rules/errors.js"
import type { Entry } from "./TapeRecorder.js"

export { ConditionFailed, InvalidCondition } from "./internal/rules/errors.js"

/** It fails where CEL has no answer, as for `args.limit > 100` without a `limit`. */
export type Condition<Subject> = (subject: Subject) => Either.Either<boolean, ConditionFailed>

const cel = Effect.promise(() => import("./internal/rules/cel.js"))

/** A condition with the variables of a rule's `when`. */
export const onMessage = (source: string): Effect.Effect<Condition<Context>, InvalidCondition> =>
  Effect.flatMap(cel, (loaded) => loaded.onMessage(source))

/** It also sees `id`, `parent`, `kind`, `time`, `duration` (in milliseconds), `outcome` and `rules`. */
export const onEntry = (source: string): Effect.Effect<Condition<Entry>, InvalidCondition> =>
  Effect.flatMap(cel, (loaded) => loaded.onEntry(source))
