/** The upstreams in force, and which of them owns a name or a URI. */
import type { Caller } from "@signalbox/core/Call"
import { joinPages } from "@signalbox/core/Lists"
import type * as Mcp from "@signalbox/protocol/Mcp"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { prefixesOf, prefixOf } from "../Names.js"
import { AggregatedTools } from "./AggregatedTools.js"
import { pageOf, renamedForPages, showsApps } from "./apps.js"
import type { Pool } from "./Pool.js"
import { type Entry, fitsTemplate, type Kind, kinds, listingOf, type PublishedList, quoted } from "./PublishedList.js"

export interface Found {
  readonly pool: Pool
  /** Absent when the server has not listed it. */
  readonly entry?: Entry | undefined
  /** Why the server could not be asked for its list, or why the name is withheld. */
  readonly trouble?: string | undefined
}

export interface Listed {
  readonly pool: Pool
  readonly entry: Entry
}

export interface View {
  /** The list goes to a model and not to the caller, so it has no tool that is meant for pages only. */
  readonly isForModel?: boolean | undefined
  readonly shows?: ((pool: Pool, item: JsonObject) => boolean) | undefined
}

type Lists = ReadonlyArray<readonly [Pool, PublishedList | undefined]>

const isPrefixed = (pool: Pool): boolean => pool.upstream.prefix !== false

const firstWith = (lists: Lists, key: string): Found | undefined => {
  const [pool, list] = lists.find(([, each]) => each?.entries.has(key)) ?? []
  return pool && { pool, entry: list?.entries.get(key) }
}

const schemeOf = (uri: string): string => uri.slice(0, uri.indexOf(":") + 1)

const sole = (pools: ReadonlyArray<Pool>): Pool | undefined => (new Set(pools).size === 1 ? pools[0] : undefined)

export class Directory {
  private readonly byName: ReadonlyMap<string, Pool>
  private readonly byPrefix = new Map<string, Array<Pool>>()
  private readonly unprefixed: ReadonlyArray<Pool>

  constructor(
    readonly pools: ReadonlyArray<Pool>,
    /** How long one upstream may hold up an answer that concerns the others too. */
    readonly patienceMillis: number
  ) {
    this.byName = new Map(pools.map((pool) => [pool.upstream.name, pool]))
    this.unprefixed = pools.filter((pool) => !isPrefixed(pool))
    for (const pool of pools.filter(isPrefixed)) {
      for (const prefix of prefixesOf(pool.upstream.name)) {
        this.byPrefix.set(prefix, [...(this.byPrefix.get(prefix) ?? []), pool])
      }
    }
  }

  named(server: string): Pool | undefined {
    return this.byName.get(server)
  }

  /** The owner of a tool or a prompt: the server of its prefix, or else the first without one that lists it. */
  owner(caller: Caller, kind: Kind, name: string): Effect.Effect<Found | undefined> {
    const prefixed = this.byPrefix.get(prefixOf(name)) ?? []
    for (const pool of prefixed.length > 0 ? prefixed : this.unprefixed) {
      const list = pool.catalogue.peek(caller, kind)
      if (list === undefined) break
      const entry = list.entries.get(name)
      if (entry !== undefined) return Effect.succeed({ pool, entry })
    }
    return Effect.gen(this, function* () {
      const asked = yield* this.askInFull(prefixed, caller, kind, name)
      if (asked?.entry !== undefined) return asked
      const prompt = this.unprefixed.length > 1 ? yield* this.lists(this.unprefixed, caller, kind, true) : []
      return firstWith(prompt, name) ?? (yield* this.askInFull(this.unprefixed, caller, kind, name)) ?? asked
    })
  }

  /** Whether a server without a prefix lists this name. One that is slow to start counts as not listing it. */
  hasUnprefixed(caller: Caller, kind: Kind, name: string): Effect.Effect<boolean> {
    return Effect.map(this.lists(this.unprefixed, caller, kind, true), (lists) => firstWith(lists, name) !== undefined)
  }

  /** The tools that an App's page may mean by this name, which is their own and not the published one. */
  meantByPages(caller: Caller, name: string): Effect.Effect<ReadonlyArray<Listed>> {
    return Effect.map(this.lists(this.pools, caller, "tools/list", true), (lists) =>
      lists.flatMap(([pool, list]) =>
        renamedForPages(list).flatMap((entry) => (entry.own === name ? { pool, entry } : []))
      )
    )
  }

  /** The first server with a tool whose page this is. */
  private pageOwner(caller: Caller, uri: string): Effect.Effect<Pool | undefined> {
    const hasPage = (list: PublishedList | undefined) =>
      [...(list?.entries.values() ?? [])].some(({ item }) => pageOf(item) === uri)
    return Effect.map(
      this.lists(this.pools, caller, "tools/list", true),
      (lists) => lists.find(([, list]) => hasPage(list))?.[0]
    )
  }

