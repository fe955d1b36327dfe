import * as Fs from "node:fs"
import * as Path from "node:path"
import * as Reactivity from "@effect/experimental/Reactivity"
import type { SqlClient } from "@effect/sql/SqlClient"
import * as SqliteClient from "@effect/sql-sqlite-node/SqliteClient"
import { StoreError } from "@signalbox/core/StoreError"
import Driver from "better-sqlite3"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Str from "effect/String"
import { Database, type Service } from "./internal/Database.js"
import * as Explain from "./internal/explain.js"
import { migrate, refuseNewer, type Version } from "./internal/migrate.js"
import { retryFor } from "./internal/realTime.js"
import * as Transaction from "./internal/transaction.js"
import * as Store from "./Store.js"

export interface Options {
  /** Created, with its folders, readable by its owner alone. */
  readonly file: string
}

/** "SgBx" in the file's header tells our databases from other programs'. */
const applicationId = 0x53674278
const patienceMillis = 30_000
const pollMillis = 50

/** SQLite gives the -wal and -shm files the mode of the main one. */
const createPrivately = (file: string): void => {
  Fs.mkdirSync(Path.dirname(file), { recursive: true, mode: 0o700 })
  // Closing any descriptor of an open database drops this process's locks on it, so an existing file is not opened.
  if (!Fs.existsSync(file)) Fs.closeSync(Fs.openSync(file, "a", 0o600))
  // SQLite would quietly open it for reading only.
  Fs.accessSync(file, Fs.constants.W_OK)
}

const version = (sql: SqlClient, file: string): Version => ({
  get: Effect.flatMap(
    sql<{ id: number; version: number; objects: number }>`
      SELECT application_id AS id, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS objects
      FROM pragma_application_id, pragma_user_version`,
    ([found]) =>
      found?.id === applicationId || (found?.objects === 0 && found.version === 0)
        ? Effect.succeed(found.version)
        : new StoreError({
            reason: "Corrupt",
            message: `${file} is another program's database. Move it aside, or set SIGNALBOX_HOME to another folder. Nothing was changed.`
          })
  ),
  set: (to) =>
    Effect.all([sql.unsafe(`PRAGMA application_id = ${applicationId}`), sql.unsafe(`PRAGMA user_version = ${to}`)])
})

/** A file that is not ours to use is refused before anything is written to it. */
const configure = Effect.fnUntraced(function* (sql: SqlClient, file: string) {
  const found = yield* version(sql, file).get
  yield* refuseNewer(file, found)
  yield* sql`PRAGMA journal_mode = WAL`
  yield* sql`PRAGMA synchronous = NORMAL`
  yield* sql`PRAGMA foreign_keys = ON`
  yield* sql`PRAGMA journal_size_limit = 16777216`
  // SQLite waits for a lock by blocking the event loop, so it waits briefly and the transaction retries.
  yield* sql`PRAGMA busy_timeout = 5`
})

const connect = (file: string) => {
  const explain = (cause: unknown) => Explain.sqlite(file, cause)
  return Effect.sync(() => createPrivately(file)).pipe(
    Effect.zipRight(
      SqliteClient.make({
        filename: file,
        disableWAL: true,
        transformQueryNames: Str.camelToSnake,
        transformResultNames: Str.snakeToCamel
      })
    ),
    Effect.tap((sql) => configure(sql, file)),
    Effect.catchTag("SqlError", (error) => explain(error.cause)),
    Effect.catchAllDefect(explain),
    Effect.withTracerEnabled(false)
  )
}

/** Polls on a connection of its own, whose `data_version` changes with every commit. Asking for it runs no fiber. */
const watch = (file: string, wake: () => void) =>
  Effect.acquireRelease(
    Effect.sync(() => {
      let connection: Driver.Database | undefined
      let seen: unknown
      const hasChanged = () => {
        const before = seen
        try {
          connection ??= new Driver(file, { fileMustExist: true, timeout: 0 })
          seen = connection.pragma("data_version", { simple: true })
          return seen !== before
        } catch {
          // Whoever is woken reads, and reports what is wrong.
          return true
        }
      }
      const timer = setInterval(() => hasChanged() && wake(), pollMillis)
      return () => {
        clearInterval(timer)
        connection?.close()
      }
    }),
    (stop) => Effect.sync(stop)
  )

const open = Effect.fnUntraced(function* (file: string) {
  // Processes that switch a new file to WAL together can each be told that it is locked.
  const sql = yield* retryFor(connect(file), Transaction.isPassing, patienceMillis)
  const database: Service = {
    dialect: "sqlite",
    location: file,
    sql,
    ...Transaction.make({
      sql,
      begin: "BEGIN IMMEDIATE",
      lock: () => Effect.void,
      explain: (cause) => Explain.sqlite(file, cause),
      patienceMillis
    }),
    watch: (wake) => watch(file, wake)
  }
  yield* migrate(database, version(sql, file))
  return database
})

/** The store in one SQLite file, which any number of processes on one machine may share. */
export const layer = (options: Options): Layer.Layer<Store.Store, StoreError> =>
  Store.over(Layer.provide(Layer.scoped(Database, open(Path.resolve(options.file))), Reactivity.layer))
