/** Expands files, folders and globs into the files that may be sent and those that may not. Reads no content. */
import type * as Fs from "node:fs"
import * as Path from "node:path"
import * as Suggest from "@signalbox/protocol/internal/Suggest"
import picomatch from "picomatch"
import { grouped } from "../text.js"
import { ContextError } from "./ContextError.js"
import * as Disk from "./disk.js"
import * as Gitignore from "./gitignore.js"
import { type Guard, OUTSIDE } from "./guard.js"
import { limits, mebibytes } from "./limits.js"
import * as Locate from "./locate.js"
import type { Work } from "./pace.js"
import type { Attachment } from "./Receipt.js"
import type { Range } from "./ranges.js"

export const IGNORED = "ignored by git"

export interface File {
  /** Absolute, with links resolved. */
  readonly path: string
  readonly size: number
  readonly stamp: string
  /** The caller named this very file, not a folder or glob that holds it. */
  readonly named: boolean
  /** The caller asked for these lines alone. */
  readonly lines?: ReadonlyArray<Range> | undefined
}

export interface Found {
  readonly files: Map<string, File>
  /** Reasons by absolute path. A folder's path ends in a separator. */
  readonly withheld: Map<string, string>
  entries: number
  bytes: number
}

export const nothing = (): Found => ({ files: new Map(), withheld: new Map(), entries: 0, bytes: 0 })

const tooMuch = (what: string): ContextError =>
  new ContextError({
    message: `The context has more than ${what}. Name smaller folders, or leave parts out with "!glob".`
  })

const addFile = (guard: Guard, found: Found, place: Locate.Place, named: boolean): void => {
  const refusal = guard.refusal(place.real, place.path)
  if (refusal !== undefined) return void found.withheld.set(place.path, refusal)
  const stats = Disk.stat(place.real)
  if (stats === undefined || !stats.isFile()) return void found.withheld.set(place.path, Disk.NOT_A_FILE)
  if (stats.size > limits.fileBytes)
    return void found.withheld.set(place.path, Disk.tooLarge(limits.fileBytes).withheld)
  const known = found.files.get(place.real)
  const stamp = `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`
  found.files.set(place.real, { path: place.real, size: stats.size, stamp, named: named || known?.named === true })
  if (known === undefined) found.bytes += stats.size
  if (found.files.size > limits.files) throw tooMuch(`${grouped(limits.files)} files`)
  if (found.bytes > limits.totalBytes) throw tooMuch(mebibytes(limits.totalBytes))
}

interface Walk {
  readonly guard: Guard
  readonly found: Found
  /** Real folders already walked, so that a loop of links ends. */
  readonly visited: Set<string>
  readonly depth: number
  readonly wants: (path: string) => boolean
  readonly leavesOut: (path: string) => boolean
  matched: number
}

/** Where an entry leads and whether that is a folder, or why it leads nowhere that we may go. */
const follow = (guard: Guard, entry: Fs.Dirent, real: string): { real: string; isFolder: boolean } | Disk.Withheld => {
  if (!entry.isSymbolicLink()) return { real, isFolder: entry.isDirectory() }
  const target = Disk.realPath(real)
  if (target === undefined) return { withheld: "broken link" }
  if (guard.rootOf(target) === undefined) return { withheld: OUTSIDE }
  return { real: target, isFolder: Disk.stat(target)?.isDirectory() === true }
}

/** A link must not bring in what the rules would leave out under its real name. */
const rulesAt = (guard: Guard, real: string): Gitignore.Rules | undefined => {
  const root = guard.rootOf(real) ?? real
  for (let at = real; at.length > root.length; at = Path.dirname(at)) {
    const isFolder = Disk.stat(at)?.isDirectory() === true
    if (Gitignore.ignores(Gitignore.above(at, root, guard.options), at, isFolder)) return undefined
  }
  return Gitignore.above(real, root, guard.options)
}

function* walkFolder(walk: Walk, folder: Locate.Place, outer: Gitignore.Rules, depth: number): Work<void> {
  const { guard, found } = walk
  if (walk.visited.has(folder.real)) return
  walk.visited.add(folder.real)
  const entries = depth > limits.depth ? { withheld: `more than ${limits.depth} folders deep` } : Disk.list(folder.real)
  if (Disk.isWithheld(entries)) return void found.withheld.set(Disk.asFolder(folder.path), entries.withheld)
  const rules = Gitignore.enter(outer, folder.real, (name) => entries.some((entry) => entry.name === name))
  const [parent, realParent] = [Disk.asFolder(folder.path), Disk.asFolder(folder.real)]
  const links = entries.filter((entry) => entry.isSymbolicLink())
  // Links go last, so that a folder is met under its own name first.
  for (const entry of links.length === 0
    ? entries
    : [...entries.filter((entry) => !entry.isSymbolicLink()), ...links]) {
    if (++found.entries > limits.entries) throw tooMuch(`${grouped(limits.entries)} names to look at`)
    if (found.entries % 32 === 0) yield
    const path = parent + entry.name
    const own = parent === realParent ? path : realParent + entry.name
    if (entry.name === ".git" || walk.leavesOut(path)) continue
    const target = follow(guard, entry, own)
    const isFolder = !Disk.isWithheld(target) && target.isFolder
    if (isFolder ? depth >= walk.depth : !walk.wants(path)) continue
    if (!isFolder) walk.matched++
    const inner = Disk.isWithheld(target) || target.real === own ? rules : rulesAt(guard, target.real)
    if (inner === undefined || Gitignore.ignores(rules, own, entry.isDirectory())) {
      const reason = (isFolder ? undefined : guard.refusal(own, path)) ?? IGNORED
      found.withheld.set(isFolder ? Disk.asFolder(path) : path, reason)
    } else if (Disk.isWithheld(target)) found.withheld.set(path, target.withheld)
    else if (isFolder) yield* walkFolder(walk, { path, real: target.real }, inner, depth + 1)
    else addFile(guard, found, { path, real: target.real }, false)
  }
}

