import type { Fragment } from "@effect/sql/Statement"
import { makeController } from "@signalbox/core/internal/pauses/controller"
import { settled } from "@signalbox/core/internal/pauses/rows"
import type { Row, Storage } from "@signalbox/core/internal/pauses/Storage"
import { PauseController, type Status } from "@signalbox/core/PauseController"
import { parseJson, printJson } from "@signalbox/protocol/internal/Json"
import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Database } from "./internal/Database.js"
import { Lease } from "./internal/Lease.js"
import { Signals } from "./internal/Signals.js"
import * as Sweep from "./internal/Sweep.js"
import type { Store } from "./Store.js"

const keepMillis = 90 * 24 * 3600_000
/** Machines disagree about the time, and a spent approval must stay spent on the slowest of them. */
const skewMillis = 3600_000

interface Columns {
  readonly id: string
  readonly status: Status
  readonly owner: string | null
  readonly rejoinKey: string | null
  readonly createdAt: number
  readonly expiresAt: number
  readonly endedAt: number | null
  /** What was decided and by whom, as JSON. */
  readonly decision: string | null
  /** The rule, its reason and the message, as JSON. */
  readonly details: string
}

const stateOf = ({ status, owner, key, endedAt, decision, decidedBy }: Row) => ({
  status,
  owner: owner ?? null,
  rejoinKey: key ?? null,
  endedAt: endedAt ?? null,
  decision: decision === undefined ? null : printJson({ decision, decidedBy })
})

const toRow = ({ owner, rejoinKey, endedAt, decision, details, ...columns }: Columns): Row => ({
  ...columns,
  ...{ reason: undefined, decision: undefined, decidedBy: undefined },
  ...parseJson(details),
  ...parseJson(decision ?? "{}"),
  owner: owner ?? undefined,
  key: rejoinKey ?? undefined,
  endedAt: endedAt ?? undefined
})

const topicOf = (id: string | undefined): string => (id === undefined ? "pauses" : `pause:${id}`)

const make = Effect.gen(function* () {
  const { sql, read, write } = yield* Database
  const signals = yield* Signals
  const lease = yield* Lease

  const select = (rest: Fragment) =>
    Effect.map(
      read(sql<Columns>`
        SELECT id, status, owner, rejoin_key, created_at, expires_at, ended_at, decision, details
        FROM pauses WHERE ${rest}`),
      Arr.map(toRow)
    )
  const whose = (principal: string | undefined) => sql`principal = coalesce(${principal ?? null}, principal)`
  const announce = (id: string) => Effect.zipRight(signals.publish(topicOf(id)), signals.publish(topicOf(undefined)))

  const storage: Storage = {
    self: lease.id,
    living: lease.living,
    atomically: (work) => write("pauses", work),
    insert: (row) => {
      const { id, rule, reason, context, createdAt, expiresAt } = row
      const fixed = { id, principal: context.principal, createdAt, expiresAt }
      const values = sql.insert({ ...fixed, ...stateOf(row), details: printJson({ rule, reason, context }) })
      return write(null, Effect.zipRight(sql`INSERT INTO pauses ${values}`, announce(id)))
    },
    update: (row) =>
      write(
        null,
        Effect.zipRight(sql`UPDATE pauses SET ${sql.update(stateOf(row))} WHERE id = ${row.id}`, announce(row.id))
      ),
    get: (id) => Effect.map(select(sql`id = ${id}`), ([row]) => row),
    withKey: (principal, key) => select(sql`rejoin_key = ${key} AND principal = ${principal} ORDER BY position`),
    open: (principal) => select(sql`status = 'waiting' AND ${whose(principal)} ORDER BY position`),
    closed: (principal, limit) =>
      select(sql`ended_at IS NOT NULL AND ${whose(principal)} ORDER BY ended_at DESC, position DESC LIMIT ${limit}`),
    count: (principal, now) =>
      Effect.map(
        read(sql<{ n: number }>`
          SELECT count(*) AS n FROM pauses WHERE status = 'waiting' AND principal = ${principal} AND expires_at > ${now}`),
        ([row]) => row?.n ?? 0
      ),
    listen: (id, wake) => signals.listen(topicOf(id), () => wake),
    redeem: (nonce, expiresAt) =>
      Effect.map(
        write(
          null,
          sql`INSERT INTO spent_approvals ${sql.insert({ nonce, expiresAt })} ON CONFLICT DO NOTHING RETURNING nonce`
        ),
        (inserted) => inserted.length === 1
      )
  }

  /** Writes down the endings that no call was there to see, and forgets what is old. */
  const sweep = Effect.gen(function* () {
    const at = { now: yield* Clock.currentTimeMillis, living: yield* lease.living }
    const unheld = sql`status = 'waiting' AND (owner IS NULL OR owner NOT IN ${sql.in([...at.living])})`
    for (const row of (yield* select(unheld)).map((stored) => settled(stored, at))) {
      if (row.status !== "waiting") yield* storage.update(row)
    }
    yield* sql`DELETE FROM pauses WHERE ended_at < ${at.now - keepMillis}`
    yield* sql`DELETE FROM spent_approvals WHERE expires_at < ${at.now - skewMillis}`
  })
  yield* Sweep.every("1 minute", write("pauses", sweep))

  return yield* makeController(storage)
})

/** Pauses that any process on the store can list and decide. Those that have ended are kept for 90 days. */
export const layer: Layer.Layer<PauseController, never, Store> = Layer.scoped(PauseController, make)
