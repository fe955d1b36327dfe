import * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Scope from "effect/Scope"
import type { Caller } from "../../Call.js"
import type { Deliver } from "../../Handler.js"
import type { Requestor } from "../pipeline/Requestor.js"
import { routerTo } from "../pipeline/routing.js"
import type { Host } from "./Host.js"

export const maxSubscriptions = 1000

export const tooManySubscriptions = (): McpError.McpError =>
  McpError.invalidParams(`A client may subscribe to ${maxSubscriptions} resources at most`)

const isFilter = Schema.is(Mcp.SubscriptionFilter)

/** Listens to the Handler, and takes each change through the pipeline on its way to the client. */
export const listen = (
  host: Host,
  filter: Mcp.SubscriptionFilter,
  caller: Caller,
  deliver: Deliver
): Effect.Effect<void, McpError.McpError, Scope.Scope> =>
  host.handler.listen(filter, caller, (change) =>
    // On a fiber of its own, so that a change that is paused for one client holds up no other.
    Effect.sync(() => host.fork(host.pipeline.notification(change, { caller, direction: "server-to-client" }, deliver)))
  )

/** A client's wish to listen, which is a request like any other. Returns the filter as the interceptors left it. */
export const subscribe = (
  host: Host,
  requestor: Requestor,
  params: Mcp.Request["params"],
  deliver: Deliver
): Effect.Effect<Mcp.SubscriptionFilter, McpError.McpError, Scope.Scope> =>
  Effect.scopeWith((scope) => {
    let granted: Mcp.SubscriptionFilter = {}
    const router = routerTo(({ params: { notifications: filter } }) => {
      if (!isFilter(filter)) return McpError.invalidParams('"notifications" must say which changes to send')
      if ((filter.resourceSubscriptions?.length ?? 0) > maxSubscriptions) return tooManySubscriptions()
      granted = filter
      return Effect.as(Scope.extend(listen(host, filter, requestor.caller, deliver), scope), {})
    })
    return Effect.map(
      host.pipeline.request({ method: "subscriptions/listen", params }, requestor, router),
      () => granted
    )
  })
