/** Finds the providers and models that the catalogue's options name, and that do not exist. Contacts nobody. */
import { didYouMean } from "@signalbox/shared/Suggest"
import type { Options, Provider } from "../Catalogue.js"
import { belongsTo, type CustomModel } from "../CustomModel.js"
import { find, idsOf, isAvailable, modelsOf } from "./choosing.js"

export interface Problem {
  /** The keys that lead to the setting in the config. */
  readonly path: ReadonlyArray<string>
  readonly message: string
}

const entryProblems = (id: string, entry: CustomModel, providers: ReadonlyArray<Provider>): Array<Problem> => {
  const at = (key: string, message: string) => [{ path: ["models", "custom", id, key], message }]
  const { like, provider } = entry
  const adapters = providers.map(({ adapter }) => adapter)
  const names = adapters.map((adapter) => adapter.provider)
  const owner = adapters.find((adapter) => belongsTo(id, entry, adapter))
  const earlier = owner === undefined ? adapters : adapters.slice(0, adapters.indexOf(owner) + 1)
  const known = earlier.flatMap(({ models }) => models.map((model) => model.id))
  const choices = ` Use one of ${names.join(", ")}.`
  if (owner === undefined && provider !== undefined) {
    return at("provider", `unknown provider '${provider}'.${didYouMean(provider, names) || choices}`)
  }
  if (like !== undefined && !known.includes(like)) {
    const hint = didYouMean(like, known)
    // It may be one that the provider reports, which is checked when the provider is asked.
    if (owner?.discover !== undefined && hint === "") return []
    return at("like", `${provider ?? "the catalogue"} has no model '${like}'.${hint}`)
  }
  return owner === undefined ? at("provider", `is required for a new model without 'like'.${choices}`) : []
}

export const optionProblems = (options: Options, providers: ReadonlyArray<Provider>): ReadonlyArray<Problem> => {
  const ofEntries = Object.entries(options.custom ?? {}).flatMap(([id, entry]) => entryProblems(id, entry, providers))
  // A provider that discovers its models may know any name, and start-up must not wait for it.
  const open = providers.some((provider) => isAvailable(provider) && provider.adapter.discover !== undefined)
  if (open || ofEntries.length > 0) return ofEntries
  const stray = (key: string, id: string | undefined) =>
    id === undefined || find(providers, id) !== undefined
      ? []
      : [
          {
            path: ["models", ...key.split(".")],
            message: `unknown model '${id}'.${didYouMean(id, idsOf(modelsOf(providers)))}`
          }
        ]
  const tools = options.tools === "all" ? [] : (options.tools ?? [])
  const reviewers = options.review?.models ?? []
  return [
    ...stray("default", options.default),
    ...tools.flatMap((id) => stray("tools", id)),
    ...reviewers.flatMap((id) => stray("review.models", id))
  ]
}
