import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { type Listing, listings } from "@signalbox/protocol/Method"
import { asText } from "@signalbox/shared/Json"
import { didYouMean } from "@signalbox/shared/Suggest"
import * as Effect from "effect/Effect"
import type { Caller } from "../../Call.js"
import type * as Handler from "../../Handler.js"
import { itemsOf } from "../../Lists.js"
import type { Router } from "./Message.js"

const unknownName = (handler: Handler.Service, caller: Caller, kind: "tool" | "prompt", name: unknown) => {
  if (typeof name !== "string") return Effect.fail(McpError.invalidParams(`"name" must be the name of a ${kind}`))
  const method = `${kind}s/list`
  return handler.route({ method, params: {} }, caller).pipe(
    Effect.flatMap((route) => route?.run ?? Effect.succeed({})),
    Effect.map((list) => itemsOf(list, listings.get(method) as Listing).map((item) => asText(item.name))),
    Effect.orElseSucceed((): ReadonlyArray<string> => []),
    Effect.flatMap((names) =>
      McpError.invalidParams(`Unknown ${kind} '${name.slice(0, 200)}'.${didYouMean(name, names)}`)
    )
  )
}

/** The answer when the Handler does not claim a request. */
const unclaimed = (handler: Handler.Service, caller: Caller, { method, params }: Mcp.Request): Handler.Route["run"] => {
  const listing = listings.get(method)
  // Clients probe for lists whatever the capabilities say.
  if (listing !== undefined) return Effect.succeed({ [listing.items]: [] })
  switch (method) {
    case "server/discover":
      return handler.describe(caller)
    case "tools/call":
      return unknownName(handler, caller, "tool", params.name)
    case "prompts/get":
      return unknownName(handler, caller, "prompt", params.name)
    case "resources/read":
      return typeof params.uri === "string"
        ? McpError.resourceNotFound(params.uri)
        : McpError.invalidParams('"uri" must be the URI of a resource')
    case "completion/complete":
      return McpError.invalidParams('"ref" must name a prompt or a resource template of this server')
    default:
      return McpError.methodNotFound(method)
  }
}

/** Every request gets a route, if only to an error, so that a rule can still mock a tool that is missing or down. */
export const routerOf =
  (handler: Handler.Service, caller: Caller): Router =>
  (request) =>
    Effect.matchEffect(handler.route(request, caller), {
      onSuccess: (route) =>
        Effect.succeed(route ?? { request, run: Effect.suspend(() => unclaimed(handler, caller, request)) }),
      onFailure: (error) => Effect.succeed({ request, run: Effect.fail(error) })
    })

/** For a request that has one place to go. */
export const routerTo =
  (run: (request: Mcp.Request) => Handler.Route["run"], server?: string): Router =>
  (request) =>
    Effect.succeed({ request, server, run: Effect.suspend(() => run(request)) })
