import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { type Listing, listings } from "@signalbox/protocol/Method"
import { isObject, type JsonObject } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import type { Caller } from "./Call.js"
import type * as Handler from "./Handler.js"
import { itemsOf, joinPages, logged, readPages } from "./Lists.js"

/** Everything that either side declares. */
export const unionOfCapabilities = (a: JsonObject, b: JsonObject): JsonObject =>
  Object.fromEntries(
    Object.entries({ ...a, ...b }).map(([key, value]) => {
      const first = a[key]
      return [key, isObject(first) && isObject(value) ? unionOfCapabilities(first, value) : first || value]
    })
  )

const joinDescriptions = (descriptions: ReadonlyArray<Handler.Description>): Handler.Description => ({
  capabilities: descriptions.map((each): JsonObject => each.capabilities).reduce(unionOfCapabilities, {}),
  instructions: descriptions.flatMap((each) => each.instructions ?? []).join("\n\n") || undefined
})

const withoutShadowed = Effect.fnUntraced(function* (list: Mcp.Result, listing: Listing) {
  const firsts = new Map<unknown, JsonObject>()
  for (const item of itemsOf(list, listing)) {
    const key = item[listing.key]
    if (!firsts.has(key)) firsts.set(key, item)
    else yield* Effect.logWarning(`Two ${listing.items} are called ${JSON.stringify(key)}; only the first is served`)
  }
  return { ...list, [listing.items]: [...firsts.values()] }
})

export const mergeHandlers = (handlers: ReadonlyArray<Handler.Service>): Handler.Service => {
  const all = <A, E, R>(use: (handler: Handler.Service) => Effect.Effect<A, E, R>) =>
    Effect.forEach(handlers, use, { concurrency: "unbounded" })

  const listAll = ({ method, params }: Mcp.Request, caller: Caller, listing: Listing) =>
    params.cursor !== undefined
      ? Effect.fail(McpError.invalidParams("Invalid cursor: this list has one page"))
      : all((handler) =>
          readPages(method, (page) =>
            Effect.flatMap(
              handler.route({ method, params: { ...params, ...page } }, caller),
              (route) => route?.run ?? Effect.succeed({})
            )
          ).pipe(Effect.flatMap((read) => logged("A Handler", read)))
        ).pipe(
          Effect.map((pages) => pages.flat().filter((page) => listing.items in page)),
          Effect.flatMap((pages) => withoutShadowed(joinPages(pages, listing), listing))
        )

  const firstRoute = (request: Mcp.Request, caller: Caller, from: number): ReturnType<Handler.Service["route"]> => {
    const handler = handlers[from]
    if (handler === undefined) return Effect.succeed(undefined)
    return Effect.flatMap(handler.route(request, caller), (route) =>
      route === undefined ? firstRoute(request, caller, from + 1) : Effect.succeed(route)
    )
  }

  return {
    describe: (caller) =>
      Effect.map(
        all((handler) => handler.describe(caller)),
        joinDescriptions
      ),
    route: (request, caller) => {
      const listing = listings.get(request.method)
      if (listing === undefined) return firstRoute(request, caller, 0)
      return Effect.succeed({ request, run: Effect.suspend(() => listAll(request, caller, listing)) })
    },
    listen: (filter, caller, deliver) =>
      Effect.forEach(handlers, (handler) => handler.listen(filter, caller, deliver), { discard: true }),
    notify: (notification, caller) =>
      Effect.forEach(handlers, (handler) => handler.notify(notification, caller), { discard: true })
  }
}
