/** The parts that a feature's `config.ts` builds its fields from. */
import { optional } from "@signalbox/shared/Fields"
import * as Span from "@signalbox/shared/TimeSpan"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { resolvePath } from "./paths.js"

/** The folder of the config file being decoded. */
export class BaseDirectory extends Context.Reference<BaseDirectory>()("signalbox/config/BaseDirectory", {
  defaultValue: () => "."
}) {}

/** A path, written relative to the config file and decoded to an absolute one. */
export const Path: Schema.Schema<string> = Schema.transformOrFail(Schema.NonEmptyString, Schema.String, {
  decode: (path) => Effect.map(BaseDirectory, (base) => resolvePath(base, path)),
  encode: ParseResult.succeed
})

export const PositiveInt: Schema.Schema<number> = Schema.Number.pipe(
  Schema.filter((n) => (Number.isSafeInteger(n) && n > 0) || "must be a whole number above 0", {
    jsonSchema: { type: "integer", minimum: 1 }
  })
)

const SPAN_HINT = 'must be a length of time with its unit, such as "500ms", "30s", "10m", "2h", "7d" or "10 minutes"'

const SpanText = Schema.String.annotations({ message: () => SPAN_HINT }).pipe(
  Schema.pattern(Span.pattern, { message: () => SPAN_HINT })
)

/**
 * A length of time such as `"10m"`. A bare number is refused, because clients disagree about its unit. A config in
 * code may hold a Duration, which `Load` has made text by now.
 */
export const TimeSpan = Schema.transform(SpanText, Schema.DurationFromSelf, {
  decode: (text) => Span.decode(text as Span.TimeSpan),
  encode: (duration) => `${Duration.toMillis(duration)}ms`
}) as Schema.Schema.AnyNoContext as Schema.Schema<Duration.Duration, string | Duration.Duration>

export const PositiveTimeSpan: typeof TimeSpan = TimeSpan.pipe(
  Schema.filter((span) => !Duration.isZero(span) || "must be longer than 0")
)

export { optional }

/** An entry of `interceptors` or `models.adapters`. */
export const Module = Schema.Union(
  Path,
  Schema.Struct({
    module: Path.annotations({ description: "The JavaScript file" }),
    options: optional(Schema.Unknown, "Given to the module's function as its second argument")
  })
)
