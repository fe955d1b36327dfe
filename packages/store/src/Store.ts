import * as Statement from "@effect/sql/Statement"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Database, IsShared, type Service } from "./Database.js"
import { concealing } from "./internal/failures.js"
import * as Lease from "./internal/Lease.js"
import * as Signals from "./internal/Signals.js"

/** What `Sqlite.layer` and `Postgres.layer` provide, and what the SQL Layer of a feature may ask for. */
export type Store = Database | Lease.Lease | Signals.Signals

const hasNul = (value: unknown): value is string => typeof value === "string" && value.includes("\0")

const withoutNul = Statement.withTransformer((statement, sql) => {
  const [text, values] = statement.compile()
  if (!values.some(hasNul)) return Effect.succeed(statement)
  const replaced = values.map((value) => (hasNul(value) ? value.replaceAll("\0", "\uFFFD") : value))
  return Effect.succeed(sql.unsafe(text, replaced))
})

/** PostgreSQL refuses a NUL in text, so one is stored, and looked for, as U+FFFD. JSON escapes it, and loses nothing. */
const replacingNul = (database: Service): Service => ({
  ...database,
  read: (statements, ...rest) => database.read(withoutNul(statements), ...rest),
  write: (lock, statements, ...rest) => database.write(lock, withoutNul(statements), ...rest)
})

const adapted = Effect.gen(function* () {
  const opened = yield* Database
  const isPostgres = opened.dialect === "pg"
  const database = isPostgres ? replacingNul(opened) : opened
  return ((yield* IsShared) ?? isPostgres) ? concealing(database) : database
})

export const over = (database: Layer.Layer<Database, StoreError>): Layer.Layer<Store, StoreError> =>
  Signals.layer.pipe(
    Layer.provideMerge(Lease.layer),
    Layer.provide(Layer.provide(Layer.effect(Database, adapted), database))
  )
