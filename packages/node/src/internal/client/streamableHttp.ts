import type { IncomingMessage } from "node:http"
import { type Background, backoff, makeBackground, stop } from "@signalbox/core/Background"
import { ClientError } from "@signalbox/core/ClientError"
import type { Channel, ClientTransport, Outgoing, Receiver } from "@signalbox/core/ClientTransport"
import { type Cursor, cursorInMemory } from "@signalbox/core/Cursor"
import * as Headers from "@signalbox/protocol/Headers"
import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import { Code } from "@signalbox/protocol/McpError"
import { isCacheable } from "@signalbox/protocol/Method"
import * as Revision from "@signalbox/protocol/Revision"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as Schedule from "effect/Schedule"
import { isEventStream, isOk, type Position, readBody, readEvents } from "./bodies.js"
import { discard, HttpPool } from "./HttpPool.js"
import { Posts } from "./Posts.js"
import { isDenial, labelOf, type RemoteOptions, refusal, refusalIn } from "./remote.js"

const resumeAttempts = 3
const defaultRetryMillis = 250

const inBackground = { isRepeatable: true, isBackground: true }

const lost = (message: string): ClientError => new ClientError({ reason: "Lost", message })

const mirrored = ({ request, revision, headers }: Outgoing): Record<string, string> => {
  if (revision !== Revision.modern || request === undefined) return {}
  const name = Headers.nameOf(request)
  return {
    ...Object.fromEntries(
      Object.entries(headers ?? {}).filter(([key]) => key.toLowerCase().startsWith(Headers.paramPrefix))
    ),
    [Headers.method]: request.method,
    ...(name !== undefined && { [Headers.name]: Headers.encodeValue(name) })
  }
}

/** With these the server has looked at the call, and may have run it, whatever the status says. */
const callErrors: ReadonlySet<number> = new Set([
  Code.MethodNotFound,
  Code.InvalidParams,
  Code.InternalError,
  Code.ResourceNotFound
])

/** 404 is the rule. Many servers copy an example that answers 400 and names the session. */
const saysExpired = (status: number, body: unknown): boolean =>
  status === 404 || (status === 400 && typeof body === "string" && /session/i.test(body))

class StreamableHttp implements Channel {
  readonly transport = "http"
  readonly taken: Effect.Effect<void>
  private readonly posts: Posts
  private readonly positions = new Map<JsonRpc.Id, Position>()
  private session: string | undefined
  private revision: Revision.Revision | undefined
  private attendant: Fiber.RuntimeFiber<void> | undefined

  constructor(
    private readonly pool: HttpPool,
    private readonly background: Background,
    private readonly receiver: Receiver
  ) {
    this.posts = new Posts(background, receiver)
    this.taken = this.posts.taken
  }

  send(message: Outgoing): void {
    this.revision = message.revision ?? this.revision
    const position: Position = {}
    if (message.id !== undefined) this.positions.set(message.id, position)
    this.posts.start(message, this.post(message, position))
  }

  release(id: JsonRpc.Id, isAnswered: boolean): void {
    const position = this.positions.get(id)
    this.positions.delete(id)
    if (position !== undefined) position.isDone = true
    if (!isAnswered) this.posts.abort(id)
  }

  readonly attend: Effect.Effect<void> = Effect.suspend(() => {
    const tried = Effect.unsafeMakeLatch()
    const attending = this.withCursor((cursor) => this.keepAttending(tried, cursor))
    stop(this.attendant)
    this.attendant = this.background.fork(Effect.ensuring(attending, tried.open))
    // Some servers send no headers until they have something to say.
    return Effect.ignore(Effect.timeout(tried.await, 1000))
  })

  /** Tells the server that the session is over, without waiting long. */
  readonly close: Effect.Effect<void> = Effect.suspend(() => {
    stop(this.attendant)
    const end = Effect.map(this.pool.send({ method: "DELETE", headers: this.headers(), ...inBackground }), discard)
    const goodbye = Effect.zipRight(this.taken, this.session === undefined ? Effect.void : end)
    return goodbye.pipe(Effect.interruptible, Effect.timeout(1000), Effect.ignore)
  })

  private headers(): Record<string, string> {
    return {
      ...(this.session !== undefined && { [Headers.sessionId]: this.session }),
      ...(this.revision !== undefined && { [Headers.protocolVersion]: this.revision })
    }
  }

  private post(message: Outgoing, position: Position): Effect.Effect<void, ClientError> {
    return Effect.gen(this, function* () {
      const { id, text: body, request } = message
      const isOpening = request?.method === "initialize"
      const state = isOpening ? {} : this.headers()
      const accept = "application/json, text/event-stream"
      const headers = { ...mirrored(message), ...state, accept, "content-type": "application/json" }
      const isRepeatable = isOpening || id === undefined || isCacheable(request?.method ?? "")
      const response = yield* this.pool.send({ method: "POST", headers, body, isRepeatable })
      if (id === undefined) return discard(response)
      if (!isOk(response)) return yield* this.refused(response, id, isOpening, Headers.sessionId in state)
      if (isOpening) this.session = response.headers[Headers.sessionId] as string | undefined
      if (isEventStream(response)) {
        return yield* this.withCursor((cursor) => this.follow(response, id, position, cursor))
      }
      this.receiver.message(yield* readBody(response, this.pool.maxBytes), id)
      if (position.isDone) return
      const type = response.headers["content-type"] ?? "no content"
      return yield* new ClientError({ reason: "Invalid", message: `It answered with ${type}, and no MCP response` })
    })
  }

