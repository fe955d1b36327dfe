import * as Path from "node:path"
import * as Reactivity from "@effect/experimental/Reactivity"
import * as SqlClient from "@effect/sql/SqlClient"
import * as Statement from "@effect/sql/Statement"
import { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Str from "effect/String"
import { Database, type Service } from "./Database.js"
import * as Explain from "./internal/explain.js"
import { refuseNewer, upgraded, type Version } from "./internal/migrate.js"
import * as Rows from "./internal/Rows.js"
import { number } from "./internal/Rows.js"
import * as SqliteFile from "./internal/sqliteFile.js"
import * as Tombstones from "./internal/tombstones.js"
import * as Transaction from "./internal/transaction.js"
import * as Store from "./Store.js"

export interface Options {
  /** Created, with its folders, readable by its owner alone. */
  readonly file: string
}

/** "SgBx" in the file's header tells our databases from other programs'. */
const applicationId = 0x53674278
const patienceMillis = 15_000

const header = Rows.of("sqlite_schema", { id: number, version: number, objects: number })

const version = (sql: SqlClient.SqlClient, file: string): Version => ({
  get: Effect.flatMap(
    header(sql`
      SELECT application_id AS id, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS objects
      FROM pragma_application_id, pragma_user_version`),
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

const open = Effect.fnUntraced(function* (file: string) {
  const { reserve, reopen, watch } = yield* SqliteFile.make(file, (sql) =>
    Effect.flatMap(version(sql, file).get, (found) => refuseNewer(file, found))
  )
  const sql = yield* SqlClient.make({
    acquirer: Effect.dieMessage("A statement was run outside Database.read and Database.write"),
    compiler: Statement.makeCompilerSqlite(Str.camelToSnake),
    transformRows: Statement.defaultTransforms(Str.snakeToCamel).array,
    spanAttributes: []
  })
  const database: Service = {
    dialect: "sqlite",
    location: file,
    sql,
    ...Transaction.make({
      reserve,
      begin: "BEGIN IMMEDIATE",
      lock: () => Effect.void,
      explain: (cause) => Explain.sqlite(file, cause),
      patienceMillis
    }),
    watch,
    tombstones: Tombstones.besideFile(file)
  }
  // A connection remembers the statements that failed for want of a table.
  return yield* upgraded(database, { ...version(sql, file), afterDelay: reopen })
})

/**
 * The store in one SQLite file, which any number of processes on one machine may share.
 *
 * @example
 * import { SqlServices, Sqlite } from "signalbox/store"
 *
 * const services = SqlServices.layer(Sqlite.layer({ file: "state.db" }))
 */
export const layer = (options: Options): Layer.Layer<Store.Store, StoreError> =>
  Store.over(Layer.provide(Layer.scoped(Database, open(Path.resolve(options.file))), Reactivity.layer))
