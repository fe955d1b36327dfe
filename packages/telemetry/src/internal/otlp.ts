/** A Tracer that sends its spans to an OTLP collector, in batches. The library's build inlines @effect/opentelemetry here. */
import * as OtlpSerialization from "@effect/opentelemetry/OtlpSerialization"
import * as OtlpTracer from "@effect/opentelemetry/OtlpTracer"
import * as HttpClient from "@effect/platform/HttpClient"
import { type HttpClientError, RequestError } from "@effect/platform/HttpClientError"
import { layerHttpClient } from "@signalbox/models/Providers"
import { version } from "@signalbox/shared/version"
import * as ConfigProvider from "effect/ConfigProvider"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import * as Tracer from "effect/Tracer"
import type { Sampler, Tracing } from "./variables.js"

interface Batch {
  readonly resourceSpans: ReadonlyArray<{
    readonly scopeSpans: ReadonlyArray<{
      readonly spans: ReadonlyArray<{
        attributes: ReadonlyArray<{ readonly key: string }>
        events: ReadonlyArray<unknown>
      }>
    }>
  }>
}

/** OtlpTracer calls every failed span interrupted, and gives a request's span a stack trace and log lines. */
const tidied = (batch: Batch): Batch => {
  for (const span of batch.resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans))) {
    span.attributes = span.attributes.filter(({ key }) => key !== "span.label" && key !== "status.interrupted")
    if (span.attributes.some(({ key }) => key === "mcp.method.name" || key === "signalbox.call.id")) span.events = []
  }
  return batch
}

/** OtlpTracer has no time-out, reads no reply, and fails without a word. */
const watched = (client: HttpClient.HttpClient, { url, timeoutMillis }: Tracing): HttpClient.HttpClient => {
  let isFailing = false
  const report = (trouble: string | undefined) => {
    const isNews = trouble !== undefined && !isFailing
    isFailing = trouble !== undefined
    return isNews ? Effect.logWarning(`Spans are being dropped: ${new URL(url).origin} ${trouble}.`) : Effect.void
  }
  return HttpClient.transform(client, (sending, request) =>
    sending.pipe(
      Effect.tap((response) => Effect.ignore(response.arrayBuffer)),
      Effect.timeoutFail({
        duration: timeoutMillis,
        onTimeout: (): HttpClientError => new RequestError({ request, reason: "Transport" })
      }),
      Effect.tapBoth({
        onFailure: () => report("does not answer"),
        onSuccess: ({ status }) => report(status < 300 ? undefined : `answered ${status}`)
      })
    )
  )
}

const isSampled = ({ ratio, followsParent }: Sampler, parent: Tracer.AnySpan | undefined): boolean => {
  if (parent === undefined) return Math.random() < ratio
  if (followsParent || parent._tag === "Span") return parent.sampled
  return Number.parseInt(parent.traceId.slice(-8), 16) / 2 ** 32 < ratio
}

/** OtlpTracer samples every span, and exports one when it ends. */
const sampling = (tracer: Tracer.Tracer, sampler: Sampler): Tracer.Tracer =>
  Tracer.make({
    context: tracer.context,
    span: (name, parent, ...rest) => {
      const span = tracer.span(name, parent, ...rest)
      const isKept = isSampled(sampler, Option.getOrUndefined(parent))
      return isKept ? span : Object.assign(span, { sampled: false, end: () => {} })
    }
  })

export const makeTracer = Effect.fnUntraced(function* (
  tracing: Tracing
): Effect.fn.Return<Tracer.Tracer, never, Scope.Scope> {
  const format = tracing.protocol === "http/json" ? OtlpSerialization.layerJson : OtlpSerialization.layerProtobuf
  const services = yield* Layer.build(Layer.merge(format, layerHttpClient))
  const serialization = Context.get(services, OtlpSerialization.OtlpSerialization)
  const { url, headers, serviceName } = tracing
  const { "service.version": serviceVersion = version, ...attributes } = tracing.attributes
  return yield* OtlpTracer.make({
    url,
    headers,
    resource: { serviceName, serviceVersion, attributes },
    exportInterval: tracing.intervalMillis,
    maxBatchSize: tracing.batchSize
  }).pipe(
    Effect.provideService(HttpClient.HttpClient, watched(Context.get(services, HttpClient.HttpClient), tracing)),
    Effect.provideService(OtlpSerialization.OtlpSerialization, {
      ...serialization,
      traces: (batch) => serialization.traces(tidied(batch as Batch))
    }),
    Effect.map((tracer) => sampling(tracer, tracing.sampler)),
    // The variables have been read already.
    Effect.withConfigProvider(ConfigProvider.fromMap(new Map()))
  )
})
