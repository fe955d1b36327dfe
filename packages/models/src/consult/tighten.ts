/** Estimates can be wrong, and so can the catalogue. When a provider says "too long", a smaller prompt is tried once. */
import * as Effect from "effect/Effect"
import { PromptTooLong } from "../ModelError.js"
import type { Squeeze } from "./attach.js"
import type { Draft, Request } from "./Consultation.js"
import { estimate } from "./estimate.js"

const SHARE = 0.6

export const sendOrTighten = <A, E, R, E2, R2>(
  request: Request,
  draft: (squeeze?: Squeeze) => Effect.Effect<Draft, E2, R2>,
  send: (draft: Draft) => Effect.Effect<A, E, R>
): Effect.Effect<A, E | E2, R | R2> =>
  Effect.flatMap(draft(), (first) =>
    Effect.catchAll(send(first), (error) =>
      Effect.gen(function* () {
        if (!(error instanceof PromptTooLong)) return yield* Effect.fail(error)
        const sizeOf = (one: Draft) => estimate(request, one).usage.inputTokens
        const size = sizeOf(first)
        const second = yield* Effect.mapError(
          draft({ window: error.limit, budget: Math.floor(size * SHARE) }),
          () => error
        )
        // With nothing to leave out, or only by leaving out priority files, the provider's word stands.
        if (sizeOf(second) >= size) return yield* Effect.fail(error)
        const notice = `${request.model.blueprint.id} found the prompt too long, so it was packed tighter and sent again.`
        return yield* send({ ...second, notices: [notice, ...second.notices] })
      })
    )
  )