  /** The owner of a resource, or of a template. URIs are never changed, since they also appear inside results. */
  resourceOwner(caller: Caller, uri: string, linkedBy: Pool | undefined): Effect.Effect<Pool | undefined> {
    const search = Effect.fnUntraced(function* (directory: Directory, mayBeOld: boolean) {
      const lists = (kind: Kind) => directory.lists(directory.pools, caller, kind, mayBeOld)
      const [resources, templates] = yield* Effect.all([lists("resources/list"), lists("resources/templates/list")], {
        concurrency: 2
      })
      const all = [...resources, ...templates]
      const fitting = () => templates.find(([, list]) => list !== undefined && fitsTemplate(list, uri))?.[0]
      return { all, pool: firstWith(all, uri)?.pool ?? linkedBy ?? fitting() }
    })
    return Effect.gen(this, function* () {
      const app = uri.startsWith("ui://") ? yield* this.pageOwner(caller, uri) : undefined
      if (app !== undefined) return app
      const known = yield* search(this, true)
      const { all, pool } = known.pool === undefined ? yield* search(this, false) : known
      const having = (test: (key: string) => boolean) =>
        sole(all.flatMap(([each, list]) => ([...(list?.entries.keys() ?? [])].some(test) ? [each] : [])))
      const offering = this.pools.filter((each) => each.catalogue.lastDescription?.capabilities.resources)
      return pool ?? having((key) => schemeOf(key) === schemeOf(uri)) ?? sole(offering)
    })
  }

  /** One page with everything, in the order of the config. */
  list(caller: Caller, kind: Kind, { isForModel = false, shows = () => true }: View = {}): Effect.Effect<Mcp.Result> {
    return Effect.map(this.lists(this.pools, caller, kind, false), (lists) => {
      const listing = listingOf(kind)
      const pages = this.aggregate(lists, kind, showsApps(caller) && !isForModel).map(({ pool, list, items }) => ({
        ttlMs: list?.page.ttlMs,
        cacheScope: list?.page.cacheScope,
        [listing.items]: items.filter((item) => shows(pool, item))
      }))
      return joinPages(pages, listing)
    })
  }

  /** The tools that a model may call. A server that would have told of a change is not asked again. */
  searchable(caller: Caller): Effect.Effect<ReadonlyArray<Mcp.Tool>> {
    const toolsOf = (pool: Pool): Effect.Effect<Lists> => {
      const current = pool.catalogue.currentTools(caller)
      return current === undefined ? this.lists([pool], caller, "tools/list", false) : Effect.succeed([[pool, current]])
    }
    return Effect.map(Effect.forEach(this.pools, toolsOf, { concurrency: "unbounded" }), (lists) =>
      this.aggregate(lists.flat(), "tools/list", false).flatMap(({ items }) => items as ReadonlyArray<Mcp.Tool>)
    )
  }

  /** Looks only at what has been read, so it starts nothing. */
  reportCollisions(caller: Caller): void {
    for (const kind of kinds) {
      const lists = this.pools.map((pool) => [pool, pool.catalogue.lastKnown(caller, kind)] as const)
      this.aggregate(lists, kind, false)
    }
  }

  /** What each server adds to the aggregated list. What it loses there is reported. */
  private aggregate(lists: Lists, kind: Kind, withApps: boolean) {
    const owners = this.settleCollisions(lists, kind)
    const aggregated = kind === "tools/list" ? new AggregatedTools(new Set(owners.keys()), withApps) : undefined
    return lists.map(([pool, list]) => {
      const served = [...(list?.entries ?? [])].filter(([key]) => owners.get(key) === pool).map(([, { item }]) => item)
      if (aggregated === undefined) return { pool, list, items: served }
      const { tools, problems } = aggregated.add(pool.upstream.name, list, served)
      pool.healthLog.report("output schemas", problems)
      return { pool, list, items: tools }
    })
  }

  private settleCollisions(lists: Lists, kind: Kind): ReadonlyMap<string, Pool> {
    const { items, key: field } = listingOf(kind)
    const rank = ([pool]: Lists[number]) => (field === "name" && !isPrefixed(pool) ? 1 : 0)
    const owners = new Map<string, Pool>()
    for (const [pool, list] of lists.toSorted((a, b) => rank(a) - rank(b))) {
      const collisions: Array<string> = []
      for (const key of list?.entries.keys() ?? []) {
        const owner = owners.get(key)
        if (owner === undefined) owners.set(key, pool)
        else
          collisions.push(
            `${quoted(key)} collides with one of the ${items} of '${owner.upstream.name}', and is hidden.`
          )
      }
      pool.healthLog.report(`${kind} collisions`, collisions)
    }
    return owners
  }

  private lists(pools: ReadonlyArray<Pool>, caller: Caller, kind: Kind, mayBeOld: boolean): Effect.Effect<Lists> {
    const listOf = ({ catalogue }: Pool) => {
      const known = mayBeOld ? catalogue.peek(caller, kind) : undefined
      return known === undefined ? catalogue.readWithin(this.patienceMillis, caller, kind) : Effect.succeed(known)
    }
    return Effect.forEach(pools, (pool) => Effect.map(listOf(pool), (list) => [pool, list] as const), {
      concurrency: "unbounded"
    })
  }

  /** Waits for each in turn, however long it takes to start. Failing an owner, names the first that is down. */
  private askInFull(pools: ReadonlyArray<Pool>, caller: Caller, kind: Kind, name: string) {
    return Effect.gen(function* () {
      let down: Found | undefined
      for (const pool of pools) {
        const read = yield* Effect.either(pool.catalogue.read(caller, kind))
        const entry = Either.getOrElse(read, () => pool.catalogue.lastKnown(caller, kind))?.entries.get(name)
        if (entry !== undefined) return { pool, entry } satisfies Found as Found
        if (Either.isLeft(read)) down ??= { pool, trouble: read.left.message }
        else if (read.right.withheld?.names.has(name)) {
          down ??= { pool, trouble: `The tool ${quoted(name)} is withheld ${read.right.withheld.why} It did not run.` }
        }
      }
      return down
    })
  }
}
