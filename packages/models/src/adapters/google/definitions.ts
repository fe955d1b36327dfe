import type { Blueprint } from "../../Blueprint.js"
import { type Capabilities, reasoning } from "../../Capabilities.js"
import * as Parameters from "../../Parameters.js"
import { multimodal } from "../common/capabilities.js"
import { MAX_LEGS } from "../common/legs.js"

export const parameters = Parameters.Common

/** Google has deprecated temperature for its newer models. */
export const capabilities: Capabilities = {
  ...multimodal,
  contextWindow: 1_048_576,
  maxOutputTokens: 65_536,
  ...reasoning("low", "medium", "high")
}

/** A streamed request of Gemini 4 writes up to `maxOutputTokens`. A higher `max_tokens` is spent over several. */
const gemini4 = { ...capabilities, maxContinuedTokens: MAX_LEGS * capabilities.maxOutputTokens }
const deep = { ...gemini4, ...reasoning("low", "medium", "high", "xhigh") }

export const models: ReadonlyArray<Blueprint> = [
  {
    id: "gemini-4-neon",
    description: "Gemini 4 with long answers and the deepest thinking level",
    capabilities: deep,
    timeout: "30 minutes",
    price: { input: 3, output: 15, cachedInput: 0.15 }
  },
  {
    id: "gemini-4-argon",
    description: "Gemini 4, top price tier",
    capabilities: gemini4,
    timeout: "30 minutes",
    price: { input: 4, output: 20, cachedInput: 0.2 }
  },
  {
    id: "gemini-4-carbon",
    description: "Gemini 4, top price tier",
    capabilities: gemini4,
    timeout: "30 minutes",
    price: { input: 4, output: 20, cachedInput: 0.2 }
  },
  {
    id: "gemini-4-hydrogen",
    description: "The cheapest Gemini 4",
    capabilities: deep,
    timeout: "20 minutes",
    price: { input: 1.5, output: 7.5, cachedInput: 0.075 }
  },
  {
    id: "gemini-3.8-flash",
    description: "Fast, with a long window",
    capabilities,
    timeout: "10 minutes",
    price: { input: 0.75, output: 3.75, cachedInput: 0.075 },
    priceChanges: [{ from: "2027-01-01", input: 1.5, output: 7.5, cachedInput: 0.15 }]
  },
  {
    id: "gemini-3.5-flash-lite",
    description: "Fastest and cheapest",
    capabilities: { ...capabilities, ...reasoning("minimal", "low", "medium", "high") },
    timeout: "10 minutes",
    price: { input: 0.3, output: 2.5, cachedInput: 0.03 }
  },
  {
    id: "gemini-3.1-pro-preview",
    description: "Earlier reasoning model that takes a temperature",
    capabilities: { ...capabilities, supportsTemperature: true },
    timeout: "20 minutes",
    price: { input: 2, output: 12, cachedInput: 0.2, long: { above: 200_000, input: 4, output: 18, cachedInput: 0.4 } }
  }
]
