import { weigh } from "@signalbox/core/internal/tape/weigh"
import * as Redaction from "@signalbox/core/Redaction"
import type { Entry } from "@signalbox/core/TapeRecorder"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Store } from "../Store.js"
import * as Batch from "./Batch.js"
import { Database } from "./Database.js"
import { History } from "./History.js"
import { type Found, pack, type Scan } from "./history/Storage.js"
import * as Queries from "./history/service.js"
import { breathe } from "./realTime.js"
import * as Sweep from "./Sweep.js"

export interface Options {
  /** Seven days by default. */
  readonly keep?: Duration.DurationInput | undefined
  /** 256 MiB by default. */
  readonly maxBytes?: number | undefined
  /** By default it knows no secret, and goes by keys and shapes alone. */
  readonly redaction?: Redaction.Redaction | undefined
}

interface Waiting {
  readonly entry: Entry
  readonly weight: number
}

const lock = "history"
const maxWaitingBytes = 128 * 1024 * 1024
const perDelete = 500
const columns = ["position", "id", "parent", "principal", "method", "began_at", "summary", "payload"]

/** PostgreSQL refuses a NUL in text, and an index refuses a long one. */
const asKey = (text: string): string => text.slice(0, 300).replaceAll("\0", "\uFFFD")

const make = Effect.fnUntraced(function* (options: Options) {
  const { keep = "7 days", maxBytes = 256 * 1024 * 1024, redaction = Redaction.make() } = options
  const keepMillis = Duration.toMillis(keep)
  const { sql, dialect, read, write } = yield* Database
  const clock = yield* Effect.clock
  const oldest = () => clock.unsafeCurrentTimeMillis() - keepMillis

  // Written by hand, since `sql.insert` would cost more for each row than the database does.
  const inserts = new Map<number, string>()
  const insertOf = (count: number): string => {
    const mark = (index: number) => (dialect === "pg" ? `$${index + 1}` : "?")
    const row = (_: unknown, index: number) => `(${columns.map((_, at) => mark(index * columns.length + at))})`
    const text =
      inserts.get(count) ??
      `INSERT INTO history (${columns}) VALUES ${Array.from({ length: count }, row)} ON CONFLICT DO NOTHING`
    inserts.set(count, text)
    return text
  }

  const dropUpTo = (position: number, limit: number) => sql`
    DELETE FROM history WHERE position IN (
      SELECT position FROM history WHERE position <= ${position} ORDER BY position LIMIT ${limit})`

  const append = (waiting: ReadonlyArray<Waiting>) => {
    const rows = waiting.map(({ entry, weight }) => ({ entry, packed: pack(entry, weight, redaction) }))
    const size = rows.reduce((sum, { packed }) => sum + packed.size, 0)
    const statements = Effect.flatMap(
      sql<{ position: number }>`UPDATE history_end SET position = position + ${size} RETURNING position`,
      ([end]) => {
        let position = (end?.position ?? size) - size
        const values: Array<string | number | null> = []
        for (const { entry, packed } of rows) {
          position += packed.size
          values.push(position, entry.id, entry.parent ?? null, asKey(entry.principal), asKey(entry.method))
          values.push(Math.trunc(entry.at), packed.summary, packed.payload)
        }
        const insert = sql.unsafe(insertOf(rows.length), values)
        // No row weighs under 256 bytes, so this can always make as much room as was just taken.
        const trim = () => dropUpTo(position - maxBytes, 100 + Math.ceil(size / 256))
        return position > maxBytes ? Effect.zipRight(insert, trim()) : insert
      }
    )
    return write(lock, statements)
  }

  const batch = yield* Batch.make<Waiting>({
    name: "history entries",
    capacity: maxWaitingBytes,
    sizeOf: ({ weight }) => weight,
    slice: { items: 32, size: 256 * 1024 },
    write: append
  })

  const sweep = Effect.gen(function* () {
    const overdue = () => sql`
      SELECT position FROM (SELECT position FROM history WHERE began_at < ${oldest()} LIMIT ${perDelete}) AS aged
      UNION SELECT position FROM (
        SELECT position FROM history WHERE position <= (SELECT position FROM history_end) - ${maxBytes}
        LIMIT ${perDelete}) AS surplus`
    while ((yield* read(overdue())).length > 0) {
      yield* write(lock, sql`DELETE FROM history WHERE position IN (${overdue()})`)
      yield* breathe
    }
  })
  yield* Sweep.every("10 minutes", sweep)

  let dropped = 0
  const reportDropped = Effect.suspend(() => {
    const count = dropped
    dropped = 0
    return count === 0 ? Effect.void : Effect.logError(`The history lacks ${count} entries that found no room.`)
  })
  yield* Effect.addFinalizer(() => reportDropped)
  yield* Sweep.every("1 minute", reportDropped)

  const conditionsOf = (scan: Scan) => {
    const { after, before, since, until, principal, method, idPrefix, ids, parents } = scan
    const by = <A, B>(value: A | undefined, condition: (value: A) => B) =>
      value === undefined ? [] : [condition(value)]
    return [
      // The sum keeps the planner off the index of times, which is not in the order of the page.
      sql`began_at + 0 >= ${Math.max(since ?? 0, oldest())}`,
      ...by(until, (time) => sql`began_at + 0 <= ${time}`),
      ...by(after, (cursor) => sql`position > ${cursor}`),
      ...by(before, (cursor) => sql`position < ${cursor}`),
      ...by(principal, (name) =>
        ids === undefined ? sql`principal = ${asKey(name)}` : sql`principal || '' = ${asKey(name)}`
      ),
      ...by(method, (name) =>
        name === "tools/call" ? sql`method = ${name}` : sql`method = ${name} AND method <> 'tools/call'`
      ),
      ...by(idPrefix, (prefix) => sql`substr(id, 1, CAST(${prefix.length} AS INTEGER)) = ${prefix}`),
      ...by(ids, (some) => sql`id IN ${sql.in(some.map(asKey))}`),
      ...by(parents, (some) => sql`parent IN ${sql.in(some.map(asKey))}`)
    ]
  }

  /** Spares a scan from some time on the rows that were stored before it. */
  const narrowed = (scan: Scan) =>
    scan.since === undefined || scan.ids !== undefined || (scan.after !== undefined && !scan.newestFirst)
      ? Effect.succeed(scan)
      : Effect.map(
          sql<{ first: number | null }>`SELECT min(position + 0) AS first FROM history WHERE began_at >= ${scan.since}`,
          ([found]): Scan => ({ ...scan, after: (found?.first ?? Number.MAX_SAFE_INTEGER) - 1 })
        )

  return Queries.make({
    record: (entry) =>
      Effect.sync(() => {
        if (!batch.unsafeOffer({ entry, weight: weigh(entry) })) dropped++
      }),
    flush: Effect.catchAll(batch.flush, ({ message }) => Effect.logWarning(`The history is behind. ${message}`)),
    scan: (given) =>
      read(
        Effect.flatMap(
          narrowed(given),
          (scan) => sql<Found>`
            SELECT position, summary ${sql.literal(scan.withPayload ? ", payload" : "")} FROM history
            WHERE ${sql.and(conditionsOf(scan))}
            ORDER BY position ${sql.literal(scan.newestFirst ? "DESC" : "ASC")} LIMIT ${scan.limit}`
        )
      )
  })
})

/** Recording only queues. Entries are redacted and stored a moment later, a few at a time. */
export const layer = (options: Options = {}): Layer.Layer<History, never, Store> => Layer.scoped(History, make(options))

/** For a process that only reads. It hides and clears nothing, since it may not know the recording process's limits. */
export const layerReader: Layer.Layer<History, never, Store> = layer({
  keep: "36500 days",
  maxBytes: Number.MAX_SAFE_INTEGER
})
