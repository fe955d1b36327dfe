/** Prints results that may be too large to hold in memory. */
import { printJson } from "@signalbox/shared/Json"
import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import * as Output from "./Output.js"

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

/** One JSON array, laid out as `Output.json` would, which is never whole in memory. */
export const printAsJson = <E, R>(values: Stream.Stream<unknown, E, R>): Effect.Effect<void, E, R> =>
  Effect.suspend(() => {
    // An item waits for the next, which decides whether it gets a comma.
    let held: string | undefined
    const texts = Stream.map(values, (value) => {
      const ready = held === undefined ? "[" : `${held},`
      held = printJson([value], 2).slice(2, -2)
      return ready
    })
    return Effect.flatMap(printAll(texts), () => Output.print(held === undefined ? "[]" : `${held}\n]`))
  })
