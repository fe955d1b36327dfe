/** What is counted as requests end, what is read when it is asked for, and the page that shows both. */
import * as HttpRoutes from "@signalbox/core/HttpRoutes"
import type { Observation } from "@signalbox/core/Observer"
import { PauseController } from "@signalbox/core/PauseController"
import type * as Server from "@signalbox/core/Server"
import { Gateway } from "@signalbox/gateway/Gateway"
import { version } from "@signalbox/shared/version"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import { Counter, Gauge, Histogram, Registry } from "prom-client"
import { consultationOf, methodOf, toolOf } from "./facts.js"

export interface Metrics extends Observation {
  /** Mounts `/metrics`. */
  serve(server: Server.Service): Effect.Effect<void, never, PauseController | Scope.Scope>
}

type Labels = Readonly<Record<string, string | undefined>>

const maxSeries = 2000
const maxLabelLength = 128
const buckets = [0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600]

/** Bounds the series of one metric. What no longer fits is counted under `overflow`. */
const bounded = (): ((labels: Labels) => Record<string, string>) => {
  const series = new Set<string>()
  return (labels) => {
    const kept: Record<string, string> = {}
    for (const [name, value] of Object.entries(labels)) {
      if (value !== undefined) kept[name] = value.slice(0, maxLabelLength)
    }
    const key = JSON.stringify(kept)
    if (series.size < maxSeries) series.add(key)
    return series.has(key) ? kept : { overflow: "true" }
  }
}

const counting = (registry: Registry): Observation["end"] => {
  const about = (name: string, help: string, labels: ReadonlyArray<string>) => ({
    name: `signalbox_${name}`,
    help,
    labelNames: [...labels, "overflow"],
    registers: [registry]
  })
  const counter = (name: string, help: string, labelNames: ReadonlyArray<string>) => {
    const metric = new Counter(about(name, help, labelNames))
    const bound = bounded()
    return (labels: Labels, amount = 1) => metric.inc(bound(labels), amount)
  }
  const requests = counter("requests_total", "Requests that have ended.", [
    "method",
    "server",
    "tool",
    "origin",
    "outcome"
  ])
  const decisions = counter("decisions_total", "What rules and interceptors did to requests.", ["rule", "action"])
  const tokens = counter("model_tokens_total", "Tokens used by answered consultations.", ["provider", "model", "type"])
  const dollars = counter("model_cost_dollars_total", "What answered consultations cost.", ["provider", "model"])
  const durations = new Histogram({
    ...about("request_duration_seconds", "How long requests took, pauses included.", ["method", "server"]),
    buckets
  })
  const boundDuration = bounded()

  return (entry, route) => {
    const { server, origin, outcome } = entry
    const method = methodOf(entry)
    requests({ method, server, tool: toolOf(entry, route), origin, outcome })
    durations.observe(boundDuration({ method, server }), entry.durationMs / 1000)
    for (const { rule, action } of entry.decisions) decisions({ rule, action })
    const consultation = consultationOf(entry)
    if (consultation === undefined) return
    const { provider, model, input, output, cost } = consultation
    tokens({ provider, model, type: "input" }, input ?? 0)
    tokens({ provider, model, type: "output" }, output ?? 0)
    if (cost !== undefined) dollars({ provider, model }, cost)
  }
}

/** A registry for one scrape, so that what cannot be read now is absent and not stale. */
const readings = Effect.fnUntraced(function* (
  server: Server.Service,
  pauses: PauseController["Type"],
  gateway: Gateway["Type"] | undefined
) {
  const registry = new Registry()
  const metric = (name: string, help: string, ...labelNames: Array<string>) =>
    new (name.endsWith("_total") ? Counter : Gauge)({ name, help, labelNames, registers: [registry] })

  const { clients, inFlight } = yield* server.load
  metric("signalbox_clients", "Sessions, connections and subscription streams.").inc(clients)
  metric("signalbox_calls_in_flight", "Calls that are running and not paused.").inc(inFlight)

  // The rest is wanted most while the store is down.
  const waiting = yield* Effect.option(Effect.timeout(pauses.waiting({ brief: true }), "2 seconds"))
  if (Option.isSome(waiting)) {
    metric("signalbox_pauses_waiting", "Pauses that wait for a person, on all instances.").inc(waiting.value.length)
  }

  const failed = metric("signalbox_upstream_failed", "1 while a server is down, and otherwise 0.", "server")
  const restarted = metric("signalbox_upstream_restarts_total", "How often a server was restarted.", "server")
  for (const { name, state, restarts } of gateway === undefined ? [] : yield* gateway.health) {
    failed.inc({ server: name }, Number(state === "failed"))
    restarted.inc({ server: name }, restarts)
  }

  // The library's own process metrics start observers that can never be stopped.
  const { user, system } = process.cpuUsage()
  metric("signalbox_build_info", "The version that runs.", "version").inc({ version }, 1)
  metric("process_cpu_seconds_total", "User and system CPU time.").inc((user + system) / 1e6)
  metric("process_resident_memory_bytes", "Resident memory.").inc(process.memoryUsage.rss())
  metric("process_start_time_seconds", "When the process started.").inc(performance.timeOrigin / 1000)
  return registry
})

export const make = (): Metrics => {
  const counted = new Registry()
  return {
    end: counting(counted),
    serve: Effect.fnUntraced(function* (server) {
      const { signIn } = server
      const pauses = yield* PauseController
      const gateway = Option.getOrUndefined(yield* Effect.serviceOption(Gateway))
      const page = readings(server, pauses, gateway).pipe(
        Effect.flatMap((read) => Effect.promise(() => Registry.merge([counted, read]).metrics())),
        Effect.map((body) => HttpRoutes.text(200, body, "text/plain; version=0.0.4"))
      )
      yield* HttpRoutes.mount(server, "/metrics", {
        // Without sign-in, only the Host check keeps web pages away.
        anyHost: signIn !== undefined,
        answer: (head) => (signIn === undefined ? page : Effect.merge(Effect.andThen(signIn.admit(head), page)))
      })
    })
  }
}
