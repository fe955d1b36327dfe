import { describe, expect, it } from "@effect/vitest"
import * as Meta from "@signalbox/protocol/Meta"
import { Effect, Fiber, TestClock } from "effect"
import { Call, Handler, Server, Services, SessionManager, Tool, Toolbox } from "../../src/index.js"
import { call, connect, fixtures, initialize, inMemory, modern, notification, request, settle, textOf } from "./wire.js"

const nested = (depth: number): unknown => (depth === 0 ? 1 : [nested(depth - 1)])
const canElicit = { [Meta.clientCapabilities]: { elicitation: {} } }
const accept = { action: "accept", content: { name: "Ada" } }

describe("the handshake", () => {
  it.scoped.each([
    ["2024-11-05", "2024-11-05"],
    ["2025-06-18", "2025-06-18"],
    ["1999-01-01", "2025-11-25"]
  ])("answers a client that offers %s", ([offered, chosen]) =>
    Effect.gen(function* () {
      const { result } = yield* (yield* connect()).ask(initialize(offered))
      expect(result).toEqual({
        protocolVersion: chosen,
        serverInfo: { name: "test", version: "1" },
        capabilities: { logging: {}, tools: { listChanged: true } },
        instructions: "Be kind"
      })
    }).pipe(Effect.provide(inMemory({ tools: [], instructions: "Be kind" })))
  )

  it.scoped("serves requests that were sent right behind initialize, and only ping before it", () =>
    Effect.gen(function* () {
      const client = yield* connect()
      expect((yield* client.ask(request(1, "ping"))).result).toEqual({})
      expect((yield* client.ask(request(2, "tools/list"))).error?.message).toContain("Send initialize first")
      expect((yield* client.ask(request(3, "initialize"))).error?.code).toBe(-32602)
      client.send(initialize())
      client.send(call(4, "echo", { message: "hi" }))
      expect((yield* client.next).id).toBe(0)
      expect(yield* client.next).toEqual({ jsonrpc: "2.0", id: 4, result: { content: [{ type: "text", text: "hi" }] } })
      expect((yield* client.ask(initialize())).error?.code).toBe(-32600)
    }).pipe(Effect.provide(inMemory({ tools: fixtures().tools })))
  )

  it.scoped("keeps the session for as long as the connection", () =>
    Effect.gen(function* () {
      const sessions = yield* SessionManager.SessionManager
      const client = yield* connect()
      yield* client.shakeHands()
      yield* TestClock.adjust("3 hours")
      expect(yield* sessions.list()).toMatchObject([{ transport: "memory", client: { name: "test" } }])
      client.hangUp()
      yield* client.ended
      expect(yield* sessions.list()).toEqual([])
    }).pipe(Effect.provide(inMemory({})))
  )

  it.scoped("can be held to one era", () =>
    Effect.gen(function* () {
      const probe = modern(request(1, "server/discover"))
      const ask = (message: unknown) => Effect.flatMap(connect(), (client) => client.ask(message))
      const old = yield* Effect.provide(ask(probe), inMemory({}, { revisions: ["2025-06-18"] }))
      const young = yield* Effect.provide(ask(initialize()), inMemory({}, { revisions: ["2026-07-28"] }))
      expect(old.error?.code).toBe(-32601)
      expect(young.error).toMatchObject({ code: -32022, data: { supported: ["2026-07-28"] } })
    })
  )
})

describe("bad input", () => {
  it.scoped.each([
    ["broken JSON", '{"jsonrpc":', -32700, null],
    ["a number", "7", -32600, null],
    ["an old JSON-RPC", { jsonrpc: "1.0", id: 5, method: "ping" }, -32600, 5],
    ["a null id", request(null, "ping"), -32600, null],
    ["an array as params", { ...request(5, "ping"), params: [] }, -32600, 5],
    ["deep nesting", request(5, "ping", { deep: nested(300) }), -32600, 5],
    ["an empty batch", [], -32600, null],
    ["a batch in a revision without them", [request(5, "ping")], -32600, null],
    ["an unknown method", request(5, "no/such"), -32601, 5],
    ["an unknown level", request(5, "logging/setLevel", { level: "loud" }), -32602, 5],
    ["a subscription to nothing", request(5, "resources/subscribe"), -32602, 5]
  ] as const)("refuses %s and goes on", ([, message, code, id]) =>
    Effect.gen(function* () {
      const client = yield* connect()
      yield* client.shakeHands()
      expect(yield* client.ask(message)).toMatchObject({ id, error: { code } })
      expect((yield* client.ask(request(6, "ping"))).result).toEqual({})
    }).pipe(Effect.provide(inMemory({})))
  )

  it.scoped("keeps a crash's words from the client, and survives a result that is not JSON", () =>
    Effect.gen(function* () {
      const client = yield* connect()
      const crashed = yield* client.ask(modern(call(1, "crash")))
      expect(crashed.error?.code).toBe(-32603)
      expect(JSON.stringify(crashed)).not.toContain("hunter2")
      expect((yield* client.ask(modern(call(2, "bigint")))).error?.code).toBe(-32603)
    }).pipe(
      Effect.provide(
        inMemory({
          tools: [
            Tool.make({ name: "crash", run: () => Effect.die("password hunter2") }),
            Tool.make({ name: "bigint", run: () => Effect.succeed({ content: [], structuredContent: { n: 1n } }) })
          ]
        })
      )
    )
  )
})

