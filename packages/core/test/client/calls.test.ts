import { describe, expect, it } from "@effect/vitest"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Meta from "@signalbox/protocol/Meta"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Logger from "effect/Logger"
import * as Schema from "effect/Schema"
import * as TestClock from "effect/TestClock"
import { ClientError } from "../../src/Client.js"
import { call, collect, connected, greeting, legacy, modern, type Respond, until } from "./script.js"

const quiet = Effect.provide(Logger.remove(Logger.defaultLogger))
const log = (data: string) => ({ method: "notifications/message", params: { level: "info", data } })
const progress = (progressToken: unknown, at: number) => ({
  method: "notifications/progress",
  params: { progressToken, progress: at }
})

describe("a large answer", () => {
  const text = "é\n".repeat(500_000)

  it.scoped("lets a later answer overtake it", () =>
    Effect.gen(function* () {
      const { client, server } = yield* connected(modern)
      const answers = collect<Mcp.Result>()
      const calling = yield* Effect.fork(
        Effect.replicateEffect(Effect.tap(client.send(call), answers.take), 2, { concurrency: 2 })
      )
      const [first, second] = [yield* server.got("tools/call"), yield* server.got("tools/call", 2)]
      server.answer(first.id, { text })
      server.answer(second.id, { text: "small" })
      yield* calling
      expect(answers.items.map((answer) => answer.text)).toEqual(["small", text])
    })
  )

  it.scoped.each([
    ['"error":{"code":7,"message":TEXT}', { _tag: "McpError", code: 7 }],
    ['"result":{"a":TEXT,"b":NaN}', { reason: "Invalid", message: expect.stringContaining("not valid JSON") }],
    ['"result":[TEXT]', { reason: "Invalid", message: expect.stringContaining("an object as its result") }],
    [
      `"result":{"a":TEXT,"b":${"[".repeat(300)}${"]".repeat(300)}}`,
      { reason: "Invalid", message: expect.stringContaining("nests deeper") }
    ]
  ] as const)("fails its call as a small one would, case %#", ([rest, failure]) =>
    Effect.gen(function* () {
      const { client, server } = yield* connected(modern)
      const calling = yield* Effect.fork(client.send(call))
      const { id } = yield* server.got("tools/call")
      server.receiver.message(`{"jsonrpc":"2.0","id":${id},${rest.replace("TEXT", JSON.stringify(text))}}`)
      expect(yield* Effect.flip(calling)).toMatchObject(failure)
    }).pipe(quiet)
  )
})

