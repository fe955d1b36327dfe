/** Sign-in and telemetry. Their code loads only where they are switched on. */
import type { Database } from "@signalbox/store/Database"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { ConfigError } from "../Failure.js"
import { Launch } from "../Launch.js"
import { Settings } from "../Settings.js"

const nothing = Effect.succeed(Layer.empty)

/** Provides the `Authenticator` if the config has `auth`. */
export const layerSignIn: Layer.Layer<never, ConfigError, Settings | Database> = Layer.unwrapEffect(
  Effect.gen(function* () {
    const { auth } = yield* (yield* Settings).current
    return yield* auth === undefined ? nothing : Effect.promise(async () => (await import("./authenticator.js")).layer)
  })
)

const tracingSwitches = ["OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_TRACES_EXPORTER"]

/** Provides the `Observer` if there are metrics to keep or spans to send. */
export const layerTelemetry: Layer.Layer<never, never, Settings> = Layer.unwrapEffect(
  Effect.gen(function* () {
    const metrics = (yield* (yield* Settings).current).metrics === true && (yield* Launch).port !== undefined
    const traces = tracingSwitches.some((name) => process.env[name])
    if (!metrics && !traces) return Layer.empty
    return (yield* Effect.promise(() => import("./telemetry/observer.js"))).layer({ metrics, traces })
  })
)