describe("calls", () => {
  it.scoped("answers a batch with one array in revision 2025-03-26", () =>
    Effect.gen(function* () {
      const client = yield* connect()
      yield* client.shakeHands("2025-03-26")
      const answers = yield* client.ask([request(1, "ping"), notification("x/y"), 7, call(2, "echo", { message: "a" })])
      expect(answers).toMatchObject([{ id: 1 }, { error: { code: -32600 } }, { id: 2 }])
      const tooMany = Array.from({ length: 101 }, (_, id) => request(id, "ping"))
      expect((yield* client.ask(tooMany)).error?.message).toContain("100 messages")
    }).pipe(Effect.provide(inMemory({ tools: fixtures().tools })))
  )

  it.scoped.each(["handshake", "modern"])("cancels by interruption, keeping 0 and '0' apart (%s)", (era) => {
    const { seen, tools } = fixtures()
    const dress = era === "modern" ? modern : (message: ReturnType<typeof call>) => message
    return Effect.gen(function* () {
      const client = yield* connect()
      if (era === "handshake") yield* client.shakeHands()
      for (const id of [0, "0"]) client.send(dress(call(id, "sleep", { seconds: 5 })))
      client.send(notification("notifications/cancelled", { requestId: 0 }))
      yield* settle
      yield* TestClock.adjust("5 seconds")
      expect((yield* client.next).id).toBe("0")
      expect(yield* client.isQuiet).toBe(true)
      expect(seen).toMatchObject({ started: 2, interrupted: 1 })
    }).pipe(Effect.provide(inMemory({ tools })))
  })

  it.scoped("logs at the level that was asked for, and in 2026-07-28 not at all unasked", () =>
    Effect.gen(function* () {
      const client = yield* connect()
      const count = call(1, "count", { to: 1, label: "a", pause: 0 })
      expect((yield* client.ask(modern(count))).id).toBe(1)
      expect((yield* client.ask(modern(count, { [Meta.logLevel]: "info" }))).params).toEqual({
        level: "info",
        data: "a1"
      })
      yield* client.next
      yield* client.shakeHands()
      yield* client.ask(request(2, "logging/setLevel", { level: "error" }))
      expect((yield* client.ask(count)).id).toBe(1)
    }).pipe(Effect.provide(inMemory({ tools: fixtures().tools })))
  )

  it.scoped("keeps progress rising, under the caller's token", () =>
    Effect.gen(function* () {
      const client = yield* connect()
      client.send(modern(call(1, "steps"), { progressToken: "t" }))
      const sent = yield* Effect.replicateEffect(client.next, 4)
      expect(sent.map(({ params }) => params?.progress)).toEqual([1, 1.001, 2, undefined])
      expect(sent[0]?.params?.progressToken).toBe("t")
    }).pipe(
      Effect.provide(
        inMemory({
          tools: [
            Tool.make({
              name: "steps",
              run: () => Effect.forEach([1, 0, 2], (progress) => Call.progress({ progress })).pipe(Effect.as(""))
            })
          ]
        })
      )
    )
  )

  it.scoped("holds a tool up while its reader is slow, and reads nothing more from that reader", () => {
    const { seen, tools } = fixtures()
    return Effect.gen(function* () {
      const client = yield* connect()
      yield* client.shakeHands()
      client.send(call(1, "count", { to: 100, label: "x".repeat(20_000), pause: 0 }))
      client.send(call(2, "sleep", { seconds: 1 }))
      yield* settle
      expect(seen.sent).toBeLessThan(5)
      expect(seen.started).toBe(0)
      yield* Effect.repeat(client.next, { until: ({ id }) => id === 1 })
      expect(seen).toMatchObject({ sent: 100, started: 1 })
      client.send(notification("notifications/cancelled", { requestId: 2 }))
      yield* settle
    }).pipe(Effect.provide(inMemory({ tools })))
  })
})

