import type { Blueprint, Price } from "../../Blueprint.js"
import { type Capabilities, reasoning } from "../../Capabilities.js"
import * as Parameters from "../../Parameters.js"
import { multimodal } from "../common/capabilities.js"

export const parameters = Parameters.Common

export const capabilities: Capabilities = {
  ...multimodal,
  contextWindow: 500_000,
  maxOutputTokens: 30_000,
  supportsTemperature: true
}

const price = (input: number, output: number, cachedInput: number): Price => ({
  input,
  output,
  cachedInput,
  long: { above: 200_000, input: input * 2, output: output * 2, cachedInput: cachedInput * 2 }
})

export const models: ReadonlyArray<Blueprint> = [
  {
    id: "grok-4.7",
    description: "xAI's most capable reasoning model",
    // xAI sets no output limit below the window; this one leaves room for the prompt.
    capabilities: { ...capabilities, maxOutputTokens: 128_000, ...reasoning("low", "medium", "high", "xhigh") },
    timeout: "30 minutes",
    price: price(2, 6, 0.5)
  },
  {
    id: "grok-4.3",
    description: "Cheaper, with a longer window",
    capabilities: { ...capabilities, contextWindow: 1_000_000, ...reasoning("none", "low", "medium", "high") },
    timeout: "20 minutes",
    price: price(1.25, 2.5, 0.2)
  }
]
