import { expect, it } from "@effect/vitest"
import { Client } from "@signalbox/core/Client"
import type { Page } from "@signalbox/core/HttpRoutes"
import * as InterceptorChain from "@signalbox/core/InterceptorChain"
import { Observer } from "@signalbox/core/Observer"
import { Server } from "@signalbox/core/Server"
import * as Services from "@signalbox/core/Services"
import type { Entry } from "@signalbox/core/TapeRecorder"
import * as Tool from "@signalbox/core/Tool"
import * as Toolbox from "@signalbox/core/Toolbox"
import * as InMemory from "@signalbox/testing/InMemory"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Tracer from "effect/Tracer"
import * as Telemetry from "../src/Telemetry.js"

const work = Tool.make({ name: "work", run: () => Effect.withSpan(Effect.succeed("Done"), "in tool") })

const served = <A>(beside: Layer.Layer<A>) =>
  InMemory.layer().pipe(
    Layer.provideMerge(Layer.mergeAll(Toolbox.layer({ tools: [work] }), Services.layerMemory, beside))
  )

it.effect("the spans of tools and interceptors are children of the call's, on the ambient Tracer", () =>
  Effect.gen(function* () {
    const native = yield* Effect.tracer
    const parents = new Map<string, string | undefined>()
    const tracer = Tracer.make({
      context: native.context,
      span: (name, parent, ...rest) => {
        const above = Option.getOrUndefined(parent)
        parents.set(name, above?._tag === "Span" ? above.name : undefined)
        return native.span(name, parent, ...rest)
      }
    })
    yield* Effect.gen(function* () {
      const chain = yield* InterceptorChain.InterceptorChain
      yield* chain.register([{ name: "mine", intercept: () => Effect.withSpan(Effect.void, "in interceptor") }])
      yield* (yield* Client).callTool("work")
    }).pipe(
      Effect.scoped,
      Effect.provide(served(Layer.merge(Telemetry.layer({ traces: true }), Layer.setTracer(tracer)))),
      // The Layers are built inside a span, which must not become the parent of what calls do later.
      Effect.withSpan("start")
    )
    expect(Object.fromEntries(parents)).toMatchObject({
      "tools/call work": undefined,
      "in tool": "tools/call work",
      "in interceptor": "tools/call work"
    })
  })
)

it.effect("a metric counts what is past its 2,000th series in one more, and escapes its labels", () =>
  Effect.gen(function* () {
    const observation = (yield* Observer).begin({ method: "ping", params: {} }, undefined)
    const rules = [...Array.from({ length: 2005 }, (_, index) => `"${index}\n\\`), '"0\n\\']
    const decisions = rules.map((rule) => ({ rule, phase: "request", action: "block" }) as const)
    observation?.end({ method: "ping", durationMs: 30, decisions } as Partial<Entry> as Entry, undefined)
    const page = (yield* Server).routes.get("/metrics") as Page
    const lines = (yield* page.answer({ method: "GET", url: "/metrics", headers: {} })).body.split("\n")
    expect(lines.filter((line) => line.startsWith("signalbox_decisions_total"))).toHaveLength(2001)
    expect(lines).toEqual(
      expect.arrayContaining([
        String.raw`signalbox_decisions_total{rule="\"0\n\\",action="block"} 2`,
        'signalbox_decisions_total{overflow="true"} 5',
        'signalbox_request_duration_seconds_bucket{le="0.025",method="ping"} 0',
        'signalbox_request_duration_seconds_bucket{le="0.1",method="ping"} 1',
        "signalbox_clients 1"
      ])
    )
  }).pipe(Effect.provide(served(Telemetry.layer({ metrics: true }))))
)
