/** Tokens used, counted the same way for every provider, and what they cost. */
import * as Schema from "effect/Schema"
import type { Price } from "./Blueprint.js"

export const Usage = Schema.Struct({
  /** All input, cached or not. */
  inputTokens: Schema.Number,
  /** The part of `inputTokens` that was read from the provider's cache. */
  cachedInputTokens: Schema.Number,
  /** All output, reasoning included. */
  outputTokens: Schema.Number,
  /** The part of `outputTokens` that was reasoning. */
  reasoningTokens: Schema.Number
})
export type Usage = typeof Usage.Type

export const zero: Usage = { inputTokens: 0, cachedInputTokens: 0, outputTokens: 0, reasoningTokens: 0 }

export const add = (a: Usage, b: Usage): Usage => ({
  inputTokens: a.inputTokens + b.inputTokens,
  cachedInputTokens: a.cachedInputTokens + b.cachedInputTokens,
  outputTokens: a.outputTokens + b.outputTokens,
  reasoningTokens: a.reasoningTokens + b.reasoningTokens
})

/** US dollars, to a millionth. */
export const cost = (usage: Usage, price: Price): number =>
  Math.round(
    (usage.inputTokens - usage.cachedInputTokens) * price.input +
      usage.cachedInputTokens * (price.cachedInput ?? price.input) +
      usage.outputTokens * price.output
  ) / 1e6
