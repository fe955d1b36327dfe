import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type { Transport } from "./Call.js"
import type { StoreError } from "./StoreError.js"

/** What a handshake settled. Times are milliseconds since the epoch. */
export interface Session {
  readonly id: string
  readonly principal: string
  readonly transport: Transport
  readonly revision: string
  readonly client?: Mcp.Implementation | undefined
  /** The upstream server, if the session is with a process that fronts one. */
  readonly server?: string | undefined
  readonly capabilities: Mcp.ClientCapabilities
  readonly logLevel?: Mcp.LogLevel | undefined
  /** The resources that it subscribed to. */
  readonly subscriptions: ReadonlyArray<string>
  readonly createdAt: number
  readonly lastActiveAt: number
  readonly expiresAt: number
}

export type Settings = Partial<Pick<Session, "logLevel" | "subscriptions">>

/** A message for the other processes that serve the same session. Only the Server reads `text`. */
export interface Relay {
  readonly session: string
  readonly text: string
}

export interface Service {
  /** Once this returns, the session survives the process. */
  create(session: Session): Effect.Effect<void, StoreError>
  /** `undefined` for a session that is unknown, removed or past its `expiresAt`. */
  get(id: string): Effect.Effect<Session | undefined, StoreError>
  update(id: string, settings: Settings): Effect.Effect<void, StoreError>
  /** Marks sessions as active now. It never brings `expiresAt` nearer, and never revives a removed session. */
  touch(ids: ReadonlyArray<string>, expiresAt: number): Effect.Effect<void, StoreError>
  remove(id: string): Effect.Effect<void, StoreError>
  /** The sessions that have not expired, oldest first. */
  list(filter?: { readonly principal?: string | undefined }): Effect.Effect<ReadonlyArray<Session>, StoreError>
  /** Removes the sessions past their `expiresAt`, and returns their ids. */
  readonly expire: Effect.Effect<ReadonlyArray<string>, StoreError>
  /** Tells every other process on the same store, but not this one. */
  relay(message: Relay): Effect.Effect<void, StoreError>
  /** Hears what other processes relay, in order, until the scope closes. */
  onRelay(listener: (message: Relay) => Effect.Effect<void>): Effect.Effect<void, never, Scope.Scope>
}

export class SessionManager extends Context.Tag("signalbox/SessionManager")<SessionManager, Service>() {}

/**
 * Sessions that end with the process.
 *
 * @example
 * import { Effect } from "effect"
 * import { SessionManager } from "signalbox/core"
 *
 * const sessions = Effect.flatMap(SessionManager.SessionManager, (manager) => manager.list()).pipe(
 *   Effect.provide(SessionManager.layerMemory)
 * )
 */
export const layerMemory: Layer.Layer<SessionManager> = Layer.effect(
  SessionManager,
  Effect.clockWith((clock) => {
    const sessions = new Map<string, Session>()
    const isAlive = (session: Session) => session.expiresAt > clock.unsafeCurrentTimeMillis()
    const change = (id: string, changes: (session: Session) => Partial<Session>) => {
      const session = sessions.get(id)
      if (session !== undefined) sessions.set(id, { ...session, ...changes(session) })
    }
    return Effect.succeed<Service>({
      create: (session) => Effect.sync(() => void sessions.set(session.id, session)),
      get: (id) =>
        Effect.sync(() => {
          const session = sessions.get(id)
          return session !== undefined && isAlive(session) ? session : undefined
        }),
      update: (id, settings) => Effect.sync(() => change(id, () => settings)),
      touch: (ids, expiresAt) =>
        Effect.sync(() => {
          const lastActiveAt = clock.unsafeCurrentTimeMillis()
          for (const id of ids) change(id, (old) => ({ lastActiveAt, expiresAt: Math.max(old.expiresAt, expiresAt) }))
        }),
      remove: (id) => Effect.sync(() => void sessions.delete(id)),
      list: ({ principal } = {}) =>
        Effect.sync(() =>
          [...sessions.values()].filter((each) => isAlive(each) && each.principal === (principal ?? each.principal))
        ),
      expire: Effect.sync(() => {
        const ids = [...sessions.values()].filter((each) => !isAlive(each)).map((each) => each.id)
        for (const id of ids) sessions.delete(id)
        return ids
      }),
      // Memory belongs to one process, so there is nobody to tell or to hear.
      relay: () => Effect.void,
      onRelay: () => Effect.void
    })
  })
)
