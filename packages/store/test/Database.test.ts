import { describe, expect, it } from "@effect/vitest"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Queue from "effect/Queue"
import * as Schedule from "effect/Schedule"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { Database } from "../src/Database.js"
import { Lease } from "../src/internal/Lease.js"
import { Signals } from "../src/internal/Signals.js"
import { types } from "../src/internal/tables/Tables.js"
import * as Sqlite from "../src/Sqlite.js"
import type { Store } from "../src/Store.js"
import { backends, temporaryFile } from "./support/backends.js"

const start = (store: Layer.Layer<Store, StoreError>) =>
  Effect.map(Layer.build(store), (context) => ({
    ...Context.get(context, Database),
    lease: Context.get(context, Lease),
    signals: Context.get(context, Signals)
  }))

describe.each(backends)("the store on $name", ({ create }) => {
  const two = Effect.gen(function* () {
    const store = yield* create
    const [a, b] = yield* Effect.all([start(store), start(store)], { concurrency: 2 })
    const { int, real, bytes } = types[a.dialect]
    yield* a.write(null, a.sql.unsafe(`CREATE TABLE t (big_number ${int}, ratio ${real}, data ${bytes}, note TEXT)`))
    return [a, b, store] as const
  })

  it.scoped("gives back what was stored, in the same types", () =>
    Effect.gen(function* () {
      const [{ sql, read, write }] = yield* two
      const row = { bigNumber: 2 ** 53 - 1, ratio: 0.1, data: Buffer.from([0, 255]), note: "'; DROP TABLE t; -- 😀" }
      yield* write(null, sql`INSERT INTO t ${sql.insert(row)}`)
      expect(yield* read(sql`SELECT * FROM t`)).toEqual([row])
      expect(yield* read(sql`SELECT count(*) AS n, sum(big_number) AS total FROM t`)).toEqual([
        { n: 1, total: row.bigNumber }
      ])
    })
  )

  it.scoped("stores text that holds a NUL, and finds it again", () =>
    Effect.gen(function* () {
      const [{ sql, read, write }] = yield* two
      const note = "one\0two"
      yield* write(note, sql`INSERT INTO t ${sql.insert({ bigNumber: 1, note })}`)
      expect(yield* read(sql`SELECT big_number FROM t WHERE note = ${note}`)).toEqual([{ bigNumber: 1 }])
      expect(yield* read(sql`SELECT big_number FROM t WHERE note = ${"onetwo"}`)).toEqual([])
    })
  )

  it.scoped("never overlaps writes under one lock", () =>
    Effect.gen(function* () {
      const [a, b] = yield* two
      yield* a.write(null, a.sql`INSERT INTO t (big_number) VALUES (0)`)
      const increment = ({ sql, write }: typeof a) =>
        write(
          "counter",
          Effect.gen(function* () {
            const [row] = yield* sql<{ bigNumber: number }>`SELECT big_number FROM t`
            yield* Effect.yieldNow()
            yield* sql`UPDATE t SET big_number = ${(row?.bigNumber ?? 0) + 1}`
          })
        )
      yield* Effect.all(
        Array.from({ length: 40 }, (_, i) => increment(i % 2 === 0 ? a : b)),
        { concurrency: "unbounded" }
      )
      expect(yield* b.read(b.sql`SELECT big_number FROM t`)).toEqual([{ bigNumber: 40 }])
    })
  )

  it.scoped("rolls back a write that fails or is interrupted", () =>
    Effect.gen(function* () {
      const [{ sql, read, write }] = yield* two
      const insert = write("inner", sql`INSERT INTO t (note) VALUES ('x')`)
      expect(yield* Effect.flip(write(null, Effect.zipRight(insert, Effect.fail("no"))))).toBe("no")
      const error = yield* Effect.flip(write(null, Effect.zipRight(insert, sql`SELECT * FROM missing`)))
      expect(error).toMatchObject({ _tag: "StoreError", reason: "Failed" })
      const inserted = yield* Deferred.make<void>()
      const fiber = yield* Effect.fork(
        write(null, Effect.all([insert, Deferred.succeed(inserted, undefined), Effect.never]))
      )
      yield* inserted
      yield* Fiber.interrupt(fiber)
      expect(yield* read(sql`SELECT * FROM t`)).toEqual([])
    })
  )

  it.scoped("tells living owners from those that stopped or fell silent", () =>
    Effect.gen(function* () {
      const [a, b, store] = yield* two
      const scope = yield* Scope.make()
      const c = yield* Scope.extend(start(store), scope)
      expect(yield* a.lease.living).toEqual(new Set([a.lease.id, b.lease.id, c.lease.id]))
      yield* Scope.close(scope, Exit.void)
      expect(yield* a.lease.isAlive(c.lease.id)).toBe(false)
      yield* a.write(null, a.sql`INSERT INTO leases VALUES ('silent', 'elsewhere', 1, ${Date.now() - 1000})`)
      expect(yield* a.lease.isAlive("silent")).toBe(false)
      expect(yield* a.lease.isAlive(b.lease.id)).toBe(true)
    })
  )

  it.scoped("does not take others for dead after a sleep that all shared", () =>
    Effect.gen(function* () {
      const [a, b] = yield* two
      yield* a.write(null, a.sql`INSERT INTO leases VALUES ('silent', 'elsewhere', 1, ${Date.now() - 1000})`)
      yield* a.write(null, a.sql`UPDATE leases SET expires_at = expires_at - 3600000`)
      expect(yield* a.lease.living).toEqual(new Set([a.lease.id, b.lease.id]))
    })
  )

  it.scoped("gives up its lease when it is shut down by interruption", () =>
    Effect.gen(function* () {
      const [a, b, store] = yield* two
      const started = yield* Deferred.make<void>()
      const serving = Effect.zipRight(Deferred.succeed(started, undefined), Effect.never)
      const fiber = yield* Effect.fork(Effect.provide(serving, store))
      yield* started
      yield* Fiber.interrupt(fiber)
      expect(yield* a.lease.living).toEqual(new Set([a.lease.id, b.lease.id]))
    })
  )

  it.scoped("delivers committed signals once, in order, to those addressed", () =>
    Effect.gen(function* () {
      const [a, b] = yield* two
      const inbox = (process: typeof a) =>
        Effect.tap(Queue.unbounded<string>(), (queue) =>
          process.signals.listen("topic", (payload) => Effect.asVoid(queue.offer(payload)))
        )
      yield* a.signals.publish("topic", "too early")
      const [atA, atB] = yield* Effect.all([inbox(a), inbox(b)])
      const large = "x".repeat(100_000)
      yield* Effect.ignore(a.write(null, Effect.zipRight(a.signals.publish("topic", "undone"), Effect.fail("no"))))
      yield* a.signals.publish("other", "elsewhere")
      yield* a.signals.send(b.lease.id, "topic", large)
      const many = Array.from({ length: 300 }, (_, i) => String(i))
      yield* a.write(
        null,
        Effect.forEach(many, (payload) => a.signals.publish("topic", payload))
      )
      expect(yield* Effect.replicateEffect(atB.take, 301)).toEqual([large, ...many])
      expect(yield* Effect.replicateEffect(atA.take, 300)).toEqual(many)
    })
  )

  it.scoped("wakes a process that waits for another's write", () =>
    Effect.gen(function* () {
      const [a, b] = yield* two
      const note = Effect.map(b.read(b.sql`SELECT note FROM t`), (rows) => Option.fromNullable(rows[0]))
      const waiting = yield* Effect.fork(b.signals.until("notes", note))
      const changed = yield* Stream.toPull(b.signals.changes("notes"))
      yield* changed
      yield* a.write(null, Effect.zipRight(a.signals.publish("notes"), a.sql`INSERT INTO t (note) VALUES ('hi')`))
      yield* changed
      expect(yield* Fiber.join(waiting)).toEqual({ note: "hi" })
    })
  )
})