describe("a call", () => {
  it.scoped("times out from its last progress, and is then cancelled", () =>
    Effect.gen(function* () {
      const { client, server } = yield* connected(modern)
      const updates = collect<Mcp.Progress>()
      const calling = yield* Effect.fork(client.send(call, { timeout: "10 seconds", onProgress: updates.take }))
      const { id, params } = yield* server.got("tools/call")
      yield* TestClock.adjust("9 seconds")
      server.say(progress(params._meta?.progressToken, 1))
      yield* TestClock.adjust("9 seconds")
      expect([updates.items, server.all("notifications/cancelled")]).toEqual([[{ progress: 1 }], []])
      yield* TestClock.adjust("1 second")
      expect(yield* Effect.flip(calling)).toMatchObject({
        reason: "TimedOut",
        message: "db: No answer to tools/call within 10s"
      })
      expect((yield* server.got("notifications/cancelled")).params.requestId).toBe(id)
    })
  )

  it.scoped("is cancelled by interruption, also in the middle of a callback", () =>
    Effect.gen(function* () {
      const { client, server } = yield* connected(legacy)
      const entered = yield* Effect.makeLatch()
      const calling = yield* Effect.fork(
        client.send(call, { onProgress: () => Effect.andThen(entered.open, Effect.never) })
      )
      const { id } = yield* server.got("tools/call")
      server.say(progress(id, 1))
      yield* entered.await
      yield* Fiber.interrupt(calling)
      expect(server.all("notifications/cancelled")).toMatchObject([{ params: { requestId: id } }])
    })
  )

  it.scoped("is not held up by another call's slow callback, whose backlog is bounded", () =>
    Effect.gen(function* () {
      const { client, server } = yield* connected(modern)
      const gate = yield* Effect.makeLatch()
      const updates = collect<Mcp.Progress>()
      const slow = yield* Effect.fork(
        client.send(call, { onProgress: (update) => gate.whenOpen(updates.take(update)) })
      )
      const { id } = yield* server.got("tools/call")
      for (let at = 0; at < 12_000; at++) server.say(progress(id, at))
      server.answer(id, { slow: true })
      server.script = { "tools/call": (next) => server.answer(next.id, { slow: false }) }
      expect(yield* client.send(call)).toEqual({ slow: false })
      yield* gate.open
      expect([yield* slow, updates.items.length]).toEqual([{ slow: true }, 10_001])
    }).pipe(quiet)
  )

  it.scoped("fails at once when the server dies, and later ones are known not to have run", () =>
    Effect.gen(function* () {
      const { client } = yield* connected({
        ...modern,
        "tools/call": (_, server) => server.receiver.closed("It exited")
      })
      expect(yield* Effect.flip(client.send(call))).toMatchObject({ reason: "Lost", message: "db: It exited" })
      expect(yield* Effect.flip(client.send(call))).toMatchObject({ reason: "Unreachable" })
      expect((yield* client.closed).message).toBe("db: It exited")
    })
  )

  it.scoped("carries its own capabilities and level, and returns what it does not know as it is", () =>
    Effect.gen(function* () {
      const task = { resultType: "task", taskId: "t", _meta: { trace: 1 } }
      const { client, server } = yield* connected({
        ...modern,
        "tools/call": ({ id }, { receiver }) =>
          receiver.message(
            JSON.stringify([
              { jsonrpc: "2.0", ...log("a") },
              { jsonrpc: "2.0", id, result: task }
            ])
          )
      })
      const logs = collect<unknown>()
      const request = { ...call, params: { _meta: { traceparent: "p" } } }
      expect(yield* client.send(request, { capabilities: { roots: {} }, logLevel: "info", onLog: logs.take })).toEqual(
        task
      )
      expect(logs.items).toEqual([log("a").params])
      expect(server.sent.at(-1)?.params._meta).toMatchObject({
        traceparent: "p",
        [Meta.clientCapabilities]: { roots: {} },
        [Meta.logLevel]: "info"
      })
    })
  )
})

