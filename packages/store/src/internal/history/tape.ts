/** Turns part of the history into the entries of a tape. */

import type { StoreError } from "@signalbox/core/StoreError"
import { joinLists } from "@signalbox/core/TapeFormat"
import type { Entry } from "@signalbox/core/TapeRecorder"
import { listings } from "@signalbox/protocol/Method"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { processOf } from "./rows.js"
import type { Scanner } from "./scan.js"

const describing = ["server/discover", ...listings.keys()]
const maxProcesses = 100

/** The pages of the last answer that a process gave to this method. */
const lastPages = (scan: Scanner, method: string, idPrefix: string, principal: string | undefined) =>
  Effect.map(scan({ method, idPrefix, principal, limit: 20, newestFirst: true, withPayload: true }), (found) => {
    const answered = found.map(({ entry }) => entry).filter(({ result }) => result !== undefined)
    return answered.slice(0, answered.findIndex(({ params }) => params.cursor === undefined) + 1).reverse()
  })

/** What each server said of itself. A client lists when it connects, mostly long before the calls that matter. */
export const preamble = Effect.fnUntraced(function* (
  scan: Scanner,
  chosen: Stream.Stream<Entry, StoreError>,
  principal: string | undefined
) {
  const [processes, methods] = [new Set<string>(), new Set<string>()]
  yield* Stream.runForEach(chosen, (entry) =>
    Effect.sync(() => {
      if (processes.size < maxProcesses) processes.add(processOf(entry))
      if (entry.parent === undefined && describing.includes(entry.method)) methods.add(entry.method)
    })
  )
  const entries: Array<Entry> = []
  for (const method of describing.filter((each) => processes.size > 1 || !methods.has(each))) {
    const found = yield* Effect.forEach(processes, (process) => lastPages(scan, method, process, principal))
    for (const pages of Object.values(Arr.groupBy(found.flat(), ({ server = "" }) => `#${server}`))) {
      entries.push({ ...pages[0], parent: undefined, result: joinLists(method, pages) })
    }
  }
  return entries
})
