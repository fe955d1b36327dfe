import * as HttpApp from "@effect/platform/HttpApp"
import { expect, it } from "@effect/vitest"
import { Authenticator, SignInError } from "@signalbox/core/Authenticator"
import * as Client from "@signalbox/core/Client"
import { inProcess } from "@signalbox/core/InProcess"
import * as McpHttpApp from "@signalbox/core/McpHttpApp"
import { Observer } from "@signalbox/core/Observer"
import { PauseController } from "@signalbox/core/PauseController"
import * as Rules from "@signalbox/core/Rules"
import * as Server from "@signalbox/core/Server"
import * as Services from "@signalbox/core/Services"
import { SessionManager } from "@signalbox/core/SessionManager"
import * as TapeRecorder from "@signalbox/core/TapeRecorder"
import * as Tool from "@signalbox/core/Tool"
import * as Toolbox from "@signalbox/core/Toolbox"
import * as NodeServer from "@signalbox/node/NodeServer"
import { History } from "@signalbox/store/SqlHistory"
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { connect } from "../src/connect.js"
import * as Signalbox from "../src/Signalbox.js"
import { clientOf, said, setUp } from "./support.js"

const { newHome } = setUp()

const hello = Toolbox.layer({ tools: [Tool.make({ name: "hello", run: () => Effect.succeed("It ran") })] })
const block = (reason: string) => [{ name: reason, action: "block", reason }] as const
const bare = Layer.provide(Server.layer({ name: "bare", version: "1" }), hello)

const signalbox = (config: Signalbox.Config = {}) =>
  Signalbox.layer(config, { home: newHome(), handler: hello, modelTools: false })

const ping = { method: "POST", headers: { "content-type": "application/json", accept: "*/*" }, body: "{}" }

const asksForToken = Effect.gen(function* () {
  const { url } = yield* NodeServer.listen({ port: 0 })
  return (yield* Effect.promise(() => fetch(url, ping))).status === 401
})

const calledTools = Effect.gen(function* () {
  const history = yield* History
  yield* history.flush
  const entries = yield* Stream.runCollect(history.entries({}))
  return [...entries].flatMap(({ tool }) => tool ?? [])
})

/** The whole context of a Layer under one Tag, so that two can be merged. */
const named = <A, E, R>(name: string, layer: Layer.Layer<A, E, R>) => {
  const tag = Context.GenericTag<Context.Context<A>>(name)
  return { tag, layer: Layer.map(layer, (context) => Context.make(tag, context)) }
}

const [refusing, observing] = [
  Layer.succeed(Authenticator, { authenticate: () => new SignInError({ reason: "Invalid", message: "No" }) }),
  Layer.succeed(Observer, { begin: () => undefined })
]

it.scopedLive("gives two merged servers their own sign-in, rules, sessions and history", () =>
  Effect.gen(function* () {
    const open = named("open", signalbox({ rules: block("closed today") }))
    const guarded = named("guarded", signalbox({ auth: { tokens: true } }))
    const both = yield* Layer.build(Layer.merge(open.layer, guarded.layer))
    const [first, second] = [Context.get(both, open.tag), Context.get(both, guarded.tag)]

    expect(yield* Effect.provide(asksForToken, first)).toBe(false)
    expect(yield* Effect.provide(asksForToken, second)).toBe(true)
    expect(yield* said(yield* Effect.provide(connect, second), "hello")).toContain("It ran")
    expect(yield* Effect.provide(calledTools, first)).toEqual([])
    expect(yield* Effect.provide(calledTools, second)).toEqual(["hello"])
    expect(yield* said(yield* Effect.provide(connect, first), "hello")).toContain("closed today")
    expect(Context.get(first, SessionManager)).not.toBe(Context.get(second, SessionManager))
  })
)

it.scopedLive("takes nothing from a server that it is built under", () =>
  Effect.gen(function* () {
    const outer = yield* Layer.build(signalbox({ auth: { tokens: true }, rules: block("outer") }))
    const inner = Context.merge(outer, yield* Effect.provide(Layer.build(signalbox({ history: false })), outer))
    expect(yield* Effect.provide(asksForToken, inner)).toBe(false)
    expect(yield* said(yield* Effect.provide(connect, inner), "hello")).toContain("It ran")
    expect(yield* Effect.provide(calledTools, outer)).toEqual([])
  })
)

it.scopedLive("keeps its rules from a Client and a Server that are merged beside it", () =>
  Effect.gen(function* () {
    const remote = yield* Effect.provide(Server.Server, yield* Layer.build(Layer.provide(bare, Services.layerMemory)))
    const other = named("other", bare)
    const all = Layer.mergeAll(signalbox({ rules: block("ours") }), Client.layer(inProcess(remote)), other.layer)
    const context = yield* Layer.build(Layer.provide(all, Services.layerMemory))
    expect(yield* said(yield* Effect.provide(connect, context), "hello")).toContain("ours")
    expect(yield* said(Context.get(context, Client.Client), "hello")).toContain("It ran")
    expect(yield* said(yield* Effect.provide(connect, Context.get(context, other.tag)), "hello")).toContain("It ran")
  })
)

