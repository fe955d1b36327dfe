import type * as Mcp from "@signalbox/protocol/Mcp"
import type { ErrorObject } from "@signalbox/protocol/McpError"
import type { JsonObject } from "@signalbox/shared/Json"
import type { Link } from "@signalbox/shared/LinkedList"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Origin, Transport } from "./Call.js"
import type { Direction, Phase } from "./Interceptor.js"

/** What one interceptor did to a message, other than let it through. */
export interface Decision {
  readonly rule: string
  readonly phase: Phase
  /** "fail" is an interceptor that broke, which refuses the message. */
  readonly action: "modify" | "block" | "mock" | "pause" | "delay" | "fail"
  readonly reason?: string | undefined
  /** How a pause ended (its status, or "detached"), and who ended it. */
  readonly pause?: { readonly id: string; readonly outcome: string; readonly by?: string | undefined } | undefined
}

/** "paused" is an answer given while a person had yet to decide, as when the caller is told to call again. */
export type Outcome = "ok" | "error" | "blocked" | "mocked" | "paused" | "cancelled"

export interface Answer {
  readonly result?: Mcp.Result | undefined
  readonly error?: ErrorObject | undefined
}

/** A finished call or a notification. `result` or `error` is what the caller got. Nothing in it is redacted yet. */
export interface Entry extends Answer {
  readonly id: string
  /** The call that this is part of. Parts end, and so are recorded, before their call. */
  readonly parent: string | undefined
  readonly kind: "call" | "notification"
  readonly frame: number
  /** When it began, in milliseconds since the epoch. */
  readonly at: number
  readonly durationMs: number
  readonly direction: Direction
  readonly principal: string
  readonly session: string | undefined
  readonly transport: Transport
  readonly client: string | undefined
  readonly origin: Origin
  readonly method: string
  readonly server: string | undefined
  readonly tool: string | undefined
  /** Whether the tool is marked read-only. */
  readonly readOnly: boolean
  /** As the first interceptor saw them. */
  readonly params: JsonObject
  /** The parameters that ran, where an interceptor or a person changed them. */
  readonly modifiedParams: JsonObject | undefined
  /** What the Handler answered, where an interceptor or a person changed it, or the caller left before getting it. */
  readonly originalAnswer: Answer | undefined
  readonly outcome: Outcome
  readonly decisions: ReadonlyArray<Decision>
  /** @internal Set by redaction: a few bits of each secret in `params`, by which a replay tells calls apart. */
  readonly fingerprints?: ReadonlyArray<string> | undefined
}

/** @internal A call that has not ended. */
export interface InFlight {
  /** Whether it waits for a person. */
  readonly isPaused: boolean
  /** Whether the chain has let its request through. Until then its parameters may hold what a rule will hide. */
  readonly isJudged: boolean
  /** The parameters of its last progress notification, as the chain left them. */
  readonly progress: JsonObject | undefined
  /** All that has happened to it so far. */
  entry(kind: "call"): Entry
}

export interface Service {
  /** @internal Holds each call from its start to its end. Every call passes here, so it may do no work. */
  readonly inFlight?: { add(call: InFlight): Link } | undefined
  /** Runs before the caller is answered, so it should only queue the entry. */
  record(entry: Entry): Effect.Effect<void>
  /** Returns when everything recorded so far is written. */
  readonly flush: Effect.Effect<void>
}

/** Optional: a Server or Client that is given none records nothing. */
export class TapeRecorder extends Context.Tag("signalbox/TapeRecorder")<TapeRecorder, Service>() {}

/** The entries that `layerMemory` holds, oldest first. */
export class Recorded extends Context.Tag("signalbox/TapeRecorder/Recorded")<
  Recorded,
  { readonly entries: Effect.Effect<ReadonlyArray<Entry>> }
>() {}

const memoryCapacity = 10_000

/**
 * Keeps the last 10,000 entries, which `Recorded` gives back.
 *
 * @example
 * import { Effect, Layer } from "effect"
 * import { TapeRecorder } from "signalbox/core"
 * import { InMemory } from "signalbox/testing"
 *
 * const client = InMemory.layer().pipe(Layer.provideMerge(TapeRecorder.layerMemory))
 * const entries = Effect.flatMap(TapeRecorder.Recorded, (recorded) => recorded.entries)
 */
export const layerMemory: Layer.Layer<TapeRecorder | Recorded> = Layer.syncContext(() => {
  let entries: Array<Entry> = []
  const record = (entry: Entry) =>
    Effect.sync(() => {
      if (entries.push(entry) === 2 * memoryCapacity) entries = entries.slice(memoryCapacity)
    })
  return Context.make(TapeRecorder, { record, flush: Effect.void }).pipe(
    Context.add(Recorded, { entries: Effect.sync(() => entries.slice(-memoryCapacity)) })
  )
})
