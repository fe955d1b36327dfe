import { isTimeSpan, type TimeSpan } from "@signalbox/shared/TimeSpan"
import * as Schema from "effect/Schema"

/** An optional key of the config. */
export const field = <S extends Schema.Schema.AnyNoContext>(schema: S, description: string): Schema.optional<S> =>
  Schema.optional(schema).annotations({ description })

/** A length of time as code gives it. The config takes text alone, and replaces these fields. */
export const DurationInput: Schema.Schema<TimeSpan> = Schema.declare(isTimeSpan)
