import * as InterceptorChain from "@signalbox/core/InterceptorChain"
import type { Services } from "@signalbox/core/Services"
import * as Layer from "effect/Layer"
import * as SqlEventTracker from "./SqlEventTracker.js"
import * as SqlPauseController from "./SqlPauseController.js"
import * as SqlSessionManager from "./SqlSessionManager.js"
import * as SqlSigningKey from "./SqlSigningKey.js"
import type { Store } from "./Store.js"

/**
 * Takes the place of `Services.layerMemory`. The chain holds code, so it is in memory, and empty. The store is provided
 * too, for other SQL Layers. Each call makes its own services.
 *
 * @example
 * import { Layer } from "effect"
 * import { Server } from "signalbox/core"
 * import { SqlServices, Sqlite } from "signalbox/store"
 *
 * const server = Server.layer({ name: "notes", version: "1.0.0" }).pipe(
 *   Layer.provide(SqlServices.layer(Sqlite.layer({ file: "state.db" })))
 * )
 */
export const layer = <E, R>(store: Layer.Layer<Store, E, R>): Layer.Layer<Services | Store, E, R> =>
  Layer.mergeAll(
    SqlSessionManager.layer,
    InterceptorChain.layerMemory,
    SqlPauseController.layer,
    SqlEventTracker.layer,
    SqlSigningKey.layer
  ).pipe(Layer.fresh, Layer.provideMerge(store))