describe("questions", () => {
  it.scoped("become real requests after a handshake", () =>
    Effect.gen(function* () {
      const client = yield* connect()
      yield* client.shakeHands("2025-11-25", { elicitation: {} })
      const question = yield* client.ask(call(1, "greet"))
      expect(question).toMatchObject({ method: "elicitation/create", params: { message: "Who?" } })
      expect(textOf(yield* client.ask({ jsonrpc: "2.0", id: question.id, result: accept }))).toBe("Hello Ada")

      const refused = yield* client.ask(call(2, "greet"))
      const error = { code: -1, message: "No" }
      expect(yield* client.ask({ jsonrpc: "2.0", id: refused.id, error })).toMatchObject({ id: 2, error })
    }).pipe(Effect.provide(inMemory({ tools: fixtures().tools })))
  )

  it.scoped("are withdrawn when nobody answers", () =>
    Effect.gen(function* () {
      const client = yield* connect()
      yield* client.shakeHands("2025-11-25", { elicitation: {} })
      const question = yield* client.ask(call(1, "greet"))
      yield* TestClock.adjust("10 minutes")
      expect(yield* client.next).toMatchObject({
        method: "notifications/cancelled",
        params: { requestId: question.id }
      })
      expect((yield* client.next).error?.message).toContain("did not answer")
    }).pipe(Effect.provide(inMemory({ tools: fixtures().tools })))
  )

  it.scoped("are not put to a client that cannot answer", () =>
    Effect.gen(function* () {
      const client = yield* connect()
      const refusal = { code: -32021, data: { requiredCapabilities: { elicitation: {} } } }
      expect((yield* client.ask(modern(call(1, "greet")))).error).toMatchObject(refusal)
      yield* client.shakeHands()
      expect((yield* client.ask(call(2, "greet"))).error).toMatchObject(refusal)
    }).pipe(Effect.provide(inMemory({ tools: fixtures().tools })))
  )

  it.scoped("come with state that is good for one request and one hour", () =>
    Effect.gen(function* () {
      const client = yield* connect()
      const requestState = (yield* client.ask(modern(call(1, "greet"), canElicit))).result?.requestState
      const retry = (name: string, state: unknown, who: unknown = accept) =>
        client.ask(modern(call(2, name, {}, { requestState: state, inputResponses: { who } }), canElicit))
      expect(textOf(yield* retry("greet", requestState))).toBe("Hello Ada")
      expect((yield* retry("greet", requestState, { action: "accept" })).error?.message).toContain("'who' is invalid")
      expect((yield* retry("echo", requestState)).error?.message).toContain("another call")
      expect((yield* retry("greet", `x${requestState}`)).error?.code).toBe(-32602)
      expect((yield* retry("greet", 7)).error?.code).toBe(-32602)
      yield* TestClock.adjust("1 hour")
      expect((yield* retry("greet", requestState)).error?.message).toContain("minutes old")
    }).pipe(Effect.provide(inMemory({ tools: fixtures().tools })))
  )

  it.scoped("and logs outside any call wait until the handshake is over", () => {
    const heard: Array<string> = []
    const handler = Handler.make({
      listen: (_, { peer }) =>
        Effect.gen(function* () {
          if (peer === undefined) return
          yield* peer.notify({ method: "notifications/message", params: { level: "info", data: "early" } })
          const roots = Effect.map(peer.request({ method: "roots/list", params: {} }), (answer) =>
            JSON.stringify(answer)
          )
          yield* Effect.forkIn(
            Effect.tap(roots, (answer) => void heard.push(answer)),
            peer.scope
          )
        }),
      notify: ({ method }) => Effect.sync(() => void heard.push(method))
    })
    return Effect.gen(function* () {
      const client = yield* connect()
      expect((yield* client.ask(initialize("2025-11-25", { roots: {} }))).id).toBe(0)
      expect(yield* client.isQuiet).toBe(true)
      expect((yield* client.ask(notification("notifications/initialized"))).params?.data).toBe("early")
      client.send({ jsonrpc: "2.0", id: (yield* client.next).id, result: { roots: [] } })
      yield* settle
      client.send(notification("notifications/roots/list_changed"))
      yield* settle
      expect(heard).toEqual(['{"roots":[]}', "notifications/roots/list_changed"])
    }).pipe(
      Effect.provide(Server.layer({ name: "test", version: "1" })),
      Effect.provide([Handler.layer(handler), Services.layerMemory])
    )
  })
})

