import type { Fragment } from "@effect/sql/Statement"
import { type Filter, PauseController } from "@signalbox/core/PauseController"
import type { Course, Storage } from "@signalbox/core/PauseStorage"
import { type Moment, makeController, settled } from "@signalbox/core/PauseStorage"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Database } from "./Database.js"
import * as Backlog from "./internal/Backlog.js"
import { Lease } from "./internal/Lease.js"
import * as PauseRows from "./internal/pauseRows.js"
import * as Rows from "./internal/Rows.js"
import { number, text } from "./internal/Rows.js"
import { pause } from "./internal/realTime.js"
import { Signals } from "./internal/Signals.js"
import * as Sweep from "./internal/Sweep.js"
import * as Patience from "./Patience.js"
import type { Store } from "./Store.js"

const keepMillis = 90 * 24 * 3600_000
const maxEndedBytes = 64 * 1024 * 1024
/** Machines disagree about the time, and a spent approval must stay spent on the slowest of them. */
const skewMillis = 3600_000
const checkMillis = 2000

const ids = Rows.of("pauses", { id: text })
const counts = Rows.of("pauses", { n: number })

const topicOf = (id: string | undefined): string => (id === undefined ? "pauses" : `pause:${id}`)

/** Wakes the calls whose pauses are no longer in the store, or whose store is gone. No signal tells them that. */
const makeWatcher = Effect.gen(function* () {
  const { sql, read } = yield* Database
  const lease = yield* Lease
  const holders = new Set<{ readonly id: string; readonly wake: Effect.Effect<void> }>()
  const isNeeded = yield* Effect.makeLatch(false)

  const check = Effect.gen(function* () {
    yield* Effect.zipRight(isNeeded.await, pause(checkMillis))
    const checked = [...holders]
    if (checked.length === 0) return isNeeded.unsafeClose()
    const found = yield* Effect.either(
      read(ids(sql`SELECT id FROM pauses WHERE status = 'waiting' AND owner = ${lease.id}`))
    )
    if (found._tag === "Left" && (Patience.isPassing(found.left) || Patience.isBlocked(found.left))) return
    const waiting = new Set(found._tag === "Left" ? [] : found.right.map(({ id }) => id))
    for (const { id, wake } of checked) if (!waiting.has(id)) yield* wake
  })
  yield* Effect.forkScoped(Effect.interruptible(Effect.forever(check)))

  return (id: string, wake: Effect.Effect<void>) => {
    const holder = { id, wake }
    return Effect.acquireRelease(
      Effect.zipRight(
        Effect.sync(() => holders.add(holder)),
        isNeeded.open
      ),
      () => Effect.sync(() => holders.delete(holder))
    )
  }
})

