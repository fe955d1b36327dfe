/** A Client's resume position in each stream that it reads. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { makeBackground } from "./Background.js"
import { EventTracker } from "./EventTracker.js"

/** The id of the last event that was read from one stream, from which it can be resumed. */
export interface Cursor {
  /** Without an id, the stream cannot be resumed. */
  set(eventId: string | undefined): void
  readonly get: Effect.Effect<string | undefined>
  /** The stream will not be read again. */
  close(): void
}

/** For a Client that has no EventTracker. */
export const cursorInMemory = (): Cursor => {
  let last: string | undefined
  return {
    set: (eventId) => {
      last = eventId || undefined
    },
    get: Effect.sync(() => last),
    close: () => {}
  }
}

/** Gives a function that opens a stream's Cursor in the EventTracker. All are forgotten when the scope closes. */
export const makeCursors: Effect.Effect<() => Cursor, never, EventTracker | Scope.Scope> = Effect.gen(function* () {
  const tracker = yield* EventTracker
  const session = `client:${crypto.randomUUID()}`
  let isUsed = false
  yield* Effect.addFinalizer(() => (isUsed ? Effect.ignoreLogged(tracker.drop([session])) : Effect.void))
  const background = yield* makeBackground
  let streams = 0

  return () => {
    const stream = String(++streams)
    let count = 0
    const append = (data: string, last: boolean) => {
      isUsed = true
      background.fork(tracker.append({ session, stream, seq: count++, data, last }))
    }
    const newest = Effect.suspend(() =>
      count === 0 ? Effect.succeedNone : Stream.runHead(tracker.follow({ session, stream, seq: count - 2 }))
    )
    return {
      set: (eventId = "") => append(eventId, false),
      get: Effect.match(newest, {
        onSuccess: (event) => Option.getOrUndefined(event)?.data || undefined,
        onFailure: () => undefined
      }),
      close: () => {
        if (count > 0) append("", true)
      }
    }
  }
})
