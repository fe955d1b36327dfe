/** What one upstream lists. It may list differently for each instance, and for each set of client capabilities. */
import type { Caller } from "@signalbox/core/Call"
import type * as Client from "@signalbox/core/Client"
import type { Description } from "@signalbox/core/Handler"
import { itemsOf, type Pages, readPages } from "@signalbox/core/Lists"
import * as McpError from "@signalbox/protocol/McpError"
import { type JsonObject, printJson } from "@signalbox/shared/Json"
import { Recent } from "@signalbox/shared/Recent"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type { Health } from "../Health.js"
import { type Instance, type Owner, startupTimeoutOf, type Work } from "./Instance.js"
import { OutputSchemas } from "./outputSchemas.js"
import {
  changeOf,
  familyOf,
  type Kind,
  kinds,
  listingOf,
  type PublishedList,
  publish,
  sameItems
} from "./PublishedList.js"
import { withholdUnaccepted } from "./pinning.js"
import { type Profile, profileOf } from "./sharing.js"

const maxProfiles = 256

type Loading = Effect.Effect<PublishedList, McpError.McpError>

/** One list of one instance. It is thrown away when the list changes, so a reading that began before cannot land. */
interface Slot {
  list?: PublishedList | undefined
  reading?: Loading | undefined
}

type Slots = Partial<Record<Kind, Slot>>

/** What a catalogue needs of its pool. */
interface Source extends Pick<Owner, "upstream" | "gateway" | "healthLog"> {
  readonly health: Effect.Effect<Health>
  find(caller: Caller): Instance | undefined
  use<A, E>(caller: Caller, work: Work<A, E, never>): Effect.Effect<A, E | McpError.McpError>
}

export class Catalogue {
  private slots = new WeakMap<Instance, Recent<string, Slots>>()
  /** The last lists read for each profile, which stand in while the server is slow or down. */
  private readonly remembered = new Recent<string, Partial<Record<Kind, PublishedList>>>(maxProfiles)
  /** For each profile, the lists that its clients may hold an old copy of, without the server knowing. */
  private readonly owed = new Recent<string, Set<Kind>>(maxProfiles)
  private readonly published = new Map<Kind, { readonly answer: string; readonly list: PublishedList }>()
  private readonly outputSchemas = new OutputSchemas()
  /** The latest of any instance. Each principal has its own instances, so callers get `lastDescribed`. */
  lastDescription: Description | undefined
  private readonly descriptions = new Recent<string, Description>(maxProfiles)
  /** Since when the server has kept somebody waiting. It holds the others up once, and not for every request. */
  private lateSince: number | undefined

  constructor(private readonly pool: Source) {}

  /** The caller's list, if it has been read and has not changed since. */
  peek(caller: Caller, kind: Kind): PublishedList | undefined {
    const instance = this.pool.find(caller)
    return instance && this.slots.get(instance)?.get(profileOf(caller).key)?.[kind]?.list
  }

  /** The caller's tools, if a change since they were read would be known. Why one is withheld may pass unannounced. */
  currentTools(caller: Caller): PublishedList | undefined {
    const list = this.pool.find(caller)?.announcesTools ? this.peek(caller, "tools/list") : undefined
    return list?.withheld === undefined ? list : undefined
  }

  lastKnown(caller: Caller, kind: Kind): PublishedList | undefined {
    return this.peek(caller, kind) ?? this.remembered.get(profileOf(caller).key)?.[kind]
  }

  /** Asks the server, since not all of them announce their changes. */
  read(caller: Caller, kind: Kind, params: JsonObject = {}): Loading {
    return this.pool.use(caller, (instance, client) => this.readFrom(instance, client, profileOf(caller), kind, params))
  }

  /** Like `read`, but it gives what was last known if the server fails or takes longer than `millis`. */
  readWithin(millis: number, caller: Caller, kind: Kind): Effect.Effect<PublishedList | undefined> {
    return this.within(millis, this.read(caller, kind), () => {
      this.owe(profileOf(caller).key, kind)
      return this.lastKnown(caller, kind)
    })
  }

  describe(caller: Caller): Effect.Effect<Description, McpError.McpError> {
    return this.pool.use(caller, (_, client) => Effect.succeed(client.server))
  }

  describeWithin(millis: number, caller: Caller): Effect.Effect<Description | undefined> {
    return this.within(millis, this.describe(caller), () => this.lastDescribed(caller))
  }

  /** What the server last said to this principal. Of what it said to another, only the capabilities carry over. */
  lastDescribed({ principal }: Caller): Description | undefined {
    const latest = this.lastDescription
    return this.descriptions.get(principal) ?? (latest && { capabilities: latest.capabilities })
  }

  invalidate(instance: Instance, changed: ReadonlyArray<Kind>): void {
    for (const slots of this.slots.get(instance)?.values() ?? []) for (const kind of changed) delete slots[kind]
  }

  /** For when the names, the filter or the pins have changed. */
  forget(): void {
    this.slots = new WeakMap()
    this.remembered.clear()
    this.published.clear()
  }

