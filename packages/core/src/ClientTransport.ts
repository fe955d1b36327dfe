/**
 * How a Client reaches a server. `signalbox/node` has the transports for child processes, HTTP and WebSocket, and
 * `fromConnection` makes one of any two-way channel.
 */
import type { Frame } from "@signalbox/protocol/Framing"
import type { Id } from "@signalbox/protocol/JsonRpc"
import type * as Mcp from "@signalbox/protocol/Mcp"
import type { Revision } from "@signalbox/protocol/Revision"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Transport } from "./Call.js"
import { ClientError } from "./ClientError.js"
import type { Connection } from "./Connection.js"
import type { Cursor } from "./Cursor.js"
import { defaults } from "./Limits.js"

const maxUnreadBytes = 2 * defaults.maxMessageBytes

/** One message on its way to the server. */
export interface Outgoing {
  readonly text: string
  /** Present for a request. */
  readonly id?: Id | undefined
  /** Absent for a response. */
  readonly request?: Mcp.Request | undefined
  /** Absent until the handshake has settled it. */
  readonly revision: Revision | undefined
  /** `Mcp-Param-*` headers. */
  readonly headers?: Readonly<Record<string, string>> | undefined
}

/** The Client's side of a channel. None of these waits or throws. */
export interface Receiver {
  /** `during` is the request on whose stream the message came, if the transport has streams. */
  message(frame: Frame, during?: Id): void
  /** No answer to this request will come. Ignored once it has been answered. */
  failed(id: Id, error: ClientError): void
  /** The server has forgotten the session, and no request was there to find out. */
  expired(): void
  /** Nothing more will come or go. */
  closed(reason: string): void
  /** @internal A Cursor for one more stream, if the Client has an EventTracker to keep it in. */
  cursor?(): Cursor | undefined
}

export interface Channel {
  readonly transport: Transport
  /** Never waits: what goes wrong is told to the Receiver. */
  send(message: Outgoing): void
  /** Present where each request has a stream of its own. The request is over, answered or not. */
  release?(id: Id, isAnswered: boolean): void
  /** Present where messages can overtake each other. Returns when the last notification has been taken. */
  readonly taken?: Effect.Effect<void> | undefined
  /** Present where a session has a stream for messages outside calls. Opens it, after each handshake. */
  readonly attend?: Effect.Effect<void> | undefined
}

export interface ClientTransport {
  /** Names the server in errors. It holds no secret. */
  readonly label: string
  /** Set where revision 2026-07-28 cannot be spoken, so that the Client does not try. */
  readonly needsHandshake?: boolean | undefined
  /** Tried when the server refuses `initialize` with HTTP status 400, 404 or 405. */
  readonly fallback?: ClientTransport | undefined
  /** The channel lasts until the scope closes. A Client may open a second after closing the first. */
  open(receiver: Receiver): Effect.Effect<Channel, ClientError, Scope.Scope>
}

/**
 * A transport over a Connection, which `open` makes anew each time.
 *
 * @example
 * import { Effect } from "effect"
 * import { ClientTransport, Connection, Server } from "signalbox/core"
 *
 * const open = Effect.gen(function* () {
 *   const [near, far] = Connection.makePair()
 *   yield* Effect.forkScoped((yield* Server.Server).serve(far))
 *   return near
 * })
 *
 * const transportTo = (server: Server.Service) =>
 *   ClientTransport.fromConnection("local", Effect.provideService(open, Server.Server, server))
 */
export const fromConnection = (
  label: string,
  open: Effect.Effect<Connection, ClientError, Scope.Scope>
): ClientTransport => ({
  label,
  open: Effect.fnUntraced(function* (receiver) {
    const connection = yield* open
    const deliver = (frames: ReadonlyArray<Frame>) => {
      for (const frame of frames) receiver.message(frame)
    }
    yield* Effect.map(connection.read, deliver).pipe(
      Effect.forever,
      Effect.catchAll(({ message }) => Effect.sync(() => receiver.closed(message))),
      Effect.interruptible,
      Effect.forkScoped
    )
    const send = ({ id, text }: Outgoing) => {
      if (id === undefined || connection.backlog() <= maxUnreadBytes) return connection.write(text)
      receiver.failed(id, new ClientError({ reason: "Unreachable", message: "It has stopped reading its input" }))
    }
    return { transport: connection.transport, send }
  })
})
