import type { IncomingMessage } from "node:http"
import type { Transform } from "node:stream"
import { StringDecoder } from "node:string_decoder"
import { createBrotliDecompress, createUnzip } from "node:zlib"
import { ClientError } from "@signalbox/core/ClientError"
import type { Cursor } from "@signalbox/core/Cursor"
import { endsOf, mayEndInId } from "@signalbox/protocol/Envelope"
import type { Frame } from "@signalbox/protocol/Framing"
import * as Effect from "effect/Effect"
import { createParser, type EventSourceParser } from "eventsource-parser"
import { discard } from "./HttpPool.js"

export const isOk = ({ statusCode = 0 }: IncomingMessage): boolean => statusCode >= 200 && statusCode < 300

export const isEventStream = (response: IncomingMessage): boolean =>
  isOk(response) && /^text\/event-stream/i.test(response.headers["content-type"] ?? "")

const decompressorFor = ({ headers }: IncomingMessage): Transform | undefined => {
  const encoding = headers["content-encoding"]?.toLowerCase()
  if (encoding === "br") return createBrotliDecompress()
  return encoding === "gzip" || encoding === "x-gzip" || encoding === "deflate" ? createUnzip() : undefined
}

/** Hands over each chunk, decompressed, until the body ends or `take` returns false. Tells whether the body was whole. */
const consume = (response: IncomingMessage, take: (chunk: Buffer) => boolean): Effect.Effect<boolean> =>
  Effect.async((resume) => {
    if (response.destroyed) return resume(Effect.succeed(false))
    const decompressor = decompressorFor(response)
    const body = decompressor ?? response
    const onData = (chunk: Buffer) => {
      if (take(chunk)) return
      body.off("data", onData)
      if (decompressor !== undefined) response.unpipe(decompressor.destroy())
      discard(response)
      resume(Effect.succeed(true))
    }
    body.on("data", onData).once("close", () => resume(Effect.succeed(response.complete && !body.errored)))
    if (decompressor !== undefined) {
      decompressor.on("error", () => response.destroy())
      response.once("close", () => decompressor.end()).pipe(decompressor, { end: false })
    }
    return Effect.sync(() => response.destroy())
  })

export const readBody = (response: IncomingMessage, limit: number): Effect.Effect<Frame, ClientError> => {
  const decoder = new StringDecoder()
  let text = ""
  let size = 0
  const take = (chunk: Buffer) => {
    text += decoder.write(chunk)
    size += chunk.length
    return size <= limit
  }
  return Effect.flatMap(consume(response, take), (isWhole) => {
    if (!isWhole) return new ClientError({ reason: "Lost", message: "The connection was lost during its answer" })
    return Effect.succeed(size > limit ? { limit } : text + decoder.end())
  })
}

/** Where a stream has got to. It outlasts each connection that carries the stream. */
export interface Position {
  /** Absent for a stream that is never resumed. */
  cursor?: Cursor | undefined
  retryMillis?: number | undefined
  /** Set by the reader when it needs nothing more. */
  isDone?: boolean
}

interface EventOptions {
  readonly limit: number
  /** Whether the stream carries the answers of many calls. */
  readonly isShared: boolean
}

type OnEvent = (data: Frame, type: string) => void

/** Parses a stream of events. One over the limit is taken from the parser in pieces, of which only the ends are kept. */
class EventReader {
  private readonly parser: EventSourceParser
  /** The characters given to the parser since it last gave something back. */
  private held = 0
  private isCutting = false
  private oversized: { readonly ends: string; readonly isReported: boolean } | undefined
  /** Set when the parser has given up, which takes an endless event with comments inside it. */
  isBroken = false

  constructor(
    position: Position,
    private readonly options: EventOptions,
    private readonly onEvent: OnEvent
  ) {
    this.parser = createParser({
      maxBufferSize: 2 * options.limit + 1024 * 1024,
      onError: ({ type }) => {
        this.isBroken ||= type === "max-buffer-size-exceeded"
      },
      onComment: () => {
        this.held = 0
      },
      onRetry: (millis) => {
        position.retryMillis = millis
      },
      onEvent: ({ id, event = "message", data }) => {
        this.held = 0
        if (id !== undefined) position.cursor?.set(id)
        if (this.isCutting || this.oversized !== undefined || data.length > options.limit) this.skip(data)
        else if (data !== "") onEvent(data, event)
      }
    })
  }

  feed(text: string): void {
    this.held += text.length
    this.parser.feed(text)
    if (this.held <= this.options.limit + 1024) return
    // Ends the event early, then opens another for the rest of it.
    this.isCutting = true
    this.parser.feed("\n\n")
    this.isCutting = false
    this.held = 0
    if (this.oversized !== undefined) this.parser.feed(text.endsWith("\n") ? "data:\n" : "data:")
  }

  private skip(piece: string): void {
    const { limit, isShared } = this.options
    const ends = endsOf((this.oversized?.ends ?? "") + piece)
    const wasReported = this.oversized?.isReported === true
    // On a call's own stream, what is not a request or a notification is that call's answer.
    const needsEnd = this.isCutting && mayEndInId(ends) && (isShared || ends.includes('"method"'))
    this.oversized = this.isCutting ? { ends, isReported: wasReported || !needsEnd } : undefined
    if (!wasReported && !needsEnd) this.onEvent({ limit, ends }, "message")
  }
}

/** Reads server-sent events until the response ends. */
export const readEvents = (
  response: IncomingMessage,
  position: Position,
  options: EventOptions,
  onEvent: OnEvent
): Effect.Effect<void> => {
  const decoder = new TextDecoder()
  const reader = new EventReader(position, options, onEvent)
  return Effect.asVoid(
    consume(response, (chunk) => {
      reader.feed(decoder.decode(chunk, { stream: true }))
      // Resuming from here would bring the same event again.
      if (reader.isBroken) position.cursor?.set(undefined)
      return !reader.isBroken && !position.isDone
    })
  )
}
