/** Estimates can be wrong, and so can the catalogue. When a provider says "too long", a smaller prompt is tried once. */
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Option from "effect/Option"
import type { Turn } from "../../Conversations.js"
import { PromptTooLong } from "../../ModelError.js"
import type { ModelTool } from "../../ToolDispatcher.js"
import type { Draft, Request } from "./Consultation.js"
import { draft } from "./draft.js"
import { estimate } from "./estimate.js"

const SHARE = 0.6

const HAS_ACTED = "The model had already called lent tools, so it was not asked anew."

export const sendOrTighten = Effect.fnUntraced(function* <A, E, R>(
  request: Request,
  turns: ReadonlyArray<Turn>,
  lent: ReadonlyArray<ModelTool>,
  send: (draft: Draft) => Effect.Effect<A, E, R>
) {
  let hasActed = false
  const watched = lent.map(
    (tool): ModelTool => ({
      ...tool,
      run: (args) => {
        hasActed = true
        return tool.run(args)
      }
    })
  )
  const first = yield* draft(request, turns, watched)
  const outcome = yield* Effect.either(send(first))
  if (Either.isRight(outcome) || !(outcome.left instanceof PromptTooLong)) return yield* outcome
  const { limit, message, provider } = outcome.left
  // A model that starts again knows nothing of what its calls did, and would repeat them.
  if (hasActed) return yield* new PromptTooLong({ limit, provider, message: `${message} ${HAS_ACTED}` })
  const sizeOf = (one: Draft) => estimate(request, one).usage.inputTokens
  const size = sizeOf(first)
  const second = yield* Effect.option(draft(request, turns, lent, { window: limit, budget: Math.floor(size * SHARE) }))
  // With nothing to leave out, or only by leaving out priority files, the provider's word stands.
  if (Option.isNone(second) || sizeOf(second.value) >= size) return yield* outcome
  const notice = `${request.model.blueprint.id} found the prompt too long, so it was packed tighter and sent again.`
  return yield* send({ ...second.value, notices: [notice, ...second.value.notices] })
})
