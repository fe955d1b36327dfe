/** Finds a model among the providers, or says why there is none. */
import { didYouMean } from "@signalbox/shared/Suggest"
import * as Effect from "effect/Effect"
import type { Adapter } from "../Adapter.js"
import type { Model, Provider } from "../Catalogue.js"
import { NotConfigured, UnknownModel } from "../ModelError.js"

export const isAvailable = ({ adapter }: { readonly adapter: Adapter }): boolean => adapter.missing === undefined
export const idsOf = (models: ReadonlyArray<Model>): ReadonlyArray<string> => models.map((model) => model.blueprint.id)
export const modelsOf = (providers: ReadonlyArray<Provider>): ReadonlyArray<Model> =>
  providers.flatMap(({ models }) => models)

/** By id, or as `provider/id`. As in Ollama, a name without a tag means `:latest`. */
export const find = (providers: ReadonlyArray<Provider>, id: string): Model | undefined => {
  const models = modelsOf(providers)
  const named = (name: string) =>
    models.find(({ blueprint }) => blueprint.id === name) ??
    models.find(({ adapter, blueprint }) => `${adapter.provider}/${blueprint.id}` === name)
  return named(id) ?? named(`${id}:latest`)
}

/** A discovered model's id gains and loses its provider's name, as other providers come and go. Either will do here. */
export const findAt = (providers: ReadonlyArray<Provider>, provider: string, id: string): Model | undefined => {
  const own = providers.filter(({ adapter }) => adapter.provider === provider)
  return find(own, id) ?? modelsOf(own).find(({ blueprint }) => blueprint.apiName === id)
}

export const preferred = (provider: Provider): ReadonlyArray<Model> =>
  provider.models.filter((model) => isAvailable(model) && model.blueprint.shutdown === undefined).slice(0, 1)

/** Which variable enables what: `openai: set OPENAI_API_KEY; google: …`. */
export const howToEnable = (adapters: ReadonlyArray<Adapter>): string =>
  adapters.flatMap(({ provider, missing }) => (missing === undefined ? [] : [`${provider}: ${missing}`])).join("; ")

const problemsOf = (providers: ReadonlyArray<Provider>): string =>
  providers.map(({ adapter, problem }) => (problem ? ` Could not list ${adapter.provider}: ${problem}` : "")).join("")

/** Why a provider can have no model of any name. */
const obstacleOf = ({ adapter, models, problem }: Provider): string | undefined => {
  if (adapter.missing !== undefined) return `${adapter.provider} is not configured: ${adapter.missing}.`
  if (problem !== undefined) return `Could not list ${adapter.provider}: ${problem}`
  return models.length === 0 ? `${adapter.provider} lists no models.` : undefined
}

/** A name is called unknown only if it is close to a known one, or if every provider that may have it could be asked. */
export const unknown = (id: string, providers: ReadonlyArray<Provider>): UnknownModel => {
  const name = id.slice(0, 200)
  const hint = didYouMean(id, idsOf(modelsOf(providers)))
  const prefixed = providers.filter(
    ({ adapter }) => adapter.models.length === 0 && id.startsWith(`${adapter.provider}/`)
  )
  const suspects = prefixed.length > 0 || hint !== "" ? prefixed : providers.filter(isAvailable)
  const obstacles = suspects.flatMap((provider) => obstacleOf(provider) ?? [])
  if (obstacles.length > 0)
    return new UnknownModel({ message: `Model '${name}' cannot be looked up. ${obstacles.join(" ")}` })
  return new UnknownModel({
    message: `Unknown model '${name}'.${hint} Call list_models to see them all; a newer model can be added under models.custom in the config.${problemsOf(providers)}`
  })
}

export const unknownAt = (id: string, provider: string, providers: ReadonlyArray<Provider>): UnknownModel => {
  const own = providers.filter(({ adapter }) => adapter.provider === provider)
  const why = own.length === 0 ? "is no longer configured" : "does not offer it now"
  return new UnknownModel({ message: `Model '${id}' is one of '${provider}', which ${why}.${problemsOf(own)}` })
}

export const noneAvailable = (providers: ReadonlyArray<Provider>): NotConfigured =>
  new NotConfigured({
    message: `No model is available. Configure a provider and restart Signalbox (${howToEnable(providers.map(({ adapter }) => adapter))}).${problemsOf(providers)}`
  })

export const available = (
  model: Model,
  providers: ReadonlyArray<Provider> = []
): Effect.Effect<Model, NotConfigured> => {
  if (isAvailable(model)) return Effect.succeed(model)
  const { adapter, blueprint } = model
  const inCloud = idsOf(modelsOf(providers.filter(isAvailable))).find((id) => id.endsWith(`/${blueprint.id}`))
  return new NotConfigured({
    message: `Model '${blueprint.id}' needs the ${adapter.provider} provider, which is not configured: ${adapter.missing}, then restart Signalbox.${inCloud ? ` Or ask for '${inCloud}'.` : ""}`
  })
}
