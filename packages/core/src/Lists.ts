import type * as Mcp from "@signalbox/protocol/Mcp"
import { type Listing, listings } from "@signalbox/protocol/Method"
import { type JsonObject, objectsIn } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"

const maxPages = 1000
/** Pages in a row that only repeat earlier items, under cursors that keep changing. */
const maxRepeats = 3

export const itemsOf = (page: Mcp.Result, listing: Listing): ReadonlyArray<JsonObject> => objectsIn(page[listing.items])

export interface Pages {
  readonly pages: ReadonlyArray<Mcp.Result>
  /** Why the reading stopped before a last page, if it did. */
  readonly problem?: string | undefined
}

/** Follows `nextCursor` to the last page. If the pages loop, never end or meet a refusal, it keeps those that it has. */
export const readPages = <E extends { readonly _tag: string; readonly message: string }, R>(
  method: string,
  read: (params: JsonObject) => Effect.Effect<Mcp.Result, E, R>
): Effect.Effect<Pages, E, R> =>
  Effect.gen(function* () {
    const listing = listings.get(method) as Listing
    const pages = [yield* read({})]
    const keys = new Set<unknown>()
    const cursors = new Set<string>()
    let useful = 0
    let repeats = 0
    const stop = (why: string): Pages => ({
      pages: pages.slice(0, Math.max(useful, 1)),
      problem: `Its ${listing.items} may be incomplete: ${why}.`
    })
    while (true) {
      const page = pages.at(-1) as Mcp.Result
      const cursor = page.nextCursor
      if (typeof cursor !== "string") return { pages }

      const items = itemsOf(page, listing)
      const known = keys.size
      for (const item of items) keys.add(item[listing.key])
      const isNew = keys.size > known
      if (isNew) [useful, repeats] = [pages.length, 0]
      else if (items.length > 0) repeats++
      if (!isNew && (cursors.has(cursor) || repeats === maxRepeats)) return stop('"nextCursor" leads in a circle')
      if (pages.length === maxPages) return stop(`the list has more than ${maxPages} pages`)

      cursors.add(cursor)
      const next = yield* Effect.either(read({ cursor }))
      if (Either.isRight(next)) pages.push(next.right)
      else if (next.left._tag !== "McpError") return yield* Effect.fail(next.left)
      else return stop(`page ${pages.length + 1} was refused (${next.left.message.slice(0, 200)})`)
    }
  })

/** The pages, with any problem logged. `source` names who listed them. */
export const logged = (source: string, { pages, problem }: Pages): Effect.Effect<ReadonlyArray<Mcp.Result>> =>
  problem === undefined ? Effect.succeed(pages) : Effect.as(Effect.logWarning(`${source}: ${problem}`), pages)

/** Clients refuse a list whose time to live is not a whole number from 0 up. */
const ttlOf = ({ ttlMs }: Mcp.Result): number =>
  typeof ttlMs === "number" && ttlMs > 0 ? Math.min(Math.floor(ttlMs), Number.MAX_SAFE_INTEGER) : 0

/** Joins pages into one that can be cached no longer, and no more widely, than any of them. */
export const joinPages = (pages: ReadonlyArray<Mcp.Result>, listing: Listing): Mcp.Result => {
  const { nextCursor: _, ...others }: Mcp.Result = Object.assign({}, ...pages)
  const ttls = pages.map(ttlOf)
  return {
    ...others,
    [listing.items]: pages.flatMap((page) => itemsOf(page, listing)),
    ttlMs: pages.length === 0 ? 0 : Math.min(...ttls),
    cacheScope: pages.length > 0 && pages.every((page) => page.cacheScope === "public") ? "public" : "private"
  }
}
