/** The standard OTEL_* variables. Agents pass theirs on, so one that cannot be honoured must not stop the server. */
import { unescape as percentDecode } from "node:querystring"
import * as Either from "effect/Either"

export type Env = Readonly<Record<string, string | undefined>>

export interface Sampler {
  readonly ratio: number
  /** Whether a caller's own choice is followed. */
  readonly followsParent: boolean
}

export interface Tracing {
  readonly url: string
  readonly protocol: "http/protobuf" | "http/json"
  readonly headers: Readonly<Record<string, string>>
  readonly timeoutMillis: number
  readonly intervalMillis: number
  readonly batchSize: number
  readonly serviceName: string
  readonly attributes: Readonly<Record<string, string>>
  readonly sampler: Sampler
}

/** `a=1,b=2`, percent-encoded. */
const pairs = (text = ""): Record<string, string> =>
  Object.fromEntries(
    text.split(",").flatMap((pair) => {
      const [, key, value = ""] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(pair) ?? []
      return key === undefined ? [] : [[key, percentDecode(value.trim())]]
    })
  )

const positive = (text: string | undefined, otherwise: number): number => (Number(text) >= 1 ? Number(text) : otherwise)

const samplerOf = (name = "parentbased_always_on", argument = "1"): Sampler | undefined => {
  const ratios = new Map([
    ["always_on", 1],
    ["always_off", 0],
    ["traceidratio", Number(argument)]
  ])
  const ratio = ratios.get(name.replace(/^parentbased_/, "")) ?? Number.NaN
  return ratio >= 0 && ratio <= 1 ? { ratio, followsParent: name.startsWith("parentbased_") } : undefined
}

/** `undefined` if tracing is switched off, and on the left why it cannot be switched on. */
export const tracingOf = (env: Env): Either.Either<Tracing | undefined, string> => {
  const get = (name: string) => env[`OTEL_${name}`]?.trim() || undefined
  const exporter = (name: string) => get(`EXPORTER_OTLP_TRACES_${name}`) ?? get(`EXPORTER_OTLP_${name}`)
  if (get("TRACES_EXPORTER") === undefined && exporter("ENDPOINT") === undefined) return Either.right(undefined)
  const exporters = get("TRACES_EXPORTER")
    ?.toLowerCase()
    .split(/\s*,\s*/) ?? ["otlp"]
  if (get("SDK_DISABLED")?.toLowerCase() === "true" || exporters.includes("none")) return Either.right(undefined)
  if (!exporters.includes("otlp")) return Either.left("OTEL_TRACES_EXPORTER must be otlp or none")
  const protocol = exporter("PROTOCOL")?.toLowerCase() ?? "http/protobuf"
  if (protocol !== "http/protobuf" && protocol !== "http/json") {
    return Either.left("OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf or http/json")
  }
  const base = get("EXPORTER_OTLP_ENDPOINT") ?? "http://localhost:4318"
  const url = get("EXPORTER_OTLP_TRACES_ENDPOINT") ?? `${base.replace(/\/$/, "")}/v1/traces`
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    return Either.left("OTEL_EXPORTER_OTLP_ENDPOINT must be an http:// or https:// URL")
  }
  const sampler = samplerOf(get("TRACES_SAMPLER")?.toLowerCase(), get("TRACES_SAMPLER_ARG"))
  if (sampler === undefined) {
    return Either.left(
      "OTEL_TRACES_SAMPLER must be [parentbased_]always_on, always_off or traceidratio, with an OTEL_TRACES_SAMPLER_ARG from 0 to 1"
    )
  }
  const { "service.name": named, ...attributes } = pairs(get("RESOURCE_ATTRIBUTES"))
  return Either.right({
    url,
    protocol,
    headers: pairs(exporter("HEADERS")),
    timeoutMillis: positive(exporter("TIMEOUT"), 10_000),
    intervalMillis: positive(get("BSP_SCHEDULE_DELAY"), 5000),
    batchSize: positive(get("BSP_MAX_EXPORT_BATCH_SIZE"), 512),
    serviceName: get("SERVICE_NAME") ?? named ?? "signalbox",
    attributes,
    sampler
  })
}
