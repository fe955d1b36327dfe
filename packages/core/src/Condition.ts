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

/**
 * A condition with the variables of a rule's `when`.
 *
 * @example
 * import { Effect, Either } from "effect"
 * import { Condition, Interceptor } from "signalbox/core"
 *
 * const forced = Effect.map(Condition.onMessage("has(args.force)"), (holds): Interceptor.Interceptor => ({
 *   name: "no-force",
 *   intercept: (context) => (Either.getOrElse(holds(context), () => true) ? Interceptor.Block("No") : undefined)
 * }))
 */
export const onMessage = (source: string): Effect.Effect<Condition<Context>, InvalidCondition> =>
  Effect.flatMap(cel, (loaded) => loaded.onMessage(source))

/**
 * A condition on a recorded entry. It also sees `id`, `parent`, `kind`, `time`, `duration` (in milliseconds), `outcome`
 * and `rules`.
 *
 * @example
 * import { Effect } from "effect"
 * import { Condition } from "signalbox/core"
 * import { SqlHistory } from "signalbox/store"
 *
 * const slowCalls = Effect.gen(function* () {
 *   const where = yield* Condition.onEntry("duration > 1000")
 *   return yield* (yield* SqlHistory.History).page({ where })
 * })
 */
export const onEntry = (source: string): Effect.Effect<Condition<Entry>, InvalidCondition> =>
  Effect.flatMap(cel, (loaded) => loaded.onEntry(source))
