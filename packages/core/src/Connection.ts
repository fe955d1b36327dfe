import type { Frame } from "@signalbox/protocol/Framing"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Transport } from "./Call.js"

export class ConnectionClosed extends Schema.TaggedError<ConnectionClosed>()("ConnectionClosed", {
  message: Schema.String
}) {}

/** Where text goes out. Writing never waits and never fails: a writer that can wait does so on `drained`. */
export interface Sink {
  /** Does nothing once closed. */
  write(text: string): void
  /** @internal `write`, for a text that is UTF-8 already. */
  readonly writeBytes?: ((parts: ReadonlyArray<Uint8Array>) => void) | undefined
  /** The bytes written that the other side has not taken yet. */
  backlog(): number
  /** Returns when the backlog is gone, or the sink has closed. */
  readonly drained: Effect.Effect<void>
  /** Closes after what was written has gone out. */
  end(): void
  /** Closes at once. */
  destroy(): void
}

/** A two-way channel of whole messages: each `write` is one. */
export interface Connection extends Sink {
  readonly transport: Transport
  /** Waits for the next messages. Nothing more is taken from the other side until this is run again. */
  readonly read: Effect.Effect<ReadonlyArray<Frame>, ConnectionClosed>
}

/** One direction of a pair: what one end has written and the other has not read. */
class Pipe {
  frames: Array<string> = []
  bytes = 0
  closed = false
  readonly readable = Effect.unsafeMakeLatch(false)
  readonly emptied = Effect.unsafeMakeLatch(true)

  push(text: string): void {
    if (this.closed) return
    this.frames.push(text)
    this.bytes += text.length
    this.emptied.unsafeClose()
    this.readable.unsafeOpen()
  }

  close(): void {
    this.closed = true
    this.readable.unsafeOpen()
    this.emptied.unsafeOpen()
  }

  readonly take: Effect.Effect<ReadonlyArray<string>, ConnectionClosed> = Effect.suspend(() => {
    const frames = this.frames
    if (frames.length === 0 && this.closed) return new ConnectionClosed({ message: "The connection was closed" })
    this.readable.unsafeClose()
    if (frames.length === 0) return Effect.andThen(this.readable.await, this.take)
    this.frames = []
    this.bytes = 0
    this.emptied.unsafeOpen()
    return Effect.succeed(frames)
  })
}

/**
 * Two connected ends in memory.
 *
 * @example
 * import { Effect } from "effect"
 * import { Connection } from "signalbox/core"
 *
 * const [left, right] = Connection.makePair()
 * left.write('{"jsonrpc":"2.0","id":1,"method":"ping"}')
 * const frames = Effect.runSync(right.read)
 */
export const makePair = (): readonly [Connection, Connection] => {
  const [there, back] = [new Pipe(), new Pipe()]
  const close = () => {
    there.close()
    back.close()
  }
  const end = (outgoing: Pipe, incoming: Pipe): Connection => ({
    transport: "memory",
    read: incoming.take,
    write: (text) => outgoing.push(text),
    backlog: () => outgoing.bytes,
    drained: outgoing.emptied.await,
    end: close,
    destroy: close
  })
  return [end(there, back), end(back, there)]
}
