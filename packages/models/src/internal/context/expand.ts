/** Expands files, folders and globs into the files that may be sent and those that may not. */
import type * as Fs from "node:fs"
import * as Path from "node:path"
import * as Suggest from "@signalbox/shared/Suggest"
import { grouped } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { ContextError } from "../../Errors.js"
import * as Content from "./content.js"
import * as Disk from "./disk.js"
import * as Entry from "./entry.js"
import * as Gitignore from "./gitignore.js"
import { type Guard, OUTSIDE } from "./guard.js"
import { hasImageName } from "./images.js"
import { limits, mebibytes } from "./limits.js"
import type { Place } from "./locate.js"
import { makePause } from "./pace.js"
import type { Attachment } from "./Receipt.js"
import * as Ranges from "./ranges.js"

export const IGNORED = "ignored by git"
export const AMONG_MANY = `one of more than ${limits.pdfsInFolder} PDFs, which are read only by name or glob`
export const TOO_LARGE_TO_SEND = `larger than ${mebibytes(limits.fileBytes)}, so it can only be searched, or sent by lines`

export interface File {
  /** Absolute, with links resolved. */
  readonly path: string
  readonly size: number
  readonly stamp: string
  /** The caller named this very file, not a folder or glob that holds it. */
  readonly named: boolean
  /** The caller asked for these lines alone. */
  readonly lines?: ReadonlyArray<Ranges.Range> | undefined
}

/** Collects what several attachments come to. Files are kept by real path. */
export interface Found {
  readonly files: Map<string, File>
  /** Those that are only searched: very large texts, such as logs, and the PDFs of a large tree. */
  readonly large: Map<string, File>
  /** Those that were named, or matched by a glob for images. */
  readonly images: Set<string>
  /** Reasons by absolute path. A folder's path ends in a separator. */
  readonly withheld: Map<string, string>
  readonly git: Gitignore.Answers
  readonly pause: Effect.Effect<void>
  entries: number
  bytes: number
}

export const nothing = (git = Gitignore.noAnswers()): Found => ({
  files: new Map(),
  large: new Map(),
  images: new Set(),
  withheld: new Map(),
  git,
  pause: makePause(),
  entries: 0,
  bytes: 0
})

const MAX_PROBLEMS = 10

/** Expands what a caller typed into `found`. Every entry must match something; the error lists those that do not. */
export const expand = Effect.fnUntraced(function* (
  guard: Guard,
  entries: ReadonlyArray<string>,
  found: Found
): Effect.fn.Return<Array<Attachment>, ContextError> {
  const isException = (typed: string) => typed.startsWith("!")
  const except = entries.filter(isException).map((typed) => typed.replace(/^!(\.\/)?|\/$/g, ""))
  if (except.length > 0 && except.length === entries.length) {
    return yield* new ContextError({ message: `"!glob" only leaves files out. Also name what to send, such as ".".` })
  }
  const attachments: Array<Attachment> = []
  const problems = new Set<string>()
  for (const typed of new Set(entries.filter((entry) => !isException(entry)))) {
    const result = yield* Effect.either(expandOne(guard, typed, except, found))
    if (Either.isRight(result)) attachments.push(result.right)
    else problems.add(result.left.message)
    if (problems.size === MAX_PROBLEMS) break
  }
  if (problems.size > 0) return yield* new ContextError({ message: [...problems].join("\n") })
  return attachments
})

const expandOne = Effect.fnUntraced(function* (
  guard: Guard,
  typed: string,
  except: ReadonlyArray<string>,
  found: Found
): Effect.fn.Return<Attachment, ContextError> {
  yield* found.pause
  const attachment = { ...(yield* Entry.parse(guard, typed)), ...(except.length > 0 && { except }) }
  const matched = yield* collect(guard, attachment, found)
  return matched > 0 ? attachment : yield* noMatch(guard, typed, attachment, nothing(found.git))
})

