import type * as JsonRpc from "@signalbox/protocol/JsonRpc"
import * as McpError from "@signalbox/protocol/McpError"
import { parseJson, printJson } from "@signalbox/shared/Json"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import type { Identity } from "../../Authenticator.js"
import type * as EventTracker from "../../EventTracker.js"
import type * as SessionManager from "../../SessionManager.js"
import type { StoreError } from "../../StoreError.js"
import { cancel } from "./Calls.js"
import type { Host } from "./Host.js"
import { LiveSession, type Offer } from "./LiveSession.js"
import { listen } from "./subscribe.js"

/** What processes that serve the same session tell each other. */
export type RelayMessage =
  | { readonly _tag: "Cancel"; readonly requestId: unknown }
  | { readonly _tag: "Answer"; readonly response: JsonRpc.Response }
  | { readonly _tag: "Push"; readonly offer: Offer }
  | { readonly _tag: "Taken"; readonly id: string }
  | { readonly _tag: "LineTaken" }
  | { readonly _tag: "Changed" }

export type Draft = Omit<SessionManager.Session, "id" | "createdAt" | "lastActiveAt" | "expiresAt" | "subscriptions">

const allLists = { toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true }

const storeFailed = (error: StoreError): McpError.McpError => McpError.unavailable(error.message)

const logged = (work: Effect.Effect<unknown, { readonly message: string }>): Effect.Effect<void> =>
  Effect.catchAll(Effect.asVoid(work), (error) => Effect.logWarning(error.message))

/** The sessions that this process serves, kept in step with the SessionManager. */
export class Sessions {
  private readonly live = new Map<string, LiveSession>()
  /** Ended here and still stored, so that a request which comes meanwhile must not load them again. */
  private readonly ending = new Set<string>()
  private readonly idleMillis: number
  /** Activity is written this often at most, so that a call costs the store nothing. */
  readonly sweepMillis: number

  constructor(
    private readonly host: Host,
    private readonly store: SessionManager.Service,
    readonly events: EventTracker.Service
  ) {
    this.idleMillis = Duration.toMillis(host.limits.sessionIdleTimeout)
    this.sweepMillis = Math.min(30_000, this.idleMillis / 8)
  }

  /** Starts a session. It is stored, and so real, only once `greet` has succeeded. */
  open<A>(draft: Draft, identity: Identity, greet: (session: LiveSession) => Effect.Effect<A, McpError.McpError>) {
    return Effect.suspend(() => {
      const stored = { ...draft, id: crypto.randomUUID(), subscriptions: [], createdAt: this.now(), ...this.activity() }
      return this.bringUp(stored, identity, (session) =>
        Effect.tap(greet(session), () => Effect.mapError(this.store.create(stored), storeFailed))
      )
    })
  }

  /** A session that this process serves already, marked as active. Another principal's does not exist. */
  use(id: string, principal: string): LiveSession | undefined {
    const session = this.live.get(id)
    if (session?.stored.principal !== principal || session.stored.transport !== "http") return undefined
    if (this.isOverdue(session)) return undefined
    if (this.now() - session.stored.lastActiveAt > this.sweepMillis) this.host.fork(this.touch([session]))
    return session
  }

  /** A session that another process opened, or this one before a restart. */
  load(id: string, identity: Identity): Effect.Effect<LiveSession | undefined, McpError.McpError> {
    return Effect.flatMap(Effect.mapError(this.store.get(id), storeFailed), (stored) => {
      if (stored?.principal !== identity.principal || stored.transport !== "http" || this.ending.has(id))
        return Effect.succeed(undefined)
      const known = this.live.get(id)
      const ready = known ? Effect.succeed(known) : this.bringUp(stored, identity, Effect.succeed)
      return Effect.tap(ready, (session) => this.touch([session]))
    })
  }

  update(session: LiveSession, settings: SessionManager.Settings): Effect.Effect<void, McpError.McpError> {
    session.stored = { ...session.stored, ...settings }
    const stored = Effect.mapError(this.store.update(session.id, settings), storeFailed)
    return Effect.andThen(stored, this.tell(session, { _tag: "Changed" }))
  }

  /** Ends a session for good, with all that it owns. */
  end(session: LiveSession): Effect.Effect<void, StoreError> {
    return Effect.sync(() => this.ending.add(session.id)).pipe(
      Effect.andThen(this.takeDown(session)),
      Effect.andThen(this.store.remove(session.id)),
      Effect.ensuring(Effect.sync(() => this.ending.delete(session.id))),
      Effect.andThen(this.events.drop([session.id])),
      Effect.andThen(this.tell(session, { _tag: "Changed" }))
    )
  }

  /** Only HTTP sessions can be served by several processes. */
  tell(session: LiveSession, message: RelayMessage): Effect.Effect<void> {
    return session.stored.transport === "http" ? this.relay(session.id, message) : Effect.void
  }

  readonly hearOthers: Effect.Effect<void, never, Scope.Scope> = Effect.suspend(() =>
    this.store.onRelay(({ session: id, text }) => {
      const session = this.live.get(id)
      return session === undefined ? Effect.void : logged(this.onRelayed(session, parseJson(text)))
    })
  )

