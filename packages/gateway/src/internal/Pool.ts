/** The instances of one upstream: which of them serves a caller, and how many may run. */
import { type Caller, localPrincipal, type Peer } from "@signalbox/core/Call"
import type * as Client from "@signalbox/core/Client"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Revision from "@signalbox/protocol/Revision"
import { tryFinally } from "@signalbox/shared/Effects"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import type { Health } from "../Health.js"
import type { Upstream } from "../Upstream.js"
import { Catalogue } from "./Catalogue.js"
import { ChangeSignal } from "./ChangeSignal.js"
import type { GatewayContext } from "./GatewayContext.js"
import { HealthLog } from "./HealthLog.js"
import { Instance, type Owner, type Work } from "./Instance.js"
import { changeOf, kinds } from "./PublishedList.js"
import { declaresMore, type Era, identityOf, mayShare, needsOwn } from "./sharing.js"

const defaultMaxInstances = { program: 16, remote: 256 }

/** The state of an upstream is the first of these that one of its instances has. */
const healthStates = [
  ["Ready", "ready"],
  ["Down", "failed"],
  ["Starting", "starting"]
] as const

/** Stands in for clients, to start a server before any has come. */
export const nobody: Caller = { principal: "local", transport: "memory", capabilities: {} }

/** The roots that came with a call, or "unknown" for a call that could not be asked for them. */
export type CallRoots = Mcp.Result | "unknown"

export class Pool implements Owner {
  readonly healthLog: HealthLog
  readonly catalogue: Catalogue
  /** What the server speaks, once an instance has connected. */
  era: Era | undefined
  /** Whether the server has asked for the roots of a client without a session. */
  asksForRoots = false
  isRetired = false
  isShared = false
  private readonly instances = new Set<Instance>()
  /** The instance that was started for nobody, until a client uses it. */
  private spare: Instance | undefined
  /** Instances that were started wrongly for their client, and whose work goes to their successors. */
  private readonly replaced = new WeakSet<Instance>()
  private readonly room: Effect.Semaphore
  private readonly eraKnown = Effect.unsafeMakeLatch()
  private readonly upstreamChanged = new ChangeSignal()

  constructor(
    public upstream: Upstream,
    readonly gateway: GatewayContext
  ) {
    this.healthLog = new HealthLog(upstream, gateway)
    this.catalogue = new Catalogue(this)
    this.room = Effect.unsafeMakeSemaphore(this.limit)
  }

  get limit(): number {
    const { maxInstances, target } = this.upstream
    return maxInstances ?? defaultMaxInstances["command" in target ? "program" : "remote"]
  }

  get health(): Effect.Effect<Health> {
    const statuses = Effect.suspend(() => Effect.forEach([...this.instances], ({ status }) => status))
    return Effect.map(statuses, (all) => {
      const running = all.filter(({ state }) => state !== "Waiting" && state !== "Stopped")
      const atRest = this.healthLog.stoppedDown ? "failed" : "idle"
      const state = healthStates.find(([tag]) => running.some((each) => each.state === tag))?.[1] ?? atRest
      const pids = running.flatMap(({ pid }) => pid ?? [])
      return { ...this.healthLog.current, state, instances: running.length, pids }
    })
  }

  /** An instance that serves this caller, if there is one. */
  find(caller: Caller): Instance | undefined {
    for (const instance of this.instances) if (!instance.isRetired && this.serves(instance, caller)) return instance
    return undefined
  }

  /** Works with the caller's instance, which is started if need be, and kept running meanwhile. */
  use<A, E, R>(caller: Caller, work: Work<A, E, R>, roots?: CallRoots): Effect.Effect<A, E | McpError.McpError, R> {
    return Effect.suspend(() => {
      let held: Instance | undefined
      const release = () => {
        held?.release()
        held = undefined
        this.makeRoom()
      }
      const attempt = (): Effect.Effect<A, E | McpError.McpError, R> => {
        if (this.isRetired) return McpError.unavailable(`Server '${this.upstream.name}' is no longer configured`)
        this.isShared ||= caller.principal !== localPrincipal
        const instance = this.choose(caller, roots)
        instance.acquire()
        held = instance
        this.makeRoom()
        return Effect.flatMap(instance.ready(), (client) =>
          Effect.flatMap(this.prepare(instance, client, caller, roots), (fits) => {
            if (fits) return work(instance, client)
            release()
            return attempt()
          })
        )
      }
      return tryFinally(attempt, release)
    })
  }

  /** Takes settings with which the running instances can go on. */
  reconfigure(upstream: Upstream): void {
    this.upstream = upstream
    this.catalogue.forget()
    this.upstreamChanged.fire()
    this.gateway.fork(this.room.resize(this.limit))
  }

  /** Lets what is running finish, and starts nothing more. */
  retire(): void {
    this.isRetired = true
    for (const instance of this.instances) instance.retire()
  }

  reconfigured(): Effect.Effect<void> {
    return this.upstreamChanged.next()
  }

