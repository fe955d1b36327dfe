import type { ImageLimits } from "../../Adapter.js"
import type { Blueprint, Price } from "../../Blueprint.js"
import { type Capabilities, reasoning } from "../../Capabilities.js"
import * as Parameters from "../../Parameters.js"
import { multimodal } from "../common/capabilities.js"

export const parameters = Parameters.Common

/** The version of the API that this adapter speaks has no temperature. */
export const capabilities: Capabilities = {
  ...multimodal,
  contextWindow: 1_000_000,
  maxOutputTokens: 128_000,
  ...reasoning("low", "medium", "high", "xhigh", "max")
}

/** A request may take 32 MiB, of which 4 are left for its text. */
export const imageLimits: ImageLimits = {
  each: 10 * 2 ** 20,
  together: 28 * 2 ** 20,
  count: 600,
  side: 8000,
  sideOfMany: { above: 20, side: 2000 }
}

/** Anthropic wants a limit on every request. */
export const DEFAULT_MAX_TOKENS = 64_000

const price = (input: number, output: number, cachedInput: number): Price => ({
  input,
  output,
  cachedInput,
  cacheWrite: input * 1.25
})

export const models: ReadonlyArray<Blueprint> = [
  {
    id: "claude-opus-5-6",
    description: "Strong at coding and review",
    capabilities,
    timeout: "30 minutes",
    price: price(4, 20, 0.2)
  },
  {
    id: "claude-fable-5-2",
    description: "Anthropic's most capable, for the hardest problems",
    capabilities,
    timeout: "60 minutes",
    price: price(8, 40, 0.2)
  },
  {
    id: "claude-sonnet-5-6",
    description: "Everyday work at a lower price",
    capabilities,
    timeout: "20 minutes",
    price: price(2, 10, 0.1)
  },
  {
    id: "claude-haiku-5-5",
    description: "Fast and cheap",
    capabilities,
    timeout: "10 minutes",
    price: { ...price(0.1, 0.5, 0.01), long: { above: 100_000, ...price(0.5, 2.5, 0.05) } }
  }
]
