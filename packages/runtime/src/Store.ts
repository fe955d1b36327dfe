/** The store that the config names, and the services that are kept in it. */

import { join } from "node:path"
import { Authenticator } from "@signalbox/core/Authenticator"
import type { EventTracker } from "@signalbox/core/EventTracker"
import { SessionManager } from "@signalbox/core/SessionManager"
import type { SigningKey } from "@signalbox/core/SigningKey"
import type { StoreError } from "@signalbox/core/StoreError"
import { objectOrEmpty } from "@signalbox/shared/Json"
import { Database, IsShared } from "@signalbox/store/Database"
import * as Postgres from "@signalbox/store/Postgres"
import * as SqlEventTracker from "@signalbox/store/SqlEventTracker"
import * as Sqlite from "@signalbox/store/Sqlite"
import * as SqlSessionManager from "@signalbox/store/SqlSessionManager"
import * as SqlSigningKey from "@signalbox/store/SqlSigningKey"
import type { Store } from "@signalbox/store/Store"
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import { parse } from "jsonc-parser"
import * as Load from "./config/Load.js"
import type { ConfigError } from "./Failure.js"
import { proxiedName } from "./Launch.js"
import * as Settings from "./Settings.js"

/** Sessions say which server their process is the proxy of. Without that, one agent's sessions all look alike. */
const naming = Effect.zipWith(SessionManager, proxiedName, (sessions, server) =>
  SessionManager.of({ ...sessions, create: (session) => sessions.create({ ...session, server }) })
)

const layerSessionManager: Layer.Layer<SessionManager, never, Store> = Layer.provide(
  Layer.effect(SessionManager, naming),
  SqlSessionManager.layer
)

const configured: Layer.Layer<Store, StoreError, Settings.Settings> = Layer.unwrapEffect(
  Effect.gen(function* () {
    const { home, current } = yield* Settings.Settings
    const { store } = yield* current
    return store === undefined ? Sqlite.layer({ file: join(home, "signalbox.db") }) : Postgres.layer({ url: store })
  })
)

/** The store that the config names. A command that needs one provides this under its feature's SQL Layer. */
export const layer: Layer.Layer<Store, StoreError, Settings.Settings> = Layer.provide(
  configured,
  Layer.succeed(IsShared, false)
)

/** A server is shared if its callers sign in. */
const layerIsShared = Layer.effect(
  IsShared,
  Effect.gen(function* () {
    const { auth } = yield* (yield* Settings.Settings).current
    return auth !== undefined || Option.isSome(yield* Effect.serviceOption(Authenticator))
  })
)

/** Opens no second store beside one that the caller brings. Its Database comes only with the rest of a Store. */
export const layerUnlessIn = (given: Context.Context<never>): Layer.Layer<Store, StoreError, Settings.Settings> =>
  given.unsafeMap.has(Database.key)
    ? Layer.succeedContext(given as Context.Context<Store>)
    : Layer.provide(configured, layerIsShared)

/** What lets a client carry on with another process, or with this one after a restart. */
export const layerSessions: Layer.Layer<SessionManager | EventTracker | SigningKey, never, Store> = Layer.mergeAll(
  layerSessionManager,
  SqlEventTracker.layer,
  SqlSigningKey.layer
)

const storeSettings = Effect.fnUntraced(function* (source: Settings.Source) {
  const { file, absent } = Settings.locate(source)
  const text = absent ? "" : yield* Load.readText(file)
  if (!text.includes('"store"')) return Settings.layer({}, source)
  // This parser reads past mistakes. If they hide the store, the strict one says what they are.
  const { store } = objectOrEmpty(
    yield* Effect.orElseSucceed(
      Effect.try(() => parse(text)),
      () => undefined
    )
  )
  return typeof store === "string" ? Settings.layer({ store }, source) : Settings.layerFile(source)
})

/**
 * The store for a command that needs nothing else of the config. The rest may be half edited, or name variables that
 * only the agent's environment has, while calls wait on the last good rules.
 */
export const storeNamedIn = (source: Settings.Source): Layer.Layer<Store, ConfigError | StoreError> =>
  Layer.provide(layer, Layer.unwrapEffect(storeSettings(source)))
