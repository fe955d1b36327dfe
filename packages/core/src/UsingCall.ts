import * as Effect from "effect/Effect"
import * as Effectable from "effect/Effectable"
import { Call, type Service } from "./Call.js"

/**
 * `Effect.flatMap(Call, use)`, for work that needs its `Call` only at the start. As a Route's `run` it is handed the
 * Call directly, which saves copying the context for each request.
 */
export class UsingCall<A, E> extends Effectable.Class<A, E, Call> {
  constructor(readonly use: (call: Service) => Effect.Effect<A, E>) {
    super()
  }

  commit(): Effect.Effect<A, E, Call> {
    return Effect.flatMap(Call, this.use)
  }
}
