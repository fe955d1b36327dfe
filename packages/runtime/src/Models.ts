/** The providers, the records and the tools that the config's `models` describes. */

import { realpathSync } from "node:fs"
import { isDeepStrictEqual } from "node:util"
import type * as Handler from "@signalbox/core/Handler"
import { forms, local, ofToken, ofUser } from "@signalbox/core/Principals"
import * as AgentProviders from "@signalbox/models/AgentProviders"
import * as Catalogue from "@signalbox/models/Catalogue"
import * as Consult from "@signalbox/models/Consult"
import type { Conversations } from "@signalbox/models/Conversations"
import type { Jobs } from "@signalbox/models/Jobs"
import type { Ledger } from "@signalbox/models/Ledger"
import type { InvalidBlueprint } from "@signalbox/models/ModelError"
import * as ModelTools from "@signalbox/models/ModelTools"
import * as Adapters from "@signalbox/models/Providers"
import { howToEnable, type Place } from "@signalbox/models/Reports"
import * as Subprocess from "@signalbox/node/Subprocess"
import * as SqlConversations from "@signalbox/store/SqlConversations"
import * as SqlJobs from "@signalbox/store/SqlJobs"
import * as SqlLedger from "@signalbox/store/SqlLedger"
import type { Store } from "@signalbox/store/Store"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type { Config } from "./Config.js"
import { ConfigError } from "./Failure.js"
import { Launch } from "./Launch.js"
import * as Modules from "./Modules.js"
import { namedProject } from "./Project.js"
import { projectOf } from "./Repository.js"
import { InvalidSetting, Settings } from "./Settings.js"

const isPrincipal = (name: string): boolean =>
  name === local || [ofToken(""), ofUser("")].some((prefix) => name.startsWith(prefix) && name !== prefix)

/** A limit for a name that no caller can have would do nothing, without a word. */
const checkBudget = ({ auth, models }: Config): Effect.Effect<void, InvalidSetting> => {
  const stray = auth && Object.keys(models?.budget?.principals ?? {}).find((name) => !isPrincipal(name))
  return stray === undefined
    ? Effect.void
    : new InvalidSetting({
        path: ["models", "budget", "principals", stray],
        message: `must be ${forms}`
      })
}

const warnOfRest = (started: Config["models"] = {}, next: Config["models"] = {}): Effect.Effect<void> => {
  const keys = Object.keys({ ...started, ...next }) as Array<keyof typeof next>
  const waiting = keys.filter((key) => key !== "budget" && !isDeepStrictEqual(started[key], next[key]))
  return waiting.length === 0
    ? Effect.void
    : Effect.logWarning(`Restart Signalbox to apply the change to ${waiting.map((key) => `models.${key}`).join(", ")}.`)
}

/** The adapters given to `Signalbox.layer`. They are registered after the built-in ones. */
export class OwnAdapters extends Context.Reference<OwnAdapters>()("signalbox/OwnAdapters", {
  defaultValue: (): Layer.Layer<never, { readonly message: string }, Catalogue.Catalogue> => Layer.empty
}) {}

/** False for a process that ends with its one call: it gives the whole answer, since a handle would name a lost job. */
export class GivesHandles extends Context.Reference<GivesHandles>()("signalbox/GivesHandles", {
  defaultValue: () => true
}) {}

const settings = Effect.flatMap(Settings, ({ current }) => Effect.map(current, (config) => config.models ?? {}))

const asConfigError = ({ message }: Pick<InvalidBlueprint, "message">) => new ConfigError({ message })

/** Where conversations are kept. Before format version 2 each was stored under the folder that Signalbox started in. */
export const place: Effect.Effect<Place, never, Settings> = Effect.map(namedProject, (named) => {
  if (named !== undefined) return { project: named }
  const folder = realpathSync(process.cwd())
  return { project: projectOf(folder), projectOf, folder }
})

const verify = Effect.fnUntraced(function* (catalogue: Catalogue.Service) {
  const { reject } = yield* Settings
  const lines = (yield* catalogue.problems).map((problem) => reject(problem).message)
  if (lines.length > 0) return yield* new ConfigError({ message: lines.join("\n") })
})

const adaptersOf = Effect.fnUntraced(function* ({ adapters = [] }: NonNullable<Config["models"]>) {
  const { reject } = yield* Settings
  const loaded = yield* Effect.forEach(adapters, (entry, index) =>
    Effect.mapError(Modules.loadAdapters(entry), (message) => reject({ path: ["models", "adapters", index], message }))
  )
  return loaded.flat()
})

