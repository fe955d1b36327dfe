import { describe, expect, it } from "@effect/vitest"
import * as Meta from "@signalbox/protocol/Meta"
import { Deferred, Effect, FastCheck, Stream, TestClock } from "effect"
import { Call, EventTracker, Server, Services, SessionManager, Tool, Toolbox } from "../../src/index.js"
import {
  call,
  type Exchange,
  fixtures,
  http,
  initialize,
  inMemory,
  notification,
  request,
  type Sent,
  serverLayer,
  settle,
  textOf
} from "./wire.js"

const standard = (options?: Partial<Server.Options>) => inMemory({ tools: fixtures().tools, resources: [] }, options)
const pass = (seconds: number) => Effect.all([settle, TestClock.adjust(seconds * 1000), settle])
const said = (...exchanges: Array<Exchange>) =>
  exchanges.flatMap(({ messages }) => messages.map((each) => each.params?.data ?? textOf(each) ?? each.error?.message))
const ping = request(1, "ping")

describe("refusals", () => {
  it.scoped.each<readonly [string, Sent, number]>([
    ["a foreign Host", { headers: { host: "evil.example" } }, 403],
    ["a Host that only starts like ours", { headers: { host: "localhost.evil.example" } }, 403],
    ["a foreign Origin", { headers: { origin: "http://evil.example" } }, 403],
    ["an opaque Origin", { headers: { origin: "null" } }, 403],
    ["a wrong content type", { headers: { "content-type": "text/plain" } }, 415],
    ["a client that cannot take a stream", { body: ping, headers: { accept: "application/json" } }, 406],
    ["a GET that cannot take a stream", { method: "GET", headers: { accept: "text/html" } }, 406],
    ["a declared size past the limit", { headers: { "content-length": "40000000" } }, 413],
    ["another method", { method: "PUT" }, 405],
    ["a GET in revision 2026-07-28", { method: "GET", headers: { "mcp-protocol-version": "2026-07-28" } }, 405],
    ["broken JSON", { body: "{" }, 400],
    ["no session", { body: ping }, 400],
    ["an unknown session", { body: ping, headers: { "mcp-session-id": "gone" } }, 404],
    ["an unknown revision", { body: ping, headers: { "mcp-session-id": "x", "mcp-protocol-version": "1" } }, 400],
    ["a request without its _meta", { body: ping, headers: { "mcp-protocol-version": "2026-07-28" } }, 400],
    ["an unknown SSE session", { body: ping, url: "/mcp?sessionId=gone" }, 404]
  ])("refuses %s", ([, sent, status]) =>
    Effect.gen(function* () {
      expect(yield* (yield* http()).send(sent).whole).toMatchObject({ status, error: { message: expect.any(String) } })
    }).pipe(Effect.provide(standard()))
  )

  it.scoped("takes the hosts and origins that it is given", () =>
    Effect.gen(function* () {
      const { send } = yield* http({ allowedHosts: ["mcp.example"], allowedOrigins: ["https://app.example"] })
      const headers = { host: "MCP.example:443", origin: "https://app.example" }
      expect((yield* send({ body: initialize(), headers }).whole).status).toBe(200)
    }).pipe(Effect.provide(standard()))
  )

  it.scoped("answers 503 with Retry-After past either limit", () =>
    Effect.gen(function* () {
      const { open, send, postModern } = yield* http()
      const session = yield* open()
      const busy = { status: 503, headers: { "retry-after": "1" } }
      expect(yield* send({ body: initialize() }).whole).toMatchObject(busy)
      expect(yield* postModern(request(1, "subscriptions/listen", { notifications: {} })).whole).toMatchObject(busy)
      session.post(call(1, "sleep", { seconds: 1 }))
      expect(yield* session.post(ping).whole).toMatchObject(busy)
      yield* pass(1)
      expect((yield* session.send({ method: "DELETE" }).whole).status).toBe(200)
      expect((yield* send({ body: initialize() }).whole).status).toBe(200)
    }).pipe(Effect.provide(standard({ limits: { maxClients: 1, maxInFlight: 1 } })))
  )
})

