import { describe, expect, it } from "@effect/vitest"
import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import { type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import { Effect, FastCheck, Layer, Schema } from "effect"
import { Handler, Prompt, Resource, Server, Services } from "../../src/index.js"
import { callStream, eventId, parseEventId } from "../../src/internal/http/eventIds.js"
import { mutantsOf } from "../mutants.js"
import { greeting, modernMeta, notifications, requests, results } from "../samples.js"
import * as Wire from "./wire.js"
import { call, modern, request } from "./wire.js"

const server = Wire.inMemory({
  tools: Wire.fixtures().tools,
  prompts: [
    Prompt.make({ name: "hello", parameters: Schema.Struct({ name: Schema.String }), get: () => Effect.succeed("Hi") })
  ],
  resourceTemplates: [
    Resource.template({ uriTemplate: "note://{name}", name: "note", read: () => Effect.succeed("A") })
  ]
})

const withParams = (method: string, valid: JsonObject) => mutantsOf(valid).map((params) => request(1, method, params))
const inSession = Object.entries(requests).flatMap(([method, params]) => withParams(method, params))
const listen = { notifications: { toolsListChanged: true, resourceSubscriptions: ["note://a"] } }
const standingAlone = [
  ...[...inSession, ...withParams("subscriptions/listen", listen)].map((each) => modern(each)),
  ...withParams("tools/call", { name: "greet", _meta: modernMeta }),
  ...mutantsOf(requests["tools/call"] ?? {}).map((params) =>
    modern(call(1, "", {}, { ...params, name: "greet" }), modernMeta)
  )
]
const envelopes = [
  ...mutantsOf(call(1, "echo", { message: "hello" })),
  ...mutantsOf([request(1, "ping"), Wire.notification("notifications/initialized")]),
  ...mutantsOf({ jsonrpc: "2.0", id: "q", result: {} }),
  ...mutantsOf({ jsonrpc: "2.0", id: "q", error: { code: 1, message: "No", data: {} } }),
  ...Object.entries(notifications).flatMap(([method, params]) => mutantsOf(Wire.notification(method, params)))
]

/** A defect shows as error -32603 "Internal error", or as a tool error that points to the log. */
const expectSound = (answer: unknown, sent: unknown) => {
  const text = JSON.stringify(answer) ?? "No answer"
  expect(text, JSON.stringify(sent)).toMatch(/"(result|error|method)":/)
  expect(text, JSON.stringify(sent)).not.toMatch(/Internal error|server's log/)
}

const expectAtRest = Effect.gen(function* () {
  const { load } = yield* Server.Server
  while ((yield* load).inFlight > 0) yield* Wire.settle
  expect({}).not.toHaveProperty("polluted")
})

/** Sends request 1, and gives `answer` to every question until it is answered. */
const converse = (client: Effect.Effect.Success<ReturnType<typeof Wire.connect>>, message: unknown, answer: object) =>
  Effect.gen(function* () {
    for (let reply = yield* client.ask(message); ; reply = yield* client.next) {
      if (reply.id === 1) return reply
      if (reply.method !== undefined && reply.id !== undefined) client.send({ jsonrpc: "2.0", id: reply.id, ...answer })
    }
  })

const firstOf = (exchange: Wire.Exchange) =>
  Effect.map(exchange.whole, ({ body }) => {
    exchange.leave()
    return body === "" ? exchange.messages[0] : JSON.parse(body)
  })

describe("wrong types in every field", () => {
  it.scoped("of a request get one answer on a connection", () =>
    Effect.gen(function* () {
      const client = yield* Wire.connect()
      yield* client.shakeHands()
      for (const message of [...inSession, ...standingAlone]) {
        expectSound(yield* client.ask(message), message)
        client.send(Wire.notification("notifications/cancelled", { requestId: 1 }))
      }
      expect(yield* client.isQuiet).toBe(true)
      yield* expectAtRest
    }).pipe(Effect.provide(server))
  )

  it.scoped("of a request get an answer over HTTP", () =>
    Effect.gen(function* () {
      const http = yield* Wire.http()
      const session = yield* http.open()
      for (const message of inSession) expectSound(yield* firstOf(session.post(message)), message)
      for (const body of standingAlone) {
        const { name, uri, taskId } = objectOrEmpty(body.params)
        const named = [name, uri, taskId].find((each) => typeof each === "string")
        const headers = { "mcp-protocol-version": "2026-07-28", "mcp-method": String(body.method), "mcp-name": named }
        expectSound(yield* firstOf(http.send({ body, headers })), body)
      }
      yield* expectAtRest
    }).pipe(Effect.provide(server))
  )

  it.scoped("of a handshake are refused, or give a session that works", () =>
    Effect.gen(function* () {
      const http = yield* Wire.http()
      for (const body of withParams("initialize", greeting)) {
        const { headers, error } = yield* http.send({ body }).whole
        const session = http.inSession(headers["mcp-session-id"] ?? "")
        expectSound(error ? { error } : yield* firstOf(session.post(call(1, "greet"))), body)
        yield* session.send({ method: "DELETE" }).whole
      }
      yield* expectAtRest
    }).pipe(Effect.provide(server))
  )

  it.scoped("of an envelope leave the session working", () =>
    Effect.gen(function* () {
      const session = yield* (yield* Wire.http()).open("2025-03-26")
      const client = yield* Wire.connect()
      yield* client.shakeHands("2025-03-26")
      for (const message of envelopes) {
        const { status, body } = yield* session.post(message).whole
        client.send(message)
        if (status === 202) continue
        expectSound(JSON.parse(body), message)
        expect(yield* client.next).toEqual(JSON.parse(body))
      }
      expect(yield* client.ask(request("last", "ping"))).toMatchObject({ id: "last", result: {} })
      yield* expectAtRest
    }).pipe(Effect.provide(server))
  )

  it.scoped("of an answer to a question end the call", () =>
    Effect.gen(function* () {
      const client = yield* Wire.connect()
      yield* client.shakeHands("2025-11-25", { elicitation: {} })
      const answers = [
        ...mutantsOf({ result: { action: "accept", content: { name: "Ada" } } }),
        ...mutantsOf({ error: { code: 1, message: "No", data: {} } })
      ]
      // Without either it is no response at all.
      for (const answer of answers.filter((each) => Object.keys(each).length > 0)) {
        expectSound(yield* converse(client, call(1, "greet"), answer), answer)
      }
      yield* expectAtRest
    }).pipe(Effect.provide(server))
  )

  const parrot = Layer.succeed(
    Handler.Handler,
    Handler.make({
      route: (request) => Effect.succeed({ request, run: Effect.succeed(objectOrEmpty(request.params.reply)) })
    })
  )

  it.scoped("of a result, as an upstream may send it, still answer the call", () =>
    Effect.gen(function* () {
      const client = yield* Wire.connect()
      yield* client.shakeHands("2024-11-05")
      for (const [method, valid] of results) {
        for (const reply of mutantsOf(valid)) {
          const message = request(1, method, { name: "any", reply })
          expectSound(yield* converse(client, message, { error: { code: 1, message: "No" } }), message)
          expectSound(yield* converse(client, modern(message, modernMeta), {}), message)
        }
      }
    }).pipe(Effect.provide(Layer.provide(Server.layer({ name: "test", version: "1" }), [parrot, Services.layerMemory])))
  )
})

describe("event ids", () => {
  const ids = FastCheck.oneof(FastCheck.integer(), FastCheck.fullUnicodeString({ maxLength: 15 }))

  it.prop(
    "give back the position and the request that they were made from",
    [ids, FastCheck.nat()],
    ([requestId, seq]) => {
      const stream = callStream(requestId)
      expect(parseEventId(eventId(stream, seq))).toEqual({ stream, seq, requestId, isStandalone: false })
    },
    { fastCheck: { seed: 1 } }
  )

  it.scoped("that are spoilt get a refusal, an error for the call, or nothing more", () =>
    Effect.gen(function* () {
      const session = yield* (yield* Wire.http()).open()
      const valid = eventId(callStream("call"), 12)
      const edits = FastCheck.tuple(FastCheck.nat(valid.length), FastCheck.nat(3), FastCheck.string({ maxLength: 4 }))
      for (const [at, cut, put] of FastCheck.sample(edits, { seed: 1, numRuns: 500 })) {
        const id = valid.slice(0, at) + put + valid.slice(at + cut)
        const exchange = session.get(id)
        const { status } = yield* exchange.whole
        const requestId = parseEventId(id)?.requestId
        const ifWellFormed = JsonRpc.isId(requestId) ? 200 : 204
        expect(status, id).toBe(parseEventId(id) === undefined ? 400 : ifWellFormed)
      }
    }).pipe(Effect.provide(server))
  )
})
