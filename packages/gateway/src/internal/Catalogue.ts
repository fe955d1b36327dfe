/** What one upstream lists. It may list differently for each instance, and for each set of client capabilities. */
import type { Caller } from "@signalbox/core/Call"
import type * as Client from "@signalbox/core/Client"
import type { Description } from "@signalbox/core/Handler"
import { readPages } from "@signalbox/core/internal/lists"
import type { JsonObject } from "@signalbox/protocol/Json"
import * as McpError from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { defaultStartupTimeout, type Instance } from "./Instance.js"
import type { Pool } from "./Pool.js"
import { Recent } from "./Recent.js"
import { type Profile, profileOf } from "./Seat.js"
import * as Shelf from "./Shelf.js"

const maxProfiles = 256

type Loading = Effect.Effect<Shelf.Shelf, McpError.McpError>

/** One list of one instance. It is thrown away when the list changes, so a reading that began before cannot land. */
interface Place {
  shelf?: Shelf.Shelf | undefined
  reading?: Loading | undefined
}

type Places = Partial<Record<Shelf.Kind, Place>>

export class Catalogue {
  private places = new WeakMap<Instance, Recent<string, Places>>()
  /** The last lists read for each profile, which stand in while the server is slow or down. */
  private readonly remembered = new Recent<string, Partial<Record<Shelf.Kind, Shelf.Shelf>>>(maxProfiles)
  /** For each profile, the lists that its clients may hold an old copy of, without the server knowing. */
  private readonly owed = new Recent<string, Set<Shelf.Kind>>(maxProfiles)
  private lastDescription: Description | undefined
  /** Since when the server has kept somebody waiting. It holds the others up once, and not for every request. */
  private lateSince: number | undefined

  constructor(private readonly pool: Pool) {}

  /** The caller's list, if it has been read and has not changed since. */
  peek(caller: Caller, kind: Shelf.Kind): Shelf.Shelf | undefined {
    const instance = this.pool.find(caller)
    return instance && this.places.get(instance)?.get(profileOf(caller).key)?.[kind]?.shelf
  }

  lastKnown(caller: Caller, kind: Shelf.Kind): Shelf.Shelf | undefined {
    return this.peek(caller, kind) ?? this.remembered.get(profileOf(caller).key)?.[kind]
  }

  /** Asks the server, since not all of them announce their changes. */
  read(caller: Caller, kind: Shelf.Kind, params: JsonObject = {}): Loading {
    return this.pool.use(caller, (instance, client) => this.readFrom(instance, client, profileOf(caller), kind, params))
  }

  /** Like `read`, but it gives what was last known if the server fails or takes longer than `millis`. */
  readWithin(millis: number, caller: Caller, kind: Shelf.Kind): Effect.Effect<Shelf.Shelf | undefined> {
    return this.within(millis, this.read(caller, kind), () => {
      this.owe(profileOf(caller).key, kind)
      return this.lastKnown(caller, kind)
    })
  }

  describe(caller: Caller): Effect.Effect<Description, McpError.McpError> {
    return this.pool.use(caller, (_, client) => Effect.succeed(client.server))
  }

  describeWithin(millis: number, caller: Caller): Effect.Effect<Description | undefined> {
    return this.within(millis, this.describe(caller), () => this.lastDescription)
  }

  invalidate(instance: Instance, changed: ReadonlyArray<Shelf.Kind>): void {
    for (const places of this.places.get(instance)?.values() ?? []) for (const kind of changed) delete places[kind]
  }

  /** For when the names or the filter have changed. */
  forget(): void {
    this.places = new WeakMap()
    this.remembered.clear()
  }

  /** Reads the tools ahead of the first call, and whatever clients were not told or may have changed in a restart. */
  connected(instance: Instance, wasDown: boolean): void {
    const { client, seat } = instance
    if (client === undefined) return
    for (const [key, places] of this.places.get(instance) ?? []) {
      for (const kind of Shelf.kinds) if (kind in places) this.owe(key, kind)
    }
    this.places.delete(instance)
    this.lastDescription = client.server
    for (const kind of new Set<Shelf.Kind>(["tools/list", ...(this.owed.get(seat.profile.key) ?? [])])) {
      this.pool.fork(Effect.ignore(this.readFrom(instance, client, seat.profile, kind, {})))
    }
    if (!wasDown) return
    // What clients of other profiles would be offered is not known until they ask.
    for (const [key, owed] of this.owed) {
      if (key === seat.profile.key) continue
      this.owed.delete(key)
      for (const kind of owed) this.pool.fork(this.announce(key, kind))
    }
  }

