/** Decodes what is read from the store, which another version, another program or a failing disk may have written. */
import { StoreError } from "@signalbox/core/StoreError"
import { parseJson } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"

export const text = Schema.String
export const number = Schema.Number
export const textOrNull = Schema.NullOr(text)
export const numberOrNull = Schema.NullOr(number)
/** A member of a JSON object that may be absent. */
export const textOrAbsent = Schema.UndefinedOr(text)

/** A column of JSON. The value is checked and not copied, so it keeps its other members and how its numbers are spelt. */
export const json = <A>(schema: Schema.Schema<A>): Schema.Schema<A, string> => {
  const validate = ParseResult.validateEither(schema)
  return Schema.transformOrFail(text, Schema.Unknown as Schema.Schema<A>, {
    decode: (source, _, ast) =>
      Either.try({ try: () => parseJson<A>(source), catch: () => new ParseResult.Type(ast, source) }).pipe(
        Either.flatMap((value) => Either.map(validate(value), () => value))
      ),
    encode: (value, _, ast) => Either.left(new ParseResult.Forbidden(ast, value))
  })
}

/** Names the row and the column, but not the value, which may be a secret. */
const damaged = (table: string, row: Record<string, unknown>, issue: ParseResult.ParseIssue): StoreError => {
  const key = ["position", "id", "path"].find((column) => /string|number/.test(typeof row[column]))
  const which = key === undefined ? "A row" : `The row with ${key} ${JSON.stringify(row[key])}`
  const [column = "", ...members] = ParseResult.ArrayFormatter.formatIssueSync(issue)[0]?.path.map(String) ?? []
  const path = [column.replace(/[A-Z]/g, "_$&").toLowerCase(), ...members].join(".")
  return new StoreError({
    reason: "Corrupt",
    message: `${which} of the store's table ${table} is damaged: "${path}" is missing or has the wrong form. Restore a backup, or mend or delete that row.`
  })
}

export type Decoder<A> = <E, R>(
  statement: Effect.Effect<ReadonlyArray<object>, E, R>
) => Effect.Effect<ReadonlyArray<A>, E | StoreError, R>

/** Runs a statement whose rows have these columns. A row that does not fit fails it as `Corrupt`. */
export const of = <Columns extends Record<string, Schema.Schema.AnyNoContext>>(
  table: string,
  columns: Columns
): Decoder<{ readonly [Name in keyof Columns]: Columns[Name]["Type"] }> => {
  const decode = ParseResult.decodeUnknownEither(Schema.Struct(columns) as unknown as Schema.Schema<never>)
  return Effect.flatMap((rows) =>
    Either.all(rows.map((row) => Either.mapLeft(decode(row), (issue) => damaged(table, { ...row }, issue))))
  )
}
