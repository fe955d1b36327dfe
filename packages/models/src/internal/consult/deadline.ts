/** The model's time-out. It starts anew after each tool round, since a tool may be waiting for a person. */
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { Blueprint } from "../../Blueprint.js"
import type { ToolDispatcher } from "../../ToolDispatcher.js"
import { ModelTimeout } from "../errors.js"
import { around } from "./rounds.js"

export const withDeadline = <A, E>(
  model: Blueprint,
  dispatcher: ToolDispatcher,
  generate: (dispatcher: ToolDispatcher) => Effect.Effect<A, E>
): Effect.Effect<A, E | ModelTimeout> =>
  Effect.flatMap(Clock.currentTimeMillis, (start) => {
    const allowed = Duration.toMillis(model.timeout)
    let since = start
    let rounds = 0
    const stopClock = Effect.sync(() => rounds++)
    const restartClock = Effect.map(Clock.currentTimeMillis, (now) => {
      rounds--
      since = now
    })
    const offTheClock = around(dispatcher, (round) =>
      Effect.acquireUseRelease(
        stopClock,
        () => round,
        () => restartClock
      )
    )

    const expiry: Effect.Effect<never, ModelTimeout> = Effect.flatMap(Clock.currentTimeMillis, (now) => {
      const left = rounds > 0 ? allowed : since + allowed - now
      if (left > 0) return Effect.zipRight(Effect.sleep(left), expiry)
      return new ModelTimeout({
        message: `Model '${model.id}' did not answer within ${Duration.format(allowed)}, so the request was closed. Ask for less, or raise its timeout under models.custom.`
      })
    })

    return Effect.raceFirst(generate(offTheClock), expiry)
  })