  private owe(key: string, kind: Shelf.Kind): void {
    this.owed.set(key, (this.owed.get(key) ?? new Set<Shelf.Kind>()).add(kind))
  }

  private announce(key: string, kind: Shelf.Kind): Effect.Effect<void> {
    const change = { method: Shelf.changeOf(kind), params: {} }
    return this.pool.surroundings.announce(change, (caller) => profileOf(caller).key === key)
  }

  private within<A>(millis: number, work: Effect.Effect<A, unknown>, otherwise: () => A | undefined) {
    return Effect.suspend(() => {
      const now = this.pool.clock.unsafeCurrentTimeMillis()
      this.lateSince ??= now
      const left = this.lateSince + millis - now
      const inTime = Effect.sync(() => {
        if (this.pool.health.state === "ready") this.lateSince = undefined
      })
      // It goes on when we stop waiting, so that clients can be told of what it finds.
      const fiber = this.pool.fork(Effect.tapBoth(work, { onSuccess: () => inTime, onFailure: () => inTime }))
      if (left <= 0) return Effect.succeed(otherwise())
      return Effect.orElseSucceed(Effect.timeout(Fiber.join(fiber), left), otherwise)
    })
  }

  private readFrom(instance: Instance, client: Client.Service, profile: Profile, kind: Shelf.Kind, params: JsonObject) {
    const views = this.places.get(instance) ?? new Recent<string, Places>(maxProfiles)
    const places = views.get(profile.key) ?? {}
    const place = places[kind] ?? {}
    places[kind] = place
    this.places.set(instance, views.set(profile.key, places))
    if (place.reading !== undefined) return place.reading
    const reading = this.fetch(client, profile, kind, params).pipe(
      Effect.mapError((failure) => {
        // A connection that has ended is reported as that.
        if (failure._tag === "McpError" || (failure.reason !== "Lost" && failure.reason !== "Unreachable")) {
          this.pool.chart.report(kind, [`${kind} failed: ${this.pool.chart.conceal(failure.message)}`])
        }
        return failure._tag === "McpError" ? failure : McpError.unavailable(instance.unanswered(failure))
      }),
      Effect.tap((shelf) => {
        instance.answered()
        place.shelf = shelf
        return this.remember(profile, kind, shelf)
      })
    )
    const fiber = this.pool.fork(reading)
    place.reading = Fiber.join(fiber)
    fiber.addObserver(() => {
      place.reading = undefined
    })
    return Fiber.join(fiber)
  }

  private fetch(client: Client.Service, { capabilities }: Profile, method: Shelf.Kind, params: JsonObject) {
    const { upstream } = this.pool
    const options = { capabilities, timeout: upstream.startupTimeout ?? defaultStartupTimeout }
    const pages =
      Shelf.familyOf(method) in client.server.capabilities || method === "tools/list"
        ? readPages((page) => client.send({ method, params: { ...params, ...page } }, options))
        : Effect.succeed([])
    return pages.pipe(
      Effect.catchIf(
        (failure) => failure._tag === "McpError" && failure.code === McpError.Code.MethodNotFound,
        () => Effect.succeed([])
      ),
      Effect.map((read) => Shelf.make(upstream, method, read, !this.pool.surroundings.fronts))
    )
  }

  private remember({ key }: Profile, kind: Shelf.Kind, shelf: Shelf.Shelf): Effect.Effect<void> {
    const { chart } = this.pool
    const before = this.remembered.get(key)
    this.remembered.set(key, { ...before, [kind]: shelf })
    chart.report(kind, shelf.problems)
    if (kind === "tools/list") chart.note({ tools: shelf.entries.size })
    const isNews = this.owed.get(key)?.delete(kind) && !Shelf.sameItems(kind, before?.[kind], shelf)
    return isNews ? this.announce(key, kind) : Effect.void
  }
}