describe("bad input", () => {
  it.scoped("is skipped without a reply", () =>
    Effect.gen(function* () {
      const { client, server } = yield* connected(modern)
      const calling = yield* Effect.fork(client.send(call))
      const { id } = yield* server.got("tools/call")
      for (const junk of ["Listening…", "[]", "42", `{"id":${id},"level":"info"}`]) server.receiver.message(junk)
      server.answer(99, {})
      server.say({ id: String(id), result: { wrong: true } })
      server.answer(id, { right: true })
      expect([yield* calling, server.sent.length]).toEqual([{ right: true }, 2])
    })
  )

  it.scoped.each(['"text"', `${'{"a":'.repeat(300)}1${"}".repeat(300)}`])(
    "fails the call that it answers (%#)",
    (result) =>
      Effect.gen(function* () {
        const respond: Respond = ({ id }, { receiver }) =>
          receiver.message(`{"jsonrpc":"2.0","id":${id},"result":${result}}`)
        const { client } = yield* connected({ ...modern, "tools/call": respond })
        expect(yield* Effect.flip(client.send(call))).toMatchObject({ reason: "Invalid" })
      })
  )

  it.scoped("without an id fails as many calls as it may have answered", () =>
    Effect.gen(function* () {
      const { client, server } = yield* connected(modern)
      const calls = yield* Effect.forEach([1, 2, 3], () => Effect.fork(Effect.either(client.send(call))))
      const { id } = yield* server.got("tools/call", 3)
      server.receiver.message({ limit: 100 })
      server.receiver.message({ limit: 100, ends: '{"jsonrpc":"2.0","result":{"text":"xx"},"id":1,"_meta":{}}' })
      server.answer(id, {})
      expect((yield* Effect.all(calls)).map(({ _tag }) => _tag)).toEqual(["Left", "Left", "Right"])
    })
  )

  it.scoped.each([
    '{"jsonrpc": "2.0", "id": ID, "result": {"id": 99, "mean": NaN}}',
    '{"result":{"mean":-Infinity,"id":99},"jsonrpc":"2.0","id":ID}',
    '{"id":ID,"jsonrpc":"2.0","result":{"text":"cut sho',
    'second line"}]},"jsonrpc":"2.0","id":ID}',
    'Loading...{"jsonrpc":"2.0","id":ID,"result":{}}',
    '{"jsonrpc":"2.0","id":ID}'
  ])("fails its own call and no other, and is logged: %s", (text) =>
    Effect.gen(function* () {
      const logged: Array<unknown> = []
      const logger = Logger.replace(
        Logger.defaultLogger,
        Logger.make(({ message }) => logged.push(message))
      )
      const { client, server } = yield* Effect.provide(connected(modern), logger)
      const [broken, slow] = [yield* Effect.fork(client.send(call)), yield* Effect.fork(client.send(call))]
      const [first, second] = [yield* server.got("tools/call"), yield* server.got("tools/call", 2)]
      server.receiver.message(text.replace("ID", String(first.id)))
      yield* TestClock.adjust("1 second")
      expect(yield* Effect.flip(broken)).toMatchObject({ reason: "Invalid" })
      server.answer(second.id, {})
      expect([yield* slow, logged.flat()]).toEqual([{}, [expect.stringMatching(/^db: It sent a/)]])
    })
  )

  it.scoped("spares the call when it is a notification, a request or a log line that quotes the answer", () =>
    Effect.gen(function* () {
      const { client, server } = yield* connected(legacy)
      const calling = yield* Effect.fork(client.send(call))
      const { id } = yield* server.got("tools/call")
      server.receiver.message('{"jsonrpc":"2.0","method":"notifications/progress","params":{"progress":NaN}}')
      server.receiver.message({ limit: 9, ends: '{"method":"notifications/message","params":{"da"},"jsonrpc":"2.0"}' })
      server.receiver.message({ limit: 9, ends: "xxxxxxxxxx" })
      server.receiver.message(`{"jsonrpc":"2.0","id":${id},"method":"sampling/createMessage","params":{"t":NaN}}`)
      server.receiver.message(`sending {"jsonrpc":"2.0","id":${id},"result":{}}`)
      server.answer(id, { right: true })
      expect(yield* calling).toEqual({ right: true })
      expect(server.sent.at(-1)).toMatchObject({ id, error: { code: -32600 } })
    })
  )

  it.scoped("is not what a server sends that quotes every id", () =>
    Effect.gen(function* () {
      const quoting =
        (result: JsonObject): Respond =>
        ({ id }, server) =>
          server.say({ id: String(id), result })
      const script = { initialize: quoting(greeting), "tools/call": quoting({ right: true }) }
      const { client } = yield* connected(script, { revision: "handshake" })
      expect(yield* client.send(call)).toEqual({ right: true })
    })
  )

  it.scoped("that is too large fails only the call left unanswered", () =>
    Effect.gen(function* () {
      const { client, server } = yield* connected(modern)
      const [big, small] = [yield* Effect.fork(client.send(call)), yield* Effect.fork(client.send(call))]
      const { id } = yield* server.got("tools/call", 2)
      server.receiver.message({ limit: 100 })
      server.answer(id, {})
      expect(yield* small).toEqual({})
      expect((yield* Effect.flip(big)).message).toContain("over 100 bytes")
    })
  )
})

