import type { IncomingMessage } from "node:http"
import { ClientError } from "@signalbox/core/ClientError"
import type { Frame } from "@signalbox/protocol/internal/Framing"
import * as Effect from "effect/Effect"
import { createParser } from "eventsource-parser"
import { discard } from "./HttpPool.js"

export const isOk = ({ statusCode = 0 }: IncomingMessage): boolean => statusCode >= 200 && statusCode < 300

export const isEventStream = (response: IncomingMessage): boolean =>
  isOk(response) && /^text\/event-stream/i.test(response.headers["content-type"] ?? "")

/** Hands over each chunk until the body ends or `take` returns false. Tells whether the body was whole. */
const consume = (response: IncomingMessage, take: (chunk: Buffer) => boolean): Effect.Effect<boolean> =>
  Effect.async((resume) => {
    if (response.destroyed) return resume(Effect.succeed(false))
    const onData = (chunk: Buffer) => {
      if (take(chunk)) return
      discard(response.off("data", onData))
      resume(Effect.succeed(true))
    }
    response.on("data", onData).once("close", () => resume(Effect.succeed(response.complete)))
    return Effect.sync(() => response.destroy())
  })

export const readBody = (response: IncomingMessage, limit: number): Effect.Effect<Frame, ClientError> => {
  const chunks: Array<Buffer> = []
  let size = 0
  const take = (chunk: Buffer) => {
    chunks.push(chunk)
    size += chunk.length
    return size <= limit
  }
  return Effect.flatMap(consume(response, take), (isWhole) => {
    if (!isWhole) return new ClientError({ reason: "Lost", message: "The connection was lost during its answer" })
    return Effect.succeed(size > limit ? { limit } : Buffer.concat(chunks).toString())
  })
}

/** Where a stream has got to. It outlasts each connection that carries the stream. */
export interface Position {
  lastEventId?: string | undefined
  retryMillis?: number | undefined
  /** Set by the reader when it needs nothing more. */
  isDone?: boolean
}

/** Reads server-sent events until the response ends. An event over the limit ends it too. */
export const readEvents = (
  response: IncomingMessage,
  position: Position,
  limit: number,
  onEvent: (data: Frame, type: string) => void
): Effect.Effect<void> => {
  const decoder = new TextDecoder()
  let fits = true
  const refuse = () => {
    fits = false
    // Resuming from here would bring the same event again.
    position.lastEventId = undefined
    onEvent({ limit }, "message")
  }
  const parser = createParser({
    maxBufferSize: limit + 1024,
    onError: ({ type }) => type === "max-buffer-size-exceeded" && refuse(),
    onRetry: (millis) => {
      position.retryMillis = millis
    },
    onEvent: ({ id, event = "message", data }) => {
      position.lastEventId = id ?? position.lastEventId
      if (data.length > limit) refuse()
      else if (data !== "") onEvent(data, event)
    }
  })
  return Effect.asVoid(
    consume(response, (chunk) => {
      parser.feed(decoder.decode(chunk, { stream: true }))
      return fits && !position.isDone
    })
  )
}
