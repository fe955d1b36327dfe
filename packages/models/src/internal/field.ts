import * as Duration from "effect/Duration"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"

/** An optional key of the config. */
export const field = <S extends Schema.Schema.AnyNoContext>(schema: S, description: string): Schema.optional<S> =>
  Schema.optional(schema).annotations({ description })

/** A length of time as code gives it. The config has its own spelling, and replaces these fields. */
export const DurationInput: Schema.Schema<Duration.DurationInput> = Schema.declare(
  (input): input is Duration.DurationInput => Option.isSome(Duration.decodeUnknown(input))
)
