/** The instances of one upstream: which serves whom, how many may run, and when they stop. */
import type { Caller } from "@signalbox/core/Call"
import type * as Client from "@signalbox/core/Client"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Revision from "@signalbox/protocol/Revision"
import type * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import type { Health } from "../Health.js"
import type { Upstream } from "../Upstream.js"
import { Bell } from "./Bell.js"
import { Catalogue } from "./Catalogue.js"
import { Chart } from "./Chart.js"
import type { Fork } from "./Fork.js"
import { Instance, type Keeper } from "./Instance.js"
import { type Era, type Seat, seatOf } from "./Seat.js"
import type { Kind } from "./Shelf.js"
import type { Reach } from "./transport.js"

const defaultMaxInstances = { program: 16, remote: 256 }
const defaultIdleTimeout = "10 minutes"
const roomTimeoutSeconds = 30
const roomPollMillis = 100
/** How long a call waits for its turn before it takes another instance. Short calls so keep to one, and its state. */
const turnMillis = 500

/** Stands in for clients, to start a server before any has come. */
export const nobody: Caller = { principal: "local", transport: "memory", capabilities: {} }

export interface Surroundings extends Reach {
  readonly fronts: boolean
  readonly fork: Fork
  readonly clock: Clock.Clock
  healthChanged(): void
  /** Tells the clients that listen, or those among them that `concerns` picks. */
  announce(notification: Mcp.Notification, concerns?: (caller: Caller) => boolean): Effect.Effect<void>
}

type Use<A, E, R> = (instance: Instance, client: Client.Service) => Effect.Effect<A, E, R>

export class Pool implements Keeper {
  readonly chart: Chart
  readonly catalogue: Catalogue = new Catalogue(this)
  readonly fork: Fork
  readonly clock: Clock.Clock
  /** Unknown until the first instance has connected. Till then there is only that one, and all wait for it. */
  era: Era | undefined
  asksForRoots = false
  isRetired = false
  private scout: { readonly instance: Instance; readonly caller: Caller } | undefined
  /** The instance that was started for nobody, until a client uses it. */
  private spare: Instance | undefined
  private readonly seated = new Map<string, Instance>()
  private readonly running = new Set<Instance>()
  private readonly turnOver = new Bell()

  constructor(
    public upstream: Upstream,
    readonly surroundings: Surroundings
  ) {
    this.fork = surroundings.fork
    this.clock = surroundings.clock
    this.chart = new Chart(upstream, this.fork, surroundings.healthChanged)
  }

  get health(): Health {
    const instances = [...this.running]
    const has = (state: Instance["state"]) => instances.some((each) => (each.isAway ? "down" : each.state) === state)
    return {
      ...this.chart.current,
      state: has("ready") ? "ready" : has("down") ? "failed" : has("starting") ? "starting" : "idle",
      instances: instances.length,
      pids: instances.flatMap(({ pid }) => pid ?? [])
    }
  }

  seatOf(caller: Caller, roots?: Mcp.Result): Seat {
    return seatOf(caller, this.era ?? "handshake", this.upstream.isolate === true, roots)
  }

  /** The instance that serves this caller, if there is one. */
  find(caller: Caller): Instance | undefined {
    return this.at(this.seatOf(caller).key)
  }

  /** The instance that serves this caller, started if need be. */
  instanceFor(caller: Caller, roots?: Mcp.Result): Instance {
    if (this.era === undefined && this.scout?.instance.isRetired === false) return this.scout.instance
    const seat = this.seatOf(caller, roots)
    const instance = this.at(seat.key) ?? this.open(seat, caller)
    if (instance === this.spare && caller !== nobody) this.spare = undefined
    if (caller.peer !== undefined && !instance.audience.peers.has(caller.peer)) this.follow(instance, caller.peer)
    return instance
  }

  /** Works with the caller's instance, which is kept running meanwhile. */
  use<A, E, R>(caller: Caller, work: Use<A, E, R>, roots?: Mcp.Result): Effect.Effect<A, E | McpError.McpError, R> {
    return Effect.suspend(() => {
      if (this.isRetired) return McpError.unavailable(`Server '${this.upstream.name}' is no longer configured`)
      const instance = this.instanceFor(caller, roots)
      if (this.era !== undefined && instance.client !== undefined) return this.holding(instance, work)
      // What the instance turns out to speak may seat the caller elsewhere.
      return Effect.andThen(
        this.holding(instance, () => Effect.void),
        this.use(caller, work, roots)
      )
    })
  }

  /** Like `use`, for a request that the server may answer with questions. */
  serve<A, E, R>(caller: Caller, work: Use<A, E, R>, roots?: Mcp.Result): Effect.Effect<A, E | McpError.McpError, R> {
    if (this.era === "modern" || !this.seatOf(caller).takesTurns) return this.use(caller, work, roots)
    return Effect.flatMap(this.use(caller, Effect.succeed, roots), (first) =>
      first.seat.takesTurns ? this.inTurn(first, work, this.now() + turnMillis) : this.holding(first, work)
    )
  }

  /** Stops the instances that have been idle for too long. */
  sweep(): void {
    const oldest = this.now() - Duration.toMillis(this.upstream.idleTimeout ?? defaultIdleTimeout)
    for (const instance of this.running) if (instance.users === 0 && instance.neededAt <= oldest) instance.retire()
  }

  /** Lets what is running finish, and starts nothing more. */
  retire(): void {
    this.isRetired = true
    for (const instance of [...this.seated.values()]) instance.retire()
  }

