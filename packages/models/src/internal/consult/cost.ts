/** What a request to a provider is likely to cost, and what it can cost at most. All in US dollars. */
import type { Model } from "../../Catalogue.js"
import * as Usage from "../../Usage.js"
import * as Tokens from "../context/tokens.js"
import { type Plan, promptOf, type Request, type Spend } from "./Consultation.js"

/** Assumed of an answer, with its reasoning. */
export const TYPICAL_OUTPUT_TOKENS = 8000

/** A limit below this would leave no room for an answer. */
export const MIN_OUTPUT_TOKENS = 256

export const outputLimit = ({ model, params }: Request): number =>
  params.max_tokens ?? model.blueprint.capabilities.maxOutputTokens

export const unscaledInputTokens = ({ draft, request }: Plan): number => {
  const fixed = draft.system + JSON.stringify([draft.tools, request.params.structured_output_schema])
  return promptOf(draft).messages.reduce((sum, one) => sum + Tokens.ofMessage(one), Tokens.estimate(fixed))
}

/** An estimate, corrected by what the model's provider has reported. */
export const scaled = ({ tokenScale = 1 }: Request, tokens: number): number => Math.ceil(tokens * tokenScale)

export const inputTokens = (plan: Plan): number => scaled(plan.request, unscaledInputTokens(plan))

/** For rules and dry runs. Rounds of tool calls would add to it. */
export const estimate = (
  plan: Plan,
  outputTokens: number = Math.min(outputLimit(plan.request), TYPICAL_OUTPUT_TOKENS)
): Spend => {
  const { price } = plan.request.model.blueprint
  const usage = { ...Usage.zero, inputTokens: inputTokens(plan), outputTokens }
  return { usage, cost: price && Usage.cost(usage, price) }
}

/** Writing to a provider's cache can cost more than plain input. A model without a price costs 0. */
export const most = ({ blueprint: { price } }: Model, inputTokens: number, outputTokens: number): number => {
  if (price === undefined) return 0
  const usage = { ...Usage.zero, inputTokens, outputTokens }
  return Math.max(Usage.cost(usage, price), Usage.cost({ ...usage, cacheWriteTokens: inputTokens }, price))
}

/** Of the note that Signalbox may add to the results of tool calls. */
export const NOTE_TOKENS = 60

/** Of a request after a round of tool calls, which also sends the model's own reply back to it. */
export const mostAfterTools = (model: Model, inputTokens: number, outputTokens: number): number =>
  most(model, inputTokens + outputTokens + NOTE_TOKENS, outputTokens)

/** What the plan's first request reserves. */
export const mostOf = (plan: Plan): number => most(plan.request.model, inputTokens(plan), outputLimit(plan.request))

/** The most tokens, up to `limit`, that `money` pays for. It searches, because a price may step up with length. */
export const affordable = (money: number, limit: number, costOf: (tokens: number) => number): number => {
  let [low, high] = [0, Math.max(0, limit)]
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    if (costOf(middle) <= money) low = middle
    else high = middle - 1
  }
  return low
}

/** To three digits, for a value of `max_cost` in advice. `round` goes up or down, whichever keeps the advice true. */
export const rounded = (amount: number, round: (value: number) => number): number => {
  if (amount <= 0) return 0
  const scale = 10 ** Math.max(2, 2 - Math.floor(Math.log10(amount)))
  return round(Number((amount * scale).toFixed(6))) / scale
}
