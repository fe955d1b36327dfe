/** A model that is newer than the catalogue, or a correction to one that is in it. */

import { AnyTimeSpan, optional } from "@signalbox/shared/Fields"
import * as TimeSpan from "@signalbox/shared/TimeSpan"
import * as Schema from "effect/Schema"
import type { Adapter } from "./Adapter.js"
import type { Blueprint } from "./Blueprint.js"
import { type Capabilities, efforts } from "./Capabilities.js"

const Count = Schema.Int.pipe(Schema.positive())

const rates = {
  input: Schema.NonNegative.annotations({ description: "For input" }),
  output: Schema.NonNegative.annotations({ description: "For output" }),
  cachedInput: optional(Schema.NonNegative, "For input read from the provider's cache")
}

export const CustomModel = Schema.Struct({
  provider: optional(
    Schema.String,
    "The provider or endpoint that serves it. Default: that of the model it is like, or corrects"
  ),
  like: optional(Schema.String, "A model to copy capabilities, time-out and price from"),
  apiName: optional(Schema.String, "The name to send to the provider, when it is not the key"),
  description: optional(Schema.String, "What the model is good for"),
  contextWindow: optional(Count, "Tokens of input and output together"),
  maxOutputTokens: optional(Count, "The most tokens in one reply"),
  reasoningEfforts: optional(Schema.Array(Schema.Literal(...efforts)), "Levels of reasoning_effort; empty for none"),
  supportsTemperature: optional(Schema.Boolean, "Whether it takes temperature"),
  supportsMaxTokens: optional(Schema.Boolean, "Whether it takes max_tokens"),
  supportsImages: optional(Schema.Boolean, "Whether it takes images"),
  supportsStructuredOutput: optional(Schema.Boolean, "Whether it takes structured_output_schema"),
  supportsWebSearch: optional(Schema.Boolean, "Whether it takes web_search"),
  supportsTools: optional(Schema.Boolean, "Whether it can call tools"),
  timeout: optional(AnyTimeSpan, "How long it may work without calling a tool"),
  price: optional(Schema.Struct(rates), "US dollars per million tokens. Default: that of the model it is like"),
  priceChanges: optional(
    Schema.Array(Schema.Struct({ from: Schema.String.annotations({ description: "YYYY-MM-DD, in UTC" }), ...rates })),
    "Prices that replace price, each from its day on"
  ),
  defaults: optional(Schema.Record({ key: Schema.String, value: Schema.Unknown }), "Default values of its parameters")
})
export type CustomModel = typeof CustomModel.Type

const capabilitiesOf = (base: Capabilities, custom: CustomModel): Capabilities => {
  const stated = Object.entries(custom).filter(([name, value]) => name in base && value !== undefined)
  const merged: Capabilities = { ...base, ...Object.fromEntries(stated) }
  // A smaller window must not inherit an output limit that would fill it.
  const shrunk = custom.maxOutputTokens === undefined && merged.contextWindow < base.contextWindow
  const statesLimits = (custom.contextWindow ?? custom.maxOutputTokens) !== undefined
  return {
    ...merged,
    ...(statesLimits && base.maxContinuedTokens !== undefined && { maxContinuedTokens: undefined }),
    ...(custom.contextWindow !== undefined && base.isWindowAssumed && { isWindowAssumed: false }),
    maxOutputTokens: shrunk
      ? Math.min(merged.maxOutputTokens, Math.ceil(merged.contextWindow / 2))
      : merged.maxOutputTokens,
    supportsReasoningEffort: merged.reasoningEfforts.length > 0
  }
}

/** Whether an entry of `models.custom` is this adapter's. */
export const belongsTo = (id: string, { like, provider }: CustomModel, adapter: Adapter): boolean =>
  provider === undefined ? adapter.models.some((model) => model.id === (like ?? id)) : provider === adapter.provider

/** Another provider's model, as far as this adapter can serve it. Searching is the provider's work, not the model's. */
const servedBy = ({ capabilities: own }: Adapter, model: Blueprint): Blueprint => {
  const shared = Object.entries(model.capabilities).filter(([name]) => name in own)
  const supportsWebSearch = own.supportsWebSearch && model.capabilities.supportsWebSearch
  return { ...model, capabilities: { ...own, ...Object.fromEntries(shared), supportsWebSearch } }
}

/** The blueprint that an entry of `models.custom` describes. `others` are the models of other providers. */
export const toBlueprint = (
  id: string,
  custom: CustomModel,
  adapter: Adapter,
  others: ReadonlyArray<Blueprint> = []
): Blueprint => {
  const named = (models: ReadonlyArray<Blueprint>, name: string | undefined) =>
    models.find((model) => model.id === name)
  const own = named(adapter.models, id)
  const foreign = named(others, custom.like)
  const base = named(adapter.models, custom.like ?? id) ?? (foreign && servedBy(adapter, foreign))
  return {
    id,
    apiName: custom.apiName ?? own?.apiName,
    description: custom.description ?? own?.description ?? (base ? `Like ${base.id}` : "Added in the config"),
    capabilities: capabilitiesOf(base?.capabilities ?? adapter.capabilities, custom),
    timeout: TimeSpan.toInput(custom.timeout ?? base?.timeout ?? "10 minutes"),
    price: custom.price ?? base?.price,
    priceChanges: custom.priceChanges ?? (custom.price === undefined ? base?.priceChanges : undefined),
    shutdown: own?.shutdown,
    defaults: custom.defaults ?? (custom.reasoningEfforts === undefined ? own?.defaults : undefined)
  }
}