it.scopedLive("renews on SQLite the leases of the idle processes that run on its machine, and no others", () =>
  Effect.gen(function* () {
    const { sql, read, write, lease } = yield* start(Sqlite.layer({ file: yield* temporaryFile }))
    const soon = Date.now() + 20_000
    const neighbour = (id: string, pid = process.pid, expiresAt = soon) =>
      sql`INSERT INTO leases SELECT ${id}, machine, ${pid}, ${expiresAt} FROM leases WHERE id = ${lease.id}`
    const others = Effect.all([
      ...["idle", "holding", "pausing", "calling", "streaming"].map((id) => neighbour(id)),
      neighbour("dead", 2 ** 30),
      neighbour("lapsed", process.pid, Date.now() - 60_000),
      sql`INSERT INTO leases VALUES ('remote', 'elsewhere', ${process.pid}, ${soon})`,
      sql`INSERT INTO conversation_holds VALUES ('name', 'holding')`,
      sql`INSERT INTO pauses (id, principal, status, owner, created_at, expires_at, details)
          VALUES ('id', 'local', 'waiting', 'pausing', 0, ${soon}, '{}')`,
      sql`INSERT INTO running_calls VALUES ('id', 'calling', 'local', 0, '{}', '{}', '{}')`,
      sql`INSERT INTO event_streams VALUES ('session', 'stream', 'streaming', 0, 0, 0, 0, 0)`
    ])
    yield* write(null, others)
    const renewed = read(sql`SELECT id FROM leases WHERE id <> ${lease.id} AND expires_at > ${soon}`)
    const found = yield* Effect.repeat(renewed, {
      until: (rows) => rows.length > 0,
      schedule: Schedule.passthrough(Schedule.spaced("100 millis"))
    })
    expect(found).toEqual([{ id: "idle" }])
  })
)
