import { envelopeOf } from "@signalbox/protocol/Envelope"
import type { Frame } from "@signalbox/protocol/Framing"
import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import * as McpError from "@signalbox/protocol/McpError"
import * as Meta from "@signalbox/protocol/Meta"
import { LinkedList } from "@signalbox/shared/LinkedList"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type { Identity } from "../../Authenticator.js"
import type { Connection } from "../../Connection.js"
import { highWaterBytes } from "../backlog.js"
import { cancel } from "./Calls.js"
import type { Exchange } from "./Exchange.js"
import { type Host, stopping, tooLarge } from "./Host.js"
import type { LiveSession } from "./LiveSession.js"
import type { Legacy } from "./legacy.js"
import { isModern, serveModern } from "./modern.js"
import { type ResponseWriter, refuse, writerOf } from "./ResponseWriter.js"

const maxEarlyMessages = 8

const notInitialized = () =>
  McpError.invalidParams(`Send initialize first, or name a revision under "${Meta.protocolVersion}" in params._meta`)

/** One client on a two-way connection. It may shake hands, or name its revision in each request. */
class Duplex {
  private session: LiveSession | undefined
  private readonly sessionless = new LinkedList<Exchange>()
  private readonly writer: ResponseWriter
  /** What was read while `initialize` was being answered. */
  private readonly early: Array<Frame> = []

  constructor(
    private readonly host: Host,
    private readonly legacy: Legacy,
    private readonly connection: Connection,
    private readonly identity: Identity
  ) {
    this.writer = writerOf(connection)
  }

  readonly readAll = Effect.gen(this, function* () {
    while (true) {
      for (const frame of this.early.length > 0 ? this.early.splice(0) : yield* this.connection.read) {
        // A client that does not read its answers is not read from either.
        if (this.connection.backlog() > highWaterBytes) yield* this.connection.drained
        const pending = this.receive(frame)
        if (pending !== undefined) yield* pending
      }
    }
  })

  /** A closed stdin only says that no more is coming: the answers are still wanted. */
  readonly finishCalls = Effect.suspend(() => {
    this.session?.questions.abandon()
    const calls = [...this.sessionless, ...(this.session?.calls ?? [])]
    return this.connection.transport === "stdio" ? this.host.calls.drain(calls) : Effect.void
  })

  readonly close = Effect.suspend(() => {
    for (const exchange of this.sessionless) exchange.stop()
    const ended = this.session === undefined ? Effect.void : this.legacy.sessions.end(this.session)
    return Effect.catchAll(ended, (error) => Effect.logWarning(error.message))
  })

  /** Returns what must happen before the next message is looked at, if anything. */
  private receive(frame: Frame): Effect.Effect<unknown> | undefined {
    const { host, session, writer, identity } = this
    if (typeof frame !== "string") {
      // Without its id, the sender would wait for an answer until it timed out.
      const envelope = envelopeOf(frame.ends ?? "")
      return void refuse(writer, envelope?.hasMethod ? envelope.id : undefined, tooLarge(frame.limit), 413)
    }
    const message = JsonRpc.parse(frame)
    const refusal = message._tag === "Batch" ? this.legacy.checkBatch(session, message) : undefined
    if (refusal !== undefined) return void refuse(writer, undefined, refusal, 400)
    if (message._tag === "Request" && isModern(host, message)) {
      const { transport } = this.connection
      return void serveModern(host, message, { identity, transport, writer, group: this.sessionless })
    }
    const isCancellation = message._tag === "Notification" && message.method === "notifications/cancelled"
    if (isCancellation && cancel(this.sessionless, message.params.requestId)) return undefined
    if (session === undefined) return this.receiveUninitialized(message)
    session.identify(identity)
    this.legacy.receive(session, message, writer)
    // Only now is the client known to have the answer to its `initialize`.
    return session.line === undefined ? session.connect({ push: writer.push, close: () => Effect.void }) : undefined
  }

  private receiveUninitialized(message: JsonRpc.Message | JsonRpc.Batch): Effect.Effect<unknown> | undefined {
    const { writer, identity } = this
    if (message._tag === "Invalid") return void refuse(writer, message.id, message.error, 400)
    if (message._tag !== "Request") return undefined
    if (message.method === "ping") return void writer.finish(JsonRpc.encodeResult(message.id, {}), 200)
    if (message.method !== "initialize") {
      const isProbe = message.method === "server/discover" && Meta.protocolVersion in Meta.of(message.params)
      const error = isProbe ? McpError.methodNotFound(message.method) : notInitialized()
      return void refuse(writer, message.id, error, 400)
    }
    const { transport } = this.connection
    const exchange = this.legacy.initialize(message, identity, transport, writer, (session) => {
      session.attachments++
      this.session = session
    })
    return exchange.fiber && Effect.raceFirst(Fiber.await(exchange.fiber), this.watchDuring(exchange))
  }

  /** A gateway's `initialize` waits for its upstream. A client that leaves meanwhile must not go unnoticed. */
  private watchDuring(opening: Exchange): Effect.Effect<never> {
    const readAhead: Effect.Effect<void, unknown> = Effect.flatMap(this.connection.read, (frames) => {
      for (const frame of frames) this.early.push(frame)
      return this.early.length < maxEarlyMessages ? readAhead : Effect.void
    })
    return Effect.andThen(
      Effect.catchAll(readAhead, () => this.host.calls.drain([opening])),
      Effect.never
    )
  }
}

/** Serves a connection until it closes. */
export const serveDuplex = (
  host: Host,
  legacy: Legacy,
  connection: Connection,
  identity: Identity
): Effect.Effect<void> =>
  Effect.gen(function* () {
    yield* Effect.addFinalizer(() => Effect.sync(() => connection.end()))
    yield* host.calls.isStopping ? stopping() : host.clients.hold
    const duplex = new Duplex(host, legacy, connection, identity)
    yield* Effect.addFinalizer(() => duplex.close)
    yield* Effect.catchAll(duplex.readAll, () => duplex.finishCalls)
  }).pipe(
    Effect.catchAll((refusal) => Effect.sync(() => connection.write(JsonRpc.encodeError(undefined, refusal)))),
    Effect.scoped
  )
