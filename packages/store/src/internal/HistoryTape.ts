/** Turns part of the history into a tape. */
import { joinLists } from "@signalbox/core/internal/tape/catalogue"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Tape from "@signalbox/core/Tape"
import type { Entry } from "@signalbox/core/TapeRecorder"
import { listings } from "@signalbox/protocol/internal/Method"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { History, type Selection } from "./History.js"

const describing = ["server/discover", ...listings.keys()]
const maxProcesses = 100

const processOf = ({ id }: Entry): string => id.slice(0, id.lastIndexOf("-") + 1)

/** A client lists once, when it connects, which is mostly long before the calls that matter. */
const preamble = Effect.fnUntraced(function* (selection: Selection) {
  const history = yield* History
  const [processes, methods] = [new Set<string>(), new Set<string>()]
  yield* Stream.runForEach(history.entries(selection), (entry) =>
    Effect.sync(() => {
      if (processes.size < maxProcesses) processes.add(processOf(entry))
      if (entry.parent === undefined && describing.includes(entry.method)) methods.add(entry.method)
    })
  )
  const entries: Array<Entry> = []
  for (const method of describing.filter((each) => processes.size > 1 || !methods.has(each))) {
    const found = yield* Effect.forEach(processes, (prefix) => history.latest(method, prefix, selection.principal))
    const pages = found.flatMap((recent) => {
      const answered = recent.filter(({ result }) => result !== undefined)
      return answered.slice(0, answered.findIndex(({ params }) => params.cursor === undefined) + 1).reverse()
    })
    if (pages[0] !== undefined) entries.push({ ...pages[0], parent: undefined, result: joinLists(method, pages) })
  }
  return entries
})

/** The text of a tape with the chosen entries, after the server's description and lists if they lack those. */
export const text = (selection: Selection, options: Tape.Options = {}): Stream.Stream<string, StoreError, History> =>
  Stream.unwrap(
    Effect.zipWith(History, preamble(selection), (history, first) =>
      Tape.encode(Stream.concat(Stream.fromIterable(first), history.entries(selection)), options)
    )
  )
