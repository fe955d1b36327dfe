import * as Layer from "effect/Layer"
import * as EventTracker from "./EventTracker.js"
import * as InterceptorChain from "./InterceptorChain.js"
import * as PauseController from "./PauseController.js"
import * as SessionManager from "./SessionManager.js"
import * as SigningKey from "./SigningKey.js"

/** What a Server needs, which covers what a Client does. A TapeRecorder is used if one is provided. */
export type Services =
  | SessionManager.SessionManager
  | InterceptorChain.InterceptorChain
  | PauseController.PauseController
  | EventTracker.EventTracker
  | SigningKey.SigningKey

/**
 * All of them in memory, with an empty chain. To swap one, provide its Layer nearer to the Server.
 *
 * @example
 * import { Layer } from "effect"
 * import { Server, Services } from "signalbox/core"
 *
 * const server = Server.layer({ name: "notes", version: "1.0.0" }).pipe(Layer.provide(Services.layerMemory))
 */
export const layerMemory: Layer.Layer<Services> = Layer.mergeAll(
  SessionManager.layerMemory,
  InterceptorChain.layerMemory,
  PauseController.layerMemory,
  EventTracker.layerMemory,
  SigningKey.layerMemory
)
