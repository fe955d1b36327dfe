/**
 * One database, SQLite or PostgreSQL, behind one interface, so that a feature is written once for both.
 *
 * ```ts
 * const { sql, read, write } = yield* Database
 * const notes = Rows.of("notes", { createdAt: Schema.Number })
 * const rows = yield* read(notes(sql`SELECT created_at FROM notes WHERE id = ${id}`))
 * yield* write(`note:${id}`, sql`INSERT INTO notes ${sql.insert({ id, createdAt })} ON CONFLICT DO NOTHING`)
 * ```
 *
 * To stay portable:
 * - Columns are snake_case in SQL and camelCase in rows, `sql.insert` and `sql.update`.
 * - Bind strings, numbers, null and Uint8Array. Booleans are 0 and 1, times are epoch milliseconds, and integers,
 *   counts and sums come back as numbers.
 * - Store JSON as text. A raw NUL becomes U+FFFD on PostgreSQL, and `JSON.stringify` escapes it.
 * - Use `RETURNING` to learn what changed, and `sql.onDialect` where the two really differ.
 */
import type { SqlClient } from "@effect/sql/SqlClient"
import type { SqlError } from "@effect/sql/SqlError"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Tombstones } from "./internal/tombstones.js"

export type Dialect = "sqlite" | "pg"

/** The failures of `E`, with the driver's replaced by `StoreError`. */
export type Failure<E> = Exclude<E, SqlError> | StoreError

export interface Service {
  readonly dialect: Dialect
  /** The file, or the URL without its password. */
  readonly location: string
  /** Builds statements. Run them inside `read` or `write`. */
  readonly sql: SqlClient
  /** Runs statements that change nothing. They may be run again if the database is busy. */
  readonly read: <A, E, R>(statements: Effect.Effect<A, E, R>) => Effect.Effect<A, Failure<E>, R>
  /**
   * Runs statements in one transaction, which first takes a write lock: the file's on SQLite, and one named `lock`
   * on PostgreSQL. Writes under the same name never overlap, in any process. Pass `null` if nothing read in the
   * transaction decides what it writes.
   *
   * A `write` or `read` within a `write` joins its transaction. Keep it short: do not wait or fork inside.
   */
  readonly write: <A, E, R>(lock: string | null, statements: Effect.Effect<A, E, R>) => Effect.Effect<A, Failure<E>, R>
  /**
   * Calls `wake` whenever signals may have been written, until the scope closes. SQLite polls; PostgreSQL listens.
   * Features use `Signals`, which is built on this.
   */
  readonly watch: (wake: () => void) => Effect.Effect<void, never, Scope.Scope>
  readonly tombstones: Tombstones
}

export class Database extends Context.Tag("signalbox/Database")<Database, Service>() {}

/** Whether the store's failures reach people who do not run the server. If nobody says, they do on PostgreSQL. */
export class IsShared extends Context.Reference<IsShared>()("signalbox/Store/IsShared", {
  defaultValue: (): boolean | undefined => undefined
}) {}
