/** What a writer does about a reader that is behind. */
import * as Effect from "effect/Effect"
import type { Sink } from "../Connection.js"

/** Above this backlog, writers that can wait do. */
export const highWaterBytes = 64 * 1024

const maxBacklogBytes = 8 * 1024 * 1024

/** Waits while the reader is behind. */
export const keepPace = (sink: Sink): Effect.Effect<void> =>
  sink.backlog() > highWaterBytes ? sink.drained : Effect.void

/** The UTF-8 of a large text, which was encoded in turns so that writing it holds up nothing else. */
export type Bytes = ReadonlyArray<Uint8Array>

export const write = (sink: Sink, text: string, bytes: Bytes | undefined): void =>
  bytes !== undefined && sink.writeBytes !== undefined ? sink.writeBytes(bytes) : sink.write(text)

/** For a writer that cannot wait: a reader too far behind is dropped. */
export const writeOrDrop = (sink: Sink, text: string, bytes?: Bytes): void =>
  sink.backlog() > maxBacklogBytes ? sink.destroy() : write(sink, text, bytes)

/** `writeOrDrop` for a sink that also carries answers. One of those may be over the limit, so they do not count. */
export const pusherTo = (sink: Sink): ((text: string) => void) => {
  let unread = 0
  return (text) => {
    unread = Math.min(unread, sink.backlog())
    if (unread > maxBacklogBytes) return sink.destroy()
    unread += text.length
    sink.write(text)
  }
}
