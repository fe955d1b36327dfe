import { isObject, type JsonObject } from "@signalbox/protocol/internal/Json"
import type { Listing } from "@signalbox/protocol/internal/Method"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"

const maxPages = 1000

export const itemsOf = (page: Mcp.Result, listing: Listing): ReadonlyArray<JsonObject> => {
  const items = page[listing.items]
  return Array.isArray(items) ? items.filter(isObject) : []
}

/** Follows `nextCursor` to the last page. */
export const readPages = <E, R>(
  read: (params: JsonObject) => Effect.Effect<Mcp.Result, E, R>
): Effect.Effect<ReadonlyArray<Mcp.Result>, E | McpError.McpError, R> =>
  Effect.gen(function* () {
    const pages = [yield* read({})]
    for (let cursor = pages[0]?.nextCursor; typeof cursor === "string"; cursor = pages.at(-1)?.nextCursor) {
      if (pages.length === maxPages) return yield* McpError.internal(`The list has more than ${maxPages} pages`)
      pages.push(yield* read({ cursor }))
    }
    return pages
  })

/** Joins pages into one that can be cached no longer, and no more widely, than any of them. */
export const joinPages = (pages: ReadonlyArray<Mcp.Result>, listing: Listing): Mcp.Result => {
  const { nextCursor: _, ...others }: Mcp.Result = Object.assign({}, ...pages)
  const ttls = pages.map((page) => (typeof page.ttlMs === "number" ? page.ttlMs : 0))
  return {
    ...others,
    [listing.items]: pages.flatMap((page) => itemsOf(page, listing)),
    ttlMs: pages.length === 0 ? 0 : Math.min(...ttls),
    cacheScope: pages.length > 0 && pages.every((page) => page.cacheScope === "public") ? "public" : "private"
  }
}