/** Adds the attachment's files to `found`, and returns how many it matched, whether or not they may be sent. */
export const collect = Effect.fnUntraced(function* (
  guard: Guard,
  attachment: Attachment,
  found: Found
): Effect.fn.Return<number, ContextError> {
  const { path, glob, except = [], lines } = attachment
  yield* found.pause
  const real = Disk.realPath(path)
  if (real === undefined || guard.rootOf(real) === undefined) return 0
  if (Disk.stat(real)?.isDirectory() !== true) {
    if (glob !== undefined) return 0
    addFile(guard, found, { path, real }, { named: true, lines, takesImage: true })
    yield* checkLimits(found)
    return 1
  }
  const matches = glob === undefined ? undefined : yield* Entry.compile(glob)
  const exceptions = yield* Effect.forEach(except, (one) => Entry.compile(one.includes("/") ? one : `**/${one}`))
  const walk: Walk = {
    guard,
    found,
    visited: new Set(),
    depth: glob === undefined || glob.includes("**") ? Number.POSITIVE_INFINITY : glob.split("/").length - 1,
    wants: (file) => matches === undefined || matches(Disk.within(path, file) ?? ""),
    leavesOut: (file) => exceptions.some((exception) => exception(guard.name(file))),
    asked: { named: false, takesImage: /[.{,](?:png|jpe?g|gif|webp)(?:$|[,}])/i.test(glob ?? "") },
    pdfs: [],
    matched: 0
  }
  yield* walkFolder(walk, { path, real }, undefined, 0)
  addPdfs(walk, /pdf/i.test(glob ?? ""))
  return walk.matched
})

interface Walk {
  readonly guard: Guard
  readonly found: Found
  /** Real folders already walked, so that a loop of links ends. */
  readonly visited: Set<string>
  readonly depth: number
  readonly wants: (path: string) => boolean
  readonly leavesOut: (path: string) => boolean
  readonly asked: Asked
  /** What becomes of them depends on what else the walk finds. */
  readonly pdfs: Array<Place>
  matched: number
}

/** `outer` has the rules of the folder's parent, if the walk came from there. */
const walkFolder: (
  walk: Walk,
  folder: Place,
  outer: Gitignore.Rules | undefined,
  depth: number
) => Effect.Effect<void, ContextError> = Effect.fnUntraced(function* (walk, folder, outer, depth) {
  const { guard, found } = walk
  if (walk.visited.has(folder.real)) return
  walk.visited.add(folder.real)
  const entries = depth > limits.depth ? { withheld: `more than ${limits.depth} folders deep` } : Disk.list(folder.real)
  if (Disk.isWithheld(entries)) return void found.withheld.set(Disk.asFolder(folder.path), entries.withheld)
  const has = (name: string) => entries.some((entry) => entry.name === name)
  const rules =
    outer === undefined
      ? yield* Gitignore.inside(guard, found.git, folder.real)
      : yield* Gitignore.enter(guard, found.git, outer, folder.real, has)

  const [parent, realParent] = [Disk.asFolder(folder.path), Disk.asFolder(folder.real)]
  // Links go last, so that a folder is met under its own name first.
  for (const entry of entries.sort((a, b) => Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()))) {
    if (++found.entries % 32 === 0) yield* Effect.zipRight(checkLimits(found), found.pause)
    const path = parent + entry.name
    const own = parent === realParent ? path : realParent + entry.name
    if (entry.name === ".git" || walk.leavesOut(path)) continue
    const target = follow(guard, entry, own)
    const isFolder = !Disk.isWithheld(target) && target.isFolder
    if (isFolder ? depth >= walk.depth : !walk.wants(path)) continue
    if (!isFolder) walk.matched++

    const linked = Disk.isWithheld(target) || target.real === own ? undefined : target.real
    // A link must not bring in what the rules would leave out under its real name.
    const isIgnored =
      Gitignore.ignores(rules, own, entry.isDirectory()) ||
      (linked !== undefined && (yield* Gitignore.hides(guard, found.git, linked)))
    if (isIgnored && isFolder) found.withheld.set(Disk.asFolder(path), IGNORED)
    else if (isIgnored) found.withheld.set(path, guard.refusal(own, path) ?? IGNORED)
    else if (Disk.isWithheld(target)) found.withheld.set(path, target.withheld)
    else if (isFolder) yield* walkFolder(walk, { path, real: target.real }, linked ? undefined : rules, depth + 1)
    else if (Content.hasPdfName(target.real)) walk.pdfs.push({ path, real: target.real })
    else addFile(guard, found, { path, real: target.real }, walk.asked)
  }
  yield* checkLimits(found)
})

