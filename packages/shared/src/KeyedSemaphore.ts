/** A semaphore for each key, which exists for as long as somebody holds it or waits for it. */
import * as Effect from "effect/Effect"
import * as RcMap from "effect/RcMap"
import * as Scope from "effect/Scope"

export type KeyedSemaphore = <A, E, R>(
  key: string,
  use: (semaphore: Effect.Semaphore) => Effect.Effect<A, E, R>
) => Effect.Effect<A, E, R>

export const make = (permits: number): Effect.Effect<KeyedSemaphore, never, Scope.Scope> =>
  Effect.map(RcMap.make({ lookup: (_key: string) => Effect.makeSemaphore(permits) }), (semaphores) => {
    // RcMap.get can yield between missing a key and adding it, which would give one key two semaphores.
    const inTurn = Effect.unsafeMakeSemaphore(1).withPermits(1)
    return (key, use) =>
      Effect.scopedWith((scope) => Effect.flatMap(inTurn(Scope.extend(RcMap.get(semaphores, key), scope)), use))
  })
