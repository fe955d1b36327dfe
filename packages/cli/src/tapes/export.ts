import { createWriteStream } from "node:fs"
import { mkdir, rename, rm, stat } from "node:fs/promises"
import { dirname } from "node:path"
import { pipeline } from "node:stream/promises"
import type * as Tape from "@signalbox/core/Tape"
import { failure } from "@signalbox/node/internal/tape/read"
import { type Filter, History } from "@signalbox/store/internal/History"
import * as HistoryTape from "@signalbox/store/internal/HistoryTape"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { CommandError } from "../Failure.js"
import * as Output from "../Output.js"
import { printAll } from "./show.js"

/** A file that is there is replaced only by a whole tape. */
const save = async (lines: AsyncIterable<string>, file: string): Promise<void> => {
  const found = await stat(file).catch(() => undefined)
  if (found !== undefined && !found.isFile()) return pipeline(lines, createWriteStream(file))
  const partial = `${file}.${process.pid}.partial`
  await mkdir(dirname(file), { recursive: true })
  await pipeline(lines, createWriteStream(partial, { mode: 0o600 }))
    .then(() => rename(partial, file))
    .finally(() => rm(partial, { force: true }))
}

export const exportTape = Effect.fnUntraced(function* (
  filter: Filter,
  options: Tape.Options,
  file: string | undefined
) {
  if (Option.isNone(yield* Stream.runHead((yield* History).entries(filter)))) {
    return yield* new CommandError({
      message: "Nothing in the history matches. See what it has with 'signalbox history'."
    })
  }
  const text = HistoryTape.text(filter, options)
  if (file === undefined) return void (yield* printAll(Stream.map(text, (line) => line.trimEnd())))
  let entries = -1
  const lines = yield* Stream.toAsyncIterableEffect(Stream.tap(text, () => Effect.sync(() => entries++)))
  yield* Effect.tryPromise({ try: () => save(lines, file), catch: (error) => failure("write", file, error) })
  yield* Output.note(`Wrote ${Output.counted(entries, "entry", "entries")} to ${file}.`)
})