describe("revision 2026-07-28", () => {
  const region = Tool.fromJsonSchema({
    name: "region",
    inputSchema: { type: "object", properties: { region: { type: "string", "x-mcp-header": "Region" } } },
    run: () => Effect.map(Call.Call, ({ headers }) => JSON.stringify(headers))
  })

  it.scoped("checks headers against the body, and passes on those that it does not know", () =>
    Effect.gen(function* () {
      const { postModern } = yield* http()
      const post = (headers: Sent["headers"]) => postModern(call(1, "region", { region: "é" }), {}, headers).whole
      const right = { "mcp-param-region": "=?base64?w6k=?=" }
      expect(textOf(yield* post({ ...right, "mcp-param-other": "1" }))).toBe('{"mcp-param-other":"1"}')
      for (const name of ["mcp-param-region", "mcp-name", "mcp-method", "mcp-protocol-version"]) {
        expect(yield* post({ ...right, [name]: "other" })).toMatchObject({ status: 400, error: { code: -32020 } })
      }
    }).pipe(Effect.provide(inMemory({ tools: [region] })))
  )

  it.scoped("gives errors their own status", () =>
    Effect.gen(function* () {
      const { postModern } = yield* http()
      const status = (exchange: Exchange) => Effect.map(exchange.whole, (whole) => [whole.status, whole.error?.code])
      const future = [{ [Meta.protocolVersion]: "2099-01-01" }, { "mcp-protocol-version": "2099-01-01" }] as const
      expect(yield* status(postModern(ping))).toEqual([404, -32601])
      expect(yield* status(postModern(request(1, "no/such")))).toEqual([404, -32601])
      expect(yield* status(postModern(call(1, "greet")))).toEqual([400, -32021])
      expect(yield* status(postModern(call(1, "ecko")))).toEqual([200, -32602])
      expect(yield* status(postModern(call(1, "echo"), { [Meta.clientCapabilities]: 1 }))).toEqual([400, -32602])
      expect(yield* status(postModern(call(1, "echo"), ...future))).toEqual([400, -32022])
    }).pipe(Effect.provide(standard()))
  )

  it.scoped("sends headers within a second, keeps the stream alive, and cancels when the client leaves", () => {
    const { seen, tools } = fixtures()
    return Effect.gen(function* () {
      const exchange = (yield* http()).postModern(call(1, "sleep", { seconds: 100 }))
      yield* pass(1)
      expect((yield* Deferred.await(exchange.head)).headers["content-type"]).toBe("text/event-stream")
      yield* pass(30)
      expect(exchange.comments).toBe(2)
      exchange.leave()
      yield* settle
      expect(seen.interrupted).toBe(1)
    }).pipe(Effect.provide(inMemory({ tools })))
  })

  it.scoped("drops a subscriber that does not read, and no other", () =>
    Effect.gen(function* () {
      const { postModern } = yield* http()
      const toolbox = yield* Toolbox.Toolbox
      const listen = request(1, "subscriptions/listen", { notifications: { resourceSubscriptions: ["a://"] } })
      const [slow, quick] = [postModern(listen), postModern(listen)]
      yield* settle
      slow.isStalled = true
      yield* Effect.replicateEffect(toolbox.resourceUpdated(`a://${"x".repeat(1_000_000)}`), 12)
      yield* settle
      expect([slow.isEnded, quick.isEnded, quick.messages.length]).toEqual([true, false, 13])
      expect((yield* (yield* Server.Server).load).clients).toBe(1)
    }).pipe(Effect.provide(standard()))
  )
})

