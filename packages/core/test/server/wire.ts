/** Clients that speak raw JSON to a Server in this process, with no sockets, so that TestClock drives everything. */

import * as Meta from "@signalbox/protocol/Meta"
import { type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import { Deferred, Effect, Fiber, Layer, Schema } from "effect"
import { createParser, type EventSourceMessage } from "eventsource-parser"
import { Call, Connection, Input, Server, Services, Tool, Toolbox } from "../../src/index.js"
import type { Endpoint } from "../../src/internal/http/Endpoint.js"
import type { Response } from "../../src/internal/http/messages.js"

export interface Wire {
  readonly id?: unknown
  readonly method?: string
  readonly params?: JsonObject
  readonly result?: JsonObject
  readonly error?: { readonly code: number; readonly message: string; readonly data?: unknown }
}

export const request = (id: unknown, method: string, params: JsonObject = {}): JsonObject => ({
  jsonrpc: "2.0",
  id,
  method,
  params
})

export const notification = (method: string, params: JsonObject = {}): JsonObject => ({
  jsonrpc: "2.0",
  method,
  params
})

export const call = (id: unknown, name: string, args: JsonObject = {}, more: JsonObject = {}): JsonObject =>
  request(id, "tools/call", { name, arguments: args, ...more })

export const initialize = (protocolVersion = "2025-11-25", capabilities: JsonObject = {}): JsonObject =>
  request(0, "initialize", { protocolVersion, capabilities, clientInfo: { name: "test", version: "1" } })

/** The same request in revision 2026-07-28. */
export const modern = (message: JsonObject, meta: JsonObject = {}): JsonObject => ({
  ...message,
  params: Meta.add(objectOrEmpty(message.params), {
    [Meta.protocolVersion]: "2026-07-28",
    [Meta.clientCapabilities]: {},
    ...meta
  })
})

export const textOf = ({ result }: Wire): unknown => (result?.content as Array<JsonObject> | undefined)?.[0]?.text

/** Lets all fibers that can run do so, without moving the clock. */
export const settle: Effect.Effect<void> = Effect.repeatN(
  Effect.promise(() => new Promise((resolve) => setImmediate(resolve))),
  5
).pipe(Effect.asVoid)

/** The standard tools of these tests, and what they have seen. */
export const fixtures = () => {
  const seen = { started: 0, interrupted: 0, sent: 0 }
  const tools = [
    Tool.make({
      name: "echo",
      parameters: Schema.Struct({ message: Schema.String }),
      run: ({ message }) => Effect.succeed(message)
    }),
    Tool.make({
      name: "sleep",
      parameters: Schema.Struct({ seconds: Schema.Number }),
      run: ({ seconds }) =>
        Effect.sync(() => seen.started++).pipe(
          Effect.andThen(Effect.sleep(seconds * 1000)),
          Effect.onInterrupt(() => Effect.sync(() => seen.interrupted++)),
          Effect.as("awake")
        )
    }),
    Tool.make({
      name: "count",
      parameters: Schema.Struct({ to: Schema.Int, label: Schema.String, pause: Schema.optional(Schema.Int) }),
      run: Effect.fnUntraced(function* ({ to, label, pause = 1000 }) {
        for (let step = 1; step <= to; step++) {
          yield* Call.log("info", `${label}${step}`)
          seen.sent++
          if (pause > 0) yield* Effect.sleep(pause)
        }
        return label
      })
    }),
    Tool.make({
      name: "greet",
      run: () =>
        Effect.map(Input.ask("who", Input.form("Who?", Schema.Struct({ name: Schema.String }))), (answer) =>
          answer.action === "accept" ? `Hello ${answer.content.name}` : "Hello stranger"
        )
    })
  ]
  return { seen, tools }
}

export const serverLayer = (
  contents: Toolbox.Options<Call.Call | Toolbox.Toolbox>,
  options: Partial<Server.Options> = {}
): Layer.Layer<Server.Server | Toolbox.Toolbox, never, Services.Services> =>
  Layer.provideMerge(Server.layer({ name: "test", version: "1", ...options }), Toolbox.layer(contents))

export const inMemory = (
  ...given: Parameters<typeof serverLayer>
): Layer.Layer<Server.Server | Toolbox.Toolbox | Services.Services> =>
  Layer.provideMerge(serverLayer(...given), Services.layerMemory)

export const connect = (transport: Call.Transport = "memory") =>
  Effect.gen(function* () {
    const server = yield* Server.Server
    const [ours, theirs] = Connection.makePair()
    const [stdin, feed] = Connection.makePair()
    const serving = yield* Effect.forkScoped(server.serve({ ...theirs, transport, read: stdin.read }))
    const inbox: Array<Wire> = []
    const next: Effect.Effect<Wire> = Effect.gen(function* () {
      if (inbox.length === 0) inbox.push(...(yield* Effect.orDie(ours.read)).map((text) => JSON.parse(text as string)))
      return inbox.shift() as Wire
    })
    const send = (message: unknown) => feed.write(typeof message === "string" ? message : JSON.stringify(message))
    const ask = (message: unknown) =>
      Effect.andThen(
        Effect.sync(() => send(message)),
        next
      )
    return {
      send,
      next,
      ask,
      /** Whether nothing waits to be read. */
      isQuiet: Effect.map(settle, () => inbox.length === 0 && theirs.backlog() === 0),
      unread: () => theirs.backlog(),
      hangUp: () => feed.end(),
      ended: Fiber.join(serving),
      shakeHands: (...given: Parameters<typeof initialize>) =>
        Effect.tap(ask(initialize(...given)), () => send(notification("notifications/initialized")))
    }
  })

export interface Sent {
  readonly method?: string
  readonly url?: string
  readonly headers?: Readonly<Record<string, string | undefined>>
  readonly body?: unknown
  readonly principal?: string
}

/** One HTTP exchange as its client sees it. */
export class Exchange {
  readonly head = Effect.runSync(Deferred.make<Response>())
  readonly events: Array<EventSourceMessage> = []
  comments = 0
  isEnded = false
  /** Set it to play a reader that takes nothing. */
  isStalled = false
  private backlog = 0
  private closeListener = () => {}

  constructor(endpoint: Endpoint, { method = "POST", url = "/mcp", body = "", principal = "local", ...sent }: Sent) {
    const accept = "application/json, text/event-stream"
    const headers = { host: "localhost:1", "content-type": "application/json", accept, ...sent.headers }
    const parser = createParser({ onEvent: (event) => this.events.push(event), onComment: () => this.comments++ })
    const respond = (response: Response) => Deferred.unsafeDone(this.head, Effect.succeed(response))
    const refusal = endpoint.screen({ method, url, headers })
    if (refusal !== undefined) respond(refusal)
    else {
      const write = (text: string) => {
        if (this.isStalled) this.backlog += text.length
        else if (!this.isEnded) parser.feed(text)
      }
      const sink = { write, backlog: () => this.backlog, drained: Effect.never, end: this.leave, destroy: this.leave }
      endpoint.handle(
        {
          method,
          url,
          headers,
          identity: { principal, roles: [] },
          body: typeof body === "string" ? body : JSON.stringify(body)
        },
        {
          respond,
          stream: (headers) => {
            respond({ status: 200, headers, body: "" })
            return sink
          },
          onClose: (listener) => {
            this.closeListener = listener
          }
        }
      )
    }
  }

  readonly leave = (): void => {
    this.isEnded = true
    this.closeListener()
  }

  get messages(): ReadonlyArray<Wire> {
    return this.events.filter(({ data }) => data !== "").map(({ data }) => JSON.parse(data))
  }

  get lastEventId(): string | undefined {
    return this.events.at(-1)?.id
  }

  /** The response, for one that is plain JSON or empty. */
  get whole(): Effect.Effect<Response & Wire> {
    return Effect.map(Deferred.await(this.head), (head) => ({ ...head, ...JSON.parse(head.body || "{}") }))
  }
}

export const http = (options: Server.HttpOptions = {}) =>
  Effect.gen(function* () {
    const endpoint = yield* (yield* Server.Server).endpoint(options)
    const send = (sent: Sent) => new Exchange(endpoint, sent)
    const inSession = (id: string) => {
      const within = (sent: Sent) => send({ ...sent, headers: { "mcp-session-id": id, ...sent.headers } })
      return {
        id,
        send: within,
        post: (body: unknown) => within({ body }),
        get: (lastEventId?: string) => within({ method: "GET", headers: { "last-event-id": lastEventId } })
      }
    }
    const postModern = (message: JsonObject, meta?: JsonObject, headers?: Sent["headers"]) => {
      const { name, uri } = objectOrEmpty(message.params)
      const mirrored = { "mcp-method": String(message.method), "mcp-name": (name ?? uri) as string | undefined }
      return send({
        body: modern(message, meta),
        headers: { "mcp-protocol-version": "2026-07-28", ...mirrored, ...headers }
      })
    }
    const open = (...given: Parameters<typeof initialize>) =>
      Effect.map(
        Effect.suspend(() => send({ body: initialize(...given) }).whole),
        ({ headers }) => inSession(headers["mcp-session-id"] ?? "")
      )
    return { send, postModern, open, inSession }
  })