describe("a server with a handshake", () => {
  it.scoped("asks the call whose stream it uses, and otherwise the Client", () =>
    Effect.gen(function* () {
      const { client, server } = yield* connected(legacy, { onRequest: () => Effect.succeed({ by: "client" }) })
      yield* Effect.fork(client.send(call, { onRequest: () => Effect.succeed({ by: "call" }) }))
      const { id } = yield* server.got("tools/call")
      server.say({ id: 0, method: "roots/list" }, id)
      server.say({ id: 1, method: "roots/list" })
      server.say({ id: 2, method: "ping" })
      expect(server.sent.slice(-3).map(({ result }) => result)).toEqual([{ by: "call" }, { by: "client" }, {}])
    })
  )

  it.scoped("stops the clock while it asks, and can withdraw the question", () =>
    Effect.gen(function* () {
      const withdrawn = yield* Effect.makeLatch()
      const { client, server } = yield* connected(legacy, {
        onElicit: () => Effect.ensuring(Effect.never, withdrawn.open)
      })
      const calling = yield* Effect.fork(client.send(call))
      yield* server.got("tools/call")
      server.say({ id: "q", method: "elicitation/create" })
      yield* TestClock.adjust("1 hour")
      expect(calling.unsafePoll()).toBeNull()
      server.say({ method: "notifications/cancelled", params: { requestId: "q" } })
      yield* withdrawn.await
      yield* TestClock.adjust("61 seconds")
      expect(yield* Effect.flip(calling)).toMatchObject({ reason: "TimedOut" })
    })
  )

  it.scoped("gets an error for what has no handler, or a handler that crashes", () =>
    Effect.gen(function* () {
      const { server } = yield* connected(legacy, { onSample: () => Effect.die("secret") })
      server.say({ id: 1, method: "roots/list" })
      server.say({ id: 2, method: "sampling/createMessage" })
      yield* until(() => server.sent.at(-1)?.id === 2)
      expect(server.sent.slice(-2).map(({ error }) => error)).toEqual([
        { code: -32601, message: "Method not found: roots/list" },
        { code: -32603, message: "Internal error" }
      ])
    }).pipe(quiet)
  )

  it.scoped("is told the level once, and its logs on stdio are given to no call", () =>
    Effect.gen(function* () {
      const [outside, inside] = [collect<unknown>(), collect<unknown>()]
      const respond: Respond = ({ id }, server) => {
        server.say(log("a"))
        server.answer(id, {})
      }
      const { client, server } = yield* connected(
        { ...legacy, "tools/call": respond },
        { onNotification: outside.take }
      )
      yield* Effect.repeatN(client.send(call, { logLevel: "info", onLog: inside.take }), 1)
      expect([outside.items, inside.items]).toEqual([[log("a"), log("a")], []])
      expect(server.all("logging/setLevel")).toHaveLength(1)
    })
  )

  it.scoped("has its errors put as revision 2026-07-28 puts them", () =>
    Effect.gen(function* () {
      const visit = { mode: "url", url: "https://example.com", message: "Sign in", elicitationId: "e" }
      const { client, server } = yield* connected({
        ...legacy,
        "resources/read": ({ id }, server) => server.fail(id, -32002),
        "tools/call": ({ id }, server) =>
          server.all("tools/call").length < 3
            ? server.fail(id, -32042, { elicitations: [visit] })
            : server.answer(id, {})
      })
      expect(yield* Effect.flip(client.readResource("a:b"))).toMatchObject({ code: -32602, data: { uri: "a:b" } })
      const saying = (action: string) =>
        client.callTool("work", {}, { onRequest: ({ params }) => Effect.succeed({ action: params.url && action }) })
      expect((yield* Effect.flip(saying("decline"))).message).toContain("declined")
      expect(yield* saying("accept")).toEqual({ content: [] })
      expect(server.all("tools/call").map(({ params }) => params)).toEqual(
        Array(3).fill({ name: "work", arguments: {} })
      )
    })
  )

  it.scoped("that forgot the session gets one new handshake, its subscriptions, and each call once more", () =>
    Effect.gen(function* () {
      const gone = new ClientError({ reason: "SessionExpired", message: "Gone" })
      const respond: Respond = ({ id }, server) =>
        server.all("initialize").length === 2 ? server.answer(id, {}) : server.receiver.failed(id, gone)
      const { client, server } = yield* connected({ ...legacy, "tools/call": respond }, { logLevel: "error" })
      const changes = collect<Mcp.Notification>()
      yield* client.listen({ resourceSubscriptions: ["a:b"] }, changes.take)
      yield* Effect.all([client.send(call), client.send(call)], { concurrency: 2 })
      yield* until(() => changes.items[0])
      const counts = () =>
        ["initialize", "tools/call", "resources/subscribe", "logging/setLevel"].map(
          (method) => server.all(method).length
        )
      expect(counts()).toEqual([2, 4, 2, 2])
      server.script["tools/call"] = ({ id }) => server.receiver.failed(id, gone)
      expect(yield* Effect.flip(client.send(call))).toMatchObject({ reason: "SessionExpired" })
      expect(counts().slice(0, 2)).toEqual([3, 6])
    })
  )

  it.scoped("shares one subscription between listeners", () =>
    Effect.gen(function* () {
      const { client, server } = yield* connected(legacy)
      const listen = client.listen({ resourceSubscriptions: ["a:b"] }, () => Effect.void)
      const unsubscribedEarly = yield* Effect.scoped(
        Effect.map(Effect.andThen(listen, Effect.scoped(listen)), () => server.all("resources/unsubscribe"))
      )
      expect(unsubscribedEarly).toEqual([])
      expect([server.all("resources/subscribe").length, server.all("resources/unsubscribe").length]).toEqual([1, 1])
    })
  )
})

