import type { Handler } from "@signalbox/core/Handler"
import * as Server from "@signalbox/core/Server"
import type { Services } from "@signalbox/core/Services"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Settings } from "../Settings.js"
import { version } from "../version.js"

export const layer: Layer.Layer<Server.Server, never, Handler | Services | Settings> = Layer.scoped(
  Server.Server,
  Effect.gen(function* () {
    const { limits } = yield* (yield* Settings).current
    return yield* Server.make({ name: "signalbox", version, limits })
  })
)
