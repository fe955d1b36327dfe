import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Scope from "effect/Scope"
import { ParentSpan } from "effect/Tracer"
import { Call } from "./Call.js"
import * as Handler from "./Handler.js"
import { type Contents as AnyContents, Registry } from "./internal/toolbox/Registry.js"
import { findRoute } from "./internal/toolbox/routes.js"
import { including, withContext } from "./internal/withContext.js"
import type { Prompt } from "./Prompt.js"
import type { Resource, Template } from "./Resource.js"
import { Subscribers } from "./Subscribers.js"
import type { Tool } from "./Tool.js"

/** A kind that is given, even as an empty list, is declared as a capability. */
export type Contents<R = never> = AnyContents<R>

export interface Options<R> extends Contents<R> {
  /** Tells the client's model how to use this server. */
  readonly instructions?: string | undefined
  /** By default a list is one page, because some clients never ask for a second. */
  readonly pageSize?: number | undefined
}

/** A Handler for tools, prompts and resources of your own. */
export interface Service extends Handler.Service {
  /** Replaces the kinds that `change` returns, and tells the clients that listen. Calls in flight go on. */
  update(change: (current: Contents<Call | Toolbox>) => Contents<Call | Toolbox>): Effect.Effect<void>
  /** Tells the clients that subscribed to this resource. */
  resourceUpdated(uri: string): Effect.Effect<void>
}

/** Available to everything in the Toolbox, like `Call`. */
export class Toolbox extends Context.Tag("signalbox/Toolbox")<Toolbox, Service>() {}

type Needs<Item> = Item extends Tool<infer R> | Prompt<infer R> | Resource<infer R> | Template<infer R> ? R : never

/** The services that the contents need, other than those that the Toolbox provides. */
export type Requirements<Given extends Contents<unknown>> = Exclude<
  Needs<NonNullable<Given[keyof Given & keyof Contents]>[number]>,
  Call | Toolbox
>

/** A misspelt key does not compile. */
type Exactly<Given> = Given & { readonly [Key in Exclude<keyof Given, keyof Options<unknown>>]: never }

const capabilitiesOf = ({
  tools,
  prompts,
  resources,
  resourceTemplates
}: Contents<unknown>): Mcp.ServerCapabilities => ({
  logging: {},
  ...(tools && { tools: { listChanged: true } }),
  ...(prompts && { prompts: { listChanged: true } }),
  ...((resources ?? resourceTemplates) && { resources: { listChanged: true, subscribe: true } }),
  ...((prompts ?? resourceTemplates) && { completions: {} })
})

const changeNotices = (changed: Contents<unknown>): ReadonlyArray<Mcp.Notification> =>
  [...new Set(Object.keys(changed).map((kind) => (kind === "resourceTemplates" ? "resources" : kind)))].map((kind) => ({
    method: `notifications/${kind}/list_changed`,
    params: {}
  }))

/**
 * The Toolbox of `layer`, for `Handler.merge`.
 *
 * @example
 * import { Effect } from "effect"
 * import { Handler, Tool, Toolbox } from "signalbox/core"
 *
 * const ping = Tool.make({ name: "ping", run: () => Effect.succeed("Pong") })
 * const handler = Effect.map(Toolbox.make({ tools: [ping] }), (own) => Handler.merge([own, Handler.make({})]))
 */
export const make = <const Given extends Options<unknown>>(
  options: Exactly<Given>
): Effect.Effect<Service, never, Requirements<Given>> =>
  Effect.map(Effect.context<Requirements<Given>>(), (captured) => {
    const { instructions, pageSize = Number.POSITIVE_INFINITY, ...contents } = options
    if (!(pageSize >= 1) || pageSize !== Math.floor(pageSize)) {
      throw new Error(`The Toolbox's pageSize is ${pageSize}. Make it a whole number from 1, or leave it out.`)
    }
    // The Scope that the Toolbox was made in would keep what a call acquires until the server stops.
    const mayNeedScope = Option.isSome(Context.getOption(captured, Scope.Scope))
    const subscribers = new Subscribers()
    // `services` holds whatever else the contents need, as the signature demands.
    let registry = new Registry(contents as Contents<Call | Toolbox>)
    const toolbox: Service = {
      describe: () => Effect.sync(() => ({ capabilities: capabilitiesOf(registry.contents), instructions })),
      route: (request) =>
        Effect.sync(() => {
          const route = findRoute(registry, request, pageSize)
          if (route === undefined) return undefined
          const run = withContext(mayNeedScope ? Effect.scoped(route.run) : route.run, withServices)
          return { request: route.request, tool: route.tool, run }
        }),
      listen: (filter, _, deliver) => subscribers.add(filter, deliver),
      notify: () => Effect.void,
      update: (change) =>
        Effect.suspend(() => {
          const changed = change(registry.contents)
          registry = new Registry({ ...registry.contents, ...changed })
          return Effect.forEach(changeNotices(changed), (notice) => subscribers.publish(notice), { discard: true })
        }),
      resourceUpdated: (uri) => subscribers.publish({ method: "notifications/resources/updated", params: { uri } })
    }
    const services = Context.add(
      Context.omit(Call, Layer.CurrentMemoMap, ParentSpan)(captured as Context.Context<Call>),
      Toolbox,
      toolbox
    )
    const withServices = (current: Context.Context<Call>) => including(current, services)
    return toolbox
  })

/**
 * Provides the Toolbox, both as itself and as the Server's Handler.
 *
 * @example
 * import { Effect } from "effect"
 * import { Tool, Toolbox } from "signalbox/core"
 *
 * const ping = Tool.make({ name: "ping", run: () => Effect.succeed("Pong") })
 * const handler = Toolbox.layer({ tools: [ping], instructions: "Call ping to see whether the server is up." })
 */
export const layer = <const Given extends Options<unknown>>(
  options: Exactly<Given>
): Layer.Layer<Toolbox | Handler.Handler, never, Requirements<Given>> =>
  Layer.effectContext(
    Effect.map(make<Given>(options), (toolbox) =>
      Context.make(Toolbox, toolbox).pipe(Context.add(Handler.Handler, toolbox))
    )
  )
