/** The registered adapters and their models: built in, added in the config, or discovered. */
import { didYouMean } from "@signalbox/protocol/Suggest"
import * as Arr from "effect/Array"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type { Adapter } from "./Adapter.js"
import type { Blueprint } from "./Blueprint.js"
import type { CustomModel } from "./CustomModel.js"
import * as Registration from "./internal/registration.js"
import { InvalidBlueprint, NotConfigured, UnknownModel } from "./ModelError.js"
import type { Parameter } from "./Route.js"

export interface Model {
  readonly adapter: Adapter
  readonly blueprint: Blueprint
  /** @internal The adapter's parameters, read once from its Schema. */
  readonly parameters: ReadonlyArray<Parameter>
}

export interface Provider {
  readonly adapter: Adapter
  readonly models: ReadonlyArray<Model>
  /** Why its models could not be discovered. */
  readonly problem?: string | undefined
}

export interface Options {
  /** The model of `chat` when the caller names none. Default: that of the first configured provider. */
  readonly default?: string | undefined
  /** Which models get a `chat_with_*` tool. Default: one of each configured provider. */
  readonly tools?: ReadonlyArray<string> | "all" | undefined
  readonly custom?: Readonly<Record<string, CustomModel>> | undefined
}

export class Catalogue extends Context.Tag("signalbox/Catalogue")<
  Catalogue,
  {
    /** Validates the adapter's blueprints and adds them. */
    readonly register: (adapter: Adapter) => Effect.Effect<void, InvalidBlueprint>
    /** Once every adapter is registered: fails if the options name a provider or model that does not exist. */
    readonly verify: Effect.Effect<void, InvalidBlueprint>
    /** In the order of registration, configured or not. Contacts nobody. */
    readonly adapters: Effect.Effect<ReadonlyArray<Adapter>>
    /** Every provider with its models, discovered ones included. */
    readonly providers: Effect.Effect<ReadonlyArray<Provider>>
    /** The available models that have a tool of their own. */
    readonly featured: Effect.Effect<ReadonlyArray<Model>>
    /** Runs `listener` whenever a provider reports other models than before, until the scope closes. It must not wait. */
    readonly onChange: (listener: Effect.Effect<unknown>) => Effect.Effect<void, never, Scope.Scope>
    /** An available model by its id, or the default one. */
    readonly resolve: (id?: string) => Effect.Effect<Model, UnknownModel | NotConfigured>
  }
>() {}

/** Listings may be a minute old. A name that is not in them is worth a new look: it may just have been installed. */
const LISTING_AGE = 60_000
const MISS_AGE = 2_000

const isAvailable = ({ adapter }: { readonly adapter: Adapter }): boolean => adapter.missing === undefined
const idsOf = (models: ReadonlyArray<Model>): ReadonlyArray<string> => models.map((model) => model.blueprint.id)
const modelsOf = (providers: ReadonlyArray<Provider>): ReadonlyArray<Model> => providers.flatMap(({ models }) => models)

const find = (providers: ReadonlyArray<Provider>, id: string): Model | undefined =>
  modelsOf(providers).find(({ blueprint }) => blueprint.id === id) ??
  modelsOf(providers).find(({ adapter, blueprint }) => `${adapter.provider}/${blueprint.id}` === id)

const preferred = (provider: Provider): ReadonlyArray<Model> =>
  provider.models.filter((model) => isAvailable(model) && model.blueprint.shutdown === undefined).slice(0, 1)

/** @internal Which variable enables what: `openai: set OPENAI_API_KEY; google: …`. */
export const howToEnable = (adapters: ReadonlyArray<Adapter>): string =>
  adapters.flatMap(({ provider, missing }) => (missing === undefined ? [] : [`${provider}: ${missing}`])).join("; ")

const problemsOf = (providers: ReadonlyArray<Provider>): string =>
  providers.map(({ adapter, problem }) => (problem ? ` Could not list ${adapter.provider}: ${problem}` : "")).join("")

const unknown = (id: string, providers: ReadonlyArray<Provider>): UnknownModel =>
  new UnknownModel({
    message:
      `Unknown model '${id.slice(0, 200)}'.${didYouMean(id, idsOf(modelsOf(providers)))}` +
      ` Call list_models to see them all; a newer model can be added under models.custom in the config.${problemsOf(providers)}`
  })

