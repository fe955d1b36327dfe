/** What a writer does about a reader that is behind. */
import * as Effect from "effect/Effect"
import type { Sink } from "../Connection.js"

/** Above this backlog, writers that can wait do. */
export const highWaterBytes = 64 * 1024

const maxBacklogBytes = 8 * 1024 * 1024

/** Waits while the reader is behind. */
export const keepPace = (sink: Sink): Effect.Effect<void> =>
  sink.backlog() > highWaterBytes ? sink.drained : Effect.void

/** For a writer that cannot wait: a reader too far behind is dropped. */
export const writeOrDrop = (sink: Sink, text: string): void =>
  sink.backlog() > maxBacklogBytes ? sink.destroy() : sink.write(text)
