/** For the Schemas of options that are also keys of the config. */
import * as Schema from "effect/Schema"
import { isTimeSpan, type TimeSpan } from "./TimeSpan.js"

/** An optional key with the description that editors show. */
export const optional = <S extends Schema.Schema.All>(schema: S, description: string): Schema.optional<S> =>
  Schema.optional(schema).annotations({ description })

/** A length of time as code gives it. The config takes text alone, and replaces these fields. */
export const AnyTimeSpan: Schema.Schema<TimeSpan> = Schema.declare(isTimeSpan)