it.scopedLive("uses the sign-in, the recorder and the rules that it is provided with", () =>
  Effect.gen(function* () {
    const rules = Layer.provide(Rules.layer(block("provided")), Services.layerMemory)
    const given = Layer.mergeAll(refusing, rules, TapeRecorder.layerMemory)
    const context = yield* Layer.build(Layer.provideMerge(signalbox(), given))
    expect(yield* Effect.provide(asksForToken, context)).toBe(true)
    expect(yield* said(yield* Effect.provide(connect, context), "hello")).toContain("provided")
    expect(yield* Context.get(context, TapeRecorder.Recorded).entries).toContainEqual(
      expect.objectContaining({ tool: "hello" })
    )
    expect(yield* Effect.provide(calledTools, context)).toEqual(["hello"])
  })
)

it.scopedLive("refuses the config's metrics under an Observer that would hide them", () =>
  Effect.gen(function* () {
    const error = yield* Effect.flip(Layer.build(Layer.provide(signalbox({ metrics: true }), observing)))
    expect(error.message).toContain("metrics: has no effect beside an Observer")
  })
)

const beside: ReadonlyArray<readonly [string, Layer.Layer<never, Rules.InvalidRule>]> = [
  ["the Authenticator", refusing],
  ["the TapeRecorder", TapeRecorder.layerMemory],
  ["the Observer", observing],
  ["the rule or interceptor 'lost'", Layer.fresh(Layer.provide(Rules.layer(block("lost")), Services.layerMemory))]
]

it.scopedLive.each([
  ["Server.layer", () => Layer.provide(bare, Services.layerMemory)],
  ["Signalbox.layer", signalbox]
] as const)("no transport starts with a service that is merged beside %s", ([, make]) =>
  Effect.gen(function* () {
    const server = yield* Layer.build<never, unknown, Server.Server>(make())
    const transports: ReadonlyArray<typeof asksForToken | ReturnType<typeof McpHttpApp.make<never, never>>> = [
      asksForToken,
      McpHttpApp.make()
    ]
    for (const [what, layer] of beside) {
      const context = Context.merge(server, yield* Layer.build(layer))
      for (const transport of transports) {
        const started = Effect.provide(
          Effect.asVoid<unknown, unknown, Effect.Effect.Context<typeof transport>>(transport),
          context
        )
        expect(Cause.pretty(yield* Effect.flip(Effect.sandbox(started)))).toContain(`made without ${what}`)
      }
    }
  })
)

it.scopedLive("serves with rules beside the Server that are in its chain", () =>
  Effect.gen(function* () {
    const context = yield* Layer.build(
      Layer.provide(Layer.merge(bare, Rules.layer(block("shared"))), Services.layerMemory)
    )
    expect(yield* Effect.provide(asksForToken, context)).toBe(false)
    expect(yield* said(yield* Effect.provide(connect, context), "hello")).toContain("shared")
  })
)

it.scopedLive("answers no request of a router that has an Authenticator which the Server lacks", () =>
  Effect.gen(function* () {
    const server = yield* Layer.build(Layer.provide(bare, Services.layerMemory))
    const status = Effect.fnUntraced(function* (options: McpHttpApp.Options<never, never>) {
      const app = yield* Effect.provide(McpHttpApp.make(options), server)
      const handle = HttpApp.toWebHandler(Effect.provide(app, refusing))
      return (yield* Effect.promise(() => handle(new Request("http://localhost/mcp", ping)))).status
    })
    expect(yield* status({})).toBe(500)
    // The app does its own sign-in, and gets as far as the message.
    expect(yield* status({ principal: Effect.succeed("alice") })).toBe(400)
  })
)

it.scopedLive("gives a handler the very services of its own server, and those in `services`", () =>
  Effect.gen(function* () {
    class Greeting extends Context.Tag("Greeting")<Greeting, string>() {}
    const seen: Array<unknown> = []
    const run = Effect.fnUntraced(function* () {
      seen.push(yield* PauseController, yield* History)
      return yield* Greeting
    })
    const handler = Toolbox.layer({ tools: [Tool.make({ name: "peek", run })] })
    const [a, b] = ["a", "b"].map((name) =>
      named(name, Signalbox.layer({}, { home: newHome(), handler, services: Layer.succeed(Greeting, `Hi ${name}`) }))
    )
    if (a === undefined || b === undefined) return expect.unreachable()
    const both = yield* Layer.build(Layer.merge(a.layer, b.layer))
    for (const { tag } of [a, b]) {
      const context = Context.get(both, tag)
      expect(yield* said(yield* Effect.provide(connect, context), "peek")).toContain(`Hi ${tag.key}`)
      expect(seen.shift()).toBe(Context.get(context, PauseController))
      expect(seen.shift()).toBe(Context.get(context, History))
    }
  })
)

it.scopedLive("is a server of one's own, with the console, probes and metrics", () =>
  Effect.gen(function* () {
    const options = { name: "mine", version: "2.1.0", handler: hello, modelTools: false, console: true }
    const context = yield* Layer.build(Signalbox.layer({ metrics: true }, { ...options, home: newHome() }))
    const client = yield* clientOf(Layer.succeedContext(context))
    expect(client.server.serverInfo).toEqual({ name: "mine", version: "2.1.0" })
    expect((yield* client.listTools).map(({ name }) => name)).toEqual(["hello"])

    const { url } = yield* Effect.provide(NodeServer.listen({ port: 0 }), context)
    const get = (path: string) => Effect.promise(() => fetch(new URL(path, url)))
    const responses = yield* Effect.forEach(["/healthz", "/readyz", "/metrics", "/console/api/pauses"], get)
    expect(responses.map(({ status }) => status)).toEqual([200, 200, 200, 401])
  })
)
