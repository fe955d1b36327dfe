import * as Either from "effect/Either"
import { expect, it } from "vitest"
import { tracingOf } from "../src/internal/variables.js"

it.each<readonly [Record<string, string>, unknown]>([
  [
    { TRACES_EXPORTER: "otlp" },
    { url: "http://localhost:4318/v1/traces", protocol: "http/protobuf", serviceName: "signalbox" }
  ],
  [{ EXPORTER_OTLP_ENDPOINT: "https://a/b/" }, { url: "https://a/b/v1/traces" }],
  [{ EXPORTER_OTLP_ENDPOINT: "https://a", EXPORTER_OTLP_TRACES_ENDPOINT: "https://b/c" }, { url: "https://b/c" }],
  [
    { RESOURCE_ATTRIBUTES: "service.name=x, a = b%2Cc,odd,d=%" },
    { serviceName: "x", attributes: { a: "b,c", d: "%" } }
  ],
  [{ TRACES_SAMPLER: "traceidratio", TRACES_SAMPLER_ARG: "0.25" }, { sampler: { ratio: 0.25, followsParent: false } }],
  [{ TRACES_SAMPLER: "parentbased_always_off" }, { sampler: { ratio: 0, followsParent: true } }],
  [{ BSP_SCHEDULE_DELAY: "soon", EXPORTER_OTLP_PROTOCOL: "" }, { intervalMillis: 5000 }],
  [{ TRACES_EXPORTER: "" }, undefined],
  [{ SDK_DISABLED: "TRUE" }, undefined],
  [{ TRACES_EXPORTER: "none" }, undefined],
  [{ TRACES_EXPORTER: "zipkin" }, expect.stringContaining("OTEL_TRACES_EXPORTER")],
  [{ EXPORTER_OTLP_ENDPOINT: "collector:4318" }, expect.stringContaining("OTEL_EXPORTER_OTLP_ENDPOINT")],
  [{ TRACES_SAMPLER: "traceidratio", TRACES_SAMPLER_ARG: "5" }, expect.stringContaining("OTEL_TRACES_SAMPLER")]
])("reads the OTEL_ variables %j", (variables, expected) => {
  const env = Object.fromEntries(
    Object.entries({ TRACES_EXPORTER: "otlp", ...variables }).map(([name, value]) => [`OTEL_${name}`, value])
  )
  expect({ read: Either.merge(tracingOf(env)) }).toMatchObject({ read: expected })
})
