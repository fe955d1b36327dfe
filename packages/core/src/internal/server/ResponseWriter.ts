import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import type { ErrorObject } from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import type { Sink } from "../../Connection.js"
import { type Bytes, keepPace, pusherTo, write } from "../backlog.js"

/** Where the messages of one request go. */
export interface ResponseWriter {
  /** A message before the answer. It waits for a slow reader. */
  send(text: string): Effect.Effect<void>
  /** A message from a sender that serves many readers. It never waits: a reader too far behind is dropped. */
  push(text: string): Effect.Effect<void>
  /** The answer, or `undefined` after a cancellation. `status` counts on HTTP, while the headers are still held. */
  finish(text: string | undefined, status: number, bytes?: Bytes): void
  closeStream(): Effect.Effect<void>
}

/** Drops all that it is given. */
export const silent: ResponseWriter = {
  send: () => Effect.void,
  push: () => Effect.void,
  finish: () => {},
  closeStream: () => Effect.void
}

/** Answers at once, without admitting a call. */
export const refuse = (
  writer: ResponseWriter,
  id: JsonRpc.PeerId | undefined,
  error: ErrorObject,
  status: number
): void => writer.finish(JsonRpc.encodeError(id, error), status)

/** All requests of a connection share this writer. */
export const writerOf = (sink: Sink): ResponseWriter => {
  const push = pusherTo(sink)
  return {
    send: (text) =>
      Effect.suspend(() => {
        sink.write(text)
        return keepPace(sink)
      }),
    push: (text) => Effect.sync(() => push(text)),
    finish: (text, _, bytes) => {
      if (text !== undefined) write(sink, text, bytes)
    },
    closeStream: () => Effect.void
  }
}

/** Gathers `count` answers into one array. */
export const gathering = (writer: ResponseWriter, count: number): ResponseWriter => {
  const answers: Array<string> = []
  let open = count
  return {
    send: (text) => writer.send(text),
    push: (text) => writer.push(text),
    closeStream: () => writer.closeStream(),
    finish: (text) => {
      if (text !== undefined) answers.push(text)
      if (--open === 0) writer.finish(answers.length === 0 ? undefined : `[${answers}]`, 200)
    }
  }
}
