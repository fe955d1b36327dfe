/**
 * Synchronous file calls are several times faster than asynchronous ones for many small files. Work is therefore
 * written as a generator that yields between files, and run in slices so that other calls are served meanwhile.
 */
import * as Effect from "effect/Effect"
import { ContextError } from "../../Errors.js"

/** Yields wherever it may be paused; throws `ContextError` to refuse. */
export type Work<A> = Generator<void, A, void>

const SLICE_MS = 8

/** Lets the event loop poll for I/O, which `Effect.yieldNow` does not. */
export const breathe: Effect.Effect<void> = Effect.async((resume) => {
  setImmediate(resume, Effect.void)
})

/** For the loops of one piece of work: an Effect that breathes when a slice of time has passed since it last did. */
export const makePause = (): Effect.Effect<void> => {
  let due = performance.now() + SLICE_MS
  const pause = Effect.map(breathe, () => {
    due = performance.now() + SLICE_MS
  })
  return Effect.suspend(() => (performance.now() < due ? Effect.void : pause))
}

const attempt = <A>(evaluate: () => A): Effect.Effect<A, ContextError> =>
  Effect.suspend(() => {
    try {
      return Effect.succeed(evaluate())
    } catch (error) {
      return error instanceof ContextError ? Effect.fail(error) : Effect.die(error)
    }
  })

const slice = <A>(work: Work<A>): IteratorResult<void, A> => {
  const deadline = performance.now() + SLICE_MS
  let step = work.next()
  while (!step.done && performance.now() < deadline) step = work.next()
  return step
}

export const paced = <A>(work: Work<A>): Effect.Effect<A, ContextError> =>
  Effect.flatMap(
    attempt(() => slice(work)),
    (step) => (step.done ? Effect.succeed(step.value) : Effect.zipRight(breathe, paced(work)))
  )
