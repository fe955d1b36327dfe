import { type Observation, Observer, type Service } from "@signalbox/core/Observer"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Layer from "effect/Layer"
import { Counted, Traffic } from "./Traffic.js"
import { tracingOf } from "./variables.js"

const tracing = Effect.fnUntraced(function* (onEnd: Observation["end"]) {
  const wanted = tracingOf(process.env)
  if (Either.isLeft(wanted)) return void (yield* Effect.logWarning(`Tracing is off: ${wanted.left}.`))
  if (wanted.right === undefined) return undefined
  const [{ makeTracer }, spans] = yield* Effect.promise(() =>
    Promise.all([import("./exporter.js"), import("./spans.js")])
  )
  const { sampler } = wanted.right
  return spans.observer({ tracer: yield* makeTracer(wanted.right), sampler, clock: yield* Effect.clock, onEnd })
})

const counting = (end: Observation["end"]): Service => {
  const observation: Observation = { forward: (request, _, send) => send(request), endRound: () => {}, end }
  return { begin: () => observation }
}

export const layer = (wanted: { readonly metrics: boolean; readonly traces: boolean }): Layer.Layer<never> =>
  Layer.scopedContext(
    Effect.gen(function* () {
      const traffic = wanted.metrics ? new Traffic() : undefined
      const count: Observation["end"] = (entry, route) => traffic?.count(entry, route)
      const observer = (wanted.traces ? yield* tracing(count) : undefined) ?? (traffic && counting(count))
      const observed = observer === undefined ? Context.empty() : Context.make(Observer, observer)
      return traffic === undefined ? observed : Context.add(observed, Counted, traffic)
    })
  )
