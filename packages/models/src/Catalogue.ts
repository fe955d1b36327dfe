/** The registered adapters and their models: built in, added in the config, or discovered. */

import * as Arr from "effect/Array"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { today } from "./Accounting.js"
import type { Adapter } from "./Adapter.js"
import type { Blueprint } from "./Blueprint.js"
import type { CustomModel } from "./CustomModel.js"
import {
  available,
  find,
  findAt,
  isAvailable,
  modelsOf,
  noneAvailable,
  preferred,
  unknown,
  unknownAt
} from "./internal/choosing.js"
import { optionProblems, type Problem } from "./internal/optionChecks.js"
import { pricedOn, pricedToday } from "./internal/prices.js"
import * as Registration from "./internal/registration.js"
import type { Parameter } from "./internal/routes.js"
import type { InvalidBlueprint, NotConfigured, UnknownModel } from "./ModelError.js"

export interface Model {
  readonly adapter: Adapter
  readonly blueprint: Blueprint
  /** @internal The adapter's parameters, read once from its Schema. */
  readonly parameters: ReadonlyArray<Parameter>
  /** @internal The name that its provider reported, when that leads to another model. Its tool still goes by it. */
  readonly shadowedId?: string | undefined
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
  /** @internal Only checked here, with the other names of models. */
  readonly review?: { readonly models?: ReadonlyArray<string> | undefined } | undefined
}

export interface Service {
  /** Validates the adapter's blueprints and adds them. */
  readonly register: (adapter: Adapter) => Effect.Effect<void, InvalidBlueprint>
  /** @internal Once every adapter is registered: the providers and models that the options name in vain. */
  readonly problems: Effect.Effect<ReadonlyArray<Problem>>
  /** In the order of registration, configured or not. Contacts nobody. */
  readonly adapters: Effect.Effect<ReadonlyArray<Adapter>>
  /** Every provider with its models, discovered ones included. */
  readonly providers: Effect.Effect<ReadonlyArray<Provider>>
  /** @internal The available models that have a tool of their own. */
  readonly featured: Effect.Effect<ReadonlyArray<Model>>
  /** @internal Runs `listener` whenever a provider reports other models, until the scope closes. It must not wait. */
  readonly onChange: (listener: Effect.Effect<unknown>) => Effect.Effect<void, never, Scope.Scope>
  /** An available model by its id, or the default one. With `provider`, it is never a model of another. */
  readonly resolve: (id?: string, provider?: string) => Effect.Effect<Model, UnknownModel | NotConfigured>
}

export class Catalogue extends Context.Tag("signalbox/Catalogue")<Catalogue, Service>() {}

/** Listings may be a minute old. A name that is not in them is worth a new look: it may just have been installed. */
const LISTING_AGE = 60_000
const MISS_AGE = 2_000

const make = (options: Options): Service => {
  const registered: Array<Registration.Registration> = []
  const all = (maxAge: number) => Effect.suspend(() => Registration.withDiscovered(registered, maxAge))

  const listeners = new Set<Effect.Effect<unknown>>()
  const changed = Effect.suspend(() => Effect.all([...listeners], { discard: true }))
  /** A provider that discovers its models may know more of one that the config names. */
  const completed = Effect.fnUntraced(function* (model: Model) {
    const { adapter, blueprint } = model
    if (adapter.discover === undefined || adapter.models.includes(blueprint)) return model
    const providers = yield* all(LISTING_AGE)
    return find(providers, blueprint.id) ?? (yield* unknownAt(blueprint.id, adapter.provider, providers))
  })

  const named = Effect.fnUntraced(function* (id: string, provider: string | undefined) {
    const among = (providers: ReadonlyArray<Provider>) =>
      provider === undefined ? find(providers, id) : findAt(providers, provider, id)
    const declared = among(registered)
    if (declared !== undefined && isAvailable(declared)) return yield* completed(declared)
    // `openai/gpt-6` may be a router's own name for a model, although it also names a provider that has no key.
    if (declared?.blueprint.id === id) return yield* available(declared, registered)
    const known = among(yield* all(LISTING_AGE))
    if (known !== undefined) return yield* available(known)
    const providers = yield* all(MISS_AGE)
    const found = among(providers)
    if (found !== undefined) return yield* available(found)
    return yield* provider === undefined ? unknown(id, providers) : unknownAt(id, provider, providers)
  })

  const fallback = Effect.gen(function* () {
    const declared = registered.flatMap(preferred)[0]
    if (declared !== undefined) return yield* completed(declared)
    const listed = (yield* all(LISTING_AGE)).flatMap(preferred)[0]
    if (listed !== undefined) return listed
    const providers = yield* all(MISS_AGE)
    return providers.flatMap(preferred)[0] ?? (yield* noneAvailable(providers))
  })

  const featured = Effect.map(all(LISTING_AGE), (providers) => {
    if (options.tools === undefined) {
      const chosen = options.default === undefined ? undefined : find(providers, options.default)
      return providers.flatMap((provider) => (chosen?.adapter === provider.adapter ? [chosen] : preferred(provider)))
    }
    if (options.tools === "all") return modelsOf(providers)
    const models = modelsOf(providers)
    const listed = (id: string) => models.find(({ shadowedId }) => shadowedId === id) ?? find(providers, id)
    return Arr.dedupe(options.tools.flatMap((id) => listed(id) ?? []))
  })

  return {
    register: (adapter) =>
      Effect.map(
        Registration.make(adapter, options.custom ?? {}, registered, changed),
        (made) => void registered.push(made)
      ),
    problems: Effect.sync(() => optionProblems(options, registered)),
    adapters: Effect.sync(() => registered.map(({ adapter }) => adapter)),
    providers: Effect.zipWith(all(LISTING_AGE), today, (providers, day) =>
      providers.map((provider) => ({ ...provider, models: provider.models.map((model) => pricedOn(day, model)) }))
    ),
    onChange: (listener) =>
      Effect.zipRight(
        Effect.sync(() => listeners.add(listener)),
        Effect.addFinalizer(() => Effect.sync(() => listeners.delete(listener)))
      ),
    featured: Effect.map(featured, Arr.filter(isAvailable)),
    resolve: (id = options.default, provider = undefined) =>
      Effect.flatMap(id === undefined ? fallback : named(id, provider), pricedToday)
  }
}

/**
 * An empty catalogue, for `layerAdapter` to fill.
 *
 * @example
 * import { Layer } from "effect"
 * import { Catalogue } from "signalbox/models"
 * import { MockAdapter } from "signalbox/testing"
 *
 * const catalogue = Layer.provideMerge(MockAdapter.make().layer, Catalogue.layer({ default: "mock" }))
 */
export const layer = (options: Options = {}): Layer.Layer<Catalogue> => Layer.sync(Catalogue, () => make(options))

/**
 * Provides an adapter, or several in order of preference. The Effect may read config and ask for any service.
 *
 * @example
 * import { Effect } from "effect"
 * import { Signalbox } from "signalbox"
 * import { Adapter, Catalogue } from "signalbox/models"
 *
 * const serverWith = (adapter: Adapter.Adapter) =>
 *   Signalbox.layer({}, { adapters: Catalogue.layerAdapter(Effect.succeed(adapter)) })
 */
export const layerAdapter = <E, R>(
  adapters: Effect.Effect<Adapter | ReadonlyArray<Adapter>, E, R>
): Layer.Layer<never, E | InvalidBlueprint, R | Catalogue> =>
  Layer.effectDiscard(
    Effect.flatMap(Effect.zip(Catalogue, adapters), ([catalogue, made]) =>
      Effect.forEach([made].flat(), catalogue.register)
    )
  )