  /** Keeps busy sessions alive, and cleans up after those that have been idle for too long. */
  readonly sweep: Effect.Effect<void> = Effect.gen(this, function* () {
    const sessions = [...this.live.values()]
    yield* this.touch(sessions.filter((session) => this.needsTouch(session)))
    const idle = sessions.filter((session) => this.isOverdue(session))
    for (const session of idle) if (this.isOverdue(session)) yield* this.takeDown(session)
    const expired = new Set(yield* this.store.expire)
    // Another process may have expired one earlier, while this one still stored its events.
    for (const { id } of idle) if (!expired.has(id) && (yield* this.store.get(id)) === undefined) expired.add(id)
    if (expired.size > 0) yield* this.events.drop([...expired])
  }).pipe(logged)

  /** Stops serving all sessions. Those on HTTP stay stored, for the next process. */
  readonly shutDown: Effect.Effect<void> = Effect.suspend(() =>
    Effect.forEach([...this.live.values()], (session) => this.takeDown(session), { discard: true })
  )

  private readonly relay = (session: string, message: RelayMessage): Effect.Effect<void> =>
    logged(this.store.relay({ session, text: printJson(message) }))

  private readonly pushElsewhere = (session: string, offer: Offer) => this.relay(session, { _tag: "Push", offer })

  private onRelayed(
    session: LiveSession,
    message: RelayMessage
  ): Effect.Effect<unknown, StoreError | McpError.McpError> {
    switch (message._tag) {
      case "Cancel":
        return Effect.sync(() => cancel(session.calls, message.requestId))
      case "Answer":
        return Effect.sync(() => session.questions.settle(message.response))
      case "Push":
        return Effect.map(
          session.take(message.offer),
          (isTaken) => isTaken && this.host.fork(this.relay(session.id, { _tag: "Taken", id: message.offer.id }))
        )
      case "Taken":
        return Effect.sync(() => session.withdraw(message.id))
      case "LineTaken":
        this.host.fork(Effect.forEach(session.offers, (offer) => this.pushElsewhere(session.id, offer)))
        return session.disconnect()
      case "Changed":
        return Effect.flatMap(this.store.get(session.id), (stored) =>
          stored === undefined ? this.takeDown(session) : this.adopt(session, stored)
        )
    }
  }

  private adopt(session: LiveSession, stored: SessionManager.Session): Effect.Effect<void> {
    session.stored = stored
    const dropped = session.subscribedUris.filter((uri) => !stored.subscriptions.includes(uri))
    const resubscribe = (uri: string) => session.subscribe(uri, this.listen(session, { resourceSubscriptions: [uri] }))
    return Effect.all(
      [
        ...dropped.map((uri) => session.unsubscribe(uri)),
        ...stored.subscriptions.map((uri) => logged(resubscribe(uri)))
      ],
      { discard: true }
    )
  }

  private listen(session: LiveSession, filter: Parameters<typeof listen>[1]) {
    return listen(this.host, filter, session.caller, (change) => session.deliver(change))
  }

  private bringUp<A>(
    stored: SessionManager.Session,
    identity: Identity,
    prepare: (session: LiveSession) => Effect.Effect<A, McpError.McpError>
  ): Effect.Effect<A, McpError.McpError> {
    const session = new LiveSession(this.host, stored, identity, Effect.runSync(Scope.make()), this.pushElsewhere)
    this.live.set(stored.id, session)
    // A connection has been counted as a client already.
    const admit = stored.transport === "http" ? Scope.extend(this.host.clients.hold, session.scope) : Effect.void
    return Effect.flatMap(admit, () => prepare(session)).pipe(
      Effect.tap(() => logged(Scope.extend(this.listen(session, allLists), session.scope))),
      Effect.tap(() => this.adopt(session, session.stored)),
      Effect.onError(() => this.takeDown(session))
    )
  }

  private takeDown(session: LiveSession): Effect.Effect<void> {
    return Effect.suspend(() => {
      if (this.live.get(session.id) !== session) return Effect.void
      this.live.delete(session.id)
      return session.close()
    })
  }

  private touch(sessions: ReadonlyArray<LiveSession>): Effect.Effect<void> {
    if (sessions.length === 0) return Effect.void
    const activity = this.activity()
    for (const session of sessions) {
      session.stored = { ...session.stored, ...activity }
      session.hasSpoken = false
    }
    return logged(
      this.store.touch(
        sessions.map(({ id }) => id),
        activity.expiresAt
      )
    )
  }

  private activity() {
    return { lastActiveAt: this.now(), expiresAt: Math.ceil(this.now() + this.idleMillis + this.sweepMillis) }
  }

  /** A connection keeps its session busy even when nothing is said, and is then written down less often. */
  private needsTouch({ isBusy, stored, calls, hasSpoken }: LiveSession): boolean {
    if (stored.transport === "http" || hasSpoken || !calls.isEmpty) return isBusy
    return isBusy && this.now() - stored.lastActiveAt >= this.idleMillis / 8
  }

  private isOverdue(session: LiveSession): boolean {
    return !session.isBusy && session.stored.expiresAt <= this.now()
  }

  private now(): number {
    return this.host.clock.unsafeCurrentTimeMillis()
  }
}
