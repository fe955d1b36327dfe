/** One process of an upstream, or one connection to it. It is started again when it dies, until nothing needs it. */

import { backoff } from "@signalbox/core/Background"
import type { Caller } from "@signalbox/core/Call"
import * as Client from "@signalbox/core/Client"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Revision from "@signalbox/protocol/Revision"
import { printJson } from "@signalbox/shared/Json"
import * as TimeSpan from "@signalbox/shared/TimeSpan"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import * as SubscriptionRef from "effect/SubscriptionRef"
import type { Upstream } from "../Upstream.js"
import { type ActiveCall, type Answer, Callers } from "./Callers.js"
import { ChangeSignal } from "./ChangeSignal.js"
import type { GatewayContext } from "./GatewayContext.js"
import type { HealthLog } from "./HealthLog.js"
import { changeOf, kinds } from "./PublishedList.js"
import { Roots } from "./Roots.js"
import { type Era, identityOf, needsOwn, profileOf } from "./sharing.js"
import { type ProcessWatcher, transportOf } from "./transport.js"

export const startupTimeoutOf = (upstream: Upstream): Duration.DurationInput =>
  TimeSpan.toInput(upstream.startupTimeout ?? "1 minute")

const defaultIdleTimeout = "10 minutes"
const roomSeconds = 30
/** A server that has run for this long starts its backoff afresh. */
const steadyMillis = 10_000
/** A call cuts a longer backoff short. Trying a URL costs less than starting a program. */
const impatienceMillis = { program: 5000, remote: 250 }

/** What an instance reads of its pool, and what it tells it. */
export interface Owner {
  readonly gateway: GatewayContext
  readonly upstream: Upstream
  readonly healthLog: HealthLog
  readonly era: Era | undefined
  readonly limit: number
  /** Whether callers sign in. They are not shown a server's command, address or stderr. */
  readonly isShared: boolean
  /** Returns when `upstream` is next replaced. */
  reconfigured(): Effect.Effect<void>
  connected(instance: Instance, client: Client.Service): void
  listChanged(instance: Instance, notification: Mcp.Notification): Effect.Effect<void>
  askedForRoots(): void
}

type State =
  | { readonly _tag: "Waiting" | "Starting" }
  | { readonly _tag: "Ready"; readonly client: Client.Service }
  | { readonly _tag: "Down"; readonly reason: string; readonly since: number }
  | { readonly _tag: "Stopped"; readonly reason: string }

export type Work<A, E, R> = (instance: Instance, client: Client.Service) => Effect.Effect<A, E, R>

/** A server of revision 2026-07-28 is asked only for the changes that it says it announces. */
const listChanges = ({ revision, server: { capabilities } }: Client.Service): Mcp.SubscriptionFilter => {
  const wanted = (family?: { readonly listChanged?: boolean | undefined }) =>
    revision !== Revision.modern || family?.listChanged === true || undefined
  return {
    toolsListChanged: wanted(capabilities.tools),
    promptsListChanged: wanted(capabilities.prompts),
    resourcesListChanged: wanted(capabilities.resources)
  }
}

const listChangeMethods: ReadonlySet<string> = new Set(kinds.map(changeOf))

export class Instance {
  readonly callers: Callers
  /** Present when it was started for a client that has roots and no session. */
  readonly roots: Roots | undefined
  /** It gets no new work, and stops after the last of what it has. */
  isRetired = false
  /** Whether it has had a call. Until then it has no state to lose. */
  hasServed = false
  /** Whether the server has promised to tell when its tools change, on a connection that loses no message. */
  announcesTools = false
  /** Written by `run` alone. */
  private readonly state = Effect.runSync(SubscriptionRef.make<State>({ _tag: "Waiting" }))
  /** The client in that state while it is Ready. Every call asks for it. */
  private client: Client.Service | undefined
  private pid: number | undefined
  /** Its last request found nobody there, though it counts as connected. */
  private isAway = false
  /** Calls, lists and subscriptions that need it now. */
  private leases = 0
  /** When it was last needed. A task that it runs puts this in the future. */
  private neededUntil: number
  private readonly unused = Effect.unsafeMakeLatch(true)
  private readonly retired = Effect.unsafeMakeLatch()
  private readonly wanted = new ChangeSignal()

