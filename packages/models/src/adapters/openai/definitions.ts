import * as Schema from "effect/Schema"
import type { Blueprint, Price } from "../../Blueprint.js"
import { type Capabilities, reasoning } from "../../Capabilities.js"
import * as Parameters from "../../Parameters.js"
import * as Route from "../../Route.js"
import { multimodal } from "../common/capabilities.js"

export interface OpenAiCapabilities extends Capabilities {
  readonly supportsProMode: boolean
  readonly supportsBackground: boolean
}

const route = Route.forCapabilities<OpenAiCapabilities>()

export const parameters = Schema.Struct({
  ...Parameters.common,
  pro_mode: route.adapter(Schema.Boolean, { description: "Slower, dearer, deeper", requires: "supportsProMode" }),
  background: route.adapter(Schema.Boolean, {
    description: "Survive restarts; OpenAI stores the request",
    requires: "supportsBackground"
  })
})

export type Params = Parameters.ForAdapter<typeof parameters.Type>

export const capabilities: OpenAiCapabilities = {
  ...multimodal,
  contextWindow: 1_050_000,
  maxOutputTokens: 128_000,
  ...reasoning("low", "medium", "high", "xhigh", "max"),
  supportsProMode: false,
  supportsBackground: true
}

const flagship = { ...capabilities, supportsProMode: true }
const light = { ...capabilities, ...reasoning("none", ...capabilities.reasoningEfforts), supportsTemperature: true }
const o3 = { ...capabilities, contextWindow: 200_000, maxOutputTokens: 100_000, ...reasoning("low", "medium", "high") }

const gpt6Price = (input: number, output: number, cachedInput: number): Price => ({
  input,
  output,
  cachedInput,
  cacheWrite: input * 1.25,
  long: {
    above: 272_000,
    input: input * 2,
    output: output * 1.5,
    cachedInput: cachedInput * 2,
    cacheWrite: input * 2.5
  }
})

export const models: ReadonlyArray<Blueprint<OpenAiCapabilities>> = [
  {
    id: "gpt-6.2-sol",
    description: "Strong all-round reasoning and coding",
    capabilities: flagship,
    timeout: "30 minutes",
    price: gpt6Price(2, 10, 0.1)
  },
  {
    id: "gpt-6.3-astra",
    description: "OpenAI's most capable, for the hardest problems",
    capabilities: flagship,
    timeout: "60 minutes",
    price: gpt6Price(8, 40, 0.4),
    defaults: { background: true }
  },
  {
    id: "gpt-6.1-terra",
    description: "Everyday work at a lower price",
    capabilities: light,
    timeout: "20 minutes",
    price: gpt6Price(1, 5, 0.05)
  },
  {
    id: "gpt-6-luna",
    description: "Fast and cheap",
    capabilities: light,
    timeout: "10 minutes",
    price: gpt6Price(0.1, 0.5, 0.01)
  },
  {
    id: "o3",
    description: "Earlier reasoning model",
    capabilities: o3,
    timeout: "20 minutes",
    price: { input: 2, output: 8, cachedInput: 0.5 },
    shutdown: "2026-12-11"
  },
  {
    id: "o3-pro",
    description: "Earlier reasoning model that thinks longer",
    capabilities: o3,
    timeout: "60 minutes",
    price: { input: 20, output: 80 },
    shutdown: "2026-12-11",
    defaults: { background: true }
  },
  {
    id: "gpt-4.1",
    description: "Earlier long-context model without reasoning",
    capabilities: {
      ...capabilities,
      contextWindow: 1_047_576,
      maxOutputTokens: 32_768,
      ...reasoning(),
      supportsTemperature: true
    },
    timeout: "10 minutes",
    price: { input: 2, output: 8, cachedInput: 0.5 },
    shutdown: "2027-01-14"
  }
]

/** A model that can reason takes a temperature only while it does not. */
export const validate = (params: Params, model: Blueprint<OpenAiCapabilities>): string | undefined =>
  params.temperature !== undefined &&
  model.capabilities.reasoningEfforts.includes("none") &&
  params.reasoning_effort !== "none"
    ? `Parameter 'temperature' is supported by model '${model.id}' only with reasoning_effort 'none'.`
    : undefined

/** Runs that are likely to take many minutes go to the background unless the caller says otherwise. */
export const runsInBackground = (params: Params, model: Blueprint<OpenAiCapabilities>): boolean =>
  model.capabilities.supportsBackground &&
  (params.background ?? (params.pro_mode || params.reasoning_effort === "xhigh" || params.reasoning_effort === "max"))
