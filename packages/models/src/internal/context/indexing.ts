/** Brings the index up to date for a set of files, reading only those that changed, and asks it about them. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import { type Document, type Entry, FileIndex } from "../../FileIndex.js"
import type { ContextError } from "./ContextError.js"
import * as Disk from "./disk.js"
import type { File } from "./expand.js"
import * as Frame from "./frame.js"
import type { Guard } from "./guard.js"
import { breathe, paced, type Work } from "./pace.js"
import * as Terms from "./terms.js"

/** Raise when terms, token estimates or the content checks change, so that stored entries are made again. */
const FORMAT = 3
/** One write blocks the event loop and holds the database's write lock, so batches stay small. */
const TERMS_PER_BATCH = 10_000
const FILES_PER_BATCH = 100
/** A word in a file's name says more about it than one in its text. */
const NAME_WEIGHT = 8

/** The deepest folder of each root that holds all of that root's paths. */
const prefixesOf = (guard: Guard, paths: Iterable<string>): Array<string> => {
  const prefixes = new Map<string | undefined, string>()
  for (const path of paths) {
    const root = guard.roots.length === 1 ? undefined : guard.rootOf(path)
    let prefix = prefixes.get(root) ?? Disk.asFolder(Path.dirname(path))
    while (!path.startsWith(prefix)) prefix = Disk.asFolder(Path.dirname(prefix))
    prefixes.set(root, prefix)
  }
  return [...prefixes.values()]
}

const stampOf = (guard: Guard, file: File): string =>
  `${FORMAT}:${file.stamp}${guard.allowsSecret(file.path) ? ":allowed" : ""}`

function* nextBatch(guard: Guard, stale: Array<File>, count: ReturnType<typeof Terms.counter>): Work<Array<Document>> {
  const batch: Array<Document> = []
  let size = 0
  while (size < TERMS_PER_BATCH && batch.length < FILES_PER_BATCH) {
    const file = stale.pop()
    if (file === undefined) break
    const text = Frame.load(guard, file.path)
    // Under restrictions each provider gets another text of a diff, so its entry is made anew for each call.
    const varies = guard.options.restrict !== undefined && guard.diffs.has(file.path)
    const entry = { path: file.path, stamp: varies ? "" : stampOf(guard, file) }
    yield
    if (typeof text !== "string") {
      // A failure to read may pass without the file changing, so it is not remembered.
      const stamp = text.passing ? "" : entry.stamp
      batch.push({ ...entry, stamp, tokens: 0, withheld: text.withheld, terms: new Map() })
      continue
    }
    const name = guard.name(file.path)
    const terms = yield* count(text)
    for (const term of (yield* count(name)).keys()) terms.set(term, (terms.get(term) ?? 0) + NAME_WEIGHT)
    batch.push({ ...entry, tokens: Frame.tokens(name, text), withheld: null, terms })
    size += terms.size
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
  const prefixes = prefixesOf(
    guard,
    files.map(({ path }) => path)
  )
  const findStale = Effect.gen(function* () {
    for (const prefix of prefixes) for (const entry of yield* index.entries(prefix)) entries.set(entry.path, entry)
    yield* breathe
    return files.filter((file) => entries.get(file.path)?.stamp !== stampOf(guard, file))
  })
  const update = Effect.fnUntraced(function* (stale: Array<File>) {
    const count = Terms.counter()
    while (stale.length > 0) {
      const batch = yield* paced(nextBatch(guard, stale, count))
      yield* index.put(batch)
      for (const { terms: _, ...entry } of batch) entries.set(entry.path, entry)
      yield* breathe
    }
  })
  const stale = yield* findStale
  yield* stale.length <= FILES_PER_BATCH
    ? update(stale)
    : index.building.withPermits(1)(Effect.flatMap(findStale, update))
  return entries
})

/** Those of the paths that hold any of the terms, best first. The index is shared, so others are filtered out. */
export const search = Effect.fnUntraced(function* (
  guard: Guard,
  paths: ReadonlySet<string>,
  terms: ReadonlyArray<string>
): Effect.fn.Return<Array<string>, ContextError, FileIndex> {
  const prefixes = prefixesOf(guard, paths)
  if (terms.length === 0 || prefixes.length === 0) return []
  const index = yield* FileIndex
  const ranked = yield* index.search(prefixes.length === 1 ? (prefixes[0] ?? "") : "", terms)
  yield* breathe
  return ranked.filter((path) => paths.has(path))
})
