/** Takes out of recorded traffic what chance put in: the order of parallel calls, and made-up conversation ids. */

import { listings } from "@signalbox/protocol/Method"
import { asText, canonical, objectOrEmpty, parseJson, printJson } from "@signalbox/shared/Json"
import * as Arr from "effect/Array"
import * as Order from "effect/Order"
import type { Entry } from "../../TapeRecorder.js"
import { identityOf } from "./recordings.js"

/** A call after its parts. */
interface Family {
  readonly call: Entry
  readonly entries: ReadonlyArray<Entry>
  readonly key: string
}

const familiesOf = (entries: ReadonlyArray<Entry>): Array<Family> => {
  const byId = new Map(entries.map((entry) => [entry.id, entry]))
  const callOf = (entry: Entry): Entry => {
    const parent = entry.parent === undefined ? undefined : byId.get(entry.parent)
    return parent === undefined ? entry : callOf(parent)
  }
  const parts = Arr.groupBy(
    entries.filter((entry) => callOf(entry) !== entry),
    (part) => `#${callOf(part).id}`
  )
  return entries
    .filter((entry) => callOf(entry) === entry)
    .map((call) => ({
      call,
      entries: [...(parts[`#${call.id}`] ?? []), call],
      key: canonical([call.method === "tools/call", call.method, call.server ?? "", call.tool ?? "", identityOf(call)])
    }))
}

const onlyReads = ({ kind, method, readOnly }: Entry): boolean =>
  readOnly ||
  kind === "notification" ||
  listings.has(method) ||
  /^(server\/discover|subscriptions\/listen|prompts\/get|resources\/read)$/.test(method)

/** Runs of calls whose order meant nothing: any two of them only read, or were under way at once. */
const interchangeable = (families: ReadonlyArray<Family>): ReadonlyArray<Array<Family>> => {
  const runs: Array<Array<Family>> = []
  let [firstEnd, firstWriteEnd] = [Number.NEGATIVE_INFINITY, Number.NEGATIVE_INFINITY]
  for (const family of families) {
    const { at, durationMs } = family.call
    const reads = onlyReads(family.call)
    // A beginning is rounded down to the millisecond.
    if (at + 1 > (reads ? firstWriteEnd : firstEnd)) {
      runs.push([])
      firstEnd = firstWriteEnd = Number.POSITIVE_INFINITY
    }
    runs.at(-1)?.push(family)
    firstEnd = Math.min(firstEnd, at + durationMs)
    if (!reads) firstWriteEnd = Math.min(firstWriteEnd, at + durationMs)
  }
  return runs
}

/** The id that one of Signalbox's own tools made up for a conversation. */
const madeUpId = ({ server, params, result }: Entry): ReadonlyArray<string> => {
  const id = asText(objectOrEmpty(result?.structuredContent).session_id)
  const isGiven = Boolean(objectOrEmpty(params.arguments).session_id)
  return server === undefined && !isGiven && /^[0-9a-f]{12}$/.test(id) ? [id] : []
}

const withNumberedIds = (entries: ReadonlyArray<Entry>): ReadonlyArray<Entry> => {
  const names = new Map(entries.flatMap(madeUpId).map((id, index) => [id, `conversation-${index + 1}`]))
  if (names.size === 0) return entries
  const rename = (text: string) => text.replace(/\b[0-9a-f]{12}\b/g, (id) => names.get(id) ?? id)
  return entries.map((entry) => parseJson(rename(printJson(entry))))
}

/** A key that was rotated would change the tape, so a fingerprint stays only where it tells two calls apart. */
const withNeededFingerprints = (entries: ReadonlyArray<Entry>): ReadonlyArray<Entry> => {
  if (entries.every(({ fingerprints }) => fingerprints === undefined)) return entries
  const calls = entries.map((entry) => canonical(identityOf(entry)))
  const variants = new Map(calls.map((call) => [call, new Set<string>()]))
  for (const [index, call] of calls.entries()) variants.get(call)?.add(String(entries[index]?.fingerprints))
  return entries.map((entry, index) =>
    variants.get(calls[index] ?? "")?.size === 1 ? { ...entry, fingerprints: undefined } : entry
  )
}

/** Puts each call right after its parts. Repeats of one call stay in the order in which they began. */
export const stabilise = (entries: ReadonlyArray<Entry>): ReadonlyArray<Entry> => {
  const begun = familiesOf(entries).sort((a, b) => a.call.at - b.call.at || a.call.frame - b.call.frame)
  const sorted = interchangeable(begun).flatMap((run) => run.sort((a, b) => Order.string(a.key, b.key)))
  return withNeededFingerprints(withNumberedIds(sorted.flatMap((family) => family.entries)))
}
