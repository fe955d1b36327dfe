/** The SQL behind SqlEventTracker. */

import type { Event, Limits } from "@signalbox/core/EventTracker"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { Database } from "../Database.js"
import { Lease } from "./Lease.js"
import * as Rows from "./Rows.js"
import { number, numberOrNull, text, textOrNull } from "./Rows.js"
import { Signals } from "./Signals.js"

export type StreamId = Pick<Event, "session" | "stream">

/** Names a stream, in maps and as the topic on which its followers are woken. */
export const topicOf = ({ session, stream }: StreamId): string => `events:${session.length}:${session}:${stream}`

/** A stream as stored, with the first of its events after some position. */
export interface Page {
  readonly owner: string
  readonly newest: number
  readonly finished: boolean
  readonly events: ReadonlyArray<Event>
}

/** The events of one stream within a batch. */
type Run = Arr.NonEmptyReadonlyArray<Event>

const lock = "events"
const orphanMicros = 24 * 3600 * 1e6
/** About what a row and its place in the index take, besides its data. */
const rowBytes = 200
const sizeOf = (run: Run) => run.reduce((sum, event) => sum + event.data.length, 0)

const advanced = Rows.of("event_streams", { totalBytes: number, followed: number })
const paged = Rows.of("events", { owner: text, newest: number, finished: number, seq: numberOrNull, data: textOrNull })
const weighed = Rows.of("events", { bytes: number })