  constructor(
    private readonly owner: Owner,
    /** Whom it was started for. A server with a handshake is told this caller's capabilities. */
    readonly caller: Caller,
    roots: Mcp.Result | undefined
  ) {
    const { canBeAsked, capabilities } = profileOf(caller)
    const isAnonymous = identityOf(caller) === undefined
    this.callers = new Callers(() => isAnonymous && canBeAsked && owner.era !== "modern")
    if (caller.peer === undefined && capabilities.roots !== undefined) this.roots = new Roots(roots, !isAnonymous)
    this.neededUntil = this.now()
  }

  /** Since when nothing has needed it, if nothing does. */
  get idleSince(): number | undefined {
    return this.leases === 0 && this.neededUntil <= this.now() ? this.neededUntil : undefined
  }

  get status(): Effect.Effect<{ readonly state: State["_tag"]; readonly pid: number | undefined }> {
    return Effect.map(this.state, ({ _tag }) => ({ state: this.isAway ? "Down" : _tag, pid: this.pid }))
  }

  /** Waits while it starts. If it is down, this fails at once and says why. */
  ready(): Effect.Effect<Client.Service, McpError.McpError> {
    return this.client === undefined ? this.whenReady : Effect.succeed(this.client)
  }

  private readonly whenReady: Effect.Effect<Client.Service, McpError.McpError> = Effect.flatMap(this.state, (state) => {
    if (state._tag === "Ready") return Effect.succeed(state.client)
    if (state._tag === "Stopped") return McpError.unavailable(state.reason)
    if (state._tag === "Down") {
      const patience = impatienceMillis["command" in this.owner.upstream.target ? "program" : "remote"]
      if (this.now() - state.since < patience) return McpError.unavailable(this.told(state.reason, "is not available"))
      this.wanted.fire()
    }
    const next = this.until((now) => now !== state)
    return Effect.zipRight(next, this.whenReady)
  })

  /** Returns when its process has ended for good. */
  get stopped(): Effect.Effect<void> {
    return this.until(({ _tag }) => _tag === "Stopped")
  }

  /** Returns when this connection is no longer one to use. */
  outlived(client: Client.Service): Effect.Effect<void> {
    const replaced = this.until((state) => state._tag !== "Ready" || state.client !== client)
    return Effect.raceFirst(replaced, this.retired.await)
  }

  /** Keeps it running until `release`. */
  acquire(): void {
    if (this.leases++ === 0) this.unused.unsafeClose()
  }

  release(): void {
    this.keepFor(0)
    if (--this.leases === 0) this.unused.unsafeOpen()
  }

  keepFor(millis: number): void {
    this.neededUntil = Math.max(this.neededUntil, this.now() + millis)
  }

  retire(): void {
    this.isRetired = true
    this.retired.unsafeOpen()
  }

  /** Runs `work` as a call whose caller may be asked questions and sent logs. */
  serve<A, E>(call: ActiveCall, work: () => Effect.Effect<A, E>): Effect.Effect<A, E> {
    this.hasServed = true
    return this.callers.serve(call, work)
  }

  /** Passes on a client's notification, unless the server is down. */
  notify(notification: Mcp.Notification): Effect.Effect<void> {
    return Effect.flatMap(this.state, (state) =>
      state._tag === "Ready" ? state.client.notify(notification) : Effect.void
    )
  }

