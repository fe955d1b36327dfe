/** Adds entries to the history, and keeps it within its age and size. */

import type { Redaction } from "@signalbox/core/Redaction"
import { weigh } from "@signalbox/core/TapeFormat"
import type { Entry } from "@signalbox/core/TapeRecorder"
import * as Effect from "effect/Effect"
import { Database } from "../../Database.js"
import * as Batch from "../Batch.js"
import * as Rows from "../Rows.js"
import { number } from "../Rows.js"
import { breathe } from "../realTime.js"
import * as Sweep from "../Sweep.js"
import { asKey, pack, processOf } from "./rows.js"
import { makeRunning } from "./running.js"

export interface Options {
  /** When the oldest entry that is still kept may have begun. */
  readonly oldest: () => number
  readonly maxBytes: number
  readonly redaction: Redaction
  readonly folder: string
}

interface Waiting {
  readonly entry: Entry
  readonly weight: number
  /** It replaces the row with its id. */
  readonly amends: boolean
  readonly folder: string
}

const lock = "history"
const maxWaitingBytes = 128 * 1024 * 1024
const perDelete = 500
const columns = ["position", "id", "parent", "principal", "method", "began_at", "summary", "payload"]
/** A process that lives on notes its folder again, so that the note is as young as its entries. */
const noteEveryMillis = 3_600_000

const ends = Rows.of("history_end", { position: number })

export const makeRecorder = Effect.fnUntraced(function* ({ oldest, maxBytes, redaction, folder }: Options) {
  const { sql, dialect, read, write } = yield* Database
  const clock = yield* Effect.clock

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

  const notedAt = new Map<string, number>()
  const noteFolder = (process: string, where: string, now: number) => sql`
    INSERT INTO history_folders (process, folder, noted_at) VALUES (${process}, ${where}, ${now})
    ON CONFLICT (process) DO UPDATE SET noted_at = ${now}`

  const append = (waiting: ReadonlyArray<Waiting>) => {
    const rows = waiting.map(({ entry, weight, amends }) => ({ entry, amends, packed: pack(entry, weight, redaction) }))
    const size = rows.reduce((sum, { packed }) => sum + packed.size, 0)
    const statements = Effect.flatMap(
      ends(sql`UPDATE history_end SET position = position + ${size} RETURNING position`),
      ([end]) => {
        let position = (end?.position ?? size) - size
        const values: Array<string | number | null> = []
        const updates = []
        for (const { entry, amends, packed } of rows) {
          position += packed.size
          if (amends) {
            updates.push(
              sql`UPDATE history SET summary = ${packed.summary}, payload = ${packed.payload} WHERE id = ${entry.id}`
            )
            continue
          }
          values.push(position, entry.id, entry.parent ?? null, asKey(entry.principal), asKey(entry.method))
          values.push(Math.trunc(entry.at), packed.summary, packed.payload)
        }
        const added = values.length === 0 ? Effect.void : sql.unsafe(insertOf(values.length / columns.length), values)
        const insert = updates.length === 0 ? added : Effect.all([added, ...updates])
        // No row weighs under 256 bytes, so this can always make as much room as was just taken.
        const trim = () => dropUpTo(position - maxBytes, 100 + Math.ceil(size / 256))
        return position > maxBytes ? Effect.zipRight(insert, trim()) : insert
      }
    )
    const now = clock.unsafeCurrentTimeMillis()
    const isDue = (process: string) => now >= (notedAt.get(process) ?? -noteEveryMillis) + noteEveryMillis
    const due = [...new Map(waiting.map((each) => [processOf(each.entry), each.folder]))].filter(([process]) =>
      isDue(process)
    )
    if (due.length === 0) return write(lock, statements)
    const notes = Effect.forEach(due, ([process, where]) => noteFolder(process, where, now))
    return Effect.map(write(lock, Effect.zipRight(statements, notes)), () => {
      for (const [process] of due) notedAt.set(process, now)
    })
  }

  const batch = yield* Batch.make<Waiting>({
    name: "history entries",
    capacity: maxWaitingBytes,
    sizeOf: ({ weight }) => weight,
    slice: { items: 128, size: 256 * 1024 },
    write: append
  })

  const flush = Effect.catchAll(batch.flush, ({ message }) => Effect.logWarning(`The history is behind. ${message}`))
  const running = yield* makeRunning({ oldest, redaction, flush: batch.flush })

  const sweep = Effect.gen(function* () {
    yield* running.sweep
    const overdue = () => sql`
      SELECT position FROM (SELECT position FROM history WHERE began_at < ${oldest()} LIMIT ${perDelete}) AS aged
      UNION SELECT position FROM (
        SELECT position FROM history WHERE position <= (SELECT position FROM history_end) - ${maxBytes}
        LIMIT ${perDelete}) AS surplus`
    while ((yield* read(overdue())).length > 0) {
      yield* write(lock, sql`DELETE FROM history WHERE position IN (${overdue()})`)
      yield* breathe
    }
    const unused = sql`FROM history_folders WHERE noted_at < ${oldest() - noteEveryMillis}`
    if ((yield* read(sql`SELECT 1 ${unused} LIMIT 1`)).length > 0) yield* write(lock, sql`DELETE ${unused}`)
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

  const offer = (amends: boolean, where: string) => (entry: Entry) =>
    Effect.sync(() => {
      if (!batch.unsafeOffer({ entry, amends, folder: where, weight: weigh(entry) })) dropped++
    })
  return {
    record: offer(false, folder),
    recorderFor: (where: string) => ({
      record: offer(false, where),
      amend: offer(true, where),
      inFlight: running.inFlight
    }),
    flush,
    inFlight: running.inFlight,
    unfinished: running.unfinished
  }
})
