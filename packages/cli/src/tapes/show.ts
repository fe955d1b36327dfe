import type { Entry } from "@signalbox/core/TapeRecorder"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import * as Output from "../Output.js"
import { printAll, printAsJson } from "../StreamOutput.js"
import { linesFor, withTimes } from "./timeline.js"

export const show = <E>(
  entries: Stream.Stream<Entry, E>,
  flags: { readonly json: boolean; readonly full: boolean }
): Effect.Effect<void, E> => {
  if (flags.json) return printAsJson(Stream.map(entries, withTimes))
  const width = flags.full ? Number.POSITIVE_INFINITY : Math.max(30, (process.stdout.columns || 145) - 45)
  return Effect.flatMap(printAll(Stream.map(entries, (entry) => linesFor(entry, width, "↓"))), (count) =>
    count === 0 ? Output.note("There is no entry to show.") : Effect.void
  )
}