const make = Effect.gen(function* () {
  const { sql, read, write, tombstones } = yield* Database
  const signals = yield* Signals
  const lease = yield* Lease
  const rows = yield* PauseRows.make
  const watch = yield* makeWatcher
  const eventually = yield* Backlog.make("cancellations of pauses")

  const whose = (principal: string | undefined) => sql`principal = coalesce(${principal ?? null}, principal)`
  const list = ({ brief }: Filter, which: Fragment) => (brief ? rows.brief(which) : rows.whole(which))
  const announce = (id: string) => Effect.zipRight(signals.publish(topicOf(id)), signals.publish(topicOf(undefined)))
  const update = (row: Course) => write(null, Effect.zipRight(rows.update(row), announce(row.id)))
  const abandoned = read(tombstones.all)
  const moment: Effect.Effect<Moment, StoreError> = Effect.all({
    now: Clock.currentTimeMillis,
    living: lease.living,
    abandoned
  })

  /** A pause that a call may still come for is not over. */
  const bound = Effect.flatMap(moment, ({ now, living }) =>
    rows.bound(
      sql`ended_at IS NOT NULL AND (owner IS NULL OR owner NOT IN ${sql.in([...living])})
        AND (rejoin_key IS NULL OR ended_at + expires_at - created_at <= ${now})`,
      maxEndedBytes
    )
  )
  let unweighed = 0
  const boundAfter = (bytes: number) => {
    unweighed += bytes
    if (unweighed < maxEndedBytes / 8) return Effect.void
    unweighed = 0
    return bound
  }

  const storage: Storage = {
    self: lease.id,
    living: lease.living,
    abandoned,
    // The tombstone comes before any waiting, so that no approver can slip in meanwhile.
    abandon: (id, cancel) =>
      Effect.catchAll(Patience.within(0, Effect.asVoid(cancel)), () =>
        Effect.zipRight(tombstones.add(id), Effect.asVoid(eventually(Effect.zipRight(cancel, tombstones.remove(id)))))
      ),
    atomically: (work) => write("pauses", work),
    insert: (row) => write(null, Effect.zipRight(Effect.flatMap(rows.insert(row), boundAfter), announce(row.id))),
    update,
    get: (id) => Effect.map(rows.whole(sql`id = ${id}`), ([row]) => row),
    withKey: (principal, key) => rows.brief(sql`rejoin_key = ${key} AND principal = ${principal} ORDER BY position`),
    open: (listing) => list(listing, sql`status = 'waiting' AND ${whose(listing.principal)} ORDER BY position`),
    closed: (listing, limit) =>
      list(
        listing,
        sql`ended_at IS NOT NULL AND ${whose(listing.principal)} ORDER BY ended_at DESC, position DESC LIMIT ${limit}`
      ),
    count: (principal, now) =>
      Effect.map(
        read(
          counts(sql`
          SELECT count(*) AS n FROM pauses WHERE status = 'waiting' AND principal = ${principal} AND expires_at > ${now}`)
        ),
        ([row]) => row?.n ?? 0
      ),
    listen: (id, wake) =>
      Effect.zipRight(
        signals.listen(topicOf(id), () => wake),
        id === undefined ? Effect.void : watch(id, wake)
      ),
    redeem: (nonce, expiresAt) =>
      Effect.map(
        write(
          null,
          sql`INSERT INTO spent_approvals ${sql.insert({ nonce, expiresAt })} ON CONFLICT DO NOTHING RETURNING nonce`
        ),
        (inserted) => inserted.length === 1
      )
  }

  /** Writes down the endings that no call was there to see, and forgets what is old. Gives the tombstones that it met. */
  const recordEndings = Effect.gen(function* () {
    const at = yield* moment
    const unheld = sql`status = 'waiting' AND (owner IS NULL OR owner NOT IN ${sql.in([...at.living])})`
    const isAbandoned = sql`owner IS NOT NULL AND ${sql.in("id", [...at.abandoned])}`
    for (const stored of yield* rows.courses(sql`(${unheld}) OR (${isAbandoned})`)) {
      const course = settled(stored, at)
      if (course.status !== "waiting") yield* update(course)
    }
    yield* sql`DELETE FROM pauses WHERE ended_at < ${at.now - keepMillis}`
    yield* sql`DELETE FROM spent_approvals WHERE expires_at < ${at.now - skewMillis}`
    return at.abandoned
  })
  yield* Sweep.every(
    "1 minute",
    write("pauses", recordEndings).pipe(Effect.flatMap(Effect.forEach(tombstones.remove)), Effect.zipRight(bound))
  )

  return yield* makeController(storage)
})

/**
 * Pauses that any process on the store can list and decide. Those that have ended are kept for 90 days, in 64 MiB.
 *
 * @example
 * import { Effect, Layer } from "effect"
 * import { PauseController } from "signalbox/core"
 * import { SqlPauseController, Sqlite } from "signalbox/store"
 *
 * const approve = (id: string) =>
 *   Effect.flatMap(PauseController.PauseController, (pauses) => pauses.decide(id, { _tag: "Resume" }, { by: "ops" }))
 *
 * const pauses = Layer.provide(SqlPauseController.layer, Sqlite.layer({ file: "state.db" }))
 */
export const layer: Layer.Layer<PauseController, never, Store> = Layer.scoped(PauseController, make)
