/** What a draft is likely to use and cost, for rules and dry runs. Rounds of tool calls would add to it. */
import * as Tokens from "../context/tokens.js"
import type { Message } from "../Message.js"
import * as Usage from "../Usage.js"
import { type Draft, promptOf, type Request, type Spend } from "./Consultation.js"

/** Assumed of an answer, with its reasoning, when the call sets no `max_tokens`. */
const TYPICAL_OUTPUT_TOKENS = 8000

const sum = (counts: ReadonlyArray<number>): number => counts.reduce((total, count) => total + count, 0)

export const tokensOf = (message: Message): number => {
  if (message.role === "tool") return sum(message.results.map(({ text }) => Tokens.estimate(text)))
  if (message.role === "assistant") return Tokens.estimate(message.text + JSON.stringify(message.toolCalls))
  return sum(message.parts.map((part) => (part.type === "image" ? Tokens.IMAGE_TOKENS : Tokens.estimate(part.text))))
}

export const estimate = ({ model: { blueprint }, params }: Request, draft: Draft): Spend => {
  const fixed = draft.system + JSON.stringify([draft.tools, params.structured_output_schema])
  const usage = {
    ...Usage.zero,
    inputTokens: Tokens.estimate(fixed) + sum(promptOf(draft).messages.map(tokensOf)),
    outputTokens: params.max_tokens ?? Math.min(blueprint.capabilities.maxOutputTokens, TYPICAL_OUTPUT_TOKENS)
  }
  return { usage, cost: blueprint.price && Usage.cost(usage, blueprint.price) }
}
