/** `max_cost` and the daily budget hold for a panel as a whole, so no member is asked unless all can be. */
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { sum } from "../../Accounting.js"
import { OverBudget } from "../../Errors.js"
import { fittingCost } from "../consult/advice.js"
import * as Basis from "../consult/basis.js"
import type { Limits, Request } from "../consult/Consultation.js"
import * as Cost from "../consult/cost.js"
import { rehearse } from "../consult/meter.js"
import * as Planning from "../consult/plan.js"
import type { Panel } from "./askPanel.js"

/** The input by which prices are compared. */
const TYPICAL_INPUT_TOKENS = 50_000

/** The part of `max_cost` that each member gets in one round: in step with its price, so that all see about as much. */
const sharesOf = ({ combiner, members, rounds = 1 }: Panel): ReadonlyArray<number> => {
  const output = Cost.TYPICAL_OUTPUT_TOKENS
  const weights = members.map(({ model }) => Cost.most(model, TYPICAL_INPUT_TOKENS, output))
  const combining = combiner === undefined ? 0 : Cost.most(combiner.model, output * members.length, output)
  const total = sum(weights) * rounds + combining
  return weights.map((weight) => (total === 0 ? 0 : weight / total))
}

/** The members' requests, each with its share of the panel's `max_cost`. */
export const requestsOf = (panel: Panel, maxCost: number | undefined = panel.maxCost): ReadonlyArray<Request> => {
  if (maxCost === undefined) return panel.members
  const shares = sharesOf(panel)
  return panel.members.map((member, index) =>
    Planning.withLimits(member, { max_cost: Math.floor(maxCost * (shares[index] ?? 0) * 1e6) / 1e6 })
  )
}

const planAll = (members: ReadonlyArray<Request>) =>
  Effect.forEach(members, (member) =>
    Effect.flatMap(Basis.read(member), ({ request, turns }) => Effect.either(Planning.make(request, turns, [])))
  )

/** Fails, with values that would do for every member, when the panel's own limits are too low for one. */
export const checkLimits = Effect.fnUntraced(function* (panel: Panel) {
  const given: Limits = { max_input_tokens: panel.members[0]?.prompt.max_input_tokens, max_cost: panel.maxCost }
  if ((given.max_input_tokens ?? given.max_cost) === undefined) return
  const shares = sharesOf(panel)
  const plans = yield* planAll(requestsOf(panel))

  let [tokens, cost] = [0, 0]
  for (const [index, plan] of plans.entries()) {
    if (Either.isRight(plan) || plan.left._tag === "ContextError") continue
    if (plan.left._tag === "InvalidParameter") return yield* plan.left
    const { max_cost, max_input_tokens = 0 } = plan.left.needs
    tokens = Math.max(tokens, max_input_tokens)
    // A share is rounded down to a millionth.
    if (max_cost !== undefined) cost = Math.max(cost, (max_cost + 1e-6) / (shares[index] || 1))
  }
  const needs: Limits = {
    ...(tokens > 0 && { max_input_tokens: tokens }),
    ...(cost > 0 && { max_cost: Cost.rounded(cost, Math.ceil) })
  }
  if (tokens + cost > 0) return yield* Planning.overLimit("each member of the panel", given, needs)
})

/** Fails when the daily budget could not hold the first requests of all the members at once. */
export const checkBudget = Effect.fnUntraced(function* (panel: Panel) {
  const priced = panel.members.filter(({ model }) => model.blueprint.price !== undefined)
  const [first] = priced
  if (first === undefined) return
  const afford = (cost: number) => Effect.either(rehearse(first, cost, "the panel"))

  // Most panels pass even with full windows, which is known without packing.
  const ceilings = priced.map((one) =>
    Cost.most(one.model, one.model.blueprint.capabilities.contextWindow, Cost.outputLimit(one))
  )
  if (Either.isRight(yield* afford(panel.maxCost ?? sum(ceilings)))) return

  const plans = yield* planAll(requestsOf(panel))
  const verdict = yield* afford(sum(plans.map((plan) => (Either.isRight(plan) ? Cost.mostOf(plan.right) : 0))))
  if (Either.isRight(verdict)) return
  if (verdict.left._tag !== "OverBudget") return yield* verdict.left

  const { left, message } = verdict.left
  const advice = yield* fittingCost(left, (maxCost, amend) =>
    Effect.flatMap(planAll(requestsOf(panel, maxCost).map(amend)), Either.all)
  )
  return yield* new OverBudget({ left, message: [message, ...advice].join(" ") })
})
