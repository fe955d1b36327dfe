/** The server's dialect for revision 2026-07-28, where each request says who sends it. */

import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Meta from "@signalbox/protocol/Meta"
import { isCacheable } from "@signalbox/protocol/Method"
import * as Revision from "@signalbox/protocol/Revision"
import { isObject, type JsonObject } from "@signalbox/shared/Json"
import type { LinkedList } from "@signalbox/shared/LinkedList"
import * as Effect from "effect/Effect"
import type { Identity } from "../../Authenticator.js"
import { type Caller, localPrincipal } from "../../Call.js"
import { routerOf } from "../pipeline/routing.js"
import { isLogLevel } from "../protocolChecks.js"
import { clientOf } from "./describe.js"
import { type Dialect, Exchange } from "./Exchange.js"
import { type Host, unsupportedRevision } from "./Host.js"
import { type ResponseWriter, refuse } from "./ResponseWriter.js"
import { subscribe } from "./subscribe.js"

const { Code } = McpError

const handshakeOnly: ReadonlySet<string> = new Set([
  "initialize",
  "ping",
  "logging/setLevel",
  "resources/subscribe",
  "resources/unsubscribe"
])

const statuses: ReadonlyMap<number, number> = new Map([
  [Code.MethodNotFound, 404],
  [Code.HeaderMismatch, 400],
  [Code.MissingCapability, 400],
  [Code.UnsupportedRevision, 400]
])

const statusOf = (error: McpError.McpError): number => statuses.get(error.code) ?? 200

export const isModern = (host: Host, { params }: JsonRpc.Request): boolean =>
  Meta.protocolVersion in Meta.of(params) && host.revisions.includes(Revision.modern)

const checkMeta = (host: Host, meta: JsonObject): McpError.McpError | undefined => {
  const wrong = (key: string, shape: string) => McpError.invalidParams(`params._meta needs "${key}" as ${shape}`)
  const revision = meta[Meta.protocolVersion]
  if (typeof revision !== "string") return wrong(Meta.protocolVersion, "a string")
  if (revision !== Revision.modern) return unsupportedRevision(host, revision)
  if (!isObject(meta[Meta.clientCapabilities])) return wrong(Meta.clientCapabilities, "an object")
  const level = meta[Meta.logLevel]
  return level === undefined || isLogLevel(level) ? undefined : wrong(Meta.logLevel, Mcp.logLevels.join(", "))
}

const dress = (host: Host, caller: Caller, method: string, result: Mcp.Result): Mcp.Result => {
  const resultType = result.resultType ?? "complete"
  const _meta = { [Meta.serverInfo]: host.identities.toward(caller), ...Meta.of(result) }
  // The keys come before the spread: V8 is many times slower at adding them to a copy.
  const dressed: Record<string, unknown> =
    resultType === "complete" && isCacheable(method)
      ? { resultType, ttlMs: 0, cacheScope: "private", _meta, ...result }
      : { resultType, _meta, ...result }
  dressed.resultType = resultType
  dressed._meta = _meta
  // Rules may treat each principal differently, and a cache that they share would pass them by.
  if (dressed.cacheScope === "public" && caller.principal !== localPrincipal && host.hasRules()) {
    dressed.cacheScope = "private"
  }
  return dressed
}

const finish = (host: Host, caller: Caller, method: string, result: Mcp.Result): Mcp.Result => {
  if (method !== "server/discover") return dress(host, caller, method, result)
  const { serverInfo: _, ...description } = host.identities.describe(caller, result)
  return dress(host, caller, method, { ...description, supportedVersions: host.revisions })
}

const honoured = (filter: Mcp.SubscriptionFilter, offered: Mcp.ServerCapabilities): Mcp.SubscriptionFilter => ({
  ...(offered.extensions !== undefined && filter),
  toolsListChanged: (offered.tools?.listChanged && filter.toolsListChanged) || undefined,
  promptsListChanged: (offered.prompts?.listChanged && filter.promptsListChanged) || undefined,
  resourcesListChanged: (offered.resources?.listChanged && filter.resourcesListChanged) || undefined,
  resourceSubscriptions: offered.resources?.subscribe ? filter.resourceSubscriptions : undefined
})

/** Lasts until it is stopped, so it counts as a client and not as a call. */
const listenUntilStopped = Effect.fnUntraced(
  function* (host: Host, exchange: Exchange, params: JsonObject) {
    yield* host.clients.hold
    const tag = { [Meta.subscriptionId]: exchange.id }
    const push = ({ method, params }: Mcp.Notification) =>
      exchange.isOver ? Effect.void : exchange.writer.push(JsonRpc.encodeNotification(method, Meta.add(params, tag)))
    const acknowledged = yield* Effect.makeLatch()
    yield* Effect.addFinalizer(() => acknowledged.open)
    const filter = yield* subscribe(host, exchange, params, (change) =>
      acknowledged.whenOpen(Effect.suspend(() => push(change)))
    )
    const notifications = honoured(filter, (yield* host.handler.describe(exchange.caller)).capabilities)
    yield* exchange.releasePermit()
    exchange.farewell = dress(host, exchange.caller, "subscriptions/listen", { _meta: tag })
    yield* push({ method: "notifications/subscriptions/acknowledged", params: { notifications } })
    yield* acknowledged.open
    return yield* Effect.never
  },
  (listening) => Effect.scoped(listening)
)

export interface Arrival extends Pick<Caller, "transport">, Pick<Dialect, "headers" | "check"> {
  readonly identity: Identity
  readonly writer: ResponseWriter
  readonly group?: LinkedList<Exchange> | undefined
}

/** Returns the exchange, unless the request was refused at the door. */
export const serveModern = (host: Host, message: JsonRpc.Request, arrival: Arrival): Exchange | undefined => {
  const { id, method } = message
  const { writer, identity, transport, headers, check } = arrival
  const meta = Meta.of(message.params)
  const malformed = checkMeta(host, meta)
  if (malformed !== undefined) return void refuse(writer, id, malformed, 400)
  if (handshakeOnly.has(method)) return void refuse(writer, id, McpError.methodNotFound(method), 404)
  const isListen = method === "subscriptions/listen"
  if (isListen && host.clients.isReached) return void refuse(writer, id, host.clients.refusal(), 503)

  const caller: Caller = {
    principal: identity.principal,
    roles: identity.roles,
    claims: identity.claims,
    transport,
    client: clientOf(meta[Meta.clientInfo]),
    capabilities: meta[Meta.clientCapabilities] as Mcp.ClientCapabilities
  }
  const logLevel = meta[Meta.logLevel] as Mcp.LogLevel | undefined
  const exchange = new Exchange(message, caller, writer, { logLevel, headers, check, statusOf })
  const params = Meta.withoutHop(message.params)
  const work = isListen
    ? listenUntilStopped(host, exchange, params)
    : Effect.map(host.pipeline.request({ method, params }, exchange, routerOf(host.handler, caller)), (result) =>
        finish(host, caller, method, result)
      )
  host.calls.start(exchange, work, arrival.group)
  return exchange
}
