/** The most that a request can cost, and what the budget says to that. */
import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import { type Budget, Ledger } from "../../Ledger.js"
import * as Usage from "../../Usage.js"
import { admit, isLimited, today } from "../accounting.js"
import { OverBudget } from "../errors.js"
import type { Request } from "./Consultation.js"

/** A `max_tokens` below this would leave no room for an answer. */
const MIN_ADVISED_TOKENS = 256

/** The budget in force. It fails for a model whose cost that budget could not count. */
export const budgetFor = ({ key, model, options: { budget = {} } }: Request): Effect.Effect<Budget, OverBudget> =>
  Effect.filterOrFail(
    Effect.isEffect(budget) ? budget : Effect.succeed(budget),
    (current) =>
      model.blueprint.price !== undefined || model.adapter.local === true || !isLimited(current, key.principal),
    () =>
      new OverBudget({
        message: `Model '${model.blueprint.id}' has no price, so the daily budget cannot cover it and nothing was sent. Give it a price under models.custom.`,
        left: 0
      })
  )

/** US dollars. Writing to a provider's cache can cost more than plain input. */
export const mostCost = (
  { model: { blueprint }, params }: Request,
  inputTokens: number,
  outputTokens: number = params.max_tokens ?? blueprint.capabilities.maxOutputTokens
): number => {
  const { price } = blueprint
  const usage = { ...Usage.zero, inputTokens, outputTokens }
  return price ? Math.max(Usage.cost(usage, price), Usage.cost({ ...usage, cacheWriteTokens: inputTokens }, price)) : 0
}

export const withAdvice = (
  request: Request,
  inputTokens: number,
  { left, message }: Pick<OverBudget, "left" | "message">
): OverBudget => {
  const forInput = mostCost(request, inputTokens, 0)
  const perToken = (mostCost(request, inputTokens, 1e6) - forInput) / 1e6
  const fitting = Math.floor((left - forInput) / perToken)
  const helps = request.model.blueprint.capabilities.supportsMaxTokens && fitting >= MIN_ADVISED_TOKENS
  return new OverBudget({
    left,
    message: helps ? `${message} With max_tokens ${fitting} or less it would fit.` : message
  })
}

/** Fails as the request would if it were sent now, and reserves nothing. */
export const rehearse = Effect.fnUntraced(function* (
  request: Request,
  inputTokens: number
): Effect.fn.Return<void, OverBudget | StoreError, Ledger> {
  const { key, model } = request
  const budget = yield* budgetFor(request)
  if (!isLimited(budget, key.principal)) return
  const totals = yield* (yield* Ledger).totals({ since: yield* today })
  const wanted = { conversation: key, model: model.blueprint.id, cost: mostCost(request, inputTokens) }
  const refusal = admit(wanted, budget, totals)
  if (refusal !== undefined) return yield* withAdvice(request, inputTokens, refusal)
})
