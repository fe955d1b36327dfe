import * as Effect from "effect/Effect"
import { keepPace, type Sink } from "../../Connection.js"

/** Where the messages of one request go. */
export interface Outlet {
  /** A message before the answer. It waits for a slow reader. */
  send(text: string): Effect.Effect<void>
  /** A message from a sender that serves many readers. It never waits: a reader too far behind is dropped. */
  push(text: string): Effect.Effect<void>
  /** The answer, or `undefined` after a cancellation. `status` counts on HTTP, while the headers are still held. */
  finish(text: string | undefined, status: number): Effect.Effect<void>
  closeStream(): Effect.Effect<void>
}

const maxBacklogBytes = 8 * 1024 * 1024

export const writeOrDrop = (sink: Sink, text: string): void =>
  sink.backlog() > maxBacklogBytes ? sink.destroy() : sink.write(text)

/** All requests of a connection share this outlet. */
export const outletOf = (sink: Sink): Outlet => ({
  send: (text) =>
    Effect.suspend(() => {
      sink.write(text)
      return keepPace(sink)
    }),
  push: (text) => Effect.sync(() => writeOrDrop(sink, text)),
  finish: (text) => Effect.sync(() => text !== undefined && sink.write(text)),
  closeStream: () => Effect.void
})

/** Gathers `count` answers into one array. */
export const gathering = (outlet: Outlet, count: number): Outlet => {
  const answers: Array<string> = []
  let open = count
  return {
    send: (text) => outlet.send(text),
    push: (text) => outlet.push(text),
    closeStream: () => outlet.closeStream(),
    finish: (text) =>
      Effect.suspend(() => {
        if (text !== undefined) answers.push(text)
        return --open > 0 ? Effect.void : outlet.finish(answers.length === 0 ? undefined : `[${answers}]`, 200)
      })
  }
}
