/** PostgreSQL refuses a NUL in text, so one is stored, and looked for, as U+FFFD. JSON escapes it, and loses nothing. */
import * as Statement from "@effect/sql/Statement"
import * as Effect from "effect/Effect"
import type * as Database from "../Database.js"

const hasNul = (value: unknown): value is string => typeof value === "string" && value.includes("\0")

const withoutNul = Statement.withTransformer((statement, sql) => {
  const [text, values] = statement.compile()
  if (!values.some(hasNul)) return Effect.succeed(statement)
  const replaced = values.map((value) => (hasNul(value) ? value.replaceAll("\0", "\uFFFD") : value))
  return Effect.succeed(sql.unsafe(text, replaced))
})

export const replacingNul = (database: Database.Service): Database.Service => ({
  ...database,
  read: (statements, ...rest) => database.read(withoutNul(statements), ...rest),
  write: (lock, statements, ...rest) => database.write(lock, withoutNul(statements), ...rest)
})
