/** Keeps a Client's resume positions in the EventTracker: for each stream that it reads, the ids of the events. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { makeBackground } from "../../Background.js"
import type { Cursor } from "../../ClientTransport.js"
import { EventTracker } from "../../EventTracker.js"

/** Gives a function that opens a stream's Cursor. All are forgotten when the scope closes. */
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
