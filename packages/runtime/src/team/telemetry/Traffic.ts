/** The metrics that are counted as requests end. */
import type { Route } from "@signalbox/core/Handler"
import type { Entry } from "@signalbox/core/TapeRecorder"
import * as Context from "effect/Context"
import { consultationOf, methodOf, toolOf } from "./facts.js"
import { Counter, Histogram } from "./Registry.js"

const seconds = [0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600]

export class Traffic {
  private readonly requests = new Counter("signalbox_requests_total", "Requests that have ended.")
  private readonly durations = new Histogram(
    "signalbox_request_duration_seconds",
    "How long requests took, pauses included.",
    seconds
  )
  private readonly decisions = new Counter("signalbox_decisions_total", "What rules and interceptors did to requests.")
  private readonly tokens = new Counter("signalbox_model_tokens_total", "Tokens used by answered consultations.")
  private readonly cost = new Counter(
    "signalbox_model_cost_dollars_total",
    "What answered consultations cost, in US dollars."
  )

  count(entry: Entry, route: Route | undefined): void {
    const { server, origin, outcome } = entry
    const method = methodOf(entry)
    this.requests.add({ method, server, tool: toolOf(entry, route), origin, outcome })
    this.durations.observe({ method, server }, entry.durationMs / 1000)
    for (const { rule, action } of entry.decisions) this.decisions.add({ rule, action })
    const consultation = consultationOf(entry)
    if (consultation === undefined) return
    const { provider, model, input, output, cost } = consultation
    this.tokens.add({ provider, model, type: "input" }, input ?? 0)
    this.tokens.add({ provider, model, type: "output" }, output ?? 0)
    if (cost !== undefined) this.cost.add({ provider, model }, cost)
  }

  toString(): string {
    return [this.requests, this.durations, this.decisions, this.tokens, this.cost].join("")
  }
}

export class Counted extends Context.Tag("signalbox/telemetry/Counted")<Counted, Traffic>() {}
