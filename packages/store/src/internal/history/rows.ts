/** The form in which an entry is kept. */

import { anyObject, Decision, Direction, Kind, Origin, Outcome, Transport } from "@signalbox/core/RecordSchemas"
import type { Redaction } from "@signalbox/core/Redaction"
import type { Entry } from "@signalbox/core/TapeRecorder"
import { Code } from "@signalbox/protocol/McpError"
import { objectOrEmpty, printJson } from "@signalbox/shared/Json"
import { shorten } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Rows from "../Rows.js"
import { json, number, text, textOrAbsent } from "../Rows.js"

/** An entry that is read without its payload has no parameters and no answer. */
export interface Found {
  readonly position: number
  readonly subject: string | undefined
  readonly entry: Entry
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
    const params = printJson(entry.params).length < maxEntryBytes / 2 ? entry.params : nameOnly
    return serialise(redaction.entry(withoutAnswer(entry, params, tooLarge)))
  } catch {
    const bare = withoutAnswer(entry, nameOnly, "This message is not JSON, so the history did not keep it.")
    return serialise(redaction.entry(bare))
  }
}

const maxSubject = 160

/** Kept in the summary, so that a list can say which command or file a call was about without reading its payload. */
const subjectOf = ({ tool, params }: Entry): string | undefined => {
  if (tool === undefined) return undefined
  for (const value of Object.values(objectOrEmpty(params.arguments))) {
    const first: unknown = Array.isArray(value) ? value[0] : value
    if (typeof first === "string") return first.length > maxSubject ? shorten(first, maxSubject - 1) : first
  }
  return undefined
}

const noPayload: Record<keyof Payload, undefined> = {
  params: undefined,
  modifiedParams: undefined,
  result: undefined,
  error: undefined,
  originalAnswer: undefined
}

const serialise = (entry: Entry): Packed => {
  const { params, modifiedParams, result, error, originalAnswer } = entry
  const summary = JSON.stringify({ ...entry, ...noPayload, subject: subjectOf(entry) })
  const payload = printJson({ params, modifiedParams, result, error, originalAnswer })
  return { summary, payload, size: overhead + summary.length + Buffer.byteLength(payload) }
}

export type Payload = Pick<Entry, "params" | "modifiedParams" | "result" | "error" | "originalAnswer">

export const Summary: Schema.Schema<Omit<Entry, keyof Payload> & Pick<Found, "subject">> = Schema.Struct({
  id: text,
  parent: textOrAbsent,
  kind: Kind,
  frame: number,
  at: number,
  durationMs: number,
  direction: Direction,
  principal: text,
  session: textOrAbsent,
  transport: Transport,
  client: textOrAbsent,
  origin: Origin,
  method: text,
  server: textOrAbsent,
  tool: textOrAbsent,
  subject: textOrAbsent,
  readOnly: Schema.Boolean,
  outcome: Outcome,
  decisions: Schema.Array(Decision)
})

const rows = Rows.of("history", { position: number, summary: json(Summary), payload: json(anyObject<Payload>()) })

export const unpack: Rows.Decoder<Found> = (statement) =>
  Effect.map(rows(statement), (found) =>
    found.map(({ position, summary: { subject, ...summary }, payload }) => ({
      position,
      subject,
      entry: Object.assign(summary, payload)
    }))
  )

/** PostgreSQL refuses a NUL in text, and an index refuses a long one. */
export const asKey = (text: string): string => text.slice(0, 300).replaceAll("\0", "\uFFFD")

/** The ids of one process begin alike. */
export const processOf = ({ id }: Entry): string => id.slice(0, id.lastIndexOf("-") + 1)