describe("sessions", () => {
  it.scoped("belong to their principal, and end with DELETE, calls and events included", () =>
    Effect.gen(function* () {
      const session = yield* (yield* http()).open()
      expect((yield* session.send({ body: ping, principal: "other" }).whole).status).toBe(404)
      expect((yield* session.post(notification("notifications/initialized")).whole).status).toBe(202)
      const counting = session.post(call(1, "count", { to: 9, label: "a" }))
      yield* settle
      yield* session.send({ method: "DELETE" }).whole
      yield* settle
      expect(said(counting)).toEqual(["a1", "The session ended before this call finished"])
      expect((yield* session.post(ping).whole).status).toBe(404)
      const stream = counting.lastEventId?.replace(/\.\d+$/, "") ?? ""
      const events = (yield* EventTracker.EventTracker).follow({ session: session.id, stream, seq: 0 })
      expect(yield* Effect.flip(Stream.runDrain(events))).toMatchObject({ reason: "Unknown" })
    }).pipe(Effect.provide(standard()))
  )

  it.scoped("expire when idle, but not with a call in flight, an open stream or recent use", () =>
    Effect.gen(function* () {
      const { open } = yield* http()
      const [calling, listening, used, ...vanished] = yield* Effect.replicateEffect(open(), 103)
      calling?.post(call(1, "sleep", { seconds: 5000 })).leave()
      listening?.get()
      yield* pass(3000)
      used?.post(ping)
      yield* pass(2000)
      const left = yield* (yield* SessionManager.SessionManager).list()
      expect(left.map(({ id }) => id)).toEqual([calling?.id, listening?.id, used?.id])
      expect((yield* (yield* Server.Server).load).clients).toBe(3)
      for (const session of vanished) expect((yield* session.post(ping).whole).status).toBe(404)
    }).pipe(Effect.provide(standard()))
  )

  it.effect("survive the server, with their log level and subscriptions", () =>
    Effect.gen(function* () {
      const aServer = () => Effect.provide(serverLayer({ tools: fixtures().tools, resources: [] }))
      const [id, lastEventId] = yield* Effect.gen(function* () {
        const session = yield* (yield* http()).open()
        yield* session.post(request(1, "logging/setLevel", { level: "error" })).whole
        yield* session.post(request(2, "resources/subscribe", { uri: "a://1" })).whole
        const stream = session.get()
        yield* settle
        return [session.id, stream.lastEventId] as const
      }).pipe(Effect.scoped, aServer())
      yield* Effect.gen(function* () {
        const session = (yield* http()).inSession(id)
        const stream = session.get(lastEventId)
        expect(textOf(yield* session.post(call(1, "count", { to: 1, label: "a", pause: 0 })).whole)).toBe("a")
        yield* (yield* Toolbox.Toolbox).resourceUpdated("a://1")
        yield* settle
        expect(stream.messages).toMatchObject([{ params: { uri: "a://1" } }])
      }).pipe(Effect.scoped, aServer())
    }).pipe(Effect.provide(Services.layerMemory))
  )

  it.scoped("have one standalone stream: it gets what came before it, and a second replaces it", () =>
    Effect.gen(function* () {
      const announce = Effect.andThen(
        (yield* Toolbox.Toolbox).update(({ tools }) => ({ tools })),
        settle
      )
      const session = yield* (yield* http()).open()
      yield* announce
      const first = session.get()
      yield* announce
      const second = session.get()
      yield* announce
      expect([first.isEnded, first.messages.length, second.messages.length]).toEqual([true, 2, 1])
      second.leave()
      yield* announce
      const resumed = session.get(second.lastEventId)
      yield* announce
      expect(resumed.messages).toHaveLength(2)
    }).pipe(Effect.provide(standard()))
  )

  it.scoped("take batches in revision 2025-03-26", () =>
    Effect.gen(function* () {
      const { open } = yield* http()
      const session = yield* open("2025-03-26")
      const { body } = yield* session.post([ping, call(2, "echo", { message: "b" })]).whole
      expect(JSON.parse(body)).toMatchObject([{ id: 1 }, { id: 2 }])
      expect((yield* session.post([notification("a/b")]).whole).status).toBe(202)
      expect((yield* (yield* open()).post([ping]).whole).status).toBe(400)
    }).pipe(Effect.provide(standard()))
  )

  it.scoped("of revision 2024-11-05 run over HTTP+SSE", () =>
    Effect.gen(function* () {
      const { send } = yield* http()
      const stream = send({ method: "GET", headers: { accept: "text/event-stream" } })
      expect(stream.events[0]?.event).toBe("endpoint")
      const url = `/mcp${stream.events.shift()?.data}`
      for (const body of [initialize("2024-11-05"), call(1, "echo", { message: "old" })]) {
        expect((yield* send({ url, body }).whole).status).toBe(202)
      }
      expect((yield* send({ url, body: ping, principal: "other" }).whole).status).toBe(404)
      yield* settle
      expect(said(stream)).toEqual([undefined, "old"])
      stream.leave()
      yield* settle
      expect(yield* (yield* SessionManager.SessionManager).list()).toEqual([])
    }).pipe(Effect.provide(standard()))
  )
})

