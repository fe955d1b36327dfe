/** A Handler that serves other MCP servers: many under prefixed names, or one as it is. */

import { isDeepStrictEqual } from "node:util"
import type { Caller } from "@signalbox/core/Call"
import * as Handler from "@signalbox/core/Handler"
import { Subscribers } from "@signalbox/core/Subscribers"
import { TokenStore } from "@signalbox/core/TokenStore"
import type { JsonObject } from "@signalbox/shared/Json"
import * as TimeSpan from "@signalbox/shared/TimeSpan"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as FiberHandle from "effect/FiberHandle"
import * as FiberSet from "effect/FiberSet"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import type { Health } from "./Health.js"
import { ChangeSignal } from "./internal/ChangeSignal.js"
import { Directory } from "./internal/Directory.js"
import { describeAll, describeProxied } from "./internal/describe.js"
import type { GatewayContext } from "./internal/GatewayContext.js"
import { nobody, Pool } from "./internal/Pool.js"
import { changeOf, kinds } from "./internal/PublishedList.js"
import { Router } from "./internal/Router.js"
import { routeWithSearch } from "./internal/search.js"
import { subscribe } from "./internal/subscriptions.js"
import type { Upstream } from "./Upstream.js"

/** @internal Knows which definitions of tools a person has accepted. */
export interface Pins {
  /** Of these definitions, by the server's own names, those that nobody has accepted. */
  withheld(
    server: string,
    tools: ReadonlyMap<string, JsonObject>
  ): Effect.Effect<ReadonlySet<string>, { readonly message: string }>
  /** Emits when the answer may have changed. */
  readonly changes: Stream.Stream<void, unknown>
  /** The command with which a person reviews what is withheld. */
  readonly command: string
}

export interface Settings {
  /** Where two without a prefix have the same name for something, the earlier is served. */
  readonly upstreams: ReadonlyArray<Upstream>
  /** List only `find_tools` and `call_tool`. */
  readonly findTools?: boolean | undefined
  /** How long a list waits for a slow server before it goes out without it. Four seconds by default. */
  readonly listWait?: TimeSpan.TimeSpan | undefined
  /** @internal Serve only the tools that these accept. */
  readonly pins?: Pins | undefined
  /** @internal Start each new or changed server at once, and not only those that had failed. */
  readonly checksChanges?: boolean | undefined
}

export interface Options extends Settings {
  /** Pass for the first upstream: its identity, capabilities and names, and any method. The others are not served. */
  readonly front?: boolean | undefined
  /** The largest message taken from an upstream. 32 MiB by default. */
  readonly maxMessageBytes?: number | undefined
}

export interface Service extends Handler.Service {
  /**
   * Replaces the settings and tells the clients. Calls in flight finish, and unchanged servers keep running. A failed
   * server whose command or address has changed is tried at once.
   */
  configure(settings: Settings): Effect.Effect<void>
  readonly health: Effect.Effect<ReadonlyArray<Health>>
  /** @internal Gives an Effect that returns once the health may have changed from what it is now. */
  readonly watchHealth: Effect.Effect<Effect.Effect<void>>
  /** @internal Whether a server without a prefix has a tool or a prompt of this name. */
  hasUnprefixed(caller: Caller, kind: "tools/list" | "prompts/list", name: string): Effect.Effect<boolean>
  /** Starts every upstream without waiting for a client, and tells how each is once it has listed or failed. */
  readonly check: Effect.Effect<ReadonlyArray<Health>>
}

export class Gateway extends Context.Tag("signalbox/Gateway")<Gateway, Service>() {}

/** Whether the instances of one can serve the other. */
const runsAlike = (a: Upstream, b: Upstream): boolean =>
  isDeepStrictEqual([a.target, a.revision, a.isolate], [b.target, b.revision, b.isolate])

const rearrange = (before: Directory, upstreams: ReadonlyArray<Upstream>, gateway: GatewayContext) => {
  const pools = upstreams.map((upstream) => {
    const pool = before.named(upstream.name)
    if (pool === undefined || !runsAlike(pool.upstream, upstream)) return new Pool(upstream, gateway)
    if (!isDeepStrictEqual(pool.upstream, upstream)) pool.reconfigure(upstream)
    return pool
  })
  for (const pool of before.pools) if (!pools.includes(pool)) pool.retire()
  return pools
}

/** Starts a server that no client has asked for, so that its health tells whether it works. */
const tryOut = (pool: Pool): Effect.Effect<void> => Effect.ignore(pool.catalogue.read(nobody, "tools/list"))

/**
 * The Gateway of `layer`. Nothing starts until a client needs it, so that each server is told that client's
 * capabilities.
 *
 * @example
 * import { Effect } from "effect"
 * import { Gateway } from "signalbox/gateway"
 *
 * const health = Effect.gen(function* () {
 *   const gateway = yield* Gateway.make({ upstreams: [{ name: "db", target: { command: "db-server" } }] })
 *   return yield* gateway.check
 * }).pipe(Effect.scoped)
 */
