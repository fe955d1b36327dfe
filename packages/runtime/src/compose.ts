/** The one place where the provided server is put together. */

import * as Handler from "@signalbox/core/Handler"
import { Project } from "@signalbox/core/Project"
import * as Server from "@signalbox/core/Server"
import * as Services from "@signalbox/core/Services"
import { Gateway as Servers } from "@signalbox/gateway/Gateway"
import { version } from "@signalbox/shared/version"
import * as SqlPauseController from "@signalbox/store/SqlPauseController"
import * as SqlTokenStore from "@signalbox/store/SqlTokenStore"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as FileContext from "./FileContext.js"
import * as Gateway from "./Gateway.js"
import * as Interception from "./Interception.js"
import { Launch } from "./Launch.js"
import * as Models from "./Models.js"
import * as Tapes from "./Recording.js"
import { Settings } from "./Settings.js"
import * as Store from "./Store.js"
import * as Team from "./team/layer.js"

const layerServer: Layer.Layer<Server.Server, never, Handler.Handler | Services.Services | Settings> = Layer.scoped(
  Server.Server,
  Effect.gen(function* () {
    const { limits, allowedHosts = [], allowedOrigins = [] } = yield* (yield* Settings).current
    const server = yield* Effect.provideServiceEffect(
      Server.make({ name: "signalbox", version, limits }),
      Project,
      Models.project
    )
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
)

/** The caller's tools, Signalbox's own, then the servers'. The clients of a fronted server see that server alone. */
const handler = (first: ReadonlyArray<Handler.Service>) =>
  Layer.scoped(
    Handler.Handler,
    Effect.gen(function* () {
      const own = (yield* Launch).front === undefined ? [yield* Models.handler] : []
      return Handler.merge([...first, ...own, yield* Servers])
    })
  )

/** Stacks a Layer on those below it, then lets the user's services take the place of what it provides. */
const stacker =
  (swapped: Context.Context<never>) =>
  <A, E, R>(layer: Layer.Layer<A, E, R>) =>
  <A0, E0, R0>(below: Layer.Layer<A0, E0, R0>): Layer.Layer<A | A0, E | E0, R0 | Exclude<R, A0>> =>
    Layer.map(Layer.provideMerge(layer, below), (context) => Context.merge(context, swapped))

/** Each Layer may use those on the lines above it, and Settings, and replaces a service that they also provide. */
export const compose = (
  swapped: Context.Context<never> = Context.empty(),
  handlers: ReadonlyArray<Handler.Service> = []
) => {
  const add = stacker(swapped)
  // biome-ignore format: one line for each feature
  return Layer.empty.pipe(
    add(Services.layerMemory),
    add(Store.layerUnlessIn(swapped)),
    add(Store.layerSessions),
    add(SqlPauseController.layer),
    add(Interception.layer),
    add(Tapes.layer),
    add(FileContext.layer),
    add(Models.layer),
    add(Models.layerConsult),
    add(SqlTokenStore.layer),
    add(Gateway.layer),
    add(handler(handlers)),
    add(Team.layerSignIn),
    add(Team.layerTelemetry),
    add(layerServer),
    add(Team.layerRoutes)
  )
}
