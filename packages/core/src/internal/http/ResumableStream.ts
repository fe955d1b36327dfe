import * as Effect from "effect/Effect"
import type * as EventTracker from "../../EventTracker.js"
import { type Bytes, keepPace } from "../backlog.js"
import type { Host } from "../server/Host.js"
import type { Line, LiveSession } from "../server/LiveSession.js"
import type { ResponseWriter } from "../server/ResponseWriter.js"
import { eventId } from "./eventIds.js"
import { type Reply, sseBytes, sseMessage } from "./Reply.js"

const retryMillis = 500

export interface Setting {
  readonly host: Host
  readonly events: EventTracker.Service
  /** The replies that write a stream now, by the stream's name. A resume ends the one before it. */
  readonly readers: Map<string, Reply>
}

/** Makes `reply` the one reader of a stream for as long as it lasts. */
export const takeOver = ({ readers }: Setting, session: LiveSession, stream: string, reply: Reply): void => {
  if (reply.isOver) return
  const key = `${session.id} ${stream}`
  const before = reply.onClose
  readers.get(key)?.end()
  readers.set(key, reply)
  session.attachments++
  reply.onClose = () => {
    readers.delete(key)
    session.attachments--
    before?.()
  }
}

/**
 * A session's stream, of one call or standalone, whose events are numbered and kept. It goes on when its reader
 * leaves. A call that is answered as plain JSON never starts one, and so stores nothing.
 */
export class ResumableStream implements ResponseWriter, Line {
  private name: string | undefined
  private seq = 0
  private isFinished = false

  constructor(
    private readonly setting: Setting,
    private readonly session: LiveSession,
    private readonly reply: Reply,
    private readonly makeName: () => string
  ) {
    // V8 allocates a function literal that is assigned to a property as long-lived, and it would keep the whole request.
    reply.onOpen = this.begin.bind(this)
  }

  /** Older clients cannot parse an event without data, and do not come back for a stream that was closed on them. */
  private get canPoll(): boolean {
    return this.session.stored.revision >= "2025-11-25"
  }

  send(text: string): Effect.Effect<void> {
    const { reply } = this
    return Effect.andThen(this.push(text), () => (reply.sink && !reply.isOver ? keepPace(reply.sink) : Effect.void))
  }

  push(text: string): Effect.Effect<void> {
    return Effect.suspend(() => this.emit(text, false))
  }

  finish(text: string | undefined, status: number, bytes?: Bytes): void {
    if (this.name === undefined) {
      this.reply.onOpen = undefined
      this.reply.finish(text, status, bytes)
    } else this.setting.host.fork(this.end(text ?? "", bytes))
  }

  closeStream(): Effect.Effect<void> {
    return Effect.sync(() => this.canPoll && this.reply.end())
  }

  close(): Effect.Effect<void> {
    return Effect.suspend(() => this.end(""))
  }

  private begin(): void {
    const { setting, session, reply } = this
    this.name = this.makeName()
    takeOver(setting, session, this.name, reply)
    setting.host.fork(setting.events.append({ session: session.id, stream: this.name, seq: 0, data: "", last: false }))
    if (this.canPoll) reply.sink?.write(`id: ${eventId(this.name, 0)}\nretry: ${retryMillis}\ndata: \n\n`)
  }

  private end(data: string, bytes?: Bytes): Effect.Effect<void> {
    const kept = this.emit(data, true, bytes)
    this.reply.end()
    return kept
  }

  private emit(data: string, last: boolean, bytes?: Bytes): Effect.Effect<void> {
    this.reply.open()
    // A reader that left before the stream began has no id to come back with.
    if (this.name === undefined || this.isFinished) return Effect.void
    const seq = ++this.seq
    this.isFinished = last
    const id = eventId(this.name, seq)
    if (data !== "") this.reply.writeOrDrop(sseMessage(data, id), bytes && sseBytes(bytes, id))
    return this.setting.events.append({ session: this.session.id, stream: this.name, seq, data, last })
  }
}
