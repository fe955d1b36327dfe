/** Live work is stored with the lease id of its process, so that others can tell when it has been abandoned. */
import * as Fs from "node:fs"
import * as Os from "node:os"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Database } from "./Database.js"
import { databaseTime } from "./internal/databaseTime.js"
import { pause } from "./internal/realTime.js"
import type { StoreError } from "./StoreError.js"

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

  const renew = write(
    null,
    sql`INSERT INTO leases (id, machine, pid, expires_at)
        VALUES (${id}, ${machine}, ${process.pid}, ${now} + ${lifetimeMillis})
        ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at`
  )
  const release = write(null, sql`DELETE FROM leases WHERE id = ${id} OR expires_at < ${now}`)
  // A lease that cannot be released expires by itself, so shutdown does not wait long for it.
  yield* Effect.acquireRelease(renew, () => Effect.interruptible(Effect.raceFirst(Effect.ignore(release), pause(1000))))
  yield* pause(heartbeatMillis).pipe(
    Effect.zipRight(Effect.catchAll(renew, (error) => Effect.logWarning(error.message))),
    Effect.forever,
    Effect.interruptible,
    Effect.forkScoped
  )

  const living = Effect.map(
    read(
      sql<{ id: string; machine: string; pid: number }>`SELECT id, machine, pid FROM leases WHERE expires_at > ${now}`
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
