import * as Chunk from "effect/Chunk"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { defaultLimits } from "./EventLimits.js"
import type { StoreError } from "./StoreError.js"

/** One message sent on a stream. A stream has one writer, which counts `seq` up from 0 without gaps. */
export interface Event {
  readonly session: string
  readonly stream: string
  readonly seq: number
  readonly data: string
  /** Nothing follows this event on its stream. */
  readonly last: boolean
}

/**
 * What a reader missed cannot be given to it whole: the stream or position is `Unknown`, the events were `Trimmed`
 * to keep within the limits, or the stream was `Abandoned` by a process that died before finishing it.
 */
export class EventsLost extends Schema.TaggedError<EventsLost>()("EventsLost", {
  reason: Schema.Literal("Unknown", "Trimmed", "Abandoned")
}) {}

/** The oldest go first. A stream's newest event stays whatever its size, and an unfinished stream is never dropped. */
export interface Limits {
  readonly maxEventsPerStream: number
  readonly maxBytesPerStream: number
  readonly maxFinishedStreamsPerSession: number
}

export interface Service {
  /** `follow` in this process sees the event at once. A store may write it a moment later, with others. */
  append(event: Event): Effect.Effect<void>
  /** The events after `seq`, once each and in order: those kept, then those to come, up to the last one. */
  follow(from: Pick<Event, "session" | "stream" | "seq">): Stream.Stream<Event, EventsLost | StoreError>
  /** Forgets all streams of these sessions. Their followers fail as `unknown`. */
  drop(sessions: ReadonlyArray<string>): Effect.Effect<void, StoreError>
}

export class EventTracker extends Context.Tag("signalbox/EventTracker")<EventTracker, Service>() {}

interface Log {
  readonly events: Array<Event>
  bytes: number
  readonly grown: Effect.Latch
}

const isFinished = (log: Log): boolean => log.events.at(-1)?.last === true

const makeMemory = (limits: Limits): Service => {
  const sessions = new Map<string, Map<string, Log>>()

  const append = (event: Event): void => {
    const logs = sessions.get(event.session) ?? new Map<string, Log>()
    const log = logs.get(event.stream) ?? { events: [], bytes: 0, grown: Effect.unsafeMakeLatch() }
    // Only a first event starts a log, so that a late one cannot revive a dropped session.
    if (log.events.length === 0 && event.seq > 0) return
    logs.delete(event.stream)
    sessions.set(event.session, logs.set(event.stream, log))
    log.events.push(event)
    log.bytes += event.data.length
    while (log.events.length > limits.maxEventsPerStream || (log.bytes > limits.maxBytesPerStream && log.events[1])) {
      log.bytes -= log.events.shift()?.data.length ?? 0
    }
    log.grown.unsafeOpen()
    if (!event.last) return
    const finished = [...logs].filter(([, each]) => isFinished(each))
    for (const [name] of finished.slice(0, -limits.maxFinishedStreamsPerSession)) logs.delete(name)
  }

  const readAfter = (session: string, stream: string, seq: number): Effect.Effect<Array<Event>, EventsLost> =>
    Effect.suspend(() => {
      const log = sessions.get(session)?.get(stream)
      const oldest = log?.events[0]?.seq ?? 0
      if (log === undefined || seq >= oldest + log.events.length) return new EventsLost({ reason: "Unknown" })
      if (seq + 1 < oldest) return new EventsLost({ reason: "Trimmed" })
      const missed = log.events.slice(seq + 1 - oldest)
      if (missed.length > 0 || isFinished(log)) return Effect.succeed(missed)
      log.grown.unsafeClose()
      return Effect.andThen(log.grown.await, readAfter(session, stream, seq))
    })

  return {
    append: (event) => Effect.sync(() => append(event)),
    follow: ({ session, stream, seq }) =>
      Stream.paginateChunkEffect(seq, (after) =>
        Effect.map(readAfter(session, stream, after), (events) => {
          const newest = events.at(-1)
          return [Chunk.unsafeFromArray(events), newest && !newest.last ? Option.some(newest.seq) : Option.none()]
        })
      ),
    drop: (ids) =>
      Effect.sync(() => {
        for (const id of ids) {
          const logs = sessions.get(id)
          sessions.delete(id)
          for (const log of logs?.values() ?? []) log.grown.unsafeOpen()
        }
      })
  }
}

/**
 * `layerMemory` with other limits.
 *
 * @example
 * import { Layer } from "effect"
 * import { EventTracker, Services } from "signalbox/core"
 *
 * const services = Layer.merge(Services.layerMemory, EventTracker.layerMemoryWith({ maxEventsPerStream: 100 }))
 */
export const layerMemoryWith = (limits: Partial<Limits>): Layer.Layer<EventTracker> =>
  Layer.sync(EventTracker, () => makeMemory({ ...defaultLimits, ...limits }))

/**
 * Events in memory, so a stream can be resumed only in this process.
 *
 * @example
 * import { Layer } from "effect"
 * import { EventTracker, Server } from "signalbox/core"
 *
 * const server = Server.layer({ name: "notes", version: "1.0.0" }).pipe(Layer.provide(EventTracker.layerMemory))
 */
export const layerMemory: Layer.Layer<EventTracker> = layerMemoryWith({})
