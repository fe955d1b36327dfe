/**
 * Wakes whoever waits, in any process that shares the store. A signal is a row, so one sent inside a `write` is
 * delivered only if that commits, and none is lost when a connection is. It reaches those who listen at the time.
 */

import type { StoreError } from "@signalbox/core/StoreError"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Queue from "effect/Queue"
import * as RcRef from "effect/RcRef"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { Database } from "../Database.js"
import { databaseTime, Lease } from "./Lease.js"
import * as Rows from "./Rows.js"
import { number, numberOrNull, text, textOrNull } from "./Rows.js"
import { atMost, pause } from "./realTime.js"
import * as Sweep from "./Sweep.js"
import { Transaction } from "./transaction.js"

type Listener = (payload: string) => Effect.Effect<void>

export class Signals extends Context.Tag("signalbox/Signals")<
  Signals,
  {
    /** Tells the topic's listeners in every process, this one included. */
    readonly publish: (topic: string, payload?: string) => Effect.Effect<void, StoreError>
    /** Tells the topic's listeners in the process whose lease id is `owner`. */
    readonly send: (owner: string, topic: string, payload?: string) => Effect.Effect<void, StoreError>
    /**
     * Calls `listener` once for each signal, in order, from when this returns until the scope closes. All listeners
     * of a process take turns on one fiber, so they must not wait.
     */
    readonly listen: (topic: string, listener: Listener) => Effect.Effect<void, StoreError, Scope.Scope>
    /** Emits at once, and again after signals on the topic. Those that arrive while the reader is busy count as one. */
    readonly changes: (topic: string) => Stream.Stream<void, StoreError>
    /**
     * Runs `check` now and after each signal on the topic, until it finds something. It also runs every second,
     * because a process that dies sends no signal.
     */
    readonly until: <A, E, R>(
      topic: string,
      check: Effect.Effect<Option.Option<A>, E, R>
    ) => Effect.Effect<A, E | StoreError, R>
  }
>() {}

const keepMillis = 10 * 60_000
const pageSize = 256
const pagedBytes = 16 * 1024
const recheckMillis = 1000

/** `payload` is null if the signal is addressed to another owner, or is too large to be read with others. */
const signals = Rows.of("signals", { id: number, topic: text, payload: textOrNull, isLarge: number })
const newest = Rows.of("signals", { id: numberOrNull })

const make = Effect.gen(function* () {
  const { sql, dialect, read, write, watch } = yield* Database
  const { id: self } = yield* Lease
  const listeners = new Map<string, Set<Listener>>()
  const due = Effect.unsafeMakeLatch(false)
  const wake = () => due.unsafeOpen()

  const deliver = ({ topic, payload }: { topic: string; payload: string | null }) =>
    payload === null
      ? Effect.void
      : Effect.forEach([...(listeners.get(topic) ?? [])], (listener) =>
          Effect.catchAllCause(listener(payload), (cause) => Effect.logError(`A listener of ${topic} failed`, cause))
        )

  const [isOurs, isSmall] = [sql`(owner IS NULL OR owner = ${self})`, sql`octet_length(payload) <= ${pagedBytes}`]
  // The ids of a store that was restored or made anew are behind the cursor.
  const page = (cursor: number) =>
    signals(sql`
    SELECT id, topic, CASE WHEN ${isOurs} AND ${isSmall} THEN payload END AS payload,
      CASE WHEN ${isOurs} AND NOT ${isSmall} THEN 1 ELSE 0 END AS is_large
    FROM signals
    WHERE id > CASE WHEN (SELECT max(id) FROM signals) < ${cursor} THEN 0 ELSE CAST(${cursor} AS BIGINT) END
    ORDER BY id LIMIT ${pageSize}`)
  const one = (id: number) => signals(sql`SELECT id, topic, payload, 1 AS is_large FROM signals WHERE id = ${id}`)

  // Runs only while somebody listens.
  const reader = yield* RcRef.make({
    acquire: Effect.gen(function* () {
      let cursor = (yield* read(newest(sql`SELECT max(id) AS id FROM signals`)))[0]?.id ?? 0
      const catchUp = Effect.gen(function* () {
        yield* Effect.zipRight(due.await, due.close)
        const rows = yield* read(page(cursor))
        for (const row of rows) {
          const whole = row.isLarge && listeners.has(row.topic) ? yield* read(one(row.id)) : [row]
          cursor = row.id
          yield* Effect.forEach(whole, deliver)
        }
        if (rows.length === pageSize) wake()
      })
      yield* watch(wake)
      // The lease's heartbeat warns of a store that fails.
      yield* catchUp.pipe(
        Effect.catchAll((error) => Effect.all([Effect.logDebug(error.message), pause(recheckMillis), due.open])),
        Effect.forever,
        Effect.interruptible,
        Effect.forkScoped
      )
    })
  })

  // Under one lock, ids are committed in order, so a cursor skips none. It is taken last, so it cannot deadlock.
  const emit = (owner: string | null, topic: string, payload: string) => {
    const insert = sql`
      INSERT INTO signals (topic, owner, payload, created_at)
      VALUES (${topic}, ${owner}, ${payload}, ${databaseTime(sql)})`
    const announce = dialect === "pg" ? Effect.zipRight(insert, sql`SELECT pg_notify(current_schema(), '')`) : insert
    return write(
      null,
      Effect.map(Effect.serviceOptional(Transaction).pipe(Effect.orDie), (transaction) => {
        transaction.beforeCommit.push(write("signals", announce))
        transaction.afterCommit.push(wake)
      })
    )
  }

  const listen = (topic: string, listener: Listener) =>
    Effect.acquireRelease(
      Effect.sync(() => {
        const own: Listener = (payload) => listener(payload)
        listeners.set(topic, (listeners.get(topic) ?? new Set<Listener>()).add(own))
        return own
      }),
      (own) =>
        Effect.sync(() => {
          const others = listeners.get(topic)
          if (others?.delete(own) && others.size === 0) listeners.delete(topic)
        })
    ).pipe(Effect.zipRight(RcRef.get(reader)))

  const doorbell = (topic: string) =>
    Effect.tap(Queue.sliding<void>(1), (rung) => listen(topic, () => Effect.asVoid(rung.offer(undefined))))

  yield* Sweep.every(
    "1 minute",
    write(null, sql`DELETE FROM signals WHERE created_at < ${databaseTime(sql)} - ${keepMillis}`)
  )

  return Signals.of({
    publish: (topic, payload = "") => emit(null, topic, payload),
    send: (owner, topic, payload = "") => emit(owner, topic, payload),
    listen,
    changes: (topic) =>
      Stream.unwrapScoped(Effect.map(doorbell(topic), (rung) => Stream.concat(Stream.void, Stream.fromQueue(rung)))),
    until: (topic, check) =>
      Effect.scoped(
        Effect.gen(function* () {
          const rung = yield* doorbell(topic)
          while (true) {
            const found = yield* check
            if (Option.isSome(found)) return found.value
            yield* atMost(recheckMillis, rung.take)
          }
        })
      )
  })
})

export const layer: Layer.Layer<Signals, never, Database | Lease> = Layer.scoped(Signals, make)
