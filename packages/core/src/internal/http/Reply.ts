import { type Link, LinkedList } from "@signalbox/shared/LinkedList"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Sink } from "../../Connection.js"
import { type Bytes, keepPace, write, writeOrDrop } from "../backlog.js"
import type { ResponseWriter } from "../server/ResponseWriter.js"
import { jsonResponse, type Responder, type Response } from "./messages.js"

const streamHeaders = { "content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no" }

const tickMillis = 250
const ticksHeld = 4
const keepAliveMillis = 15_000

const eventStart = (id: string | undefined): string => `event: message\n${id === undefined ? "" : `id: ${id}\n`}data: `

export const sseMessage = (text: string, id?: string): string => `${eventStart(id)}${text}\n\n`

export const sseBytes = (bytes: Bytes, id?: string): Bytes => {
  const encoder = new TextEncoder()
  return [encoder.encode(eventStart(id)), ...bytes, encoder.encode("\n\n")]
}

/** The replies under way. Two fibers tend them all, so that a request needs no timer of its own. */
export class Replies {
  readonly held = new LinkedList<Reply>()
  readonly streaming = new LinkedList<Reply>()
  private readonly anyHeld = Effect.unsafeMakeLatch()

  /** A reply whose headers wait for its first message, or for a second at most: some errors need their own status. */
  hold(responder: Responder): Reply {
    const reply = new Reply(responder, this)
    if (!reply.isOver) this.anyHeld.unsafeOpen()
    return reply
  }

  readonly tend: Effect.Effect<void, never, Scope.Scope> = Effect.gen(this, function* () {
    const tick = Effect.sync(() => {
      for (const reply of this.held) if (++reply.age >= ticksHeld) reply.open()
      if (this.held.isEmpty) this.anyHeld.unsafeClose()
    })
    const keepAlive = Effect.sync(() => {
      for (const { sink } of this.streaming) if (sink?.backlog() === 0) sink.write(": keep-alive\n\n")
    })
    yield* Effect.forkScoped(
      Effect.interruptible(Effect.forever(this.anyHeld.whenOpen(Effect.delay(tick, tickMillis))))
    )
    yield* Effect.forkScoped(Effect.interruptible(Effect.forever(Effect.delay(keepAlive, keepAliveMillis))))
  })

  endAll(): void {
    for (const reply of this.streaming) reply.end()
  }
}

/** The response to one HTTP request: plain JSON if the answer comes first, and an event stream otherwise. */
export class Reply implements ResponseWriter {
  age = 0
  sink: Sink | undefined
  isOver = false
  onOpen: (() => void) | undefined
  onClose: (() => void) | undefined
  /** Among the held replies, and later among the streaming ones. */
  private link: Link

  constructor(
    private readonly responder: Responder,
    private readonly replies: Replies
  ) {
    this.link = replies.held.add(this)
    responder.onClose(() => this.close())
  }

  /** Commits to a stream. Returns it, unless the reply is over. */
  open(): Sink | undefined {
    if (this.isOver) return undefined
    if (this.sink !== undefined) return this.sink
    this.sink = this.responder.stream(streamHeaders)
    this.link.remove()
    this.link = this.replies.streaming.add(this)
    this.onOpen?.()
    return this.sink
  }

  respond(response: Response, bytes?: Bytes): void {
    if (this.isOver) return
    this.close()
    this.responder.respond(response, bytes)
  }

  end(): void {
    const sink = this.open()
    this.close()
    sink?.end()
  }

  /** Writes an event, and waits for a slow reader. */
  write(event: string): Effect.Effect<void> {
    return Effect.suspend(() => {
      const sink = this.open()
      sink?.write(event)
      return sink === undefined ? Effect.void : keepPace(sink)
    })
  }

  writeOrDrop(event: string, bytes?: Bytes): void {
    const sink = this.open()
    if (sink !== undefined) writeOrDrop(sink, event, bytes)
  }

  send(text: string): Effect.Effect<void> {
    return this.write(sseMessage(text))
  }

  push(text: string): Effect.Effect<void> {
    return Effect.sync(() => this.writeOrDrop(sseMessage(text)))
  }

  finish(text: string | undefined, status: number, bytes?: Bytes): void {
    if (text !== undefined && this.sink === undefined) this.respond(jsonResponse(status, text), bytes)
    else {
      const sink = this.open()
      if (sink !== undefined && text !== undefined) write(sink, sseMessage(text), bytes && sseBytes(bytes))
      this.end()
    }
  }

  /** Without event ids there is no coming back, so the stream stays. */
  closeStream(): Effect.Effect<void> {
    return Effect.void
  }

  private close(): void {
    if (this.isOver) return
    this.isOver = true
    this.link.remove()
    this.onClose?.()
  }
}