  /** Answers a question of the server's. `from` is its call, where the transport tells that. */
  answer(question: Mcp.Request, from?: ActiveCall): Answer {
    const { callers, roots } = this
    const asked = callers.ask(question, from)
    if (question.method !== "roots/list" || roots === undefined || callers.hasPeer) return asked
    this.owner.askedForRoots()
    // A client on stdio may open a session after it has had the instance started.
    const fromSession = Effect.zipRight(callers.awaitPeer, asked)
    return Effect.raceFirst(roots.answer(asked), fromSession)
  }

  /** Takes a notification. `from` is its call, where the transport tells that. */
  hear(notification: Mcp.Notification, from?: ActiveCall): Effect.Effect<void> {
    if (listChangeMethods.has(notification.method)) return this.owner.listChanged(this, notification)
    const { healthLog, upstream } = this.owner
    return (
      (from ?? this.callers).hear(notification) ??
      Effect.logDebug(`[${upstream.name}] For no one client: ${healthLog.conceal(printJson(notification))}`)
    )
  }

  /** Notes a request that got no answer, and says why. HTTP has no connection whose end would tell of a dead server. */
  unanswered(client: Client.Service, failure: Client.ClientError): string {
    const message = this.explain(failure)
    if (client.transport === "http" && (failure.reason === "Unreachable" || failure.reason === "Unauthorized")) {
      this.isAway = true
      this.owner.healthLog.failed(message)
    } else if (this.owner.isShared) this.owner.gateway.fork(Effect.logWarning(message))
    if (failure.reason === "TimedOut") return message
    return this.told(
      message,
      failure.reason === "Unreachable" ? "is not available" : "gave no answer. The call may have run"
    )
  }

  answered(): void {
    if (!this.isAway) return
    this.isAway = false
    this.owner.healthLog.note({ error: undefined })
  }

  /** Its whole life. `admit` holds it back until there is room, and keeps that room while it runs. */
  run(admit: (life: Effect.Effect<void>) => Effect.Effect<void>): Effect.Effect<void> {
    let reason = `Server '${this.owner.upstream.name}' has been stopped`
    const refused = Effect.gen(this, function* () {
      yield* Effect.sleep(Duration.seconds(roomSeconds))
      if ((yield* this.state)._tag !== "Waiting") return yield* Effect.never
      reason =
        `Server '${this.owner.upstream.name}' may run ${this.owner.limit} instances, and all were busy for ` +
        `${roomSeconds} seconds. Try again, or raise its "maxInstances".`
      this.owner.healthLog.failed(reason)
    })
    const unneeded = Effect.zipRight(Effect.raceFirst(this.retired.await, this.retireWhenIdle()), this.unused.await)
    const stop = Effect.flatMap(this.status, ({ state }) => {
      const { healthLog } = this.owner
      if (state !== "Waiting") healthLog.stoppedDown = state !== "Ready" && healthLog.current.error !== undefined
      this.retire()
      return this.enter({ _tag: "Stopped", reason })
    })
    return Effect.ensuring(Effect.raceFirst(admit(this.supervise()), Effect.raceFirst(refused, unneeded)), stop)
  }

  private supervise(): Effect.Effect<never> {
    return Effect.gen(this, function* () {
      const delays = yield* Schedule.driver(backoff)
      while (true) {
        const ranMillis = yield* Effect.scoped(this.runOnce())
        if (ranMillis > steadyMillis) yield* delays.reset
        yield* Effect.raceFirst(Effect.ignore(delays.next(undefined)), this.wanted.next())
        this.owner.healthLog.restarted()
      }
    })
  }

  /** Starts the server, waits for its end, and tells how long it was ready. */
  private runOnce(): Effect.Effect<number, never, Scope.Scope> {
    return Effect.gen(this, function* () {
      yield* this.enter({ _tag: "Starting" })
      this.roots?.reset()
      const started = yield* Effect.either(this.connect())
      const readyAt = this.now()
      if (started._tag === "Right") {
        this.owner.connected(this, started.right)
        yield* this.enter({ _tag: "Ready", client: started.right })
      }
      const reason = this.explain(started._tag === "Right" ? yield* started.right.closed : started.left)
      this.owner.healthLog.failed(reason)
      yield* this.enter({ _tag: "Down", reason, since: this.now() })
      return this.now() - readyAt
    })
  }