  /** Reads the tools ahead of the first call, and whatever clients were not told or may have changed in a restart. */
  connected(instance: Instance, client: Client.Service, wasDown: boolean): void {
    const profile = profileOf(instance.caller)
    for (const [key, slots] of this.slots.get(instance) ?? []) {
      for (const kind of kinds) if (kind in slots) this.owe(key, kind)
    }
    this.slots.delete(instance)
    this.lastDescription = client.server
    this.descriptions.set(instance.caller.principal, client.server)
    for (const kind of new Set<Kind>(["tools/list", ...(this.owed.get(profile.key) ?? [])])) {
      this.pool.gateway.fork(Effect.ignore(this.readFrom(instance, client, profile, kind, {})))
    }
    if (!wasDown) return
    // What clients of other profiles would be offered is not known until they ask.
    for (const [key, owed] of this.owed) {
      if (key === profile.key) continue
      this.owed.delete(key)
      for (const kind of owed) this.pool.gateway.fork(this.announce(key, kind))
    }
  }

  private owe(key: string, kind: Kind): void {
    this.owed.set(key, (this.owed.get(key) ?? new Set<Kind>()).add(kind))
  }

  private announce(key: string, kind: Kind): Effect.Effect<void> {
    const change = { method: changeOf(kind), params: {} }
    return this.pool.gateway.announce(change, (caller) => profileOf(caller).key === key)
  }

  private within<A>(millis: number, work: Effect.Effect<A, unknown>, otherwise: () => A | undefined) {
    return Effect.suspend(() => {
      const now = this.pool.gateway.now()
      this.lateSince ??= now
      const left = this.lateSince + millis - now
      const inTime = Effect.map(this.pool.health, ({ state }) => {
        if (state === "ready") this.lateSince = undefined
      })
      // It goes on when we stop waiting, so that clients can be told of what it finds.
      const fiber = this.pool.gateway.fork(Effect.tapBoth(work, { onSuccess: () => inTime, onFailure: () => inTime }))
      if (left <= 0) return Effect.succeed(otherwise())
      return Effect.orElseSucceed(Effect.timeout(Fiber.join(fiber), left), otherwise)
    })
  }

  private readFrom(instance: Instance, client: Client.Service, profile: Profile, kind: Kind, params: JsonObject) {
    const views = this.slots.get(instance) ?? new Recent<string, Slots>(maxProfiles)
    const slots = views.get(profile.key) ?? {}
    const slot = slots[kind] ?? {}
    slots[kind] = slot
    this.slots.set(instance, views.set(profile.key, slots))
    if (slot.reading !== undefined) return slot.reading
    const fetched = this.fetch(client, profile, kind, params)
    const reading = (instance.roots?.without(fetched) ?? fetched).pipe(
      Effect.mapError((failure) => {
        // A connection that has ended is reported as that.
        if (failure._tag === "McpError" || (failure.reason !== "Lost" && failure.reason !== "Unreachable")) {
          this.pool.healthLog.report(kind, [`${kind} failed: ${this.pool.healthLog.conceal(failure.message)}`])
        }
        return failure._tag === "McpError" ? failure : McpError.unavailable(instance.unanswered(client, failure))
      }),
      Effect.tap((list) => {
        instance.answered()
        slot.list = list
        return this.remember(profile, kind, list)
      })
    )
    const fiber = this.pool.gateway.fork(reading)
    slot.reading = Fiber.join(fiber)
    fiber.addObserver(() => {
      slot.reading = undefined
    })
    return Fiber.join(fiber)
  }

  private fetch(client: Client.Service, { capabilities }: Profile, method: Kind, params: JsonObject) {
    const options = { capabilities, timeout: startupTimeoutOf(this.pool.upstream) }
    const nothing = Effect.succeed<Pages>({ pages: [] })
    const reading =
      familyOf(method) in client.server.capabilities || method === "tools/list"
        ? readPages(method, (page) => client.send({ method, params: { ...params, ...page } }, options))
        : nothing
    const isMissing = (failure: Client.Failure) =>
      failure._tag === "McpError" && failure.code === McpError.Code.MethodNotFound
    return Effect.gen(this, function* () {
      const read = yield* Effect.catchIf(reading, isMissing, () => nothing)
      const list = yield* this.publish(method, read)
      const pins = method === "tools/list" ? this.pool.gateway.pins() : undefined
      return pins === undefined ? list : yield* withholdUnaccepted(pins, this.pool.upstream.name, list)
    })
  }

  /** Most answers are the same as the last, and need not be checked and mended again. */
  private publish(kind: Kind, read: Pages): Effect.Effect<PublishedList> {
    const answer = printJson(read)
    const last = this.published.get(kind)
    if (last?.answer === answer) return Effect.succeed(last.list)
    const isAggregated = !this.pool.gateway.fronts
    const items = isAggregated ? read.pages.flatMap((page) => itemsOf(page, listingOf(kind))) : []
    return Effect.map(this.outputSchemas.checkFor(items), (checkOutput) => {
      // By the names and the filter in force now, which a reload may have changed during the reading.
      const list = publish(this.pool.upstream, kind, read, { isAggregated, checkOutput })
      this.published.set(kind, { answer, list })
      return list
    })
  }

  private remember({ key }: Profile, kind: Kind, list: PublishedList): Effect.Effect<void> {
    const { healthLog } = this.pool
    const before = this.remembered.get(key)
    this.remembered.set(key, { ...before, [kind]: list })
    healthLog.report(kind, list.problems.map(healthLog.conceal))
    if (kind === "tools/list") healthLog.note({ tools: list.entries.size })
    const isNews = this.owed.get(key)?.delete(kind) && !sameItems(kind, before?.[kind], list)
    return isNews ? this.announce(key, kind) : Effect.void
  }
}