  connected(instance: Instance, client: Client.Service): void {
    this.era = client.revision === Revision.modern ? "modern" : "handshake"
    this.eraKnown.unsafeOpen()
    const wasDown = this.healthLog.current.error !== undefined
    this.healthLog.connected({ transport: client.transport, revision: client.revision })
    this.catalogue.connected(instance, client, wasDown)
  }

  listChanged(instance: Instance, notification: Mcp.Notification): Effect.Effect<void> {
    const changed = kinds.filter((kind) => changeOf(kind) === notification.method)
    this.catalogue.invalidate(instance, changed)
    return this.gateway.announce(notification, (caller) => this.find(caller) === instance)
  }

  askedForRoots(): void {
    this.asksForRoots = true
  }

  private serves(instance: Instance, caller: Caller): boolean {
    return mayShare(instance.caller, caller, this.era ?? "handshake", this.upstream.isolate === true)
  }

  private choose(caller: Caller, roots: CallRoots | undefined): Instance {
    // Clients that look alike are told apart by their roots.
    const byRoots = roots !== undefined && identityOf(caller) === undefined
    const given = roots === "unknown" ? undefined : roots
    if (!byRoots && this.era !== undefined) return this.find(caller) ?? this.start(caller, given)
    const live = [...this.instances].filter(({ isRetired }) => !isRetired)
    // Who may share depends on the era, so all callers wait for the one instance that is finding it out.
    const candidates = this.era === undefined ? live : live.filter((instance) => this.serves(instance, caller))
    const having = (wanted?: Mcp.Result) => candidates.find((instance) => instance.roots?.are(wanted) ?? true)
    return (byRoots ? (having(given) ?? having()) : candidates[0]) ?? this.start(caller, given)
  }

  /** Whether a connected instance can take this caller's work after all. If not, another is chosen. */
  private prepare(
    instance: Instance,
    client: Client.Service,
    caller: Caller,
    roots: CallRoots | undefined
  ): Effect.Effect<boolean> {
    if (!this.serves(instance, caller)) return Effect.succeed(false)
    // The one client on stdio may have probed with fewer capabilities than it has.
    if (this.era === "handshake" && declaresMore(instance.caller, caller)) this.replaceIfUnused(instance)
    if (this.replaced.has(instance)) return Effect.succeed(false)
    if (instance === this.spare && caller !== nobody) this.spare = undefined
    if (caller.peer !== undefined) this.follow(instance, caller.peer)
    if (roots === undefined || roots === "unknown" || instance.roots === undefined) return Effect.succeed(true)
    return Effect.map(instance.roots.tell(roots, client), (told) => {
      if (told === "missed") this.replaceIfUnused(instance)
      return told !== "taken" && !this.replaced.has(instance)
    })
  }

  private replaceIfUnused(instance: Instance): void {
    if (instance.hasServed) return
    this.replaced.add(instance)
    instance.retire()
  }

  private start(caller: Caller, roots: Mcp.Result | undefined): Instance {
    // The instances that this one replaces stop first, for the sake of servers that cannot run twice.
    this.spare?.retire()
    const before = [...this.instances].filter(
      (other) => other.isRetired && (other === this.spare || this.serves(other, caller))
    )
    const instance = new Instance(this, caller, roots)
    this.instances.add(instance)
    if (caller === nobody) this.spare = instance
    if (caller.peer !== undefined) this.follow(instance, caller.peer)

    const admit = (life: Effect.Effect<void>) =>
      Effect.zipRight(
        Effect.forEach(before, ({ stopped }) => stopped),
        this.room.withPermits(1)(life)
      )
    const forget = Effect.sync(() => {
      this.instances.delete(instance)
      if (this.spare === instance) this.spare = undefined
    })
    this.gateway.fork(Effect.ensuring(instance.run(admit), forget))
    return instance
  }

  /** While more instances are wanted than may run, retires those that have been idle longest. */
  private makeRoom(): void {
    if (this.instances.size <= this.limit) return
    const live = [...this.instances].filter(({ isRetired }) => !isRetired)
    const idle = live.filter(({ idleSince }) => idleSince !== undefined)
    idle.sort((a, b) => (a.idleSince ?? 0) - (b.idleSince ?? 0))
    for (const instance of idle.slice(0, Math.max(0, live.length - this.limit))) {
      const news = `Server '${this.upstream.name}' has ${this.limit} instances, so the idlest is being stopped.`
      this.gateway.fork(Effect.logInfo(news))
      instance.retire()
    }
  }

  /** An instance that a session has to itself ends with that session. */
  private follow(instance: Instance, peer: Peer): void {
    if (!instance.callers.addPeer(peer)) return
    const retireIfOwn = Effect.sync(() => {
      if (needsOwn(instance.caller, this.era ?? "handshake", this.upstream.isolate === true)) instance.retire()
    })
    const leave = Effect.sync(() => {
      instance.callers.removePeer(peer)
      this.gateway.fork(Effect.raceFirst(this.eraKnown.whenOpen(retireIfOwn), instance.stopped))
    })
    this.gateway.fork(Scope.addFinalizer(peer.scope, leave))
  }
}
