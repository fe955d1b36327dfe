import { expect, it } from "@effect/vitest"
import * as Client from "@signalbox/core/Client"
import { inProcess } from "@signalbox/core/InProcess"
import * as Interceptor from "@signalbox/core/Interceptor"
import * as InterceptorChain from "@signalbox/core/InterceptorChain"
import * as Rules from "@signalbox/core/Rules"
import * as Server from "@signalbox/core/Server"
import * as Services from "@signalbox/core/Services"
import * as Tool from "@signalbox/core/Tool"
import * as Toolbox from "@signalbox/core/Toolbox"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/TestClock"
import * as Load from "../src/config/Load.js"
import { clientOf, said } from "./support.js"

const tools = [
  Tool.make({ name: "quick", run: () => Effect.succeed("It ran") }),
  Tool.make({ name: "stuck", run: () => Effect.never })
]

const serverWith = <E>(chain: Layer.Layer<never, E, InterceptorChain.InterceptorChain>) =>
  Server.layer({ name: "test", version: "1", limits: { shutdownGrace: "0s", sessionIdleTimeout: "1h" } }).pipe(
    Layer.provide([Toolbox.layer({ tools }), chain]),
    Layer.provide(Services.layerMemory)
  )

/** The result of a call that ends at 90 seconds and not before. */
const at90Seconds = Effect.fnUntraced(function* <A, E>(call: Effect.Effect<A, E>) {
  const fiber = yield* Effect.fork(call)
  yield* TestClock.adjust("89 seconds")
  expect(fiber.unsafePoll()).toBeNull()
  yield* TestClock.adjust("1 second")
  return yield* Fiber.join(fiber)
})

const onCalls = (answer: ReturnType<Interceptor.Interceptor["intercept"]>) =>
  InterceptorChain.layer([
    // @ts-expect-error The type has Effect's spelling only, but a module in the config may write either.
    { name: "own", timeout: "90s", intercept: ({ tool, phase }) => (tool && phase === "request" ? answer : undefined) }
  ])

it.scoped.each([
  ["a delay rule", Rules.layer([{ name: "slow", action: "delay", duration: "1.5m" }]), "It ran"],
  ["a pause rule", Rules.layer([{ name: "ask", action: "pause", timeout: "90s", onTimeout: "resume" }]), "It ran"],
  ["a Delay", onCalls(Interceptor.Delay("90000ms")), "It ran"],
  ["an interceptor's timeout", onCalls(Effect.never), "took over 1m 30s"]
] as const)("takes the config's spelling in %s", ([, chain, outcome]) =>
  Effect.gen(function* () {
    const client = yield* clientOf(serverWith<Rules.InvalidRule>(chain))
    expect(yield* at90Seconds(said(client, "quick"))).toContain(outcome)
  })
)

it.scoped("takes it in a Server's limits and a Client's timeout", () =>
  Effect.gen(function* () {
    const server = yield* Effect.provide(Server.Server, yield* Layer.build(serverWith(Layer.empty)))
    expect(Duration.toMillis(server.limits.sessionIdleTimeout)).toBe(3_600_000)
    const client = yield* Client.connect(inProcess(server), { timeout: "90s", connectTimeout: "5s" })
    expect((yield* at90Seconds(Effect.flip(client.callTool("stuck")))).message).toContain("within 1m 30s")
  })
)

it.effect("takes Effect's spelling and a Duration in a config, but no bare number", () =>
  Effect.gen(function* () {
    const limits = { shutdownGrace: "90 seconds", questionTimeout: Duration.minutes(2) }
    const { config } = yield* Load.fromValue({ limits })
    expect(config.limits).toEqual({ shutdownGrace: Duration.seconds(90), questionTimeout: Duration.minutes(2) })
    const refused = yield* Effect.flip(Load.fromValue({ limits: { shutdownGrace: 90 } }))
    expect(refused.message).toContain("a length of time with its unit")
  })
)
