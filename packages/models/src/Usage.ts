/** Tokens used, counted the same way for every provider, and what they cost. */
import * as Schema from "effect/Schema"
import type { Price } from "./Blueprint.js"

export const Usage = Schema.Struct({
  /** All input, cached or not. */
  inputTokens: Schema.Number,
  /** The part of `inputTokens` that was read from the provider's cache. */
  cachedInputTokens: Schema.Number,
  /** The part of `inputTokens` that was written to the provider's cache, where that has its own price. */
  cacheWriteTokens: Schema.optional(Schema.Number),
  /** All output, reasoning included. */
  outputTokens: Schema.Number,
  /** The part of `outputTokens` that was reasoning. */
  reasoningTokens: Schema.Number
})
export type Usage = typeof Usage.Type

export const zero: Usage = { inputTokens: 0, cachedInputTokens: 0, outputTokens: 0, reasoningTokens: 0 }

/**
 * The usage of two requests together.
 *
 * @example
 * import { ToolLoop, Usage } from "signalbox/models"
 *
 * const total = (steps: ReadonlyArray<ToolLoop.Step>) => steps.map(({ usage }) => usage).reduce(Usage.add, Usage.zero)
 */
export const add = (a: Usage, b: Usage): Usage => ({
  inputTokens: a.inputTokens + b.inputTokens,
  cachedInputTokens: a.cachedInputTokens + b.cachedInputTokens,
  ...((a.cacheWriteTokens || b.cacheWriteTokens) && {
    cacheWriteTokens: (a.cacheWriteTokens ?? 0) + (b.cacheWriteTokens ?? 0)
  }),
  outputTokens: a.outputTokens + b.outputTokens,
  reasoningTokens: a.reasoningTokens + b.reasoningTokens
})

/**
 * US dollars, to a millionth. Price each request apart: a sum of short ones would count as one long one.
 *
 * @example
 * import { Usage } from "signalbox/models"
 *
 * const dollars = Usage.cost({ ...Usage.zero, inputTokens: 10_000, outputTokens: 500 }, { input: 2, output: 8 }) // 0.024
 */
export const cost = (usage: Usage, base: Price): number => {
  const price = base.long !== undefined && usage.inputTokens > base.long.above ? base.long : base
  const written = usage.cacheWriteTokens ?? 0
  return (
    Math.round(
      (usage.inputTokens - usage.cachedInputTokens - written) * price.input +
        usage.cachedInputTokens * (price.cachedInput ?? price.input) +
        written * (price.cacheWrite ?? price.input) +
        usage.outputTokens * price.output
    ) / 1e6
  )
}
