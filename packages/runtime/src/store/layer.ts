import { join } from "node:path"
import { Authenticator } from "@signalbox/core/Authenticator"
import type { EventTracker } from "@signalbox/core/EventTracker"
import type { SessionManager } from "@signalbox/core/SessionManager"
import type { SigningKey } from "@signalbox/core/SigningKey"
import type { StoreError } from "@signalbox/core/StoreError"
import { Database, IsShared } from "@signalbox/store/Database"
import * as Postgres from "@signalbox/store/Postgres"
import * as SqlEventTracker from "@signalbox/store/SqlEventTracker"
import * as Sqlite from "@signalbox/store/Sqlite"
import * as SqlSigningKey from "@signalbox/store/SqlSigningKey"
import type { Store } from "@signalbox/store/Store"
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Settings } from "../Settings.js"
import * as Sessions from "./sessions.js"

const configured: Layer.Layer<Store, StoreError, Settings> = Layer.unwrapEffect(
  Effect.gen(function* () {
    const { home, current } = yield* Settings
    const { store } = yield* current
    return store === undefined ? Sqlite.layer({ file: join(home, "signalbox.db") }) : Postgres.layer({ url: store })
  })
)

/** The store that the config names. A command that needs one provides this under its feature's SQL Layer. */
export const layer: Layer.Layer<Store, StoreError, Settings> = Layer.provide(configured, Layer.succeed(IsShared, false))

/** A server is shared if its callers sign in. */
const ofServer = (given: Context.Context<never>) =>
  Layer.effect(
    IsShared,
    Effect.gen(function* () {
      const { auth } = yield* (yield* Settings).current
      return auth !== undefined || given.unsafeMap.has(Authenticator.key)
    })
  )

/** Opens no second store beside one that the caller brings. Its Database comes only with the rest of a Store. */
export const layerUnlessIn = (given: Context.Context<never>): Layer.Layer<Store, StoreError, Settings> =>
  given.unsafeMap.has(Database.key)
    ? Layer.succeedContext(given as Context.Context<Store>)
    : Layer.provide(configured, ofServer(given))

/** What lets a client carry on with another process, or with this one after a restart. */
export const layerSessions: Layer.Layer<SessionManager | EventTracker | SigningKey, never, Store> = Layer.mergeAll(
  Sessions.layer,
  SqlEventTracker.layer,
  SqlSigningKey.layer
)