/** Where an entry leads and whether that is a folder, or why it leads nowhere that we may go. */
const follow = (guard: Guard, entry: Fs.Dirent, real: string): { real: string; isFolder: boolean } | Disk.Withheld => {
  if (!entry.isSymbolicLink()) return { real, isFolder: entry.isDirectory() }
  const target = Disk.realPath(real)
  if (target === undefined) return { withheld: "broken link" }
  if (guard.rootOf(target) === undefined) return { withheld: OUTSIDE }
  return { real: target, isFolder: Disk.stat(target)?.isDirectory() === true }
}

interface Asked extends Pick<File, "named" | "lines"> {
  readonly takesImage: boolean
  readonly isOnlySearched?: boolean
}

const addPdfs = ({ asked, found, guard, matched, pdfs }: Walk, areAskedFor: boolean): void => {
  const areMany = !areAskedFor && pdfs.length > limits.pdfsInFolder
  const isOnlySearched = !areAskedFor && matched > limits.filesBesidePdf
  for (const place of pdfs) {
    if (areMany) found.withheld.set(place.path, guard.refusal(place.real, place.path) ?? AMONG_MANY)
    else addFile(guard, found, place, { ...asked, isOnlySearched })
  }
}

const addFile = (guard: Guard, found: Found, { path, real }: Place, asked: Asked): undefined => {
  const withhold = (reason: string) => void found.withheld.set(path, reason)
  const refusal = guard.refusal(real, path)
  if (refusal !== undefined) return withhold(refusal)
  const stats = Disk.stat(real)
  if (stats === undefined || !stats.isFile()) return withhold(Disk.NOT_A_FILE)
  if (asked.takesImage && hasImageName(real)) return void found.images.add(real)
  if (stats.size > limits.largeFileBytes) return withhold(Disk.tooLarge(limits.largeFileBytes).withheld)

  const known = found.files.get(real)
  const stamp = `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`
  const named = asked.named || (known ?? found.large.get(real))?.named === true
  const file = { path: real, size: stats.size, stamp, named, lines: linesAsked(known, asked) }
  if (asked.isOnlySearched) found.large.set(real, file)
  else if (stats.size <= limits.fileBytes || file.lines !== undefined || Content.isDocument(real)) {
    found.files.set(real, file)
    if (known === undefined) found.bytes += stats.size
  } else if (Content.startsAsText(real)) found.large.set(real, file)
  else withhold(Disk.tooLarge(limits.fileBytes).withheld)
}

/** Ranges add up. A name without lines asks for the whole file, but a folder that holds the file does not. */
const linesAsked = (known: File | undefined, asked: Asked): File["lines"] => {
  if (!asked.named) return known?.lines
  if (known?.named !== true) return asked.lines
  return known.lines && asked.lines && Ranges.merge([...known.lines, ...asked.lines])
}

const checkLimits = ({ bytes, entries, files }: Found): Effect.Effect<void, ContextError> => {
  const tooMuch = (what: string) =>
    new ContextError({
      message: `The context has more than ${what}. Name smaller folders, or leave parts out with "!glob".`
    })
  if (entries > limits.entries) return tooMuch(`${grouped(limits.entries)} names to look at`)
  if (files.size > limits.files) return tooMuch(`${grouped(limits.files)} files`)
  return bytes > limits.totalBytes ? tooMuch(mebibytes(limits.totalBytes)) : Effect.void
}

/** Fails with the nearest name among all that lies where the glob starts. */
const noMatch = Effect.fnUntraced(function* (guard: Guard, typed: string, { path, glob }: Attachment, all: Found) {
  yield* collect(guard, { path }, all)
  const names = [...all.files.keys()].map(guard.name)
  const bare = (name: string) => Path.basename(name).replace(/[*?]/g, "")
  const near = Suggest.nearest(bare(glob ?? ""), names.map(bare))
  const example = names.find((name) => bare(name) === near) ?? names[0]
  const [ignored] = [...all.withheld].find(([, reason]) => reason === IGNORED) ?? []
  return yield* new ContextError({
    message:
      `'${typed}' matches no file. Tried ${Path.join(path, glob ?? "")}.` +
      (example === undefined ? "" : ` The nearest is '${example}'.`) +
      (ignored === undefined ? "" : ` What git ignores, such as '${guard.name(ignored)}', must be named itself.`)
  })
})
