import type { Entry } from "@signalbox/core/TapeRecorder"
import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import * as Output from "../Output.js"
import { linesFor } from "./timeline.js"

/** Prints texts as they come, and stops when the reader has gone, as with `| head`. Returns how many there were. */
export const printAll = <E, R>(texts: Stream.Stream<string, E, R>): Effect.Effect<number, E, R> =>
  Effect.suspend(() => {
    let isRead = true
    process.stdout.once("error", () => {
      isRead = false
    })
    return Stream.chunks(texts).pipe(
      Stream.filter(Chunk.isNonEmpty),
      Stream.takeWhile(() => isRead),
      Stream.runFoldEffect(0, (count, some) => Effect.as(Output.print(Chunk.join(some, "\n")), count + some.length))
    )
  })

/** One JSON array, which is never whole in memory. */
export const printJson = <E, R>(values: Stream.Stream<unknown, E, R>): Effect.Effect<number, E, R> =>
  Stream.mapAccum(values, "[", (before, value) => [",", `${before}${JSON.stringify(value)}`]).pipe(
    printAll,
    Effect.tap((count) => Output.print(count === 0 ? "[]" : "]"))
  )

export const show = <E>(
  entries: Stream.Stream<Entry, E>,
  flags: { readonly json: boolean; readonly full: boolean }
): Effect.Effect<void, E> => {
  if (flags.json) return Effect.asVoid(printJson(entries))
  const width = flags.full ? Number.POSITIVE_INFINITY : Math.max(30, (process.stdout.columns || 145) - 45)
  return Effect.flatMap(printAll(Stream.map(entries, (entry) => linesFor(entry, width))), (count) =>
    count === 0 ? Output.note("There is no entry to show.") : Effect.void
  )
}
