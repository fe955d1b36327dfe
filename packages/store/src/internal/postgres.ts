import * as Reactivity from "@effect/experimental/Reactivity"
import type { SqlClient } from "@effect/sql/SqlClient"
import * as PgClient from "@effect/sql-pg/PgClient"
import { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Str from "effect/String"
import Pg from "pg"
import type * as Database from "./Database.js"
import * as Explain from "./explain.js"
import { migrate, type Version } from "./migrate.js"
import { atMost, pause } from "./realTime.js"
import * as Transaction from "./transaction.js"

/** Long enough to sit out a restart of the database. */
const patienceMillis = 15_000
/** A connection can die without a word, so listeners also look for themselves now and then. */
const fallbackPollMillis = 2_000

interface Target {
  readonly config: Pg.ClientConfig
  readonly schema: string
  readonly location: string
}

const numeric: ReadonlyArray<number> = [Pg.types.builtins.INT8, Pg.types.builtins.NUMERIC]
const types: Pg.CustomTypesConfig = {
  getTypeParser: (oid, format) => (numeric.includes(oid) ? Number : Pg.types.getTypeParser(oid, format))
}

/** An unescaped delimiter in a password makes the rest of it look like a path, which errors would show. */
const strayDelimiter = /^[^/]*\/\/[^/?#@]*:[^/?#@]*[/?#].*@/

const parse = (text: string): Effect.Effect<Target, StoreError> => {
  const invalid = (message: string) => new StoreError({ reason: "Failed", message })
  if (!/^postgres(ql)?:\/\//.test(text) || !URL.canParse(text) || strayDelimiter.test(text)) {
    return invalid(
      "The PostgreSQL URL is not valid. Write postgres://user:password@host:5432/database, with characters such as / # ? in the password percent-encoded."
    )
  }
  const url = new URL(text)
  const schema = url.searchParams.get("schema") ?? "signalbox"
  if (!/^[a-z_][a-z0-9_]{0,62}$/.test(schema)) {
    return invalid("The schema in the PostgreSQL URL must be up to 63 lower-case letters, digits and underscores.")
  }
  // A process that hangs inside a transaction must not hold its locks for ever.
  const settings = `-c search_path=${schema} -c lock_timeout=30s -c idle_in_transaction_session_timeout=60s`
  url.searchParams.set("options", `${url.searchParams.get("options") ?? ""} ${settings}`.trim())
  return Effect.succeed({
    schema,
    location: `postgres://${url.username === "" ? "" : `${url.username}@`}${url.host}${url.pathname}`,
    config: {
      connectionString: url.href,
      application_name: "signalbox",
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      types
    }
  })
}

const version = (sql: SqlClient, schema: string): Version => ({
  get: Effect.gen(function* () {
    const tables = yield* sql`SELECT 1 FROM pg_tables WHERE schemaname = ${schema} AND tablename = 'store_format'`
    if (tables.length === 0) return 0
    return (yield* sql<{ version: number }>`SELECT version FROM store_format`)[0]?.version ?? 0
  }),
  // CREATE SCHEMA IF NOT EXISTS asks for a privilege that the owner of an existing schema may lack.
  prepare: Effect.flatMap(sql`SELECT 1 FROM pg_namespace WHERE nspname = ${schema}`, (found) =>
    found.length > 0 ? Effect.void : sql`CREATE SCHEMA ${sql(schema)}`
  ),
  set: (to) =>
    Effect.all([
      sql`CREATE TABLE IF NOT EXISTS store_format (version INTEGER NOT NULL)`,
      sql`DELETE FROM store_format`,
      sql`INSERT INTO store_format VALUES (${to})`
    ])
})

/** Listens until the connection is lost. @effect/sql-pg's `listen` never notices that. */
const listenOnce = ({ config, schema }: Target, wake: () => void): Effect.Effect<void> =>
  Effect.acquireUseRelease(
    Effect.sync(() => new Pg.Client(config)),
    (client) =>
      Effect.async<void>((resume) => {
        const lost = () => resume(Effect.void)
        client.on("error", lost).on("end", lost).on("notification", wake)
        client
          .connect()
          .then(() => client.query(`LISTEN "${schema}"`))
          .then(wake, lost)
      }),
    (client) => Effect.sync(() => void client.end().catch(() => {}))
  )

const connect = (target: Target, max: number) =>
  Effect.acquireRelease(
    // An idle connection that breaks is dropped by the pool, and the next statement opens another.
    Effect.sync(() => new Pg.Pool({ ...target.config, max }).on("error", () => {})),
    (pool) =>
      atMost(
        1000,
        Effect.promise(() => pool.end())
      )
  ).pipe(
    Effect.tap((pool) =>
      Effect.tryPromise({
        try: () => pool.query("SELECT 1"),
        catch: (cause) => Explain.postgres(target.location, cause)
      })
    )
  )

export const open = (url: string, maxConnections: number): Effect.Effect<Database.Service, StoreError, Scope.Scope> =>
  Effect.gen(function* () {
    const target = yield* parse(url)
    const pool = yield* connect(target, maxConnections)
    const sql = yield* PgClient.fromPool({
      acquire: Effect.succeed(pool),
      transformQueryNames: Str.camelToSnake,
      transformResultNames: Str.snakeToCamel,
      transformJson: false
    }).pipe(Effect.provideServiceEffect(Reactivity.Reactivity, Reactivity.make), Effect.orDie)
    const database: Database.Service = {
      dialect: "pg",
      location: target.location,
      sql,
      ...Transaction.make({
        sql,
        begin: "BEGIN ISOLATION LEVEL READ COMMITTED",
        lock: (name) =>
          sql`SELECT pg_advisory_xact_lock(hashtextextended(${JSON.stringify([target.schema, name])}, 0))`,
        explain: (cause) => Explain.postgres(target.location, cause),
        patienceMillis
      }),
      watch: (wake) =>
        Effect.all(
          [Effect.zipRight(listenOnce(target, wake), pause(250)), Effect.map(pause(fallbackPollMillis), wake)].map(
            (step) => Effect.forkScoped(Effect.interruptible(Effect.forever(step)))
          ),
          { discard: true }
        )
    }
    yield* migrate(database, version(sql, target.schema))
    return database
  })
