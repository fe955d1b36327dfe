/** Prometheus metrics and a span for each request. The code of each loads only where it is switched on. */
import { Observer, type Service } from "@signalbox/core/Observer"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type * as Tracer from "effect/Tracer"
import type { Metrics } from "./internal/metrics.js"
import { tracingOf } from "./internal/variables.js"

export interface Options {
  /** Counts requests, and serves the counts at `/metrics`. */
  readonly metrics?: boolean | undefined
  /**
   * `true` makes spans on the Server's Tracer. `"otlp"` sends them to the collector that the `OTEL_*` variables name,
   * if they name one. Either way, the spans of your tools and interceptors are children of their call's.
   */
  readonly traces?: boolean | "otlp" | undefined
}

const otlpTracer: Effect.Effect<Tracer.Tracer | undefined, never, Scope.Scope> = Effect.gen(function* () {
  const wanted = tracingOf(process.env)
  if (Either.isLeft(wanted)) return void (yield* Effect.logWarning(`Tracing is off: ${wanted.left}.`))
  if (wanted.right === undefined) return undefined
  const { makeTracer } = yield* Effect.promise(() => import("./internal/otlp.js"))
  return yield* makeTracer(wanted.right)
})

const make = Effect.fnUntraced(function* (options: Options): Effect.fn.Return<Service, never, Scope.Scope> {
  let metrics: Metrics | undefined
  if (options.metrics) metrics = (yield* Effect.promise(() => import("./internal/metrics.js"))).make()
  const tracer = options.traces === "otlp" ? yield* otlpTracer : undefined
  const spans =
    options.traces === true || tracer ? yield* Effect.promise(() => import("./internal/spans.js")) : undefined
  let begin: Service["begin"] = () => metrics
  return {
    begin: (request, parent) => begin(request, parent),
    attach: Effect.fnUntraced(function* (server) {
      if (metrics !== undefined) yield* metrics.serve(server)
      if (spans === undefined) return
      begin = spans.begin({ tracer: tracer ?? (yield* Effect.tracer), clock: yield* Effect.clock, onEnd: metrics?.end })
    })
  }
})

/**
 * Provided to `Server.layer`, it measures each request.
 *
 * @example
 * import { Layer } from "effect"
 * import { Server } from "signalbox/core"
 * import { Telemetry } from "signalbox/telemetry"
 *
 * const telemetry = Telemetry.layer({ metrics: true, traces: "otlp" })
 * const server = Server.layer({ name: "notes", version: "1.0.0" }).pipe(Layer.provide(telemetry))
 */
export const layer = (options: Options): Layer.Layer<Observer> => Layer.scoped(Observer, make(options))