it.scoped("opens a subscription again when the server ends it, and says that things may have changed", () =>
  Effect.gen(function* () {
    const acknowledge: Respond = ({ id, params: { notifications } }, server) =>
      server.say({
        method: "notifications/subscriptions/acknowledged",
        params: { notifications, _meta: { [Meta.subscriptionId]: id } }
      })
    const { client, server } = yield* connected({ ...modern, "subscriptions/listen": acknowledge })
    const changes = collect<Mcp.Notification>()
    yield* client.listen({ toolsListChanged: true }, changes.take)
    server.answer((yield* server.got("subscriptions/listen")).id, {})
    yield* TestClock.adjust("1 second")
    expect(yield* until(() => changes.items[0])).toEqual({ method: "notifications/tools/list_changed", params: {} })
  })
)

it.scoped("over HTTP, learns which arguments to mirror, and hides tools that ask wrongly", () =>
  Effect.gen(function* () {
    const tool = (name: string, type: string) => ({
      name,
      inputSchema: { properties: { region: { type, "x-mcp-header": "Region" } } }
    })
    const script: Record<string, Respond> = {
      ...modern,
      "tools/list": ({ id }, server) => server.answer(id, { tools: [tool("work", "string"), tool("bad", "object")] }),
      "tools/call": ({ id, headers }, server) =>
        headers?.["mcp-param-region"] ? server.answer(id, { structuredContent: headers }) : server.fail(id, -32020)
    }
    const { client } = yield* connected(script, {}, { transport: "http" })
    const sent = yield* client.callToolAs(Schema.Unknown, "work", { region: "é" }, { headers: { "mcp-param-x": "1" } })
    expect(sent).toEqual({ "mcp-param-region": "=?base64?w6k=?=", "mcp-param-x": "1" })
    expect((yield* client.listTools).map(({ name }) => name)).toEqual(["work"])
  }).pipe(quiet)
)