export const make = (options: Options): Effect.Effect<Service, never, Scope.Scope> =>
  Effect.gen(function* () {
    const run = yield* FiberSet.makeRuntime<never>()
    const clock = yield* Effect.clock
    const router = new Router(options.front === true)
    const subscribers = new Subscribers<Caller>()
    const healthChanged = new ChangeSignal()
    const pinWatcher = yield* FiberHandle.make()
    let pins: Pins | undefined
    const context: GatewayContext = {
      fronts: options.front === true,
      pins: () => pins,
      fork: (work) => run(Effect.interruptible(work)),
      now: () => clock.unsafeCurrentTimeMillis(),
      maxMessageBytes: options.maxMessageBytes,
      tokens: Option.getOrUndefined(yield* Effect.serviceOption(TokenStore)),
      healthChanged: () => healthChanged.fire(),
      announce: (notification, concerns) => subscribers.publish(notification, concerns)
    }
    let searches = false

    const forgetLists = () => {
      for (const pool of router.directory.pools) pool.catalogue.forget()
    }

    const followPins = (next: Pins | undefined): Effect.Effect<unknown> => {
      if (next === pins) return Effect.void
      pins = next
      forgetLists()
      if (next === undefined) return FiberHandle.clear(pinWatcher)
      const announce = () => {
        forgetLists()
        return subscribers.publish({ method: changeOf("tools/list"), params: {} })
      }
      const watch = Effect.retry(Stream.runForEach(next.changes, announce), Schedule.spaced("5 seconds"))
      return FiberHandle.run(pinWatcher, Effect.interruptible(watch))
    }

    /** A tool that is accepted changes the list, whether or not its server ever does. */
    const withListChanges = (said: Handler.Description): Handler.Description =>
      pins === undefined || said.capabilities.tools === undefined
        ? said
        : { ...said, capabilities: { ...said.capabilities, tools: { ...said.capabilities.tools, listChanged: true } } }

    const configure = ({
      upstreams,
      findTools = false,
      listWait = "4 seconds",
      pins: wanted,
      checksChanges
    }: Settings) =>
      Effect.suspend(() => {
        const before = router.directory
        const served = options.front ? upstreams.slice(0, 1).map((only) => ({ ...only, prefix: false })) : upstreams
        router.directory = new Directory(rearrange(router.directory, served, context), TimeSpan.toMillis(listWait))
        for (const pool of router.directory.pools.filter((each) => !before.pools.includes(each))) {
          const hadFailed = before.named(pool.upstream.name)?.healthLog.current.error !== undefined
          if (checksChanges || hadFailed) context.fork(tryOut(pool))
        }
        searches = findTools && served.length > 0
        healthChanged.fire()
        const changes = new Set(kinds.map(changeOf))
        const announce = Effect.forEach(changes, (method) => subscribers.publish({ method, params: {} }))
        return Effect.all([followPins(wanted), announce], { discard: true })
      })

    const health = Effect.suspend(() => Effect.forEach(router.directory.pools, (pool) => pool.health))
    const everyPool = <A, E>(use: (pool: Pool) => Effect.Effect<A, E>) =>
      Effect.suspend(() => Effect.forEach(router.directory.pools, use, { concurrency: "unbounded", discard: true }))

    yield* configure(options)

    return {
      describe: (caller) =>
        Effect.suspend(() =>
          router.proxied === undefined
            ? describeAll(router.directory, caller, searches)
            : Effect.map(describeProxied(router.proxied, caller), withListChanges)
        ),
      route: (request, caller) =>
        Effect.suspend(() => (searches ? routeWithSearch(router, request, caller) : router.route(request, caller))),
      listen: (filter, caller, deliver) =>
        Effect.andThen(subscribers.add(filter, deliver, caller), subscribe(router, filter, caller, deliver)),
      notify: (notification, caller) => everyPool((pool) => pool.find(caller)?.notify(notification) ?? Effect.void),
      configure,
      health,
      watchHealth: Effect.sync(() => healthChanged.next()),
      hasUnprefixed: (caller, kind, name) => Effect.suspend(() => router.directory.hasUnprefixed(caller, kind, name)),
      check: everyPool((pool) =>
        Effect.forEach(kinds, (kind) => Effect.ignore(pool.catalogue.read(nobody, kind)), { concurrency: "unbounded" })
      ).pipe(
        Effect.map(() => router.directory.reportCollisions(nobody)),
        Effect.andThen(health)
      )
    }
  })

/**
 * Provides the Gateway, both as itself and as the Server's Handler.
 *
 * @example
 * import { Gateway } from "signalbox/gateway"
 *
 * const handler = Gateway.layer({
 *   upstreams: [
 *     { name: "db", target: { command: "db-server", args: ["--read-only"] } },
 *     { name: "docs", target: { url: "https://docs.example.com/mcp" } }
 *   ]
 * })
 */
export const layer = (options: Options): Layer.Layer<Gateway | Handler.Handler> =>
  Layer.scopedContext(
    Effect.map(make(options), (gateway) => Context.make(Gateway, gateway).pipe(Context.add(Handler.Handler, gateway)))
  )
