/** What the history's queries need of the database, and the form in which an entry is kept. */
import type { Redaction } from "@signalbox/core/Redaction"
import type { StoreError } from "@signalbox/core/StoreError"
import type { Entry } from "@signalbox/core/TapeRecorder"
import { Code } from "@signalbox/protocol/McpError"
import type * as Effect from "effect/Effect"

export interface Scan {
  readonly newestFirst: boolean
  readonly limit: number
  readonly withPayload: boolean
  readonly after?: number | undefined
  readonly before?: number | undefined
  readonly since?: number | undefined
  readonly until?: number | undefined
  readonly principal?: string | undefined
  readonly method?: string | undefined
  readonly idPrefix?: string | undefined
  readonly ids?: ReadonlyArray<string> | undefined
  readonly parents?: ReadonlyArray<string> | undefined
}

export interface Found {
  readonly position: number
  readonly summary: string
  readonly payload?: string | undefined
}

export interface Storage {
  record(entry: Entry): Effect.Effect<void>
  readonly flush: Effect.Effect<void>
  scan(scan: Scan): Effect.Effect<ReadonlyArray<Found>, StoreError>
}

export interface Packed {
  readonly summary: string
  readonly payload: string
  readonly size: number
}

const maxEntryBytes = 8 * 1024 * 1024

/** What a row takes besides its text, in its other columns and in the indexes. */
const overhead = 200

const withoutAnswer = (entry: Entry, params: Entry["params"], message: string): Entry => ({
  ...entry,
  params,
  modifiedParams: undefined,
  originalAnswer: undefined,
  result: undefined,
  error: { code: Code.InternalError, message }
})

const tooLarge = "This message was over 8 MiB, so the history did not keep it. --record keeps any size."

/** It never throws, since one odd entry must not stop the history. */
export const pack = (entry: Entry, weight: number, redaction: Redaction): Packed => {
  const nameOnly = { name: entry.tool }
  try {
    if (weight <= maxEntryBytes) return serialise(redaction.entry(entry))
    const params = JSON.stringify(entry.params).length < maxEntryBytes / 2 ? entry.params : nameOnly
    return serialise(redaction.entry(withoutAnswer(entry, params, tooLarge)))
  } catch {
    const bare = withoutAnswer(entry, nameOnly, "This message is not JSON, so the history did not keep it.")
    return serialise(redaction.entry(bare))
  }
}

const serialise = (entry: Entry): Packed => {
  const { params, modifiedParams, result, error, originalAnswer, ...rest } = entry
  const summary = JSON.stringify(rest)
  const payload = JSON.stringify({ params, modifiedParams, result, error, originalAnswer })
  return { summary, payload, size: overhead + summary.length + Buffer.byteLength(payload) }
}

export const unpack = ({ summary, payload = "{}" }: Found): Entry =>
  Object.assign(JSON.parse(summary), JSON.parse(payload))
