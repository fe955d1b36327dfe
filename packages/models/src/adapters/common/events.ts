import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { createParser } from "eventsource-parser"
import { badResponse, classify, type Fault, lostConnection } from "./fault.js"
import { isObject, type Json, parse } from "./json.js"

export const MAX_EVENT_CHARACTERS = 16 * 2 ** 20
/** Each token arrives in an envelope of some 300 bytes, so the longest real answers come near 150 MB. */
export const MAX_STREAM_BYTES = 256 * 2 ** 20

/** Chat completions end with the bare word `[DONE]`, which readers are given as this event. */
export const DONE: Json = {}

/** What an event added to the reply: `text` is counted for progress messages, and for estimates of usage. */
export interface Activity {
  readonly doing: "Thinking" | "Writing" | "Searching the web" | "Preparing a tool call"
  readonly text?: string
}

/** Assembles one reply from its events. It must accept any JSON at all. */
export interface Reader<A> {
  /** Returns `"end"` for the last event that matters, or a Fault for one that reports a failure. */
  readonly read: (event: Json) => Activity | Fault | "end" | undefined
  /** The reply, or `undefined` when the provider never said that it was complete. */
  readonly result: () => A | undefined
}

const eventOf = (data: string): Json | Fault | undefined => {
  if (data.trim() === "[DONE]") return DONE
  const event = parse(data)
  if (isObject(event)) return event.error || event.type === "error" ? classify(event) : event
  // Keep-alive words are harmless, but skipping a damaged event would leave a hole in the answer.
  return data.startsWith("{") ? badResponse("an event is not valid JSON") : undefined
}

/** The data of each event that these bytes complete. */
const makeSplitter = (): ((bytes: Uint8Array) => ReadonlyArray<string> | Fault) => {
  const decoder = new TextDecoder()
  const events: Array<string> = []
  let total = 0
  let overflowed = false
  const parser = createParser({
    maxBufferSize: MAX_EVENT_CHARACTERS,
    onEvent: ({ data }) => events.push(data),
    onError: ({ type }) => {
      overflowed ||= type === "max-buffer-size-exceeded"
    }
  })
  return (bytes) => {
    total += bytes.length
    if (total > MAX_STREAM_BYTES) return badResponse(`the stream is larger than ${MAX_STREAM_BYTES / 2 ** 20} MiB`)
    parser.feed(decoder.decode(bytes, { stream: true }))
    return overflowed ? badResponse(`an event is larger than ${MAX_EVENT_CHARACTERS / 2 ** 20} MiB`) : events.splice(0)
  }
}

/** The data of each server-sent event. */
export const split = (body: Stream.Stream<Uint8Array, Fault>): Stream.Stream<string, Fault> =>
  Stream.suspend(() => {
    const next = makeSplitter()
    return Stream.mapConcatEffect(body, (bytes) => {
      const events = next(bytes)
      return events instanceof Error ? Effect.fail(events) : Effect.succeed(events)
    })
  })

/** Feeds a reader until its last event. A stream that merely stops is a lost connection, never a short answer. */
export const assemble = <A>(
  events: Stream.Stream<string, Fault>,
  reader: Reader<A>,
  onActivity: (activity: Activity) => Effect.Effect<void>
): Effect.Effect<A, Fault> =>
  Stream.runForEachWhile(events, (data): Effect.Effect<boolean, Fault> => {
    const event = eventOf(data)
    const outcome = event === undefined || event instanceof Error ? (event as Fault | undefined) : reader.read(event)
    if (outcome instanceof Error) return Effect.fail(outcome)
    return typeof outcome === "object" ? Effect.as(onActivity(outcome), true) : Effect.succeed(outcome !== "end")
  }).pipe(
    Effect.catchIf(
      (fault) => fault.reason === "Network" && reader.result() !== undefined,
      () => Effect.void
    ),
    Effect.flatMap(() => {
      const result = reader.result()
      return result === undefined ? lostConnection("the reply ended before it was complete") : Effect.succeed(result)
    })
  )
