/** The built-in models, from their blueprints. */
import type { Adapter } from "@signalbox/models/Adapter"
import type { Blueprint, Price } from "@signalbox/models/Blueprint"
import { supports } from "@signalbox/models/internal/CapabilityValidator"
import { type Parameter, parametersOf } from "@signalbox/models/internal/routes"
import { chatToolName } from "@signalbox/models/internal/toolNames"
import * as Providers from "@signalbox/models/Providers"
import * as ConfigProvider from "effect/ConfigProvider"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { code, type Files, page, prose, table } from "./markdown.js"

/** As they are with an empty environment, so that nothing of the developer's shows. */
export const builtInAdapters = (): Promise<ReadonlyArray<Adapter>> =>
  Providers.make().pipe(
    Effect.provide(Providers.layerHttpClient),
    Effect.withConfigProvider(ConfigProvider.fromMap(new Map())),
    Effect.map((adapters) => adapters.filter(({ models }) => models.length > 0)),
    Effect.runPromise
  )

const count = (tokens: number): string => tokens.toLocaleString("en-US")

const rates = ({ input, cachedInput = input, output }: Omit<Price, "long">): string =>
  [input, cachedInput, output].map((dollars) => Number(dollars.toFixed(4))).join(" / ")

const tiers = (price: Price): string =>
  price.long === undefined ? rates(price) : `${rates(price)}; above ${count(price.long.above)}: ${rates(price.long)}`

const priceOf = ({ price, priceChanges = [] }: Blueprint): string =>
  [price ? tiers(price) : "", ...priceChanges.map((change) => `from ${change.from}: ${tiers(change)}`)].join("; ")

const figures = (model: Blueprint, isDefault: boolean): ReadonlyArray<string> => [
  `${code(model.id)}${isDefault ? " (default)" : ""}`,
  prose(model.description),
  count(model.capabilities.contextWindow),
  count(model.capabilities.maxOutputTokens),
  priceOf(model),
  `${Duration.toMinutes(model.timeout)} min`,
  model.shutdown ?? ""
]

const accepted = (model: Blueprint, parameters: ReadonlyArray<Parameter>): ReadonlyArray<string> => [
  code(chatToolName(model.id)),
  parameters
    .filter((parameter) => parameter.requires !== undefined && supports(model, parameter))
    .map(({ name }) => code(name))
    .join(", "),
  model.capabilities.reasoningEfforts.join(", "),
  Object.entries(model.defaults ?? {})
    .map(([name, value]) => code(`${name}: ${JSON.stringify(value)}`))
    .join(", ")
]

const section = ({ provider, models, parameters }: Adapter): ReadonlyArray<string> => {
  const preferred = models.find(({ shutdown }) => shutdown === undefined)
  return [
    `## ${provider}`,
    table(
      ["Model", "Good for", "Window", "Output", "Price", "Time-out", "Shutdown"],
      models.map((model) => figures(model, model === preferred))
    ),
    table(
      ["Tool", "Also takes", "Reasoning efforts", "Defaults"],
      models.map((model) => accepted(model, parametersOf(parameters)))
    )
  ]
}

export const models = (adapters: ReadonlyArray<Adapter>): Files => ({
  "docs/reference/models.md": page("Model reference", [
    "The built-in models. [Providers](providers.md#the-catalogue) says where the figures come from, and how to add or correct a model.",
    "Windows and outputs are in tokens. Prices are US dollars per million tokens of input / cached input / output. The time-out is how long a model may work without calling a tool. " +
      "Each model takes the [parameters](tools.md#chat) that need no capability, and those listed for its tool.",
    ...adapters.flatMap(section)
  ])
})