  private connect(): Effect.Effect<Client.Service, Client.Failure, Scope.Scope> {
    return Effect.gen(this, function* () {
      const { upstream, era, gateway } = this.owner
      const isOwn = needsOwn(this.caller, era ?? "handshake", upstream.isolate === true)
      const onNotification = (notification: Mcp.Notification) => this.hear(notification)
      const client = yield* Client.connect(yield* transportOf(upstream.target, this.watcher(), gateway), {
        name: `Server '${upstream.name}'`,
        clientInfo: isOwn ? this.caller.client : undefined,
        capabilities: profileOf(this.caller).capabilities,
        // Some servers take seconds to ignore the probe for a newer revision, so it is sent once.
        revision: era === "handshake" && (upstream.revision ?? "auto") === "auto" ? era : upstream.revision,
        timeout: Duration.infinity,
        connectTimeout: startupTimeoutOf(upstream),
        onRequest: (question) => this.answer(question),
        onNotification
      })
      const filter = listChanges(client)
      // Over HTTP, a server may be replaced unnoticed, or have no stream on which to tell.
      const announces = client.server.capabilities.tools?.listChanged === true && client.transport !== "http"
      this.announcesTools = false
      if (Object.values(filter).includes(true)) {
        yield* client.listen(filter, onNotification).pipe(
          Effect.timeout(startupTimeoutOf(upstream)),
          Effect.tap(() => {
            this.announcesTools = announces
          }),
          Effect.catchAll(() => Effect.logWarning(`Server '${upstream.name}' will not tell when its lists change.`))
        )
      }
      return client
    })
  }

  private watcher(): ProcessWatcher {
    const { healthLog } = this.owner
    return {
      conceal: healthLog.conceal,
      onSpawn: (pid) => {
        this.pid = pid
        healthLog.changed()
      },
      onStderr: (line) => healthLog.wrote(line),
      onExit: (code, signal) => {
        this.pid = undefined
        if (!this.isRetired) healthLog.note({ exitCode: code ?? undefined, signal: signal ?? undefined })
      }
    }
  }

  /** Sleeps until the earliest time at which it can have been idle for too long. */
  private retireWhenIdle(): Effect.Effect<void> {
    return Effect.gen(this, function* () {
      while (true) {
        const timeout = TimeSpan.toMillis(this.owner.upstream.idleTimeout ?? defaultIdleTimeout)
        const left = this.neededUntil + timeout - this.now()
        if (left > 0) yield* Effect.raceFirst(Effect.sleep(left), this.owner.reconfigured())
        else if (this.leases > 0) yield* this.unused.await
        else return this.retire()
      }
    })
  }

  private until(holds: (state: State) => boolean): Effect.Effect<void> {
    return Stream.runDrain(Stream.takeUntil(this.state.changes, holds))
  }

  private enter(state: State): Effect.Effect<void> {
    const entered = SubscriptionRef.update(this.state, () => {
      this.client = state._tag === "Ready" ? state.client : undefined
      return state
    })
    return Effect.map(entered, () => this.owner.healthLog.changed())
  }

  /** The Client's errors name the server already. */
  private explain(failure: Client.Failure): string {
    const { healthLog, upstream } = this.owner
    const named = failure._tag === "ClientError" ? "" : `Server '${upstream.name}' refused: `
    return healthLog.conceal(named + failure.message)
  }

  private told(reason: string, what: string): string {
    const { isShared, upstream } = this.owner
    return isShared ? `Server '${upstream.name}' ${what}. Signalbox's log has the details.` : reason
  }

  private now(): number {
    return this.owner.gateway.now()
  }
}
