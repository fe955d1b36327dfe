/** The one place where the provided server is put together, for the commands and for `Signalbox.layer`. */
import { layerOwnChain } from "@signalbox/core/Composition"
import * as Handler from "@signalbox/core/Handler"
import { Project } from "@signalbox/core/Project"
import * as Server from "@signalbox/core/Server"
import type { Services as CoreServices } from "@signalbox/core/Services"
import type { StoreError } from "@signalbox/core/StoreError"
import type { TapeError } from "@signalbox/core/Tape"
import type { TokenStore } from "@signalbox/core/TokenStore"
import { Gateway as Servers } from "@signalbox/gateway/Gateway"
import type { Consult } from "@signalbox/models/Consult"
import type { FileAccess } from "@signalbox/models/FileAccess"
import type { FileIndex } from "@signalbox/models/FileIndex"
import type * as ModelTools from "@signalbox/models/ModelTools"
import { version as ownVersion } from "@signalbox/shared/version"
import type { History } from "@signalbox/store/SqlHistory"
import * as SqlPauseController from "@signalbox/store/SqlPauseController"
import * as SqlTokenStore from "@signalbox/store/SqlTokenStore"
import type { Store as SqlStore } from "@signalbox/store/Store"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type { ConfigError } from "./Failure.js"
import * as Gateway from "./Gateway.js"
import { givingWay } from "./givingWay.js"
import * as Interception from "./Interception.js"
import { Launch } from "./Launch.js"
import * as Notify from "./Notify.js"
import { approvalProject } from "./Project.js"
import * as Recording from "./Recording.js"
import * as RuleReport from "./RuleReport.js"
import { Settings } from "./Settings.js"
import * as Store from "./Store.js"
import * as Team from "./Team.js"

/** The services that the server runs on. Your handler gets the same ones, and so does the rest of your program. */
export type Services =
  CoreServices | SqlStore | History | TokenStore | Servers | ModelTools.Services | Consult | FileAccess | FileIndex

/** Why the server could not start: a wrong config, or a store or a tape that cannot be opened. */
export type StartError = ConfigError | StoreError | TapeError

export interface Options<E, R> {
  readonly name?: string | undefined
  readonly version?: string | undefined
  readonly modelTools?: boolean | undefined
  readonly handler?: Layer.Layer<Handler.Handler, E, R> | undefined
}

/** Builds the services so far. */
type Stack<A, E, R> = Effect.Effect<Context.Context<A>, E, R | Scope.Scope>

/**
 * Builds a Layer on the services below it, then lets the user's take the place of what it provides.
 * `Layer.provideMerge` does the same in several times as many steps, which an agent would wait for at each start.
 */
const stacker =
  (swapped: Context.Context<never>) =>
  <A, E, R>(layer: Layer.Layer<A, E, R>) =>
  <A0, E0, R0>(below: Stack<A0, E0, R0>): Stack<A | A0, E | E0, R0 | Exclude<R, A0>> =>
    Effect.flatMap(below, (given) =>
      Effect.map(Effect.provide(Layer.build(layer), given), (own) => Context.merge(Context.merge(given, own), swapped))
    )

// A proxy has no use for these, and they are a large part of what there is to load.
const loadModels = Effect.promise(() => import("./Models.js"))
const loadFileContext = Effect.promise(() => import("./FileContext.js"))

/** The caller's tools, Signalbox's own, then the servers'. The clients of a proxied server see that server alone. */
const mergeHandlers = Effect.fnUntraced(function* (first: ReadonlyArray<Handler.Service>, modelTools: boolean) {
  const servers = yield* Servers
  const hasOwn = modelTools && (yield* Launch).front === undefined
  const own = hasOwn ? [givingWay(yield* (yield* loadModels).handler, servers)] : []
  return Handler.merge([...first, ...own, servers])
})

const makeServer = Effect.fnUntraced(function* (name: string, version: string) {
  const { limits, allowedHosts = [], allowedOrigins = [] } = yield* (yield* Settings).current
  const server = yield* Effect.provideServiceEffect(Server.make({ name, version, limits }), Project, approvalProject)
  // Here, so that they hold for whichever listener is given this Server.
  return Server.Server.of({
    ...server,
    endpoint: (options) =>
      server.endpoint({
        ...options,
        allowedHosts: [...allowedHosts, ...(options.allowedHosts ?? [])],
        allowedOrigins: [...allowedOrigins, ...(options.allowedOrigins ?? [])]
      })
  })
})

/** What every server runs on. Each Layer may use those on the lines above it, and Settings. */
const common = (swapped: Context.Context<never>) => {
  const add = stacker(swapped)
  // biome-ignore format: one line for each feature
  return Effect.succeed(swapped).pipe(
    add(layerOwnChain),
    add(Store.layerUnlessIn(swapped)),
    add(Store.layerSessions),
    add(SqlPauseController.layer),
    add(Interception.layer),
    add(Notify.layer),
    add(Recording.layer),
    add(RuleReport.layer),
    add(SqlTokenStore.layer)
  )
}

/** The whole server. */
export const compose = <E = never, R = never>(
  swapped: Context.Context<never> = Context.empty(),
  { name = "signalbox", version = ownVersion, modelTools = true, handler }: Options<E, R> = {}
): Layer.Layer<Server.Server | Handler.Handler | Services, StartError | E, Settings | Exclude<R, Services>> => {
  const add = stacker(swapped)
  // biome-ignore format: one line for each feature
  const services: Layer.Layer<Services, StartError, Settings> = common(swapped).pipe(
    add(Layer.unwrapEffect(Effect.map(loadFileContext, ({ layer }) => layer))),
    add(Layer.unwrapEffect(Effect.map(loadModels, ({ layer }) => layer))),
    add(Layer.unwrapEffect(Effect.map(loadModels, ({ layerConsult }) => layerConsult))),
    add(Gateway.layer),
    add(Team.layerSignIn),
    add(Team.layerTelemetry),
    Layer.scopedContext
  )
  const server = (first: ReadonlyArray<Handler.Service>) =>
    Layer.flatMap(services, (built) =>
      Effect.succeed(built).pipe(
        add(Layer.scoped(Handler.Handler, mergeHandlers(first, modelTools))),
        add(Layer.scoped(Server.Server, makeServer(name, version))),
        add(Team.layerRoutes),
        Layer.scopedContext
      )
    )
  if (handler === undefined) return server([])
  // `services` is one value, so it is built once for both.
  return Layer.flatMap(Layer.provide(handler, services), (built) => server([Context.get(built, Handler.Handler)]))
}

/** The keys that only consultations use. A change to them needs no restart of a proxy. */
const layerUnusedKeys = Layer.scopedDiscard(
  Effect.flatMap(Settings, ({ follow }) => follow(["models", "roots", "files"], () => Effect.succeed(Effect.void)))
)

/** A server that passes for the one in `Launch`, on stdio. It has no models, files or routes. */
export const composeProxy = (): Layer.Layer<Server.Server, StartError, Settings> => {
  const add = stacker(Context.empty())
  // biome-ignore format: one line for each feature
  return common(Context.empty()).pipe(
    add(layerUnusedKeys),
    add(Gateway.layer),
    add(Team.layerSignIn),
    add(Team.layerTelemetry),
    add(Layer.effect(Handler.Handler, Effect.map(Servers, (servers) => Handler.merge([servers])))),
    add(Layer.scoped(Server.Server, makeServer("signalbox", ownVersion))),
    Layer.scopedContext
  )
}
