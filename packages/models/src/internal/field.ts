import * as Schema from "effect/Schema"

/** An optional key of the config. */
export const field = <S extends Schema.Schema.AnyNoContext>(schema: S, description: string): Schema.optional<S> =>
  Schema.optional(schema).annotations({ description })
