/** Live work is stored with the lease id of its process, so that others can tell when it has been abandoned. */
import * as Fs from "node:fs"
import * as Os from "node:os"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Database } from "./Database.js"
import { databaseTime } from "./databaseTime.js"
import { atMost, pause } from "./realTime.js"

export class Lease extends Context.Tag("signalbox/Lease")<
  Lease,
  {
    /** This process's id, new at each start. */
    readonly id: string
    /** False once the owner has shut down, has died on this machine, or has missed its heartbeats for 30 seconds. */
    readonly isAlive: (owner: string) => Effect.Effect<boolean, StoreError>
    /** The ids of all owners that are alive, this one included. */
    readonly living: Effect.Effect<ReadonlySet<string>, StoreError>
  }
>() {}

const heartbeatMillis = 5_000
const lifetimeMillis = 30_000
const graceMillis = 10_000
const keepMillis = 7 * 24 * 3600_000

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
  const { sql, read, write } = yield* Database
  const id = crypto.randomUUID()
  const machine = thisMachine()
  const now = databaseTime(sql)

  // When the machine sleeps or the database is away, all leases lapse together. So a process whose own has lapsed
  // counts as alive those that were alive with it, and gives them time to renew.
  const aliveWithUs = sql`expires_at > (SELECT expires_at - ${2 * heartbeatMillis} FROM leases WHERE id = ${id})`
  const forgive = sql`
    UPDATE leases SET expires_at = ${now} + ${graceMillis} WHERE expires_at < ${now} + ${graceMillis} AND ${aliveWithUs}`
  const extend = sql`
    INSERT INTO leases (id, machine, pid, expires_at)
    VALUES (${id}, ${machine}, ${process.pid}, ${now} + ${lifetimeMillis})
    ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at`
  const renew = write("leases", Effect.zipRight(forgive, extend))
  const release = write("leases", sql`DELETE FROM leases WHERE id = ${id} OR expires_at < ${now} - ${keepMillis}`)
  // A lease that cannot be released expires by itself, so shutdown does not wait long for it.
  yield* Effect.acquireRelease(write(null, extend), () => atMost(1000, Effect.ignore(release)))
  let failing = false
  const beat = Effect.flatMap(Effect.either(renew), (result) => {
    const wasFailing = failing
    failing = result._tag === "Left"
    return result._tag === "Left" && !wasFailing ? Effect.logWarning(result.left.message) : Effect.void
  })
  yield* Effect.zipRight(pause(heartbeatMillis), beat).pipe(Effect.forever, Effect.interruptible, Effect.forkScoped)

  const living = Effect.map(
    read(
      sql<{
        id: string
        machine: string
        pid: number
      }>`SELECT id, machine, pid FROM leases WHERE expires_at > ${now} OR ${aliveWithUs}`
    ),
    (rows) => new Set([id, ...rows.filter((row) => row.machine !== machine || isRunning(row.pid)).map((row) => row.id)])
  )
  return Lease.of({
    id,
    living,
    isAlive: (owner) => (owner === id ? Effect.succeed(true) : Effect.map(living, (ids) => ids.has(owner)))
  })
})

export const layer: Layer.Layer<Lease, StoreError, Database> = Layer.scoped(Lease, make)