  admit(instance: Instance): Effect.Effect<void, McpError.McpError> {
    const attempt = (left: number): Effect.Effect<void, McpError.McpError> =>
      Effect.suspend(() => {
        // It goes first, for the sake of servers that cannot run twice.
        const spare = this.spare === instance ? undefined : this.spare
        spare?.retire()
        if (spare === undefined && this.running.size < this.maxInstances) {
          return Effect.sync(() => void this.running.add(instance))
        }
        if (spare === undefined) this.evict()
        return left > 0 ? Effect.andThen(Effect.sleep(roomPollMillis), attempt(left - 1)) : this.full()
      })
    return attempt((roomTimeoutSeconds * 1000) / roomPollMillis)
  }

  connected(instance: Instance, client: Client.Service): void {
    const era = client.revision === Revision.modern ? "modern" : "handshake"
    const { scout } = this
    if (era !== this.era) {
      // Who may share depends on the era, so every seat is given anew.
      this.era = era
      for (const other of [...this.seated.values()]) if (other !== scout?.instance) other.retire()
      this.seated.clear()
    }
    if (scout?.instance === instance) {
      instance.seat = this.seatOf(scout.caller)
      this.seated.set(instance.seat.key, instance)
      this.scout = undefined
      if (instance.seat.peer !== undefined && !instance.audience.peers.has(instance.seat.peer)) instance.retire()
    }
    const wasDown = this.chart.current.error !== undefined
    this.chart.note({ transport: client.transport, revision: client.revision, error: undefined })
    this.catalogue.connected(instance, wasDown)
  }

  listsChanged(instance: Instance, changed: ReadonlyArray<Kind>, notification: Mcp.Notification): Effect.Effect<void> {
    this.catalogue.invalidate(instance, changed)
    return this.surroundings.announce(notification, (caller) => this.find(caller) === instance)
  }

  askedForRoots(): void {
    this.asksForRoots = true
  }

  ended(instance: Instance): void {
    this.running.delete(instance)
    if (this.spare === instance) this.spare = undefined
    if (this.seated.get(instance.seat.key) === instance) this.seated.delete(instance.seat.key)
    this.turnOver.ring()
  }

  private get maxInstances(): number {
    return this.upstream.maxInstances ?? defaultMaxInstances["command" in this.upstream.target ? "program" : "remote"]
  }

  private at(key: string): Instance | undefined {
    const instance = this.seated.get(key)
    return instance?.isRetired ? undefined : instance
  }

  private open(seat: Seat, caller?: Caller): Instance {
    const instance = new Instance(this, seat)
    this.seated.set(seat.key, instance)
    if (this.era === undefined && caller !== undefined) this.scout = { instance, caller }
    instance.start()
    if (caller === nobody) this.spare ??= instance
    return instance
  }

  /** An instance that a session has to itself ends with that session. */
  private follow(instance: Instance, peer: NonNullable<Caller["peer"]>): void {
    instance.audience.peers.add(peer)
    const leave = Effect.sync(() => {
      instance.audience.peers.delete(peer)
      if (instance.seat.peer === peer && this.era !== undefined) instance.retire()
    })
    this.fork(Scope.addFinalizer(peer.scope, leave))
  }

  private holding<A, E, R>(instance: Instance, work: Use<A, E, R>): Effect.Effect<A, E | McpError.McpError, R> {
    return Effect.acquireUseRelease(
      Effect.sync(() => instance.hold()),
      () => Effect.flatMap(instance.ready, (client) => work(instance, client)),
      () => Effect.sync(() => instance.release())
    )
  }

  private inTurn<A, E, R>(
    first: Instance,
    work: Use<A, E, R>,
    until: number
  ): Effect.Effect<A, E | McpError.McpError, R> {
    return Effect.uninterruptibleMask((restore) => {
      const left = until - this.now()
      const instance = first.isTaken || first.isRetired ? (left > 0 ? undefined : this.besides(first)) : first
      if (instance === undefined) {
        const wait = Effect.raceFirst(this.turnOver.next(), Effect.sleep(left > 0 ? left : turnMillis))
        return restore(Effect.andThen(wait, this.inTurn(first, work, until)))
      }
      instance.isTaken = true
      const done = Effect.sync(() => {
        instance.isTaken = false
        this.turnOver.ring()
      })
      return Effect.ensuring(restore(this.holding(instance, work)), done)
    })
  }

  /** Another free instance for the same callers, if the limit allows one. */
  private besides({ seat, isRetired }: Instance): Instance | undefined {
    for (let lane = isRetired ? 0 : 1; lane < this.maxInstances; lane++) {
      const key = lane === 0 ? seat.key : `${seat.key}\n${lane}`
      const instance = this.at(key) ?? this.open({ ...seat, key })
      if (!instance.isTaken) return instance
    }
    return undefined
  }

  /** Makes room by stopping the instance that has been idle longest, unless one is stopping already. */
  private evict(): void {
    const unused = [...this.running].filter(({ users, neededAt }) => users === 0 && neededAt <= this.now())
    const [idlest] = unused.sort((a, b) => a.neededAt - b.neededAt)
    if (idlest === undefined || unused.some(({ isRetired }) => isRetired)) return
    const { name } = this.upstream
    this.fork(Effect.logInfo(`Server '${name}' has ${this.maxInstances} instances, so the idlest is being stopped.`))
    idlest.retire()
  }

  private full(): McpError.McpError {
    return McpError.unavailable(
      `Server '${this.upstream.name}' may run ${this.maxInstances} instances, and all were busy for ` +
        `${roomTimeoutSeconds} seconds. Try again, or raise its "maxInstances".`
    )
  }

  private now(): number {
    return this.clock.unsafeCurrentTimeMillis()
  }
}