/** Behind a proxy, a caller who did not sign in counts as the local user and may be anybody. */
const agentAdapters = Effect.gen(function* () {
  const { allowedHosts = [], auth, models } = yield* (yield* Settings).current
  const adapters = AgentProviders.make(models?.agents ?? {}, Subprocess.run)
  const mayListen = (yield* GivesHandles) && (yield* Launch).stdio !== true
  const isOpen = mayListen && auth === undefined && allowedHosts.length > 0
  const missing = "serve on stdio or remove allowedHosts, since an agent's sign-in is for its owner alone"
  return isOpen ? adapters.map((adapter) => ({ ...adapter, missing })) : adapters
})

export const layerCatalogue: Layer.Layer<Catalogue.Catalogue, ConfigError, Settings> = Layer.unwrapEffect(
  Effect.gen(function* () {
    const models = yield* settings
    return (yield* OwnAdapters).pipe(
      Layer.provide(Catalogue.layerAdapter(adaptersOf(models))),
      Layer.provide(Catalogue.layerAdapter(agentAdapters)),
      Layer.provide(Layer.provide(Adapters.layer(models), Adapters.layerHttpClient)),
      Layer.provideMerge(Catalogue.layer(models)),
      Layer.mapError(asConfigError),
      Layer.tap((context) => verify(Context.get(context, Catalogue.Catalogue)))
    )
  })
)

/** Finds the settings under `models` that would stop the server. It contacts nobody. */
export const checkModels: Effect.Effect<void, ConfigError, Settings> = Effect.gen(function* () {
  const { current, reject } = yield* Settings
  // Loading a module runs it, and without the modules it is not known which models there are.
  if (!(yield* settings).adapters?.length) yield* Effect.scoped(Layer.build(layerCatalogue))
  yield* Effect.mapError(checkBudget(yield* current), reject)
})

const layerConversations: Layer.Layer<Conversations, never, Settings | Store> = Layer.unwrapEffect(
  Effect.map(settings, (models) => SqlConversations.layerWith({ keep: models.keepConversations }))
)

/** What is stored of consultations. */
export const layerRecords: Layer.Layer<Conversations | Jobs | Ledger, never, Settings | Store> = Layer.mergeAll(
  layerConversations,
  SqlJobs.layer,
  SqlLedger.layer
)

export const layer: Layer.Layer<ModelTools.Services, ConfigError, Settings | Store> = Layer.merge(
  layerCatalogue,
  layerRecords
)

/** The budget is the one part of `models` that follows the config while the server runs. */
const consultOptions: Effect.Effect<ModelTools.Options, never, Settings> = Effect.gen(function* () {
  const { maxInputTokens, maxParallelTools, maxToolRounds, review } = yield* settings
  const budget = Effect.map((yield* Settings).current, ({ models }) => models?.budget ?? {})
  return { ...(yield* place), budget, maxInputTokens, maxParallelTools, maxToolRounds, review }
})

export const layerConsult: Layer.Layer<Consult.Consult, ConfigError, ModelTools.Services | Settings> =
  Layer.unwrapScoped(
    Effect.gen(function* () {
      const { follow } = yield* Settings
      const started = yield* settings
      yield* follow(["models"], (config) => Effect.as(checkBudget(config), warnOfRest(started, config.models)))
      return Consult.layer(yield* consultOptions)
    })
  )

const announce = Effect.gen(function* () {
  const adapters = yield* (yield* Catalogue.Catalogue).adapters
  const ready = adapters.filter(({ missing }) => missing === undefined).map(({ provider }) => provider)
  const { file } = yield* Settings
  const sources = `Keys are read from the environment${file === undefined ? "" : `, and endpoints from ${file}`}.`
  yield* ready.length > 0
    ? Effect.logInfo(`Model providers: ${ready.join(", ")}.`)
    : Effect.logWarning(`No model provider is configured (${howToEnable(adapters)}). ${sources}`)
})

export const handler: Effect.Effect<Handler.Service, ConfigError, ModelTools.Services | Settings | Scope.Scope> =
  Effect.gen(function* () {
    const { jobs: given } = yield* settings
    const jobs = (yield* GivesHandles)
      ? given
      : { ...given, handleAfter: Number.POSITIVE_INFINITY, pageTokens: Number.POSITIVE_INFINITY }
    // For one call at a terminal it is noise: `chat` itself says what is missing.
    if (yield* GivesHandles) yield* announce
    return yield* Effect.mapError(ModelTools.make({ ...(yield* consultOptions), jobs }), asConfigError)
  })
