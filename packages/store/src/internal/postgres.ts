import * as Reactivity from "@effect/experimental/Reactivity"
import type { SqlClient } from "@effect/sql/SqlClient"
import * as PgClient from "@effect/sql-pg/PgClient"
import { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Str from "effect/String"
import Pg from "pg"
import type * as Database from "../Database.js"
import * as Explain from "./explain.js"
import { upgraded, type Version } from "./migrate.js"
import * as Connections from "./postgresConnections.js"
import * as Rows from "./Rows.js"
import { number } from "./Rows.js"
import { atMost, pause } from "./realTime.js"
import type { Tombstones } from "./tombstones.js"
import * as Transaction from "./transaction.js"

/** Sits out a restart of the database. With one last attempt to connect, it comes to less than 15 seconds. */
const patienceMillis = 9_000
/** A connection can die without a word, so listeners also look for themselves now and then. */
const fallbackPollMillis = 2_000
const listenAgainMillis = 10_000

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
  return Effect.succeed({
    schema,
    location: `postgres://${url.username === "" ? "" : `${url.username}@`}${url.host}${url.pathname}`,
    config: {
      connectionString: url.href,
      application_name: "signalbox",
      types
    }
  })
}

const formats = Rows.of("store_format", { version: number })
const locks = Rows.of("pg_locks", { id: Rows.text })

const version = (sql: SqlClient, schema: string): Version => ({
  get: Effect.gen(function* () {
    const tables = yield* sql`SELECT 1 FROM pg_tables WHERE schemaname = ${schema} AND tablename = 'store_format'`
    if (tables.length === 0) return 0
    return (yield* formats(sql`SELECT version FROM store_format`))[0]?.version ?? 0
  }),
  // CREATE SCHEMA IF NOT EXISTS asks for a privilege that the owner of an existing schema may lack.
  prepare: Effect.gen(function* () {
    const found = yield* sql`SELECT 1 FROM pg_namespace WHERE nspname = ${schema}`
    if (found.length === 0) yield* sql`CREATE SCHEMA ${sql(schema)}`
    // Whatever a pooler has done to the connection's settings, no table is made in another schema.
    yield* sql`SET LOCAL search_path = ${sql(schema)}`
  }),
  set: (to) =>
    Effect.all([
      sql`CREATE TABLE IF NOT EXISTS store_format (version INTEGER NOT NULL)`,
      sql`DELETE FROM store_format`,
      sql`INSERT INTO store_format VALUES (${to})`
    ])
})

const end = (client: Pg.Client) => Effect.sync(() => void client.end().catch(() => {}))

/** Listens until the connection is lost. @effect/sql-pg's `listen` never notices that. */
const listenOnce = ({ single }: Connections.Connections, schema: string, wake: () => void): Effect.Effect<void> =>
  Effect.acquireUseRelease(
    Effect.sync(single),
    ({ client, ready }) => {
      const lost = Effect.async<void>((resume) => {
        const stop = () => resume(Effect.void)
        client.on("error", stop).on("end", stop).on("notification", wake)
      })
      // Only a connection that is asked something can be found silent.
      const listen = Effect.tryPromise(() => ready.then(() => client.query(`LISTEN "${schema}"`)).then(wake))
      return Effect.race(lost, Effect.ignore(Effect.forever(Effect.zipRight(listen, pause(listenAgainMillis)))))
    },
    ({ client }) => end(client)
  )

/** Advisory locks whose keys are "Sb" and the id. Each lasts as long as the connection that is opened to hold them. */
const advisoryTombstones = Effect.fnUntraced(function* ({ single }: Connections.Connections, sql: SqlClient) {
  const mark = 0x5362
  const own = new Set<string>()
  let holder: ReturnType<typeof single> | undefined
  const hangUp = Effect.suspend(() => {
    const ending = holder === undefined ? Effect.void : end(holder.client)
    holder = undefined
    return ending
  })
  yield* Effect.addFinalizer(() => hangUp)

  const lock = Effect.tryPromise(async () => {
    holder ??= single()
    const { client, ready } = holder
    const keys = [...own].map((id) => BigInt(`0x${mark.toString(16)}${id}`).toString())
    await ready
    await client.query("SELECT pg_try_advisory_lock_shared(unnest($1::bigint[]))", [keys])
  })
  const held = locks(sql`
    SELECT lpad(to_hex((classid::bigint & 65535) << 32 | objid::bigint), 12, '0') AS id FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 1 AND classid::bigint >> 16 = ${mark}`)

  return {
    add: (id) =>
      Effect.suspend(() => {
        own.add(id)
        return Effect.catchAll(lock, () => hangUp)
      }),
    remove: (id) => Effect.suspend(() => (own.delete(id) && own.size === 0 ? hangUp : Effect.void)),
    all: Effect.map(held, (rows) => new Set([...own, ...rows.map(({ id }) => id)]))
  } satisfies Tombstones
})

const connect = (target: Target, max: number) =>
  Effect.acquireRelease(
    Effect.sync(() => Connections.make(target.config, target.schema, max)),
    ({ pool }) =>
      atMost(
        1000,
        Effect.promise(() => pool.end())
      )
  ).pipe(
    Effect.tap(({ pool }) =>
      Effect.tryPromise({
        try: () => pool.query("SELECT 1"),
        catch: (cause) => Explain.postgres(target.location, cause)
      })
    )
  )

export const open = (url: string, maxConnections: number): Effect.Effect<Database.Service, StoreError, Scope.Scope> =>
  Effect.gen(function* () {
    const target = yield* parse(url)
    const connections = yield* connect(target, maxConnections)
    const sql = yield* PgClient.fromPool({
      acquire: Effect.succeed(connections.pool),
      transformQueryNames: Str.camelToSnake,
      transformResultNames: Str.snakeToCamel,
      transformJson: false
    }).pipe(Effect.provideServiceEffect(Reactivity.Reactivity, Reactivity.make), Effect.orDie)
    const database: Database.Service = {
      dialect: "pg",
      location: target.location,
      sql,
      tombstones: yield* advisoryTombstones(connections, sql),
      ...Transaction.make({
        reserve: sql.reserve,
        begin: "BEGIN ISOLATION LEVEL READ COMMITTED",
        lock: (name) =>
          sql`SELECT pg_advisory_xact_lock(hashtextextended(${JSON.stringify([target.schema, name])}, 0))`,
        explain: (cause) => Explain.postgres(target.location, cause),
        patienceMillis
      }),
      watch: (wake) =>
        Effect.all(
          [
            Effect.zipRight(listenOnce(connections, target.schema, wake), pause(250)),
            Effect.map(pause(fallbackPollMillis), wake)
          ].map((step) => Effect.forkScoped(Effect.interruptible(Effect.forever(step)))),
          { discard: true }
        )
    }
    return yield* upgraded(database, version(sql, target.schema))
  })
