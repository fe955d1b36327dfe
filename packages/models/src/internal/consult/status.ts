/** Tells the caller what a consultation is doing: at most once a second, and at least every ten. */
import { Call } from "@signalbox/core/Call"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { JobLink } from "./Consultation.js"

export type Status = (message: string) => Effect.Effect<void>

const QUEUED = "Waiting for the conversation's previous turn"

const THROTTLE_MILLIS = 1000
const HEARTBEAT_MILLIS = 5000

const toCaller: Effect.Effect<Status, never, Call | Scope.Scope> = Effect.gen(function* () {
  const call = yield* Call
  if (!call.wantsProgress) return () => Effect.void
  const clock = yield* Effect.clock
  let latest = QUEUED
  let sentAt = Number.NEGATIVE_INFINITY
  let progress = 0
  const sendAfter = (quietMillis: number) =>
    Effect.suspend(() => {
      const now = clock.unsafeCurrentTimeMillis()
      if (now - sentAt < quietMillis) return Effect.void
      sentAt = now
      return call.progress({ progress: ++progress, message: latest })
    })
  let paused = call.pausedMillis()
  // A pause sends progress of its own, which says what the call is really waiting for.
  const heartbeat = Effect.suspend(() => {
    const before = paused
    paused = call.pausedMillis()
    return paused - before < HEARTBEAT_MILLIS - THROTTLE_MILLIS ? sendAfter(HEARTBEAT_MILLIS) : Effect.void
  })
  yield* Effect.forkScoped(Effect.forever(Effect.delay(heartbeat, HEARTBEAT_MILLIS)))
  return (message: string) =>
    Effect.suspend(() => {
      latest = message
      return sendAfter(THROTTLE_MILLIS)
    })
})

/** The job is told too, for the callers that wait for it later. */
export const start = (job: JobLink | undefined): Effect.Effect<Status, never, Call | Scope.Scope> =>
  Effect.map(toCaller, (tell) => {
    job?.status(QUEUED)
    return (message) =>
      Effect.suspend(() => {
        job?.status(message)
        return tell(message)
      })
  })
