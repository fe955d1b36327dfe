/** The config's sign-in, telemetry, probes and console. The code of each loads only where it is switched on. */
import { Authenticator } from "@signalbox/core/Authenticator"
import { errorResponse } from "@signalbox/core/HttpEndpoint"
import * as HttpRoutes from "@signalbox/core/HttpRoutes"
import { Server } from "@signalbox/core/Server"
import * as Probes from "@signalbox/node/Probes"
import * as ApiTokens from "@signalbox/store/ApiTokens"
import type { Store } from "@signalbox/store/Store"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { ConfigError } from "../Failure.js"
import { Launch } from "../Launch.js"
import { InvalidSetting, Settings } from "../Settings.js"
import type { Auth } from "./config.js"

/** The config's Schema is that of the options, so they cannot be invalid here. */
const authenticator = Effect.fnUntraced(function* (first: Auth) {
  const { make } = yield* Effect.promise(() => import("@signalbox/auth/Auth"))
  const service = yield* Effect.orDie(make(first))
  // Sign-in cannot be switched off under a listener that was let beyond loopback because of it.
  yield* (yield* Settings).follow(["auth"], ({ auth }) =>
    auth === undefined || JSON.stringify(auth.oauth) !== JSON.stringify(first.oauth)
      ? new InvalidSetting({ path: ["auth"], message: "Restart Signalbox to remove this, or to change its oauth." })
      : Effect.succeed(Effect.orDie(service.update(auth)))
  )
  return service
})

/** Provides the `Authenticator` if the config has `auth`. */
export const layerSignIn: Layer.Layer<never, ConfigError, Settings | Store> = Layer.unwrapEffect(
  Effect.gen(function* () {
    const { auth } = yield* (yield* Settings).current
    if (auth === undefined) return Layer.empty
    return Layer.provide(Layer.scoped(Authenticator, authenticator(auth)), ApiTokens.layer)
  })
)

/** Provides the `Observer` if there are metrics to keep, or there may be spans to send. */
export const layerTelemetry: Layer.Layer<never, never, Settings> = Layer.unwrapEffect(
  Effect.gen(function* () {
    const { metrics } = yield* (yield* Settings).current
    const switches = ["OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_TRACES_EXPORTER"]
    if (!metrics && !switches.some((name) => process.env[name])) return Layer.empty
    const Telemetry = yield* Effect.promise(() => import("@signalbox/telemetry/Telemetry"))
    return Telemetry.layer({ metrics, traces: "otlp" })
  })
)

const metricsOff = HttpRoutes.fixed(errorResponse(404, 'Metrics are off. Set "metrics": true.'))

/** Mounts the probes on the Server, and the console if the config has `auth` or it was asked for. */
export const layerRoutes = Layer.unwrapScoped(
  Effect.gen(function* () {
    const server = yield* Server
    if (!server.routes.has("/metrics")) yield* HttpRoutes.mount(server, "/metrics", metricsOff)
    const { auth } = yield* (yield* Settings).current
    const hasConsole = auth !== undefined || (yield* Launch).console === true
    const loaded = hasConsole ? yield* Effect.promise(() => import("@signalbox/console/Console")) : undefined
    return Layer.merge(Probes.layer(), Layer.discard(loaded?.layer ?? Layer.empty))
  })
)
