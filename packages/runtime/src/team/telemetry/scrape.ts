/** The page at /metrics. */
import { PauseController } from "@signalbox/core/PauseController"
import { Server } from "@signalbox/core/Server"
import { Gateway } from "@signalbox/gateway/Gateway"
import { version } from "@signalbox/shared/version"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { reading } from "./Registry.js"
import { Counted } from "./Traffic.js"

const ofProcess = (): ReadonlyArray<string> => {
  const { user, system } = process.cpuUsage()
  return [
    reading("signalbox_build_info", "The version that runs.", [[{ version }, 1]]),
    reading("process_cpu_seconds_total", "User and system CPU time.", (user + system) / 1e6),
    reading("process_resident_memory_bytes", "Resident memory.", process.memoryUsage.rss()),
    reading("process_start_time_seconds", "When the process started.", performance.timeOrigin / 1000)
  ]
}

export const scrape: Effect.Effect<string, never, Server | Gateway | PauseController> = Effect.gen(function* () {
  const { clients, inFlight } = yield* (yield* Server).load
  const upstreams = yield* (yield* Gateway).health
  // The rest is wanted most while the store is down.
  const pauses = yield* Effect.option(Effect.timeout((yield* PauseController).waiting({ brief: true }), "2 seconds"))
  return [
    ...Option.toArray(yield* Effect.serviceOption(Counted)),
    reading("signalbox_clients", "Sessions, connections and subscription streams.", clients),
    reading("signalbox_calls_in_flight", "Calls that are running and not paused.", inFlight),
    ...Option.toArray(pauses).map(({ length }) =>
      reading("signalbox_pauses_waiting", "Pauses that wait for a person, on all instances.", length)
    ),
    reading(
      "signalbox_upstream_failed",
      "1 while a server is down, and 0 while it runs or is not needed.",
      upstreams.map(({ name, state }) => [{ server: name }, Number(state === "failed")])
    ),
    reading(
      "signalbox_upstream_restarts_total",
      "How often a server was restarted.",
      upstreams.map(({ name, restarts }) => [{ server: name }, restarts])
    ),
    ...ofProcess()
  ].join("")
})
