/** Remembers the models that a provider reported, so that a slow or absent one costs little. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { Adapter } from "../Adapter.js"
import type { Blueprint } from "../Blueprint.js"

export interface Discovered {
  readonly models: ReadonlyArray<Blueprint>
  readonly problem?: string | undefined
}

const TIMEOUT_SECONDS = 5

/** The result takes the age in milliseconds past which the provider is asked again. */
export const make = (
  adapter: Adapter,
  changed: Effect.Effect<void>
): Effect.Effect<(maxAge: number) => Effect.Effect<Discovered>> =>
  Effect.map(Effect.makeSemaphore(1), (mutex) => {
    const { discover } = adapter
    if (discover === undefined || adapter.missing !== undefined) return () => Effect.succeed({ models: [] })
    let known: Discovered = { models: [] }
    let askedAt = Number.NEGATIVE_INFINITY
    const ask = discover.pipe(
      Effect.timeoutFail({
        duration: TIMEOUT_SECONDS * 1000,
        onTimeout: () => ({ message: `it did not list its models within ${TIMEOUT_SECONDS} s` })
      }),
      Effect.match({
        onFailure: ({ message }): Discovered => ({ models: known.models, problem: message }),
        onSuccess: (models): Discovered => ({ models })
      })
    )
    return (maxAge) =>
      mutex.withPermits(1)(
        Effect.gen(function* () {
          if ((yield* Clock.currentTimeMillis) - askedAt < maxAge) return known
          const before = JSON.stringify(known.models)
          known = yield* ask
          askedAt = yield* Clock.currentTimeMillis
          if (JSON.stringify(known.models) !== before) yield* changed
          return known
        })
      )
  })
