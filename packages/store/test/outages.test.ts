/** A store that fails in the middle of work: nothing hangs, and nothing stays held. */
import { describe, expect, it } from "@effect/vitest"
import { PauseController } from "@signalbox/core/PauseController"
import type { StoreError } from "@signalbox/core/StoreError"
import { Conversations } from "@signalbox/models/Conversations"
import { Ledger } from "@signalbox/models/Ledger"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as Queue from "effect/Queue"
import * as Scope from "effect/Scope"
import { pgbouncer, startPgBouncer } from "../../../test/support/pgbouncer.mjs"
import { startRelay } from "../../../test/support/relay.mjs"
import { Database } from "../src/Database.js"
import { Signals } from "../src/internal/Signals.js"
import * as Postgres from "../src/Postgres.js"
import * as SqlConversations from "../src/SqlConversations.js"
import * as SqlLedger from "../src/SqlLedger.js"
import * as SqlPauseController from "../src/SqlPauseController.js"
import type { Store } from "../src/Store.js"
import { backends, postgresUrl, temporarySchema } from "./support/backends.js"
import { request } from "./support/pauses.js"

const features = Layer.mergeAll(SqlConversations.layer, SqlLedger.layer, SqlPauseController.layer)

const start = (store: Layer.Layer<Store, StoreError>) =>
  Effect.map(Layer.build(Layer.provideMerge(features, store)), (context) => ({
    ...Context.get(context, Database),
    signals: Context.get(context, Signals),
    conversations: Context.get(context, Conversations),
    ledger: Context.get(context, Ledger),
    pauses: Context.get(context, PauseController)
  }))
type Process = Effect.Effect.Success<ReturnType<typeof start>>

const throughPgBouncer = (target: string, ...settings: ReadonlyArray<string>) =>
  Effect.acquireRelease(
    Effect.promise(() => startPgBouncer(target, ...settings)),
    ({ stop }) => Effect.promise(stop)
  ).pipe(Effect.map(({ url }) => url))

const test = (name: string, body: () => Effect.Effect<unknown, unknown, Scope.Scope>) =>
  it.scopedLive(name, () => Effect.provide(body(), Logger.remove(Logger.defaultLogger)))

const eventually = <E>(check: Effect.Effect<boolean, E>) =>
  Effect.repeat(Effect.delay(check, "20 millis"), { until: (isSo) => isSo })

const key = { principal: "ada", project: "shop", id: "orders" }
const reservation = { id: "one", cost: 2, conversation: key, model: "tiny" }
const money = ({ ledger }: Process) =>
  Effect.map(ledger.totals({}), (totals) => totals.map(({ cost, reserved }) => ({ cost, reserved })))
const approve = ({ pauses }: Process, id: string) => pauses.decide(id, { _tag: "Resume" }, { by: "grace" })
const lasting = request({ timeout: "1 hour", key: "key" })

/** Has every change of a pause fail as it would on a full disk, and gives the way to mend that. */
const fillDisk = ({ dialect, sql, read, write }: Process) => {
  const run = (...statements: Array<string>) =>
    write(
      null,
      Effect.forEach(statements, (each) => sql.unsafe(each))
    )
  if (dialect === "sqlite") {
    return Effect.as(read(sql`PRAGMA query_only = ON`), read(sql`PRAGMA query_only = OFF`))
  }
  const filling = run(
    "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'",
    "CREATE TRIGGER no_room BEFORE UPDATE ON pauses EXECUTE FUNCTION no_room()"
  )
  return Effect.as(filling, run("DROP TRIGGER no_room ON pauses"))
}

describe.each(backends)("a pause on $name that is cancelled while it cannot be written", ({ create }) => {
  test("is cancelled for all at once, and stays so", () =>
    Effect.gen(function* () {
      const store = yield* create
      const [holder, other, call] = [yield* start(store), yield* start(store), yield* Scope.make()]
      const { id } = yield* Scope.extend(holder.pauses.hold(lasting), call)
      const mend = yield* fillDisk(holder)
      yield* Scope.close(call, Exit.void)
      expect(yield* other.pauses.waiting()).toEqual([])
      yield* mend
      expect(yield* Effect.flip(approve(other, id))).toMatchObject({ reason: "Cancelled" })
      yield* eventually(Effect.map(other.read(other.tombstones.all), ({ size }) => size === 0))
      expect(yield* other.pauses.ended()).toMatchObject([{ id, status: "cancelled", decision: undefined }])
      expect(yield* other.pauses.hold(lasting)).toMatchObject({ rejoined: false })
    }))
})