  private refused(response: IncomingMessage, id: JsonRpc.Id, isOpening: boolean, hadSession: boolean) {
    return Effect.flatMap(readBody(response, this.pool.maxBytes), (body) => {
      const status = response.statusCode ?? 0
      const parsed = typeof body === "string" ? JsonRpc.parse(body) : undefined
      const isAboutCall = parsed?._tag === "Error" && parsed.id === id && callErrors.has(parsed.error.code)
      if (hadSession && !isAboutCall && saysExpired(status, body)) {
        return new ClientError({ reason: "SessionExpired", message: "It has forgotten our session", status })
      }
      if (parsed?._tag !== "Error") return refusalIn(response)
      const isAboutHttp = isDenial(status) || (isOpening && (status === 404 || status === 405))
      if (isAboutHttp) return refusal(status, parsed.error.message.slice(0, 300))
      return Effect.sync(() => this.receiver.message(JsonRpc.encodeError(id, parsed.error), id))
    })
  }

  private withCursor<E>(use: (cursor: Cursor) => Effect.Effect<void, E>): Effect.Effect<void, E> {
    const open = Effect.sync(() => this.receiver.cursor?.() ?? cursorInMemory())
    return Effect.acquireUseRelease(open, use, (cursor) => Effect.sync(cursor.close))
  }

  private get(headers: Record<string, string>, lastEventId: string | undefined) {
    const from = lastEventId ? { "last-event-id": lastEventId } : undefined
    return this.pool.send({
      method: "GET",
      headers: { ...headers, ...from, accept: "text/event-stream" },
      ...inBackground
    })
  }

  private read(response: IncomingMessage, position: Position, during?: JsonRpc.Id): Effect.Effect<void> {
    return readEvents(
      response,
      position,
      { limit: this.pool.maxBytes, isShared: during === undefined },
      (data, type) => {
        if (type === "message") this.receiver.message(data, during)
      }
    )
  }

  /** Reads a request's stream to its answer, resuming it as often as it ends early. The request is never resent. */
  private follow(first: IncomingMessage, id: JsonRpc.Id, position: Position, cursor: Cursor) {
    return Effect.gen(this, function* () {
      const headers = this.headers()
      position.cursor = cursor
      for (let response = first; ; ) {
        yield* this.read(response, position, id)
        if (position.isDone) return
        const lastEventId = yield* cursor.get
        if (lastEventId === undefined || this.revision === Revision.modern) {
          return yield* lost("The connection was lost before it answered")
        }
        response = yield* this.get(headers, lastEventId).pipe(
          Effect.delay(position.retryMillis ?? defaultRetryMillis),
          Effect.retry({ times: resumeAttempts - 1 }),
          Effect.mapError(({ message }) => lost(`The connection was lost, and could not be resumed. ${message}`))
        )
        if (isEventStream(response)) continue
        discard(response)
        return yield* lost(`The connection was lost, and resuming it met HTTP status ${response.statusCode}`)
      }
    })
  }

  /** Holds the stream for messages outside calls, until the server says that it has none. */
  private keepAttending(tried: Effect.Latch, cursor: Cursor): Effect.Effect<void> {
    return Effect.gen(this, function* () {
      const position: Position = { cursor }
      let hasOpened = false
      const asAsked = Schedule.modifyDelay(backoff, (_, delay) => Duration.max(delay, position.retryMillis ?? 0))
      const delays = yield* Schedule.driver(asAsked)
      while (true) {
        const lastEventId = yield* cursor.get
        const response = yield* Effect.orElseSucceed(this.get(this.headers(), lastEventId), () => undefined)
        const status = response?.statusCode ?? 503
        yield* tried.open
        if (response !== undefined && isEventStream(response)) {
          const openedAt = Date.now()
          hasOpened = true
          yield* this.read(response, position)
          // A server that ends each stream at once, with nothing in it, is not asked again at once.
          if ((yield* cursor.get) !== lastEventId || Date.now() - openedAt > 1000) yield* delays.reset
        } else {
          if (response !== undefined) discard(response)
          if (status < 500 && status !== 409 && status !== 429) {
            if (lastEventId === undefined) {
              const isGone = hasOpened && this.session !== undefined && (status === 404 || status === 400)
              return isGone ? this.receiver.expired() : undefined
            }
            cursor.set(undefined)
          }
        }
        yield* Effect.ignore(delays.next(undefined))
      }
    })
  }
}

/**
 * Streamable HTTP.
 *
 * @example
 * import { Client } from "signalbox/core"
 * import { NodeClient } from "signalbox/node"
 *
 * const headers = { authorization: `Bearer ${process.env.TOKEN}` }
 * const client = Client.connect(NodeClient.http({ url: "https://mcp.example.com/mcp", headers }))
 */
export const http = (options: RemoteOptions): ClientTransport => ({
  label: labelOf(options),
  open: Effect.fnUntraced(function* (receiver) {
    const channel = new StreamableHttp(yield* HttpPool.make(options), yield* makeBackground, receiver)
    yield* Effect.addFinalizer(() => channel.close)
    return channel
  })
})
