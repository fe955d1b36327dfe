/** Sessions that say which server their process fronts. Without that, one agent's sessions all look alike. */
import { type Session, SessionManager } from "@signalbox/core/SessionManager"
import * as SqlSessionManager from "@signalbox/store/SqlSessionManager"
import type { Store } from "@signalbox/store/Store"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { frontedName } from "../Launch.js"

/** The store keeps all the fields that a session is created with. */
export interface Stored extends Session {
  readonly server?: string | undefined
}

const naming = Effect.zipWith(SessionManager, frontedName, (sessions, server) =>
  SessionManager.of({ ...sessions, create: (session) => sessions.create({ ...session, server } as Stored) })
)

export const layer: Layer.Layer<SessionManager, never, Store> = Layer.provide(
  Layer.effect(SessionManager, naming),
  SqlSessionManager.layer
)
