/** The config's sign-in, telemetry, probes and console. The code of each loads only where it is switched on. */

import type { Auth } from "@signalbox/auth/Options"
import type * as Console from "@signalbox/console/Console"
import { DraftReader } from "@signalbox/console/DraftReader"
import { Authenticator } from "@signalbox/core/Authenticator"
import { errorResponse } from "@signalbox/core/HttpEndpoint"
import * as HttpRoutes from "@signalbox/core/HttpRoutes"
import { Observer } from "@signalbox/core/Observer"
import { Server } from "@signalbox/core/Server"
import * as Probes from "@signalbox/node/Probes"
import { isLoopback } from "@signalbox/shared/Hosts"
import * as ApiTokens from "@signalbox/store/ApiTokens"
import type { Store } from "@signalbox/store/Store"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import { draftRules } from "./config/Load.js"
import { type ConfigError, UsageError } from "./Failure.js"
import { Launch } from "./Launch.js"
import { InvalidSetting, Settings } from "./Settings.js"

/** Refuses to listen beyond loopback without sign-in. Run it before anything is started. */
export const checkExposure = Effect.fnUntraced(function* (
  host: string | undefined
): Effect.fn.Return<void, UsageError, Settings> {
  if (host === undefined || isLoopback(host)) return
  const { auth, allowedHosts = [] } = yield* (yield* Settings).current
  if (auth === undefined) {
    return yield* new UsageError({
      message: `--host ${host} would let anyone on the network use your keys and servers. Use a loopback address, or add "auth": { "tokens": true } to the config and run: signalbox tokens create NAME`
    })
  }
  if (allowedHosts.length === 0 && auth.oauth === undefined && /^(0\.0\.0\.0|::)?$/.test(host)) {
    yield* Effect.logWarning("Clients on other machines are refused until allowedHosts has the name that they use.")
  }
})

/** The config's Schema is that of the options, so they cannot be invalid here. */
const authenticator = Effect.fnUntraced(function* (first: Auth) {
  const { make } = yield* Effect.promise(() => import("@signalbox/auth/SignIn"))
  const service = yield* Effect.orDie(make(first, yield* ApiTokens.ApiTokens))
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
export const layerTelemetry: Layer.Layer<never, ConfigError, Settings> = Layer.unwrapEffect(
  Effect.gen(function* () {
    const { current, reject } = yield* Settings
    const metrics = (yield* current).metrics && !(yield* Launch).stdio
    if (Option.isSome(yield* Effect.serviceOption(Observer))) {
      const message = "has no effect beside an Observer of your own. Remove it, or give Telemetry.layer metrics: true."
      return metrics ? yield* reject({ path: ["metrics"], message }) : Layer.empty
    }
    const switches = ["OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_TRACES_EXPORTER"]
    if (!metrics && !switches.some((name) => process.env[name])) return Layer.empty
    const Telemetry = yield* Effect.promise(() => import("@signalbox/telemetry/Telemetry"))
    return Telemetry.layer({ metrics, traces: "otlp" })
  })
)

const metricsOff = HttpRoutes.fixed(errorResponse(404, 'Metrics are off. Set "metrics": true.'))

/** Mounts the probes on the Server, and the console if the config has `auth` or it was asked for. */
export const layerRoutes: Layer.Layer<never, never, Server | Settings | Console.Services> = Layer.unwrapScoped(
  Effect.gen(function* () {
    if ((yield* Launch).stdio) return Layer.empty
    const server = yield* Server
    if (!server.routes.has("/metrics")) yield* HttpRoutes.mount(server, "/metrics", metricsOff)
    const { auth } = yield* (yield* Settings).current
    const hasConsole = (yield* Launch).console ?? auth !== undefined
    const loaded = hasConsole ? yield* Effect.promise(() => import("@signalbox/console/Console")) : undefined
    const page = loaded && Layer.provide(loaded.layer, Layer.succeed(DraftReader, draftRules))
    return Layer.merge(Probes.layer(), Layer.discard(page ?? Layer.empty))
  })
)