const noneAvailable = (providers: ReadonlyArray<Provider>): NotConfigured =>
  new NotConfigured({
    message: `No model is available. Configure a provider and restart Signalbox (${howToEnable(providers.map(({ adapter }) => adapter))}).${problemsOf(providers)}`
  })

const available = (model: Model): Effect.Effect<Model, NotConfigured> =>
  isAvailable(model)
    ? Effect.succeed(model)
    : new NotConfigured({
        message: `Model '${model.blueprint.id}' needs the ${model.adapter.provider} provider, which is not configured: ${model.adapter.missing}, then restart Signalbox.`
      })

const optionProblems = (options: Options, providers: ReadonlyArray<Provider>): ReadonlyArray<string> => {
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

const make = (options: Options): Catalogue["Type"] => {
  const registered: Array<Registration.Registration> = []
  const all = (maxAge: number) => Effect.suspend(() => Registration.withDiscovered(registered, maxAge))

  const listeners = new Set<Effect.Effect<unknown>>()
  const changed = Effect.suspend(() => Effect.all([...listeners], { discard: true }))
  /** A provider that discovers its models may know more of one that the config names. */
  const completed = (model: Model) =>
    model.adapter.discover === undefined || model.adapter.models.includes(model.blueprint)
      ? Effect.succeed(model)
      : Effect.map(all(LISTING_AGE), (providers) => find(providers, model.blueprint.id) ?? model)

  const named = Effect.fnUntraced(function* (id: string) {
    const declared = find(registered, id)
    const known = declared === undefined ? find(yield* all(LISTING_AGE), id) : yield* completed(declared)
    if (known !== undefined) return yield* available(known)
    const providers = yield* all(MISS_AGE)
    const found = find(providers, id)
    return yield* found === undefined ? unknown(id, providers) : available(found)
  })

  const fallback = Effect.gen(function* () {
    const declared = registered.flatMap(preferred)[0]
    if (declared !== undefined) return yield* completed(declared)
    const providers = yield* all(MISS_AGE)
    return providers.flatMap(preferred)[0] ?? (yield* noneAvailable(providers))
  })

  const featured = Effect.map(all(LISTING_AGE), (providers) => {
    if (options.tools === undefined) {
      const chosen = options.default === undefined ? undefined : find(providers, options.default)
      return providers.flatMap((provider) => (chosen?.adapter === provider.adapter ? [chosen] : preferred(provider)))
    }
    if (options.tools === "all") return modelsOf(providers)
    return Arr.dedupe(options.tools.flatMap((id) => find(providers, id) ?? []))
  })

  return {
    register: (adapter) =>
      Effect.map(
        Registration.make(adapter, options.custom ?? {}, registered, changed),
        (made) => void registered.push(made)
      ),
    verify: Effect.suspend(() => {
      const problems = optionProblems(options, registered)
      return problems.length === 0 ? Effect.void : new InvalidBlueprint({ message: problems.join("\n") })
    }),
    adapters: Effect.sync(() => registered.map(({ adapter }) => adapter)),
    providers: all(LISTING_AGE),
    onChange: (listener) =>
      Effect.zipRight(
        Effect.sync(() => listeners.add(listener)),
        Effect.addFinalizer(() => Effect.sync(() => listeners.delete(listener)))
      ),
    featured: Effect.map(featured, Arr.filter(isAvailable)),
    resolve: (id = options.default) => (id === undefined ? fallback : named(id))
  }
}

/** An empty catalogue, for `layerAdapter` to fill. */
export const layer = (options: Options = {}): Layer.Layer<Catalogue> => Layer.sync(Catalogue, () => make(options))

/** Provides an adapter, or several in order of preference. The Effect may read config and ask for any service. */
export const layerAdapter = <E, R>(
  adapters: Effect.Effect<Adapter | ReadonlyArray<Adapter>, E, R>
): Layer.Layer<never, E | InvalidBlueprint, R | Catalogue> =>
  Layer.effectDiscard(
    Effect.flatMap(Effect.zip(Catalogue, adapters), ([catalogue, made]) =>
      Effect.forEach([made].flat(), catalogue.register)
    )
  )
