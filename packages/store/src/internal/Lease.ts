/**
 * Live work is stored with the lease id of its process, so that others can tell when it has been abandoned.
 *
 * On SQLite each renewal writes a page to the user's disk. So a process also renews the leases of the idle ones on its
 * machine, which then have nothing to write. One that has work must renew its own, and so lapses if it hangs.
 */

import * as Fs from "node:fs"
import * as Os from "node:os"
import type { SqlClient } from "@effect/sql/SqlClient"
import type { Fragment } from "@effect/sql/Statement"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Database, type Service } from "../Database.js"
import * as Patience from "../Patience.js"
import * as Rows from "./Rows.js"
import { number, text } from "./Rows.js"
import { atMost, pause } from "./realTime.js"

export class Lease extends Context.Tag("signalbox/Lease")<
  Lease,
  {
    /** This process's id, new at each start. */
    readonly id: string
    /** False once the owner has shut down, has died on this machine, or has had no renewal for 30 seconds. */
    readonly isAlive: (owner: string) => Effect.Effect<boolean, StoreError>
    /** The ids of all owners that are alive, this one included. */
    readonly living: Effect.Effect<ReadonlySet<string>, StoreError>
  }
>() {}

const heartbeatMillis = 5_000
const retryMillis = 500
const lifetimeMillis = 30_000
/** A lease with this long to run was renewed since its owner's last heartbeat, so by another process. */
const freshMillis = lifetimeMillis - heartbeatMillis + 500
const graceMillis = 10_000
const keepMillis = 7 * 24 * 3600_000

const leases = Rows.of("leases", { id: text, machine: text, pid: number })

/** The owners of work that others wait for. A running job holds its conversations. */
const busyOwners = `
  SELECT owner FROM conversation_holds
  UNION ALL SELECT owner FROM pauses WHERE status = 'waiting' AND owner IS NOT NULL
  UNION ALL SELECT owner FROM running_calls
  UNION ALL SELECT owner FROM event_streams WHERE finished = 0`

/** Epoch milliseconds by the database's clock, the only one that all machines agree on. */
export const databaseTime = (sql: SqlClient): Fragment =>
  sql.literal(
    sql.onDialectOrElse({
      pg: () => "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)",
      orElse: () => "CAST(unixepoch('subsec') * 1000 AS INTEGER)"
    })
  )

/** Names the space in which our pid means something. Containers can share a host name without sharing pids. */
const thisMachine = (): string => {
  try {
    const boot = Fs.readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim()
    return `${Os.hostname()} ${boot} ${Fs.readlinkSync("/proc/self/ns/pid")}`
  } catch {
    return Os.hostname()
  }
}

const isRunning = (pid: number): boolean => {
  try {
    // Signal 0 only asks whether the process exists.
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH"
  }
}

