/** What a model can do, as data. Validators, error messages, published schemas and listings all read it. */

/** Every level of reasoning effort, least first. */
export const efforts = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const

export type Effort = (typeof efforts)[number]

/** An adapter may extend this with capabilities of its own: see `Route.forCapabilities`. */
export interface Capabilities {
  /** Tokens of input and output together. */
  readonly contextWindow: number
  readonly maxOutputTokens: number
  /** @internal The highest `max_tokens`, where a reply can go on past `maxOutputTokens` in further requests. */
  readonly maxContinuedTokens?: number | undefined
  /** @internal The server did not say which window it will use. */
  readonly isWindowAssumed?: boolean | undefined
  readonly supportsTemperature: boolean
  readonly supportsReasoningEffort: boolean
  /** Empty exactly when `supportsReasoningEffort` is false. */
  readonly reasoningEfforts: ReadonlyArray<Effort>
  readonly supportsMaxTokens: boolean
  readonly supportsImages: boolean
  readonly supportsStructuredOutput: boolean
  readonly supportsWebSearch: boolean
  readonly supportsTools: boolean
}

/** The names of the capabilities in `C` that hold a `Value`. */
export type NameOf<C, Value> = { [K in keyof C]-?: C[K] extends Value ? K : never }[keyof C] & string

/** A model that takes and returns text, and nothing more. Spread it and state what differs. */
export const textOnly: Capabilities = {
  contextWindow: 8192,
  maxOutputTokens: 2048,
  supportsTemperature: false,
  supportsReasoningEffort: false,
  reasoningEfforts: [],
  supportsMaxTokens: true,
  supportsImages: false,
  supportsStructuredOutput: false,
  supportsWebSearch: false,
  supportsTools: false
}

/**
 * The two reasoning capabilities for a model with these levels.
 *
 * @example
 * import { Capabilities } from "signalbox/models"
 *
 * const capabilities = { ...Capabilities.textOnly, ...Capabilities.reasoning("low", "medium", "high") }
 */
export const reasoning = (
  ...levels: ReadonlyArray<Effort>
): Pick<Capabilities, "supportsReasoningEffort" | "reasoningEfforts"> => ({
  supportsReasoningEffort: levels.length > 0,
  reasoningEfforts: levels
})