if (postgresUrl !== undefined) {
  const server = postgresUrl
  const routes = [
    { name: "directly", route: (url: string) => Effect.succeed(url) },
    ...(pgbouncer ? [{ name: "through PgBouncer", route: throughPgBouncer }] : [])
  ]

  describe.each(routes)("PostgreSQL reached $name", ({ route }) => {
    /** One process behind a relay, and one that has no trouble. */
    const cluster = Effect.gen(function* () {
      const url = yield* Effect.flatMap(temporarySchema(server), (direct) => route(direct))
      const relay = yield* Effect.acquireRelease(
        Effect.promise(() => startRelay(url)),
        ({ close }) => Effect.sync(close)
      )
      const other = yield* start(Postgres.layer({ url }))
      return { relay, other, troubled: yield* start(Postgres.layer({ url: relay.url })) }
    })

    test("goes on when all its connections fall silent, and is listened to again", () =>
      Effect.gen(function* () {
        const { relay, other, troubled } = yield* cluster
        const { sql, read, write, signals } = troubled
        const heard = yield* Queue.unbounded<string>()
        yield* signals.listen("topic", (payload) => Effect.asVoid(heard.offer(payload)))
        yield* Effect.replicateEffect(read(sql`SELECT pg_sleep(0.2)`), 10, { concurrency: 10 })
        relay.silence()
        const one = sql`SELECT 1 AS one`
        expect(yield* Effect.all([read(one), write("lock", one)], { concurrency: 2 })).toEqual([
          [{ one: 1 }],
          [{ one: 1 }]
        ])
        yield* other.signals.publish("topic", "after")
        expect(yield* heard.take).toBe("after")
      }))

    test("fails a transaction that falls silent, and frees its lock", () =>
      Effect.gen(function* () {
        const { relay, other, troubled } = yield* cluster
        relay.failAt(/SELECT 'second'/, "silence")
        const error = yield* Effect.flip(troubled.write("lock", troubled.sql`SELECT 'second'`))
        expect(error.reason).toBe("Unreachable")
        const held = other.sql`SELECT 1 FROM pg_stat_activity WHERE state = 'idle in transaction' AND state_change < now() - interval '4 s'`
        expect(yield* other.read(held)).toEqual([])
        expect(yield* other.write("lock", other.sql`SELECT 1 AS one`)).toEqual([{ one: 1 }])
      }))

    test("does not take a slow statement for silence", () =>
      Effect.gen(function* () {
        const { sql, write } = (yield* cluster).troubled
        expect(yield* write(null, sql`SELECT 1 AS one FROM pg_sleep(7)`)).toEqual([{ one: 1 }])
      }))

    test("frees a conversation and its money although the connection is cut as the turn ends", () =>
      Effect.gen(function* () {
        const { relay, other, troubled } = yield* cluster
        const turn = Effect.gen(function* () {
          yield* troubled.ledger.reserve(reservation, {})
          relay.failAt(/UPDATE spend/, "cut")
          yield* troubled.ledger.settle(reservation.id, { inputTokens: 1, outputTokens: 1, cost: 0.5 })
          relay.failAt(/DELETE FROM conversation_holds/, "cut")
        })
        yield* troubled.conversations.exclusive(key, () => turn)
        expect(yield* other.conversations.exclusive(key, () => Effect.succeed("free"))).toBe("free")
        yield* eventually(Effect.map(money(other), ([total]) => total?.reserved === 0))
        expect(yield* money(other)).toEqual([{ cost: 0.5, reserved: 0 }])
      }))

    test("does not let a late release free a conversation under its next turn", () =>
      Effect.gen(function* () {
        const { relay, other, troubled } = yield* cluster
        relay.failAt(/DELETE FROM conversation_holds/, "cut")
        yield* troubled.conversations.exclusive(key, () => Effect.void)
        const holds = Effect.delay(other.read(other.sql`SELECT 1 FROM conversation_holds`), "500 millis")
        expect(yield* troubled.conversations.exclusive(key, () => holds)).toHaveLength(1)
      }))

    test("takes back what was committed and reported as failed", () =>
      Effect.gen(function* () {
        const { relay, other, troubled } = yield* cluster
        relay.failAt(/INSERT INTO spend/, "hide commit")
        yield* Effect.flip(troubled.ledger.reserve(reservation, {}))
        expect(yield* money(other)).toEqual([])

        relay.failAt(/INSERT INTO pauses/, "hide commit")
        yield* Effect.flip(troubled.pauses.hold(lasting))
        expect(yield* other.pauses.ended()).toMatchObject([{ status: "cancelled" }])

        const collect = Effect.gen(function* () {
          const { id, wait } = yield* troubled.pauses.hold(lasting)
          yield* approve(other, id)
          relay.failAt(/UPDATE pauses/, "hide commit")
          return yield* Effect.as(Effect.flip(wait()), id)
        })
        expect(yield* other.pauses.get(yield* Effect.scoped(collect))).toMatchObject({ status: "cancelled" })
      }))

    test("ends a pause whose schema is dropped", () =>
      Effect.gen(function* () {
        const { other, troubled } = yield* cluster
        const waiting = yield* Effect.fork((yield* troubled.pauses.hold(lasting)).wait())
        const [own] = yield* other.read(other.sql<{ name: string }>`SELECT current_schema() AS name`)
        yield* other.write("pauses", other.sql`DROP SCHEMA ${other.sql(own?.name ?? "")} CASCADE`)
        expect((yield* Effect.flip(Fiber.join(waiting))).reason).toBe("Failed")
      }))
  })

  describe.runIf(pgbouncer)("PgBouncer", () => {
    for (const settings of [[], ["ignore_startup_parameters = options"]]) {
      test(`keeps the tables in their schema, with the settings [${settings}]`, () =>
        Effect.gen(function* () {
          const direct = yield* temporarySchema(server)
          const { sql, read } = yield* start(Postgres.layer({ url: yield* throughPgBouncer(direct, ...settings) }))
          const schemas = yield* read(
            sql<{ name: string }>`SELECT schemaname AS name FROM pg_tables WHERE tablename = 'pauses'`
          )
          expect(schemas).toContainEqual({ name: new URL(direct).searchParams.get("schema") })
          expect(schemas).not.toContainEqual({ name: "public" })
        }))
    }

    test("that does not know the password is reported as a refusal", () =>
      Effect.gen(function* () {
        const url = Object.assign(new URL(yield* throughPgBouncer(server)), { password: "hunter2" }).href
        expect((yield* Effect.flip(start(Postgres.layer({ url })))).reason).toBe("Denied")
      }))
  })
}
