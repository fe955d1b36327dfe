/** Finds a model among the providers, or says why there is none. */
import { didYouMean } from "@signalbox/protocol/internal/Suggest"
import * as Effect from "effect/Effect"
import type { Adapter } from "../Adapter.js"
import type { Model, Options, Provider } from "../Catalogue.js"
import { NotConfigured, UnknownModel } from "../ModelError.js"

export const isAvailable = ({ adapter }: { readonly adapter: Adapter }): boolean => adapter.missing === undefined
const idsOf = (models: ReadonlyArray<Model>): ReadonlyArray<string> => models.map((model) => model.blueprint.id)
export const modelsOf = (providers: ReadonlyArray<Provider>): ReadonlyArray<Model> =>
  providers.flatMap(({ models }) => models)

export const find = (providers: ReadonlyArray<Provider>, id: string): Model | undefined =>
  modelsOf(providers).find(({ blueprint }) => blueprint.id === id) ??
  modelsOf(providers).find(({ adapter, blueprint }) => `${adapter.provider}/${blueprint.id}` === id)

export const preferred = (provider: Provider): ReadonlyArray<Model> =>
  provider.models.filter((model) => isAvailable(model) && model.blueprint.shutdown === undefined).slice(0, 1)

/** Which variable enables what: `openai: set OPENAI_API_KEY; google: …`. */
export const howToEnable = (adapters: ReadonlyArray<Adapter>): string =>
  adapters.flatMap(({ provider, missing }) => (missing === undefined ? [] : [`${provider}: ${missing}`])).join("; ")

const problemsOf = (providers: ReadonlyArray<Provider>): string =>
  providers.map(({ adapter, problem }) => (problem ? ` Could not list ${adapter.provider}: ${problem}` : "")).join("")

export const unknown = (id: string, providers: ReadonlyArray<Provider>): UnknownModel =>
  new UnknownModel({
    message:
      `Unknown model '${id.slice(0, 200)}'.${didYouMean(id, idsOf(modelsOf(providers)))}` +
      ` Call list_models to see them all; a newer model can be added under models.custom in the config.${problemsOf(providers)}`
  })

export const noneAvailable = (providers: ReadonlyArray<Provider>): NotConfigured =>
  new NotConfigured({
    message: `No model is available. Configure a provider and restart Signalbox (${howToEnable(providers.map(({ adapter }) => adapter))}).${problemsOf(providers)}`
  })

export const available = (model: Model): Effect.Effect<Model, NotConfigured> =>
  isAvailable(model)
    ? Effect.succeed(model)
    : new NotConfigured({
        message: `Model '${model.blueprint.id}' needs the ${model.adapter.provider} provider, which is not configured: ${model.adapter.missing}, then restart Signalbox.`
      })

export const optionProblems = (options: Options, providers: ReadonlyArray<Provider>): ReadonlyArray<string> => {
  const names = providers.map(({ adapter }) => adapter.provider)
  const strayProviders = Object.entries(options.custom ?? {})
    .filter(([, { provider }]) => !names.includes(provider))
    .map(
      ([id, { provider }]) =>
        `models.custom.${id}.provider: unknown provider '${provider}'.${didYouMean(provider, names) || ` Use one of ${names.join(", ")}.`}`
    )
  // A provider that discovers its models may know any name, and start-up must not wait for it.
  const open = providers.some((provider) => isAvailable(provider) && provider.adapter.discover !== undefined)
  if (open || strayProviders.length > 0) return strayProviders
  const stray = (key: string, id: string | undefined) =>
    id === undefined || find(providers, id) !== undefined
      ? []
      : [`models.${key}: unknown model '${id}'.${didYouMean(id, idsOf(modelsOf(providers)))}`]
  const tools = options.tools === "all" ? [] : (options.tools ?? [])
  return [...stray("default", options.default), ...tools.flatMap((id) => stray("tools", id))]
}