const make = Effect.gen(function* () {
  const database = yield* Database
  const { sql, location, read, write } = database
  const id = crypto.randomUUID()
  const machine = thisMachine()
  const now = databaseTime(sql)
  const sharesRenewals = database.dialect === "sqlite"

  /** False while a lock or a full disk has kept the lease out of the store since the start. */
  let isStored = false

  // When the machine sleeps or the database is away, all leases lapse together. So a process whose own has lapsed
  // counts as alive those that were alive with it, and gives them time to renew. One without any goes by the newest.
  const aliveWithUs = () => {
    const ours = isStored
      ? sql`SELECT expires_at FROM leases WHERE id = ${id}`
      : sql`SELECT max(expires_at) FROM leases`
    return sql`expires_at > (${ours}) - ${2 * heartbeatMillis}`
  }
  const extend = sql`
    INSERT INTO leases (id, machine, pid, expires_at)
    VALUES (${id}, ${machine}, ${process.pid}, ${now} + ${lifetimeMillis})
    ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at`
  const markStored = Effect.sync(() => {
    isStored = true
  })
  const extendIdleNeighbours = Effect.gen(function* () {
    const idle = yield* leases(sql`
      SELECT id, machine, pid FROM leases
      WHERE machine = ${machine} AND id <> ${id} AND expires_at > ${now} AND id NOT IN (${sql.literal(busyOwners)})`)
    const running = idle.filter((row) => isRunning(row.pid)).map((row) => row.id)
    yield* sql`UPDATE leases SET expires_at = ${now} + ${lifetimeMillis} WHERE ${sql.in("id", running)}`
  })
  const renewal = Effect.gen(function* () {
    const isGone = isStored && (yield* sql`SELECT 1 FROM leases WHERE id = ${id}`).length === 0
    yield* sql`UPDATE leases SET expires_at = ${now} + ${graceMillis}
               WHERE expires_at < ${now} + ${graceMillis} AND ${aliveWithUs()}`
    yield* extend
    if (sharesRenewals) yield* extendIdleNeighbours
    return isGone
  })
  const sayGone = Effect.logWarning(
    `The store at ${location} has no record of this process. If it was replaced, what was stored before is not in it.`
  )
  const renew = write("leases", renewal).pipe(
    Effect.tap((isGone) => (isGone ? sayGone : Effect.void)),
    Effect.zipRight(markStored)
  )

  let isFailing = false
  const warn = ({ message }: StoreError) => {
    const wasFailing = isFailing
    isFailing = true
    return wasFailing ? Effect.void : Effect.logWarning(`${message} Meanwhile, work that must be stored is refused.`)
  }

  // A lease that cannot be released expires by itself, so shutdown does not wait long for it.
  const release = write("leases", sql`DELETE FROM leases WHERE id = ${id} OR expires_at < ${now} - ${keepMillis}`)
  const begin = Patience.within(100, Effect.zipRight(write(null, extend), markStored))
  yield* Effect.acquireRelease(
    // A short wait for a lock is ordinary, so the first heartbeat judges that.
    Effect.catchIf(begin, Patience.isBlocked, (error) => (error.reason === "Full" ? warn(error) : Effect.void)),
    () => (isStored ? atMost(1000, Effect.disconnect(Effect.ignore(release))) : Effect.void)
  )

  const renewUnlessFresh = Effect.flatMap(
    read(sql`SELECT 1 FROM leases WHERE id = ${id} AND expires_at > ${now} + ${freshMillis}`),
    (fresh) => (fresh.length > 0 ? Effect.void : renew)
  )
  const beat = Effect.gen(function* () {
    if (isFailing || isStored) yield* pause(isFailing ? retryMillis : heartbeatMillis)
    const maySkip = sharesRenewals && isStored && !isFailing
    yield* Patience.within(isStored ? heartbeatMillis : 2000, maySkip ? renewUnlessFresh : renew)
    if (isFailing) yield* Effect.logInfo("The store can be written again.")
    isFailing = false
  })
  yield* Effect.catchAll(beat, warn).pipe(Effect.forever, Effect.interruptible, Effect.forkScoped)

  const living = Effect.map(
    read(
      Effect.suspend(() =>
        leases(sql`SELECT id, machine, pid FROM leases WHERE expires_at > ${now} OR ${aliveWithUs()}`)
      )
    ),
    (rows) => new Set([id, ...rows.filter((row) => row.machine !== machine || isRunning(row.pid)).map((row) => row.id)])
  )
  const lease = Lease.of({
    id,
    living,
    isAlive: (owner) => (owner === id ? Effect.succeed(true) : Effect.map(living, (ids) => ids.has(owner)))
  })

  // Work that is stored before its owner's lease would look abandoned.
  const leased: Service = {
    ...database,
    write: (lock, statements) =>
      Effect.suspend(() => (isStored ? write(lock, statements) : Effect.zipRight(renew, write(lock, statements))))
  }
  return Context.add(Context.make(Lease, lease), Database, leased)
})

export const layer: Layer.Layer<Lease | Database, StoreError, Database> = Layer.scopedContext(make)
