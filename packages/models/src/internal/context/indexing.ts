/** Brings the index up to date for a set of files, reading only those that changed. */
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { ContextError } from "../../Errors.js"
import { type Entry, FileIndex } from "../../FileIndex.js"
import * as Content from "./content.js"
import * as Disk from "./disk.js"
import type { File } from "./expand.js"
import * as Frame from "./frame.js"
import type { Guard } from "./guard.js"
import { breathe, makePause, paced, type Work } from "./pace.js"
import * as Indexed from "./rank/file.js"
import * as Profile from "./rank/profile.js"

/** Raise when terms, token estimates or the content checks change, so that stored entries are made again. */
const FORMAT = 6
/** One write blocks the event loop and holds the database's write lock, so batches stay small. */
const BYTES_PER_BATCH = 500_000
const FILES_PER_BATCH = 100
/** A read of SQLite blocks the event loop too. */
const FILES_PER_READ = 500

/** Tells a version from git from the one on the disk, where they differ. */
const versionOf = (guard: Guard, { path }: File): string => {
  const pinned = guard.pinned.get(path)
  if (pinned === undefined) return ""
  const onDisk = Disk.read(path, pinned.length)
  return !Disk.isWithheld(onDisk) && onDisk.equals(pinned) ? "" : `:${Frame.digest(pinned.toString("latin1"))}`
}

const stampOf = (guard: Guard, file: File): string =>
  `${FORMAT}:${file.stamp}${versionOf(guard, file)}${guard.allowsSecret(file.path) ? ":allowed" : ""}`

function* entryOf(guard: Guard, file: File): Work<Entry> {
  const { path } = file
  const text = Content.load(guard, path)
  // Under restrictions each provider gets another text of a diff, so its entry is made anew for each call.
  const varies = guard.options.restrict !== undefined && guard.diffs.has(path)
  // A failure to read may pass without the file changing, so it is not remembered either.
  const stamp = varies || (typeof text !== "string" && text.passing) ? "" : stampOf(guard, file)
  yield
  if (typeof text !== "string") return { path, stamp, tokens: 0, withheld: text.withheld, profile: new Uint8Array() }
  const name = guard.name(path)
  return { path, stamp, tokens: Frame.tokens(name, text), withheld: null, profile: yield* Profile.encode(name, text) }
}

/** Takes files from `stale` until their entries fill one write. */
function* nextBatch(guard: Guard, stale: Array<File>): Work<Array<Entry>> {
  const batch: Array<Entry> = []
  for (let bytes = 0; bytes < BYTES_PER_BATCH && batch.length < FILES_PER_BATCH && stale.length > 0; ) {
    const entry = yield* entryOf(guard, stale.pop() as File)
    batch.push(entry)
    bytes += entry.profile.length
  }
  return batch
}

/** What the index has of each of the files, in their order. Only those that are not in its cache are read from it. */
export const refresh = Effect.fnUntraced(function* (
  guard: Guard,
  files: ReadonlyArray<File>
): Effect.fn.Return<ReadonlyArray<Indexed.File>, ContextError, FileIndex | Scope.Scope> {
  const index = yield* FileIndex
  const cache = yield* index.cache
  const cached = files.map((file) => {
    const known = cache.get(file.path)
    return known?.stamp === stampOf(guard, file) && known.name === guard.name(file.path) ? known : undefined
  })

  const added = new Map<string, Indexed.File>()
  const add = (entry: Entry) => added.set(entry.path, Indexed.make(guard.name(entry.path), entry))
  const pause = makePause()
  /** Returns the files of which the index has no current entry. */
  const addStored = Effect.fnUntraced(function* (some: ReadonlyArray<File>) {
    const stale: Array<File> = []
    for (const page of Arr.chunksOf(some, FILES_PER_READ)) {
      const entries = yield* index.entries(page.map(({ path }) => path))
      const stored = new Map(entries.map((entry) => [entry.path, entry]))
      for (const file of page) {
        const entry = stored.get(file.path)
        if (entry?.stamp === stampOf(guard, file)) add(entry)
        else stale.push(file)
      }
      yield* pause
    }
    return stale
  })
  const addAnew = Effect.fnUntraced(function* (stale: Array<File>) {
    while (stale.length > 0) {
      const batch = yield* paced(nextBatch(guard, stale))
      yield* index.put(batch)
      batch.forEach(add)
      yield* breathe
    }
  })

  const stale = yield* addStored(files.filter((_, at) => cached[at] === undefined))
  if (stale.length <= FILES_PER_BATCH) yield* addAnew(stale)
  // Another call may have done the work while this one waited for the permit.
  else yield* index.building.withPermits(1)(Effect.flatMap(addStored(stale), addAnew))
  cache.addAll(added.values())
  return files.map(({ path }, at) => cached[at] ?? (added.get(path) as Indexed.File))
}, Effect.scoped)