const MAX_WILDCARDS = 4

const compile = (glob: string): ((name: string) => boolean) => {
  // A glob becomes a backtracking expression, whose worst case grows with each wildcard in one name.
  const wildcards = Math.max(
    ...glob.split(/[/,]/).map((part) => part.match(/\*+/g)?.length ?? 0),
    glob.split("**").length - 1
  )
  if (wildcards > MAX_WILDCARDS || glob === "") {
    throw new ContextError({ message: `'${glob}' is empty or has more than ${MAX_WILDCARDS} wildcards in one name.` })
  }
  return picomatch(glob, { dot: true, noextglob: true, nonegate: true })
}

/** Adds the attachment's files to `found`, and returns how many it matched, whether or not they may be sent. */
export function* collect(guard: Guard, attachment: Attachment, found: Found): Work<number> {
  const { path, glob, except = [] } = attachment
  yield
  const real = Disk.realPath(path)
  const root = real && guard.rootOf(real)
  if (real === undefined || root === undefined) return 0
  if (Disk.stat(real)?.isDirectory() !== true) {
    if (glob === undefined) addFile(guard, found, { path, real }, true)
    return glob === undefined ? 1 : 0
  }
  const matches = glob === undefined ? undefined : compile(glob)
  const exceptions = except.map((pattern) => compile(pattern.includes("/") ? pattern : `**/${pattern}`))
  const walk: Walk = {
    guard,
    found,
    visited: new Set(),
    depth: glob === undefined || glob.includes("**") ? Number.POSITIVE_INFINITY : glob.split("/").length - 1,
    wants: (file) => matches === undefined || matches(Disk.within(path, file) ?? ""),
    leavesOut: (file) => exceptions.some((exception) => exception(guard.name(file))),
    matched: 0
  }
  yield* walkFolder(walk, { path, real }, Gitignore.above(real, root, guard.options), 0)
  return walk.matched
}

/** A name such as `[id].tsx` is a path where it exists, and a glob only otherwise. */
const attach = (guard: Guard, typed: string): Attachment => {
  const literal = Locate.find(guard, typed)
  if (literal !== undefined) return { path: literal.path }
  const segments = Disk.slashed(typed).split("/")
  const start = (count: number) => segments.slice(0, count).join("/") || (count > 0 ? "/" : ".")
  const isGlob = (segment: string, index: number) =>
    /[*?[{]/.test(segment) && Locate.find(guard, start(index + 1), typed) === undefined
  const first = segments.findIndex(isGlob)
  if (first < 0) throw Locate.notFound(guard, typed)
  const base = Locate.find(guard, start(first), typed)
  if (base === undefined) throw Locate.notFound(guard, typed, start(first))
  return { path: base.path, glob: segments.slice(first).join("/").replace(/\/$/, "/**") }
}

function* noMatch(guard: Guard, typed: string, { path, glob }: Attachment): Work<ContextError> {
  const all = nothing()
  yield* collect(guard, { path }, all)
  const names = [...all.files.keys()].map(guard.name)
  const bare = (name: string) => Path.basename(name).replace(/[*?]/g, "")
  const near = Suggest.nearest(bare(glob ?? ""), names.map(bare))
  const example = names.find((name) => bare(name) === near) ?? names[0]
  const [ignored] = [...all.withheld].find(([, reason]) => reason === IGNORED) ?? []
  return new ContextError({
    message:
      `'${typed}' matches no file. Tried ${Path.join(path, glob ?? "")}.` +
      (example === undefined ? "" : ` The nearest is '${example}'.`) +
      (ignored === undefined ? "" : ` What git ignores, such as '${guard.name(ignored)}', must be named itself.`)
  })
}

/** Expands what a caller typed. Every entry must match something; the error lists all that do not. */
export function* expand(guard: Guard, entries: ReadonlyArray<string>, found: Found): Work<Array<Attachment>> {
  const isException = (typed: string) => typed.startsWith("!")
  const except = entries.filter(isException).map((typed) => typed.replace(/^!(\.\/)?|\/$/g, ""))
  const attachments: Array<Attachment> = []
  const problems: Array<string> = []
  for (const typed of new Set(entries.filter((entry) => !isException(entry)))) {
    yield
    if (problems.length === 10) break
    try {
      const attachment = { ...attach(guard, typed), ...(except.length > 0 ? { except } : {}) }
      if ((yield* collect(guard, attachment, found)) === 0) throw yield* noMatch(guard, typed, attachment)
      attachments.push(attachment)
    } catch (error) {
      if (!(error instanceof ContextError)) throw error
      if (!problems.includes(error.message)) problems.push(error.message)
    }
  }
  if (except.length > 0 && except.length === entries.length)
    problems.push(`"!glob" only leaves files out. Also name what to send, such as ".".`)
  if (problems.length > 0) throw new ContextError({ message: problems.join("\n") })
  return attachments
}
