/** `signalbox tape export`. */
import { createWriteStream } from "node:fs"
import { mkdir, realpath, rename, rm, stat } from "node:fs/promises"
import { dirname, join, sep } from "node:path"
import { pipeline } from "node:stream/promises"
import * as Tape from "@signalbox/core/Tape"
import { stabilise } from "@signalbox/core/TapeComparison"
import type { Entry } from "@signalbox/core/TapeRecorder"
import * as TapeFile from "@signalbox/node/TapeFile"
import { failure } from "@signalbox/node/TapeReader"
import { CommandError } from "@signalbox/runtime/Failure"
import type { Filter } from "@signalbox/store/HistoryRows"
import { processOf } from "@signalbox/store/HistoryRows"
import { History } from "@signalbox/store/SqlHistory"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import * as Output from "../Output.js"
import { printAll } from "./show.js"

export interface Arguments {
  readonly file: string | undefined
  readonly root: string
  readonly here: boolean
  readonly stable: boolean
}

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

/** Whether a tape is there to be replaced. Fails if something else would be. */
const holdsTape = Effect.fnUntraced(function* (file: string) {
  const found = yield* Effect.promise(() => stat(file).catch(() => undefined))
  if (!found?.isFile() || found.size === 0) return false
  const message = `${file} is there already and is not a tape that Signalbox can read. It is left as it is: name another file.`
  yield* Effect.mapError(Stream.runHead(TapeFile.read(file)), () => new CommandError({ message }))
  return true
})

/** Counts what is taken, by folder and by server, since a tape is often made to be shared. */
class Tally {
  total = 0
  private readonly counts = new Map<string | undefined, Map<string, number>>()

  add(folder: string | undefined, { server = "signalbox" }: Entry): void {
    const servers = this.counts.get(folder) ?? new Map<string, number>()
    this.counts.set(folder, servers.set(server, (servers.get(server) ?? 0) + 1))
    this.total++
  }

  lines(isHere: (folder: string | undefined) => boolean): ReadonlyArray<string> {
    const lines = [...this.counts].map(([folder = "an unknown folder", servers]) =>
      Output.oneLine(`  from ${folder}: ${[...servers].map(([server, count]) => `${server} ${count}`).join(", ")}`)
    )
    return [...this.counts.keys()].every(isHere) ? lines : [...lines, "--here leaves out the other folders."]
  }
}

export const exportTape = Effect.fnUntraced(function* (filter: Filter, { file, root, here, stable }: Arguments) {
  const replaces = file !== undefined && (yield* holdsTape(file))
  const history = yield* History
  const folders = yield* history.folders
  const realRoot = yield* Effect.promise(() => realpath(root).catch(() => root))
  const isHere = (folder: string | undefined) =>
    folder !== undefined && join(folder, sep).startsWith(join(realRoot, sep))
  const processes = here ? new Set([...folders.keys()].filter((each) => isHere(folders.get(each)))) : undefined
  const selection = { ...filter, processes }
  if (Option.isNone(yield* Stream.runHead(history.entries(selection)))) {
    return yield* new CommandError({
      message: `Nothing in the history${here ? ` of ${root}` : ""} matches. See what it has with 'signalbox history'.`
    })
  }
  const tally = new Tally()
  const taken = Stream.map(history.forTape(selection), (entry) => {
    tally.add(folders.get(processOf(entry)), entry)
    return entry
  })
  const entries = stable ? Stream.fromIterable(stabilise([...(yield* Stream.runCollect(taken))])) : taken
  const text = Tape.encode(entries, { root, stable })
  if (file === undefined) yield* printAll(Stream.map(text, (line) => line.trimEnd()))
  else {
    const lines = yield* Stream.toAsyncIterableEffect(text)
    yield* Effect.tryPromise({ try: () => save(lines, file), catch: (error) => failure("write", file, error) })
  }
  const where = file === undefined ? "" : ` to ${file}${replaces ? ", in place of the tape that was there" : ""}`
  const heading = `Wrote ${Output.counted(tally.total, "entry", "entries")}${where}:`
  yield* Output.note([heading, ...tally.lines(isHere)].join("\n"))
})
