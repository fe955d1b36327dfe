import { defaultLimits } from "@signalbox/core/EventLimits"
import { type Event, EventsLost, EventTracker, type Limits } from "@signalbox/core/EventTracker"
import * as Arr from "effect/Array"
import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import * as Backlog from "./internal/Backlog.js"
import * as Batch from "./internal/Batch.js"
import * as EventRows from "./internal/eventRows.js"
import { Lease } from "./internal/Lease.js"
import { atMost, pause } from "./internal/realTime.js"
import { Signals } from "./internal/Signals.js"
import * as Sweep from "./internal/Sweep.js"
import type { Store } from "./Store.js"

interface Options extends Partial<Limits> {
  /** For all sessions together: 64 MiB by default. The streams that were written to longest ago go first. */
  readonly maxBytes?: number
}

const delayMillis = 50
const maxWaitingBytes = 64 * 1024 * 1024
const maxBroken = 10_000
/** How long a position that is not stored may still be in another process's batch. */
const catchUpMillis = 2000
/** Nobody signals that a writer has died or that a stream was dropped elsewhere, so followers look. */
const recheckMillis = { own: 30_000, foreign: 1000 }

const lost = (reason: EventsLost["reason"]) => new EventsLost({ reason })

const make = Effect.fnUntraced(function* ({ maxBytes = 64 * 1024 * 1024, ...limits }: Options) {
  const rows = yield* EventRows.make({ ...defaultLimits, ...limits }, maxBytes)
  const lease = yield* Lease
  const signals = yield* Signals
  /** The followers in this process, by session. */
  const followers = new Map<string, Set<{ readonly stream: string; readonly grown: Effect.Latch }>>()
  /** Streams whose last event found no room. Left in the store, they would be waited on for ever. */
  const broken: Array<EventRows.StreamId> = []

  const batch = yield* Batch.make<Event>({
    name: "stream events",
    capacity: maxWaitingBytes,
    sizeOf: (event) => event.data.length + 200,
    delayMillis,
    write: (events) => {
      const forgotten = [...broken]
      return Effect.tap(rows.append(events, forgotten), () => broken.splice(0, forgotten.length))
    }
  })
  const eventually = yield* Backlog.make("ends of sessions")
  yield* Sweep.every("1 hour", Effect.zipRight(rows.sweep, rows.bound))

  const wake = (session: string, stream?: string) => {
    for (const each of followers.get(session) ?? [])
      if (each.stream === (stream ?? each.stream)) each.grown.unsafeOpen()
  }

  const appendSlowly = (event: Event) =>
    Effect.catchAll(batch.add(event), (error) => {
      if (event.last && broken.length < maxBroken) broken.push({ session: event.session, stream: event.stream })
      return Effect.logWarning(`An event was not stored, so its stream cannot be resumed. ${error.message}`)
    }).pipe(Effect.tap(() => wake(event.session, event.stream)))

  const register = ({ session, stream }: EventRows.StreamId) =>
    Effect.acquireRelease(
      Effect.sync(() => {
        const follower = { stream, grown: Effect.unsafeMakeLatch() }
        followers.set(session, (followers.get(session) ?? new Set<typeof follower>()).add(follower))
        return follower
      }),
      (follower) =>
        Effect.sync(() => {
          const all = followers.get(session)
          if (all?.delete(follower) && all.size === 0) followers.delete(session)
        })
    )

  /** A client can come back with a position that it had from another process before that one has stored it. */
  const locate = Effect.fnUntraced(function* (id: EventRows.StreamId, seq: number) {
    yield* batch.flush
    for (let waited = 0; ; waited += delayMillis) {
      const found = yield* rows.page(id, Number.MAX_SAFE_INTEGER)
      if (found !== undefined && seq <= found.newest) return found
      if (found?.finished || found?.owner === lease.id) return yield* lost("Unknown")
      const living = yield* lease.living
      if (found !== undefined && !living.has(found.owner)) return found
      if (living.size === 1 || waited >= catchUpMillis) return yield* lost("Unknown")
      yield* pause(delayMillis)
    }
  })

  const follow = Effect.fnUntraced(function* (id: EventRows.StreamId, from: number) {
    if (!Number.isSafeInteger(from)) return yield* lost("Unknown")
    const { grown } = yield* register(id)
    const { owner, finished } = yield* locate(id, from)
    const isOwn = owner === lease.id
    if (!isOwn && !finished) {
      yield* signals.listen(EventRows.topicOf(id), () => grown.open)
      yield* rows.markFollowed(id)
    }

    const readAfter = Effect.fnUntraced(function* (seq: number) {
      while (true) {
        grown.unsafeClose()
        // Asked first: all that a dead writer stored is then in the page.
        const alive = yield* lease.isAlive(owner)
        if (isOwn) yield* batch.flush
        const page = yield* rows.page(id, seq)
        if (page === undefined) return yield* lost("Unknown")
        const unbroken = Arr.takeWhile(page.events, (event, index) => event.seq === seq + 1 + index)
        if (unbroken.length === 0 && page.newest > seq) return yield* lost("Trimmed")
        if (unbroken.length > 0 || page.finished) return unbroken
        if (!alive) return yield* lost("Abandoned")
        yield* atMost(isOwn ? recheckMillis.own : recheckMillis.foreign, grown.await)
      }
    })

    return Stream.paginateChunkEffect(from, (after) =>
      Effect.map(readAfter(after), (events) => {
        const next = Option.filter(Arr.last(events), (event) => !event.last)
        return [Chunk.unsafeFromArray(events), Option.map(next, (event) => event.seq)]
      })
    )
  })

  return EventTracker.of({
    append: (event) =>
      Effect.suspend(() => {
        if (!batch.unsafeOffer(event)) return appendSlowly(event)
        wake(event.session, event.stream)
        return Effect.void
      }),
    follow: (from) => Stream.unwrapScoped(follow(from, from.seq)),
    drop: (sessions) =>
      sessions.length === 0
        ? Effect.void
        : Effect.zipRight(batch.flush, rows.drop(sessions)).pipe(
            Effect.tap(() => {
              for (const session of sessions) wake(session)
            }),
            eventually,
            Effect.asVoid
          )
  })
})

/**
 * `layer` with other limits.
 *
 * @example
 * import { Layer } from "effect"
 * import { SqlEventTracker, Sqlite } from "signalbox/store"
 *
 * const events = Layer.provide(SqlEventTracker.layerWith({ maxBytes: 16_000_000 }), Sqlite.layer({ file: "state.db" }))
 */
export const layerWith = (options: Options): Layer.Layer<EventTracker, never, Store> =>
  Layer.scoped(EventTracker, make(options))

/**
 * Events are written in batches, so a stream can be resumed after a restart, or in another process.
 *
 * @example
 * import { Layer } from "effect"
 * import { SqlEventTracker, Sqlite } from "signalbox/store"
 *
 * const events = Layer.provide(SqlEventTracker.layer, Sqlite.layer({ file: "state.db" }))
 */
export const layer: Layer.Layer<EventTracker, never, Store> = layerWith({})