describe("changes", () => {
  const contents = { tools: [], resources: [] }

  it.scoped("reach a session: lists always, resources while subscribed", () =>
    Effect.gen(function* () {
      const toolbox = yield* Toolbox.Toolbox
      const client = yield* connect()
      yield* client.shakeHands()
      yield* client.ask(request(1, "resources/subscribe", { uri: "a://1" }))
      yield* client.ask(request(2, "resources/subscribe", { uri: "a://1" }))
      yield* Effect.forEach(["a://10", "a://1"], toolbox.resourceUpdated)
      yield* toolbox.update(() => ({ tools: fixtures().tools }))
      expect((yield* client.next).params).toEqual({ uri: "a://1" })
      expect((yield* client.next).method).toBe("notifications/tools/list_changed")
      expect(textOf(yield* client.ask(call(3, "echo", { message: "new" })))).toBe("new")
      yield* client.ask(request(4, "resources/unsubscribe", { uri: "a://1" }))
      yield* toolbox.resourceUpdated("a://1")
      expect(yield* client.isQuiet).toBe(true)
    }).pipe(Effect.provide(inMemory(contents)))
  )

  it.scoped("reach a subscription, acknowledged first, filtered and tagged, until the server stops", () =>
    Effect.gen(function* () {
      const toolbox = yield* Toolbox.Toolbox
      const server = yield* Server.Server
      const client = yield* connect()
      const _meta = { [Meta.subscriptionId]: "s" }
      const listen = (notifications: unknown) =>
        client.ask(modern(request("s", "subscriptions/listen", { notifications })))
      expect((yield* listen("all")).error?.code).toBe(-32602)
      expect((yield* listen({ toolsListChanged: true, promptsListChanged: true })).params).toEqual({
        notifications: { toolsListChanged: true },
        _meta
      })
      expect(yield* server.load).toMatchObject({ clients: 2, inFlight: 0 })
      yield* toolbox.update(() => ({ resources: [], tools: [] }))
      expect(yield* client.next).toMatchObject({ method: "notifications/tools/list_changed", params: { _meta } })
      yield* server.drain
      expect(yield* client.next).toMatchObject({ id: "s", result: { resultType: "complete", _meta } })
    }).pipe(Effect.provide(inMemory(contents)))
  )
})

describe("limits and shutdown", () => {
  it.scoped("refuses a call past maxInFlight and a client past maxClients, until there is room", () =>
    Effect.gen(function* () {
      const client = yield* connect()
      client.send(modern(call(1, "sleep", { seconds: 1 })))
      expect((yield* client.ask(modern(call(2, "echo", { message: "" })))).error?.message).toContain("maxInFlight is 1")
      expect((yield* (yield* connect()).next).error?.message).toContain("maxClients is 1")
      yield* TestClock.adjust("1 second")
      expect((yield* client.next).id).toBe(1)
      client.hangUp()
      yield* client.ended
      expect(textOf(yield* (yield* connect()).ask(modern(call(3, "echo", { message: "in" }))))).toBe("in")
    }).pipe(Effect.provide(inMemory({ tools: fixtures().tools }, { limits: { maxInFlight: 1, maxClients: 1 } })))
  )

  it.scoped.each(["drain", "closed stdin"])("lets calls finish, then fails the rest, on %s", (cause) => {
    const { seen, tools } = fixtures()
    return Effect.gen(function* () {
      const client = yield* connect("stdio")
      yield* client.shakeHands()
      client.send(call(1, "sleep", { seconds: 3 }))
      client.send(call(2, "sleep", { seconds: 60 }))
      yield* settle
      if (cause === "closed stdin") client.hangUp()
      const stopping = yield* Effect.fork(cause === "drain" ? (yield* Server.Server).drain : client.ended)
      yield* settle
      if (cause === "drain") expect((yield* client.ask(request(3, "ping"))).error?.message).toContain("shutting down")
      yield* TestClock.adjust("5 seconds")
      yield* Fiber.join(stopping)
      expect(textOf(yield* client.next)).toBe("awake")
      expect(yield* client.next).toMatchObject({ id: 2, error: { code: -32603 } })
      expect(seen.interrupted).toBe(1)
    }).pipe(Effect.provide(inMemory({ tools })))
  })

  it.scoped("interrupts the calls of a client that is gone", () => {
    const { seen, tools } = fixtures()
    return Effect.gen(function* () {
      const client = yield* connect("websocket")
      yield* client.shakeHands()
      client.send(call(1, "sleep", { seconds: 60 }))
      client.send(modern(call(2, "sleep", { seconds: 60 })))
      yield* settle
      client.hangUp()
      yield* Effect.andThen(client.ended, settle)
      expect(seen.interrupted).toBe(2)
      expect(yield* (yield* Server.Server).load).toMatchObject({ clients: 0, inFlight: 0 })
    }).pipe(Effect.provide(inMemory({ tools })))
  })
})
