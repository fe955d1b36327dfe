/** What a draft is likely to use and cost, for rules and dry runs. Rounds of tool calls would add to it. */

import * as Usage from "../../Usage.js"
import * as Tokens from "../context/tokens.js"
import { type Draft, promptOf, type Request, type Spend } from "./Consultation.js"

/** Assumed of an answer, with its reasoning, when the call sets no `max_tokens`. */
const TYPICAL_OUTPUT_TOKENS = 8000

export const estimate = ({ model: { blueprint }, params }: Request, draft: Draft): Spend => {
  const fixed = draft.system + JSON.stringify([draft.tools, params.structured_output_schema])
  const usage = {
    ...Usage.zero,
    inputTokens: promptOf(draft).messages.reduce((sum, one) => sum + Tokens.ofMessage(one), Tokens.estimate(fixed)),
    outputTokens: params.max_tokens ?? Math.min(blueprint.capabilities.maxOutputTokens, TYPICAL_OUTPUT_TOKENS)
  }
  return { usage, cost: blueprint.price && Usage.cost(usage, blueprint.price) }
}
