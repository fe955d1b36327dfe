import type { Handler } from "@signalbox/core/Handler"
import { Project } from "@signalbox/core/Project"
import * as Server from "@signalbox/core/Server"
import type { Services } from "@signalbox/core/Services"
import { version } from "@signalbox/shared/version"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { project } from "../models/layer.js"
import { Settings } from "../Settings.js"

export const layer: Layer.Layer<Server.Server, never, Handler | Services | Settings> = Layer.scoped(
  Server.Server,
  Effect.gen(function* () {
    const { limits, allowedHosts = [], allowedOrigins = [] } = yield* (yield* Settings).current
    const server = yield* Effect.provideServiceEffect(
      Server.make({ name: "signalbox", version, limits }),
      Project,
      project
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
