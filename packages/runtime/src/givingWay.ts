/** A name that Signalbox took after its first release may already be a server's, whose clients must still reach it. */
import type * as Handler from "@signalbox/core/Handler"
import { itemsOf } from "@signalbox/core/Lists"
import type * as Gateway from "@signalbox/gateway/Gateway"
import type * as Mcp from "@signalbox/protocol/Mcp"
import { listings } from "@signalbox/protocol/Method"
import { objectOrEmpty } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"

const laterName = "review"

/** The list that a request concerns, if it reads that list or uses the name in it. */
const listConcerned = ({ method, params }: Mcp.Request): "tools/list" | "prompts/list" | undefined => {
  if (method === "tools/list" || method === "prompts/list") return method
  const { name } = method === "completion/complete" ? objectOrEmpty(params.ref) : params
  if (name !== laterName) return undefined
  return method === "tools/call" ? "tools/list" : "prompts/list"
}

/** Signalbox's own tools and prompts, less `review` where a server without a prefix has one. */
export const givingWay = (own: Handler.Service, servers: Gateway.Service): Handler.Service => ({
  ...own,
  route: (request, caller) => {
    const kind = listConcerned(request)
    if (kind === undefined) return own.route(request, caller)
    const isTaken = servers.hasUnprefixed(caller, kind, laterName)
    const listing = listings.get(request.method)
    if (listing === undefined) {
      return Effect.flatMap(isTaken, (taken) => (taken ? Effect.succeed(undefined) : own.route(request, caller)))
    }
    const without = (list: Mcp.Result, taken: boolean): Mcp.Result =>
      taken ? { ...list, [listing.items]: itemsOf(list, listing).filter(({ name }) => name !== laterName) } : list
    return Effect.map(
      own.route(request, caller),
      (route) => route && { ...route, run: Effect.zipWith(route.run, isTaken, without) }
    )
  }
})
