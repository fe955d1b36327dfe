/** Pauses for a command that nobody watches: a call that meets one is given up, and no person is asked. */
import * as PauseController from "@signalbox/core/PauseController"
import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"

export interface Unattended {
  /** For `compose`. */
  readonly services: Context.Context<PauseController.PauseController>
  /** Gives the name of the rule that paused the work, or else its result. One at a time. */
  unlessPaused<A, E>(work: Effect.Effect<A, E>): Effect.Effect<Either.Either<A, string>, E>
}

export const unattended: Effect.Effect<Unattended> = Effect.gen(function* () {
  const pauses = yield* Effect.provide(PauseController.PauseController, PauseController.layerMemory)
  let paused = yield* Deferred.make<string>()
  return {
    services: Context.make(PauseController.PauseController, {
      ...pauses,
      hold: ({ rule }) => Effect.zipRight(Deferred.succeed(paused, rule), Effect.never)
    }),
    unlessPaused: (work) =>
      Effect.flatMap(Deferred.make<string>(), (fresh) => {
        paused = fresh
        return Effect.raceFirst(Effect.map(work, Either.right), Effect.map(Deferred.await(fresh), Either.left))
      })
  }
})