export const make = Effect.fnUntraced(function* (limits: Limits, maxBytes: number) {
  const { sql, read, write } = yield* Database
  const { id: owner } = yield* Lease
  const signals = yield* Signals
  const is = ({ session, stream }: StreamId) => sql`session = ${session} AND stream = ${stream}`

  // Never the same twice, so that streams finished in one millisecond keep their order.
  let stamp = 0
  const progressOf = (run: Run) => {
    stamp = Math.max(stamp + 1, Date.now() * 1000)
    const { seq, last } = Arr.lastNonEmpty(run)
    return { newest: seq, finished: Number(last), writtenAtMicros: stamp }
  }

  /** Returns the bytes that the stream held before, or nothing if it has been dropped. */
  const advance = Effect.fnUntraced(function* (run: Run, progress: ReturnType<typeof progressOf>) {
    const [row] = yield* advanced(sql`
      UPDATE event_streams SET ${sql.update(progress)}, total_bytes = total_bytes + ${sizeOf(run)}
      WHERE ${is(run[0])} RETURNING total_bytes, followed`)
    if (row?.followed) yield* signals.publish(topicOf(run[0]))
    return row && row.totalBytes - sizeOf(run)
  })

  const trim = (newest: Event, totalBytes: number) => sql`
    DELETE FROM events WHERE ${is(newest)} AND seq < ${newest.seq}
      AND (seq <= ${newest.seq - limits.maxEventsPerStream} OR bytes_before < ${totalBytes - limits.maxBytesPerStream})`

  const forgetFinished = (session: string) => sql`
    DELETE FROM event_streams WHERE session = ${session} AND finished = 1 AND written_at_micros <= (
      SELECT written_at_micros FROM event_streams WHERE session = ${session} AND finished = 1
      ORDER BY written_at_micros DESC LIMIT 1 OFFSET ${limits.maxFinishedStreamsPerSession})`

  // Most streams begin and end within one batch, and these share two statements.
  const insert = Effect.fnUntraced(function* (batch: ReadonlyArray<Event>) {
    const streams = []
    const events = []
    const cleanUp = []
    for (const run of runsOf(batch)) {
      const { session, stream, seq } = run[0]
      const progress = progressOf(run)
      if (seq === 0) streams.push({ session, stream, owner, totalBytes: sizeOf(run), ...progress })
      let bytesBefore = seq === 0 ? 0 : yield* advance(run, progress)
      if (bytesBefore === undefined) continue
      for (const { seq, data } of run) {
        events.push({ session, stream, seq, bytesBefore, data })
        bytesBefore += data.length
      }
      if (progress.newest >= limits.maxEventsPerStream || bytesBefore > limits.maxBytesPerStream) {
        cleanUp.push(trim(Arr.lastNonEmpty(run), bytesBefore))
      }
    }
    // A batch is written again if its commit went unconfirmed, so its rows may be there already.
    if (streams.length > 0) {
      yield* sql`
        INSERT INTO event_streams ${sql.insert(streams)} ON CONFLICT (session, stream)
        DO UPDATE SET newest = excluded.newest, total_bytes = excluded.total_bytes, finished = excluded.finished`
    }
    if (events.length > 0) yield* sql`INSERT INTO events ${sql.insert(events)} ON CONFLICT DO NOTHING`
    yield* Effect.all(cleanUp)
    yield* Effect.forEach(new Set(batch.filter((each) => each.last).map((each) => each.session)), forgetFinished)
  })

  const page = (id: StreamId, after: number) =>
    read(
      paged(sql`
      SELECT s.owner, s.newest, s.finished, e.seq, e.data FROM event_streams s
      LEFT JOIN events e ON e.session = s.session AND e.stream = s.stream AND e.seq > CAST(${after} AS BIGINT)
      WHERE s.session = ${id.session} AND s.stream = ${id.stream} ORDER BY e.seq`)
    ).pipe(
      Effect.map((rows): Page | undefined => {
        if (rows[0] === undefined) return undefined
        const { owner, newest } = rows[0]
        const finished = rows[0].finished === 1
        const events = rows.flatMap(({ seq, data }) =>
          seq === null || data === null
            ? []
            : [{ session: id.session, stream: id.stream, seq, data, last: finished && seq === newest }]
        )
        return { owner, newest, finished, events }
      })
    )

  const weight = sql`coalesce(sum(octet_length(data) + ${sql.literal(String(rowBytes))}), 0)`
  /** The streams past the newest `keepBytes`. The one that was written to last is never among them. */
  const surplus = (keepBytes: number) => sql`
    SELECT session, stream FROM (
      SELECT session, stream, sum(bytes) OVER (ORDER BY written_at_micros DESC, session, stream) - bytes AS newer
      FROM event_streams JOIN (SELECT session, stream, ${weight} AS bytes FROM events GROUP BY session, stream) AS sizes
        USING (session, stream)
    ) AS ranked WHERE newer >= ${keepBytes}`

  /** Makes room for a good while at once. An unfinished stream loses its events, and takes more. */
  const bound = Effect.gen(function* () {
    const [held] = yield* read(weighed(sql`SELECT ${weight} AS bytes FROM events`))
    if ((held?.bytes ?? 0) <= maxBytes) return
    const isSurplus = sql`(session, stream) IN (${surplus(Math.ceil(maxBytes * 0.75))})`
    const forget = sql`DELETE FROM event_streams WHERE finished = 1 AND ${isSurplus}`
    yield* write(lock, Effect.zipRight(forget, sql`DELETE FROM events WHERE ${isSurplus}`))
  })

  let unweighed = 0
  const boundAfter = (batch: ReadonlyArray<Event>) =>
    Effect.suspend(() => {
      unweighed += batch.reduce((sum, event) => sum + Buffer.byteLength(event.data) + rowBytes, 0)
      if (unweighed < maxBytes / 8) return Effect.void
      unweighed = 0
      return bound
    })

  return {
    page,
    bound,
    /** Stores the events, and forgets the `broken` streams. */
    append: (batch: ReadonlyArray<Event>, broken: ReadonlyArray<StreamId>) =>
      write(
        lock,
        Effect.all([
          insert(batch),
          Effect.forEach(broken, (id) => sql`DELETE FROM event_streams WHERE ${is(id)}`),
          boundAfter(batch)
        ])
      ),
    /** Asks the stream's writer for a signal whenever it stores more. */
    markFollowed: (id: StreamId) => write(lock, sql`UPDATE event_streams SET followed = 1 WHERE ${is(id)}`),
    drop: (sessions: ReadonlyArray<string>) =>
      write(
        lock,
        Effect.forEach(
          Arr.chunksOf(sessions, 500),
          (some) => sql`DELETE FROM event_streams WHERE session IN ${sql.in(some)}`,
          { discard: true }
        )
      ),
    /** Clears streams whose session ended in a process that died before it could drop them. */
    sweep: Effect.suspend(() =>
      write(
        lock,
        sql`DELETE FROM event_streams WHERE written_at_micros < ${Date.now() * 1000 - orphanMicros}
            AND NOT EXISTS (SELECT 1 FROM sessions WHERE sessions.id = event_streams.session)`
      )
    )
  }
})

/** Groups events by stream, the stream that was written to last coming last. */
const runsOf = (batch: ReadonlyArray<Event>): Iterable<Run> => {
  const runs = new Map<string, Arr.NonEmptyArray<Event>>()
  for (const event of batch) {
    const topic = topicOf(event)
    const run = runs.get(topic)
    run?.push(event)
    runs.delete(topic)
    runs.set(topic, run ?? [event])
  }
  return runs.values()
}
