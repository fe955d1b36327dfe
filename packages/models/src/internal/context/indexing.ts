/** Brings the index up to date for a set of files, reading only those that changed. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import type { ContextError } from "../../Errors.js"
import { type Entry, FileIndex } from "../../FileIndex.js"
import * as Content from "./content.js"
import * as Disk from "./disk.js"
import type { File } from "./expand.js"
import * as Frame from "./frame.js"
import type { Guard } from "./guard.js"
import { breathe, paced, type Work } from "./pace.js"
import * as Profile from "./rank/profile.js"

/** Raise when terms, token estimates or the content checks change, so that stored entries are made again. */
const FORMAT = 6
/** One write blocks the event loop and holds the database's write lock, so batches stay small. */
const BYTES_PER_BATCH = 500_000
const FILES_PER_BATCH = 100

/** The deepest folder of each root that holds all of that root's paths. */
export const prefixesOf = (guard: Guard, paths: Iterable<string>): Array<string> => {
  const prefixes = new Map<string | undefined, string>()
  for (const path of paths) {
    const root = guard.roots.length === 1 ? undefined : guard.rootOf(path)
    let prefix = prefixes.get(root) ?? Disk.asFolder(Path.dirname(path))
    while (!path.startsWith(prefix)) prefix = Disk.asFolder(Path.dirname(prefix))
    prefixes.set(root, prefix)
  }
  return [...prefixes.values()]
}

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

/** The index's entry for each of the files, by path. */
export const refresh = Effect.fnUntraced(function* (
  guard: Guard,
  files: ReadonlyArray<File>
): Effect.fn.Return<ReadonlyMap<string, Entry>, ContextError, FileIndex> {
  const index = yield* FileIndex
  const entries = new Map<string, Entry>()
  const paths = files.map(({ path }) => path)
  const findStale = Effect.gen(function* () {
    for (const prefix of prefixesOf(guard, paths)) {
      for (const entry of yield* index.entries(prefix)) entries.set(entry.path, entry)
    }
    yield* breathe
    return files.filter((file) => entries.get(file.path)?.stamp !== stampOf(guard, file))
  })
  const update = Effect.fnUntraced(function* (stale: Array<File>) {
    while (stale.length > 0) {
      const batch = yield* paced(nextBatch(guard, stale))
      yield* index.put(batch)
      for (const entry of batch) entries.set(entry.path, entry)
      yield* breathe
    }
  })

  const stale = yield* findStale
  if (stale.length <= FILES_PER_BATCH) yield* update(stale)
  // Another call may have done the work while this one waited for the permit.
  else yield* index.building.withPermits(1)(Effect.flatMap(findStale, update))
  return entries
})