describe("resuming", () => {
  it.scoped.prop(
    "gives exactly what was missed, once and in order, however often the reader leaves",
    [FastCheck.array(FastCheck.tuple(FastCheck.nat(3), FastCheck.nat(3), FastCheck.nat(2)), { maxLength: 5 })],
    ([breaks]) =>
      Effect.gen(function* () {
        const session = yield* (yield* http()).open()
        const other = session.post(call("a.b_c", "count", { to: 8, label: "other" }))
        let reader = session.post(call("ü.1", "count", { to: 8, label: "n" }))
        let lastEventId: string | undefined
        const readers = [reader]
        for (const [reading, away, lostInTransit] of breaks) {
          yield* pass(reading)
          reader.leave()
          reader.events.length = Math.max(lastEventId === undefined ? 1 : 0, reader.events.length - lostInTransit)
          lastEventId = reader.lastEventId ?? lastEventId
          yield* pass(away)
          reader = session.get(lastEventId)
          readers.push(reader)
        }
        yield* pass(10)
        expect(said(...readers)).toEqual(["n1", "n2", "n3", "n4", "n5", "n6", "n7", "n8", "n"])
        expect(said(other)).toHaveLength(9)
      }).pipe(Effect.provide(standard())),
    { fastCheck: { seed: 7, numRuns: 40 } }
  )

  it.scoped("replays nothing for an id that is unknown, finished or another session's", () =>
    Effect.gen(function* () {
      const { open } = yield* http()
      const session = yield* open()
      const finished = session.post(call(1, "count", { to: 1, label: "secret", pause: 0 }))
      yield* settle
      expect((yield* session.get("nonsense").whole).status).toBe(400)
      expect((yield* session.get(finished.lastEventId).whole).status).toBe(204)
      const foreign = (yield* open()).get(finished.events[0]?.id)
      yield* settle
      expect(said(foreign)).toEqual([expect.stringContaining("cannot be resumed")])
    }).pipe(Effect.provide(standard()))
  )

  it.scoped("fails the call, and skips nothing, when more was missed than is kept", () =>
    Effect.gen(function* () {
      const session = yield* (yield* http()).open()
      const first = session.post(call(7, "count", { to: 1100, label: "a", pause: 0 }))
      yield* Effect.repeat(settle, { until: () => first.isEnded })
      const resumed = session.get(first.events[0]?.id)
      yield* settle
      expect(resumed.messages).toMatchObject([
        { id: 7, error: { message: expect.stringContaining("more was missed") } }
      ])
    }).pipe(Effect.provide(standard()))
  )

  it.scoped.each([
    ["2025-11-25", 0],
    ["2025-06-18", 1]
  ] as const)("lets a handler close its stream, where a client of %s will come back", ([revision, onFirst]) =>
    Effect.gen(function* () {
      const session = yield* (yield* http()).open(revision)
      const first = session.post(call(1, "poll"))
      yield* pass(5)
      expect(said(first)).toHaveLength(onFirst)
      const resumed = session.get(first.lastEventId)
      yield* settle
      expect(said(first, resumed)).toEqual(["later"])
    }).pipe(
      Effect.provide(
        inMemory({
          tools: [
            Tool.make({
              name: "poll",
              run: () =>
                Effect.flatMap(Call.Call, (call) => call.closeStream).pipe(
                  Effect.andThen(Effect.sleep(2000)),
                  Effect.as("later")
                )
            })
          ]
        })
      )
    )
  )
})
