/** Sessions that say which server their process fronts. Without that, one agent's sessions all look alike. */
import { SessionManager } from "@signalbox/core/SessionManager"
import * as SqlSessionManager from "@signalbox/store/SqlSessionManager"
import type { Store } from "@signalbox/store/Store"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { frontedName } from "../Launch.js"

const naming = Effect.zipWith(SessionManager, frontedName, (sessions, server) =>
  SessionManager.of({ ...sessions, create: (session) => sessions.create({ ...session, server }) })
)

export const layer: Layer.Layer<SessionManager, never, Store> = Layer.provide(
  Layer.effect(SessionManager, naming),
  SqlSessionManager.layer
)
