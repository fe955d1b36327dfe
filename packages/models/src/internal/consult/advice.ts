/** What to tell a caller whom the daily budget refuses. Each value is tried first, by packing the call with it. */
import type { Call } from "@signalbox/core/Call"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type { Turn } from "../../Conversations.js"
import { OverBudget } from "../../Errors.js"
import type { Ledger } from "../../Ledger.js"
import type { ModelTool } from "../../ToolDispatcher.js"
import { limits } from "../context/limits.js"
import type { Plan, Request } from "./Consultation.js"
import * as Cost from "./cost.js"
import { rehearse } from "./meter.js"
import * as Planning from "./plan.js"

type Turns = ReadonlyArray<Turn>
type Tools = ReadonlyArray<ModelTool>

/** For a dry run: a notice, if the budget would refuse the plan now. */
export const foresee = (
  request: Request,
  turns: Turns,
  gatewayTools: Tools,
  plan: Plan
): Effect.Effect<ReadonlyArray<string>, StoreError, Call | Ledger> =>
  rehearse(request, Cost.mostOf(plan)).pipe(
    Effect.catchTag("OverBudget", (refusal) =>
      Effect.flatMap(add(request, turns, gatewayTools, plan, refusal), Effect.fail)
    ),
    asNotices
  )

/** For a dry run: the refusal of `check` by the budget, if any, as a notice. */
export const asNotices = <E, R>(
  check: Effect.Effect<unknown, E | OverBudget, R>
): Effect.Effect<ReadonlyArray<string>, Exclude<E, OverBudget>, R> =>
  Effect.catchIf(
    Effect.as(check, []),
    (error) => error instanceof OverBudget,
    ({ message }) => Effect.succeed([`The budget would refuse this call. ${message}`])
  )

/** The refusal of `plan`, with the arguments that would let the call pass. */
export const add = Effect.fnUntraced(function* (
  request: Request,
  turns: Turns,
  gatewayTools: Tools,
  plan: Plan,
  refusal: OverBudget
): Effect.fn.Return<OverBudget, never, Call> {
  // What one member could afford says nothing of a panel, which has advice of its own.
  if (request.isInPanel || request.model.blueprint.price === undefined) return refusal
  const { left } = refusal
  const max_tokens = yield* fittingOutput(request, turns, gatewayTools, plan, left)
  const packing = yield* fittingCost(left, (max_cost, amend) =>
    Planning.pack(amend(Planning.withLimits(request, { max_cost })), turns, gatewayTools)
  )
  const advice = [
    ...(max_tokens === undefined ? [] : [`With max_tokens ${max_tokens} or less it would fit.`]),
    ...packing
  ]
  return new OverBudget({ left, message: [refusal.message, ...advice].join(" ") })
})

/**
 * Advice to give `max_cost` what is left, if `pack` then succeeds. It packs the requests as `amend` changes them.
 * A `max_tokens` of the caller's own may take all of that money, and must then go.
 */
export const fittingCost = Effect.fnUntraced(function* <R>(
  left: number,
  pack: (max_cost: number, amend: (request: Request) => Request) => Effect.Effect<unknown, unknown, R>
): Effect.fn.Return<ReadonlyArray<string>, never, R> {
  const max_cost = Cost.rounded(left, Math.floor)
  if (yield* Effect.isSuccess(pack(max_cost, (request) => request))) {
    return [`With max_cost ${max_cost} it would be packed to fit.`]
  }
  if (yield* Effect.isSuccess(pack(max_cost, withoutMaxTokens))) {
    return [`With max_cost ${max_cost} and no max_tokens it would be packed to fit.`]
  }
  return []
})

/** A `max_tokens` that the model has as a default stays, since the caller cannot leave it out. */
const withoutMaxTokens = (request: Request): Request => {
  const byDefault = request.model.blueprint.defaults?.max_tokens
  return {
    ...request,
    params: { ...request.params, max_tokens: typeof byDefault === "number" ? byDefault : undefined }
  }
}

/** The highest `max_tokens` that `left` pays for. With tools, it pays for a round of them too. */
const fittingOutput = Effect.fnUntraced(function* (
  request: Request,
  turns: Turns,
  gatewayTools: Tools,
  refused: Plan,
  left: number
) {
  const { model } = request
  if (!model.blueprint.capabilities.supportsMaxTokens) return undefined
  const highestFor = (plan: Plan) => {
    const input = Cost.inputTokens(plan)
    const hasTools = plan.draft.tools.length > 0
    return Cost.affordable(left, Cost.outputLimit(plan.request), (output) => {
      const second = hasTools ? Cost.mostAfterTools(model, input + limits.lookupTokens, output) : 0
      return Cost.most(model, input, output) + second
    })
  }

  // A prompt that had given way to a long answer grows again, so the value is worked out anew until it holds.
  let max_tokens = highestFor(refused)
  for (let tries = 0; tries < 3 && max_tokens >= Cost.MIN_OUTPUT_TOKENS; tries++) {
    const amended = { ...request, params: { ...request.params, max_tokens } }
    const plan = yield* Effect.option(Planning.pack(amended, turns, gatewayTools))
    if (Option.isNone(plan)) return undefined
    const highest = highestFor(plan.value)
    if (highest === max_tokens) return max_tokens
    max_tokens = highest
  }
  return undefined
})
