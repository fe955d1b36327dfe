/**
 * Gives memory back while a server is idle. V8 keeps the 30 MB or so of room that a start or a burst of calls made it
 * take, and an agent's servers are many and mostly idle.
 */
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

/** This long without a garbage collection counts as idle. */
const QUIET_MILLIS = 5000

/** A collection holds everything up for some tens of milliseconds, so it is not run for less. */
const WORTH_BYTES = 8_000_000

/** On Node 20 only the inspector's collection shrinks the heap. A session within the process opens no port. */
const collect = async (): Promise<void> => {
  const { Session } = await import("node:inspector/promises")
  const session = new Session()
  session.connect()
  await session.post("HeapProfiler.collectGarbage")
  // V8 is still inside the session when it answers.
  setImmediate(() => session.disconnect())
}

export const releaseWhenIdle: Effect.Effect<void, never, Scope.Scope> = Effect.gen(function* () {
  let smallest = 0
  const release = async () => {
    if (process.memoryUsage().heapTotal - smallest < WORTH_BYTES) return
    // A Node that was built without the inspector keeps its memory.
    await collect().catch(() => {})
    smallest = process.memoryUsage().heapTotal
  }
  const timer = setTimeout(release, QUIET_MILLIS).unref()
  const observer = new PerformanceObserver(() => timer.refresh())
  observer.observe({ type: "gc" })
  yield* Effect.addFinalizer(() =>
    Effect.sync(() => {
      observer.disconnect()
      clearTimeout(timer)
    })
  )
})
