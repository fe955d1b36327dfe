/** Finds the upstream for a request, and the request that the upstream is to get. */

import { Call, type Caller } from "@signalbox/core/Call"
import type { Route, Target } from "@signalbox/core/Handler"
import { decodeJsonStrings } from "@signalbox/core/SchemaJson"
import { UsingCall } from "@signalbox/core/UsingCall"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { listings, tasksExtension } from "@signalbox/protocol/Method"
import { isObject, type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import { Recent } from "@signalbox/shared/Recent"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type { Upstream } from "../Upstream.js"
import { pageOf, parseQualifiedPage, readAs } from "./apps.js"
import type { Answer } from "./Callers.js"
import { Directory, type Found, type Listed } from "./Directory.js"
import { isTicket, Parking } from "./Parking.js"
import type { Pool } from "./Pool.js"
import type { Kind } from "./PublishedList.js"
import { ToolRanker } from "./rank.js"
import { failure, relay } from "./relay.js"
import { Tasks } from "./Tasks.js"
import { targetOf } from "./target.js"
import { hasFilter } from "./toolFilter.js"
import type { Outcome } from "./UpstreamCall.js"

const maxLinks = 10_000
const maxLinkLength = 2048

export type Routing = Effect.Effect<Route | undefined, McpError.McpError>

const none: Routing = Effect.succeed(undefined)

const taskMethods: ReadonlySet<string> = new Set(["tasks/get", "tasks/update", "tasks/cancel"])

/** A tool's call as rules see it: under the published name, and with its JSON strings decoded. */
const resolved = (request: Mcp.Request, tool: Mcp.Tool | undefined): Mcp.Request => {
  if (tool === undefined) return request
  const named = tool.name === request.params.name ? request.params : { ...request.params, name: tool.name }
  const params = isObject(tool.inputSchema) ? decodeJsonStrings(named, tool.inputSchema) : named
  return params === request.params ? request : { method: request.method, params }
}

const appKey = ({ principal, session = "" }: Caller, server: string): string => `${principal}\n${session}\n${server}`

export class Router {
  readonly ranker = new ToolRanker()
  directory = new Directory([], 0)
  readonly tasks: Tasks
  private readonly parking = new Parking()
  /** Which server gave out a URI in a tool's result. Such resources need not be listed. */
  private readonly links = new Recent<string, string>(maxLinks)
  /** The servers whose pages each client may be showing, because it has called a tool that has one. */
  private readonly openApps = new Recent<string, true>(maxLinks)
  private readonly targets = new WeakMap<Upstream, Target>()

  constructor(private readonly fronts: boolean) {
    this.tasks = new Tasks(fronts)
  }

  /** The one server that gets whatever is asked, listed or not. */
  get proxied(): Pool | undefined {
    return this.fronts ? this.directory.pools[0] : undefined
  }

  route(request: Mcp.Request, caller: Caller): Routing {
    const { method, params } = request
    if (isTicket(params.requestState)) return Effect.succeed(this.resume(request, params.requestState))
    switch (method) {
      case "tools/call":
        return this.byName(request, caller, "tools/list", params.name, (name) => ({ ...params, name }))
      case "prompts/get":
        return this.byName(request, caller, "prompts/list", params.name, (name) => ({ ...params, name }))
      case "resources/read":
        return this.byUri(request, caller, params.uri)
      case "completion/complete": {
        const ref = objectOrEmpty(params.ref)
        if (ref.type !== "ref/prompt") return this.byUri(request, caller, ref.uri)
        return this.byName(request, caller, "prompts/list", ref.name, (name) => ({ ...params, ref: { ...ref, name } }))
      }
      case "server/discover":
        return none
    }
    if (listings.has(method)) return Effect.succeed(this.list(request, caller))
    if (taskMethods.has(method)) return this.byTask(request, caller)
    // The task methods of 2025-11-25, which are not advertised.
    return method === "tasks/list" || method === "tasks/result" ? none : this.unlisted(request)
  }

  resourceOwner(caller: Caller, uri: string): Effect.Effect<Pool | undefined> {
    if (this.proxied !== undefined) return Effect.succeed(this.proxied)
    const server = this.links.get(`${caller.principal}\n${uri}`)
    return this.directory.resourceOwner(caller, uri, server === undefined ? undefined : this.directory.named(server))
  }

  taskOwner(caller: Caller, taskId: unknown): { readonly pool: Pool; readonly own: string } | undefined {
    const task = this.tasks.locate(caller, taskId)
    const pool = task?.server === undefined ? this.proxied : this.directory.named(task.server)
    return task && pool && { pool, own: task.own }
  }

  private list(request: Mcp.Request, caller: Caller): Route {
    const { proxied } = this
    const kind = request.method as Kind
    const run = Effect.flatMap(Effect.serviceOption(Call), (call) => {
      if (request.params.cursor !== undefined) return McpError.invalidParams("Invalid cursor: this list has one page")
      if (this.proxied === undefined)
        return this.directory.list(caller, kind, { isForModel: Option.exists(call, ({ depth }) => depth > 0) })
      return Effect.map(this.proxied.catalogue.read(caller, kind, request.params), ({ page }) => page)
    })
    return { request, server: proxied?.upstream.name, run }
  }

  private byName(request: Mcp.Request, caller: Caller, kind: Kind, name: unknown, rename: (own: string) => JsonObject) {
    if (typeof name !== "string") return none
    if (this.proxied !== undefined && kind !== "tools/list") return this.unlisted(request)
    return Effect.flatMap(this.directory.owner(caller, kind, name), (found) => {
      if (found?.entry !== undefined) {
        const { pool, entry } = found
        if (kind === "tools/list") return Effect.succeed(this.toTool(request, caller, { pool, entry }))
        return Effect.succeed(this.to(pool, request, rename(entry.own)))
      }
      const unclaimed = this.unclaimed(request, found)
      const hasPrefix = found !== undefined && found.pool.upstream.prefix !== false
      if (kind !== "tools/list" || this.fronts || hasPrefix) return unclaimed
      return Effect.flatMap(this.fromPage(request, caller, name), (route) =>
        route ? Effect.succeed(route) : unclaimed
      )
    })
  }

  private toTool(request: Mcp.Request, caller: Caller, { pool, entry: { own, item } }: Listed): Route {
    if (pageOf(item) !== undefined && item.name === request.params.name)
      this.openApps.set(appKey(caller, pool.upstream.name), true)
    const call = resolved(request, item as Mcp.Tool)
    return this.to(pool, call, own === item.name ? call.params : { ...call.params, name: own }, item as Mcp.Tool)
  }

  /** A call does not say which page made it. Where that leaves a doubt, it goes to no server. */
  private fromPage(request: Mcp.Request, caller: Caller, name: string): Routing {
    return Effect.map(this.directory.meantByPages(caller, name), (meant) => {
      const open = meant.filter(({ pool }) => this.openApps.has(appKey(caller, pool.upstream.name)))
      const [first, second] = open.length > 0 ? open : meant
      if (first === undefined || second === undefined) return first && this.toTool(request, caller, first)
      const servers = `'${first.pool.upstream.name}' and '${second.pool.upstream.name}'`
      const message = `The Apps of ${servers} both have a tool '${name}', so it did not run. Give one of them an entry of its own in the client: signalbox serve --server NAME`
      return { request, run: failure(request.method, message) }
    })
  }

  private unclaimed(request: Mcp.Request, found: Found | undefined): Routing {
    // A filter or a pin is kept by serving listed names only: a server may take other spellings of a hidden one.
    const { proxied } = this
    if (proxied !== undefined && !hasFilter(proxied.upstream) && !proxied.gateway.pins()) return this.unlisted(request)
    if (found?.trouble === undefined) return none
    return Effect.succeed({ request, server: found.pool.upstream.name, run: failure(request.method, found.trouble) })
  }

  private byUri(request: Mcp.Request, caller: Caller, uri: unknown): Routing {
    if (typeof uri !== "string") return none
    const qualified = this.fronts || request.method !== "resources/read" ? undefined : parseQualifiedPage(uri)
    const app = qualified && this.directory.named(qualified.server)
    if (qualified?.page.startsWith("ui://") && app !== undefined) {
      const route = this.to(app, request, { ...request.params, uri: qualified.page })
      return Effect.succeed({ ...route, run: Effect.map(route.run, (result) => readAs(result, qualified.page, uri)) })
    }
    return Effect.map(this.resourceOwner(caller, uri), (pool) => pool && this.to(pool, request, request.params))
  }

  private byTask(request: Mcp.Request, caller: Caller): Routing {
    if (caller.peer !== undefined || this.directory.pools.length === 0) return none
    const task = this.taskOwner(caller, request.params.taskId)
    if (task !== undefined) return Effect.succeed(this.to(task.pool, request, { ...request.params, taskId: task.own }))
    return caller.capabilities.extensions?.[tasksExtension] === undefined
      ? McpError.missingCapability({ extensions: { [tasksExtension]: {} } })
      : McpError.invalidParams('"taskId" names no task')
  }

  private unlisted(request: Mcp.Request): Routing {
    return Effect.succeed(this.proxied && this.to(this.proxied, request, request.params))
  }

  private to(pool: Pool, request: Mcp.Request, params: JsonObject, tool?: Mcp.Tool): Route {
    const { method } = request
    const { upstream } = pool
    const server = upstream.name
    const target = this.targetOf(upstream)
    const run = new UsingCall((call) => {
      if (pool.isRetired || pool.upstream !== upstream) {
        return Effect.provideService(this.routeAgain(request, call.caller, server, target), Call, call)
      }
      const outcome = relay(this.parking, pool, { server, tool }, { method, params }, call)
      return this.settle(method, call.caller, server, outcome)
    })
    return { request, server, target, tool, run }
  }

  private targetOf(upstream: Upstream): Target {
    const known = this.targets.get(upstream)
    if (known !== undefined) return known
    const target = targetOf(upstream)
    this.targets.set(upstream, target)
    return target
  }

  /** The config changed while the request was paused. It may still go only where the rules saw it going. */
  private routeAgain(request: Mcp.Request, caller: Caller, server: string, target: Target): Route["run"] {
    return Effect.flatMap(this.route(request, caller), (route) => {
      const isSame = route?.server === server && (route.target ?? target).id === target.id
      if (isSame) return route.run
      const change = route?.server === server ? "is another server now" : "no longer serves this"
      return failure(request.method, `The config has changed, and '${server}' ${change}. It did not run.`)
    })
  }

  private resume(request: Mcp.Request, ticket: string): Route {
    const { server, tool } = this.parking.destinationOf(ticket) ?? {}
    const run = Effect.flatMap(Call, (call) =>
      this.settle(request.method, call.caller, server ?? "", this.parking.resume(ticket, call))
    )
    return { request: resolved(request, tool), server, tool, run }
  }

  private settle(method: string, caller: Caller, server: string, outcome: Outcome): Answer {
    return Effect.matchEffect(outcome, {
      onSuccess: (result) => Effect.succeed(this.received(method, caller, server, result)),
      onFailure: (error) => (error._tag === "McpError" ? Effect.fail(error) : failure(method, error.message))
    })
  }

  private received(method: string, caller: Caller, server: string, result: Mcp.Result): Mcp.Result {
    if (result.resultType === "task" || taskMethods.has(method)) return this.tasks.publish(caller, server, result)
    if (this.fronts || !Array.isArray(result.content)) return result
    for (const block of result.content) {
      const uri = isObject(block) ? (block.uri ?? (block.resource as JsonObject | undefined)?.uri) : undefined
      if (typeof uri === "string" && uri.length <= maxLinkLength) this.links.set(`${caller.principal}\n${uri}`, server)
    }
    return result
  }
}
