/** The instances of one upstream, and which of them serves whom. */
import type { Caller, Peer } from "@signalbox/core/Call"
import type * as Client from "@signalbox/core/Client"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Revision from "@signalbox/protocol/Revision"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import type { Health } from "../Health.js"
import type { Upstream } from "../Upstream.js"
import { Capacity } from "./Capacity.js"
import { Catalogue } from "./Catalogue.js"
import { connect } from "./connect.js"
import { HealthLog } from "./HealthLog.js"
import { Instance, type Owner, type Work } from "./Instance.js"
import type { Surroundings } from "./Surroundings.js"
import { type Era, type Tenancy, tenancyOf } from "./Tenancy.js"
import { Turns } from "./Turns.js"

/** Stands in for clients, to start a server before any has come. */
export const nobody: Caller = { principal: "local", transport: "memory", capabilities: {} }

export class Pool implements Owner {
  readonly healthLog: HealthLog
  readonly catalogue: Catalogue = new Catalogue(this)
  readonly capacity: Capacity = new Capacity(this)
  era: Era | undefined
  asksForRoots = false
  isRetired = false
  /** Until the era is known, one instance finds it out, and all callers wait for that one. */
  private scout: { readonly instance: Instance; readonly caller: Caller } | undefined
  private readonly byTenancy = new Map<string, Instance>()
  private readonly turns: Turns = new Turns(this)

  constructor(
    public upstream: Upstream,
    readonly surroundings: Surroundings
  ) {
    this.healthLog = new HealthLog(upstream, surroundings)
  }

  get health(): Health {
    const instances = [...this.capacity.running]
    const has = (state: Instance["state"]) => instances.some((each) => (each.isAway ? "down" : each.state) === state)
    return {
      ...this.healthLog.current,
      state: has("ready") ? "ready" : has("down") ? "failed" : has("starting") ? "starting" : "idle",
      instances: instances.length,
      pids: instances.flatMap(({ pid }) => pid ?? [])
    }
  }

  /** The instance that serves this caller, if there is one. */
  find(caller: Caller): Instance | undefined {
    return this.at(this.tenancyOf(caller).key)
  }

  /** The instance that has this tenancy, started if need be. */
  occupy(tenancy: Tenancy): Instance {
    return this.at(tenancy.key) ?? this.open(tenancy)
  }

  /** Works with the caller's instance, which is kept running meanwhile. */
  use<A, E, R>(caller: Caller, work: Work<A, E, R>, roots?: Mcp.Result): Effect.Effect<A, E | McpError.McpError, R> {
    return Effect.suspend(() => {
      if (this.isRetired) return this.gone()
      const instance = this.instanceFor(caller, roots)
      if (this.era !== undefined && instance.client !== undefined) return instance.use(work)
      // What the instance turns out to speak may send the caller to another.
      return Effect.andThen(
        instance.use(() => Effect.void),
        this.use(caller, work, roots)
      )
    })
  }

  /** Like `use`, for a request that the server may answer with questions. */
  serve<A, E, R>(caller: Caller, work: Work<A, E, R>, roots?: Mcp.Result): Effect.Effect<A, E | McpError.McpError, R> {
    if (this.era === "modern" || !this.tenancyOf(caller).takesTurns) return this.use(caller, work, roots)
    return Effect.flatMap(this.use(caller, Effect.succeed, roots), (first) =>
      first.tenancy.takesTurns ? this.turns.take(first, work) : first.use(work)
    )
  }

  /** Lets what is running finish, and starts nothing more. */
  retire(): void {
    this.isRetired = true
    for (const instance of [...this.byTenancy.values()]) instance.retire()
  }

  /** The refusal of a pool that has retired. */
  gone(): McpError.McpError {
    return McpError.unavailable(`Server '${this.upstream.name}' is no longer configured`)
  }

  connect(instance: Instance): Effect.Effect<Client.Service, Client.Failure, Scope.Scope> {
    return connect(this, instance)
  }

  connected(instance: Instance, client: Client.Service): void {
    const era = client.revision === Revision.modern ? "modern" : "handshake"
    const { scout } = this
    if (era !== this.era) {
      // Who may share depends on the era, so every tenancy is given anew.
      this.era = era
      for (const other of [...this.byTenancy.values()]) if (other !== scout?.instance) other.retire()
      this.byTenancy.clear()
    }
    if (scout?.instance === instance) {
      instance.tenancy = this.tenancyOf(scout.caller)
      const { key, peer } = instance.tenancy
      this.byTenancy.set(key, instance)
      this.scout = undefined
      if (peer !== undefined && !instance.audience.peers.has(peer)) instance.retire()
    }
    const wasDown = this.healthLog.current.error !== undefined
    this.healthLog.connected({ transport: client.transport, revision: client.revision })
    this.catalogue.connected(instance, wasDown)
  }

  ended(instance: Instance): void {
    this.capacity.release(instance)
    if (this.byTenancy.get(instance.tenancy.key) === instance) this.byTenancy.delete(instance.tenancy.key)
    this.turns.freed.fire()
  }

  private tenancyOf(caller: Caller, roots?: Mcp.Result): Tenancy {
    return tenancyOf(caller, this.era ?? "handshake", this.upstream.isolate === true, roots)
  }

  private instanceFor(caller: Caller, roots?: Mcp.Result): Instance {
    if (this.era === undefined && this.scout?.instance.isRetired === false) return this.scout.instance
    const tenancy = this.tenancyOf(caller, roots)
    const instance = this.at(tenancy.key) ?? this.open(tenancy, caller)
    if (instance === this.capacity.spare && caller !== nobody) this.capacity.spare = undefined
    if (caller.peer !== undefined && !instance.audience.peers.has(caller.peer)) this.follow(instance, caller.peer)
    return instance
  }

  private at(key: string): Instance | undefined {
    const instance = this.byTenancy.get(key)
    return instance?.isRetired ? undefined : instance
  }

  private open(tenancy: Tenancy, caller?: Caller): Instance {
    const instance = new Instance(this, tenancy)
    this.byTenancy.set(tenancy.key, instance)
    if (this.era === undefined && caller !== undefined) this.scout = { instance, caller }
    instance.start()
    if (caller === nobody) this.capacity.spare ??= instance
    return instance
  }

  /** An instance that a session has to itself ends with that session. */
  private follow(instance: Instance, peer: Peer): void {
    instance.audience.peers.add(peer)
    const leave = Effect.sync(() => {
      instance.audience.peers.delete(peer)
      if (instance.tenancy.peer === peer && this.era !== undefined) instance.retire()
    })
    this.surroundings.fork(Scope.addFinalizer(peer.scope, leave))
  }
}
