import { expect, it } from "@effect/vitest"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Effect from "effect/Effect"
import * as TestClock from "effect/TestClock"
import * as Client from "../../src/Client.js"
import * as Interceptor from "../../src/Interceptor.js"
import { InterceptorChain } from "../../src/InterceptorChain.js"
import * as Services from "../../src/Services.js"
import { SessionManager } from "../../src/SessionManager.js"
import * as TapeRecorder from "../../src/TapeRecorder.js"
import { call, collect, legacy, modern, type Respond, Scripted, until } from "./script.js"

const echo: Respond = ({ id, params }, server) =>
  server.answer(id, { content: [], structuredContent: params.arguments })

it.scoped("blocks, changes and mocks by interceptors that are added while it runs", () =>
  Effect.gen(function* () {
    const server = new Scripted({ ...legacy, "tools/call": echo })
    const client = yield* Client.make(server, { onElicit: () => Effect.succeed({ action: "accept" }) })
    expect((yield* client.callTool("drop", { n: 1 })).structuredContent).toEqual({ n: 1 })
    const actions: Record<string, Interceptor.Action> = {
      drop: Interceptor.Block("Not that"),
      cap: Interceptor.Modify({ params: { name: "cap", arguments: { n: 5 } } }),
      "elicitation/create": Interceptor.Mock({ action: "decline" })
    }
    yield* (yield* InterceptorChain).register([
      {
        name: "rules",
        intercept: ({ phase, tool, message }) => (phase === "request" ? actions[tool ?? message.method] : undefined)
      }
    ])
    expect((yield* client.callTool("drop")).isError).toBe(true)
    expect((yield* client.callTool("cap", { n: 9 })).structuredContent).toEqual({ n: 5 })
    expect(server.all("tools/call")).toHaveLength(2)
    server.say({ id: 7, method: "elicitation/create" })
    expect(yield* until(() => server.sent.at(-1)?.result)).toEqual({ action: "decline" })
  }).pipe(Effect.provide(Services.layerMemory))
)

it.scoped("records a call with its parts, and keeps the kind of its failure", () =>
  Effect.gen(function* () {
    const server = new Scripted(legacy)
    const client = yield* Client.make(server)
    const heard = collect<Mcp.Progress | Client.Log | Mcp.Notification>()
    const callbacks = { onProgress: heard.take, onLog: heard.take, onNotification: heard.take }
    const calling = yield* Effect.fork(client.send(call, { ...callbacks, onRequest: () => Effect.succeed({}) }))
    const { id } = yield* server.got("tools/call")
    server.say({ method: "notifications/progress", params: { progressToken: id, progress: 1 } }, id)
    server.say({ method: "notifications/message", params: { level: "debug", data: "a" } }, id)
    server.say({ method: "notifications/odd" }, id)
    server.say({ id: 0, method: "roots/list" }, id)
    yield* until(() => heard.items.length === 3)
    yield* client.notify({ method: "notifications/roots/list_changed", params: {} })
    server.receiver.closed("It exited")
    expect(yield* Effect.flip(calling)).toMatchObject({ _tag: "ClientError", reason: "Lost" })
    const entries = yield* (yield* TapeRecorder.Recorded).entries
    const whole = entries.at(-1)
    expect(whole).toMatchObject({ method: "tools/call", server: "db", outcome: "error" })
    expect(entries.filter(({ parent }) => parent === whole?.id)).toHaveLength(4)
    expect(server.all("notifications/roots/list_changed")).toHaveLength(1)
  }).pipe(Effect.provide([Services.layerMemory, TapeRecorder.layerMemory]))
)

it.scoped("judges and records a call once, whatever its rounds", () =>
  Effect.gen(function* () {
    const inputRequests = { sure: { method: "elicitation/create", params: { message: "Sure?" } } }
    const asks: Respond = ({ id, params }, server) =>
      server.answer(id, params.inputResponses ? { content: [] } : { resultType: "input_required", inputRequests })
    const server = new Scripted({ ...modern, "tools/call": asks })
    const client = yield* Client.make(server, { onElicit: () => Effect.succeed({ action: "accept" }) })
    const seen: Array<string> = []
    yield* (yield* InterceptorChain).register([
      { name: "watch", intercept: ({ phase, message }) => void seen.push(`${message.method} ${phase}`) }
    ])
    yield* client.callTool("drop")
    expect(server.all("tools/call")).toHaveLength(2)
    expect(seen).toEqual([
      "tools/call request",
      "elicitation/create request",
      "elicitation/create response",
      "tools/call response"
    ])
    const [question, whole, ...more] = yield* (yield* TapeRecorder.Recorded).entries
    expect([question?.parent, whole?.outcome, more]).toEqual([whole?.id, "ok", []])
  }).pipe(Effect.provide([Services.layerMemory, TapeRecorder.layerMemory]))
)

it.effect("lists its session for as long as it is open", () =>
  Effect.gen(function* () {
    const sessions = yield* SessionManager
    const later = Effect.andThen(TestClock.adjust("1 hour"), sessions.list())
    const whileOpen = yield* Effect.provide(later, Client.layer(new Scripted(legacy)))
    expect(whileOpen).toMatchObject([{ principal: "client:db", revision: "2025-11-25" }])
    expect(yield* sessions.list()).toEqual([])
  }).pipe(Effect.provide(Services.layerMemory))
)

it.scoped("keeps the kind of a failure whose words a rule has changed", () =>
  Effect.gen(function* () {
    const server = new Scripted(legacy)
    const client = yield* Client.make(server)
    const error = (code: number) => ({ code, message: "[hidden]" })
    yield* (yield* InterceptorChain).register([
      {
        name: "hide",
        intercept: ({ message }) => message.error && Interceptor.Modify({ error: error(message.error.code) })
      }
    ])
    const calling = yield* Effect.fork(client.send(call))
    yield* server.got("tools/call")
    server.receiver.closed("It exited")
    expect(yield* Effect.flip(calling)).toMatchObject({ _tag: "ClientError", reason: "Lost", message: "[hidden]" })
  }).pipe(Effect.provide(Services.layerMemory))
)
