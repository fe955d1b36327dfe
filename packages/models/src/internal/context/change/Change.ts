/**
 * Reads a change from git: both versions of each changed file, the commits, and the rest of the reviewed side. All of
 * it is read at once, so that edits made while a model works do not move its lines. Nothing here has passed the guards.
 */
import { createHash, hash } from "node:crypto"
import * as Fs from "node:fs"
import * as Path from "node:path"
import { counted, grouped } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { ContextError } from "../../../Errors.js"
import type { Options } from "../../../FileAccess.js"
import { touchedBy } from "../commits.js"
import * as Disk from "../disk.js"
import * as Git from "../git.js"
import { limits, mebibytes } from "../limits.js"
import { makePause } from "../pace.js"
import type { Comparison } from "../Receipt.js"
import * as Comparing from "./comparison.js"

export interface Version {
  /** Absolute. */
  readonly path: string
  /** As git writes it, such as `100644`. */
  readonly mode: string
  /** Of a link, its target. Of a submodule, the id of its commit. */
  readonly content: Buffer | Disk.Withheld
}

/** An added file has no `before`, and a deleted one no `after`. */
export interface Pair {
  readonly before?: Version | undefined
  readonly after?: Version | undefined
}

export interface Commit {
  /** Its short id and its message. */
  readonly text: string
  /** The files that it changed. They are looked up only under restrictions. */
  readonly touched: ReadonlyArray<string>
}

export interface Change {
  readonly comparison: Comparison
  readonly pairs: ReadonlyArray<Pair>
  /** The oldest comes first. */
  readonly commits: ReadonlyArray<Commit>
  /** Every file of the reviewed side, those near the change first. One without content here is read from the disk. */
  readonly files: ReadonlyMap<string, Buffer | Disk.Withheld | undefined>
  /** The same for two changes only if their files are. */
  readonly digest: string
  /** For the caller. */
  readonly notices: ReadonlyArray<string>
}

export const LINK = "120000"
export const SUBMODULE = "160000"

export const isFile = ({ mode }: Pick<Version, "mode">): boolean => mode.startsWith("100")

/** A version before it is read. Without an id it is on the disk. */
interface Entry extends Omit<Version, "content"> {
  readonly id: string | undefined
}

interface Entries {
  readonly before?: Entry | undefined
  readonly after?: Entry | undefined
}

const entryOf = (top: string, name: string, mode: string, id: string): Entry | undefined =>
  /^0+$/.test(mode) ? undefined : { path: Path.join(top, name), mode, id: /^0+$/.test(id) ? undefined : id }

const listTracked = Effect.fnUntraced(function* (repository: Git.Repository, comparison: Comparison) {
  const { side, top } = comparison
  const output = yield* Git.run(repository, {
    name: "diff",
    options: ["--raw", "-z", "--no-abbrev", "--find-renames", ...(side === Comparing.INDEX ? ["--cached"] : [])],
    revisions: [Comparing.baseOf(repository, comparison), ...(Comparing.isCommit(side) ? [side] : [])]
  })
  const records = Git.records(output)
  const changed: Array<Entries> = []
  for (let at = 0; at < records.length; ) {
    const [oldMode = "", newMode = "", oldId = "", newId = "", status = ""] = (records[at++] ?? "").slice(1).split(" ")
    const from = records[at++] ?? ""
    const to = /^[RC]/.test(status) ? (records[at++] ?? "") : from
    if (status === "U") {
      return yield* new ContextError({ message: `The index has conflicts. Resolve them, or give "uncommitted".` })
    }
    changed.push({ before: entryOf(top, from, oldMode, oldId), after: entryOf(top, to, newMode, newId) })
  }
  return changed
})

/** Git names a nested repository with a final slash. */
const untrackedEntry = (top: string, name: string): Entry => {
  const path = Path.resolve(top, name)
  if (name.endsWith("/")) return { path, mode: SUBMODULE, id: undefined }
  return { path, mode: Disk.stat(path)?.isSymbolicLink() ? LINK : "100644", id: undefined }
}

const listUncommitted = Effect.fnUntraced(function* (repository: Git.Repository, comparison: Comparison) {
  const { top } = comparison
  // The raw list has files that were only touched. Counting lines makes git compare them, with its rules for line ends.
  const counts = yield* Git.run(repository, {
    name: "diff",
    options: ["--numstat", "-z", "--no-renames"],
    revisions: [Comparing.baseOf(repository, comparison)]
  })
  const differing = new Set(Git.records(counts).map((record) => Path.join(top, record.replace(/^\S+\t\S+\t/, ""))))
  const changed = new Map<string | undefined, Entries>()
  for (const entries of yield* listTracked(repository, comparison)) {
    const path = (entries.after ?? entries.before)?.path ?? ""
    if (differing.has(path)) changed.set(path, entries)
  }
  const others = yield* Git.run(repository, { name: "ls-files", options: ["-z", "--others", "--exclude-standard"] })
  for (const after of Git.records(others).map((name) => untrackedEntry(top, name))) {
    changed.set(after.path, { before: changed.get(after.path)?.before, after })
  }
  return [...changed.values()]
})

/** The plain files of the reviewed side. */
const listSide = Effect.fnUntraced(function* (repository: Git.Repository, { side, top }: Comparison) {
  const command: Git.Command = Comparing.isCommit(side)
    ? { name: "ls-tree", options: ["-r", "-z"], revisions: [side] }
    : { name: "ls-files", options: ["--stage", "-z"] }
  return Git.records(yield* Git.run(repository, command)).flatMap((record): Array<Entry> => {
    const [, mode = "", id = "", name = ""] = /^(\d+) (?:\w+ )?([0-9a-f]{40,})(?: \d)?\t(.*)$/s.exec(record) ?? []
    return isFile({ mode })
      ? [{ path: Path.join(top, name), mode, id: side === Comparing.WORK_TREE ? undefined : id }]
      : []
  })
})

/** Those that share the longest start of their path with a changed file come first. */
const nearestFirst = (entries: ReadonlyArray<Entry>, changed: ReadonlyArray<Entry>): Array<Entry> => {
  const folders = Disk.foldersAbove(changed)
  const nearness = (folder: string): number =>
    folders.has(folder) || Path.dirname(folder) === folder ? folder.length : nearness(Path.dirname(folder)) - 0.01
  return entries
    .map((entry) => ({ entry, nearness: nearness(Path.dirname(entry.path)) }))
    .sort((a, b) => b.nearness - a.nearness)
    .map(({ entry }) => entry)
}

const ABSENT: Disk.Withheld = { withheld: "not in this clone", passing: true }
const TOO_MUCH: Disk.Withheld = { withheld: `past the ${mebibytes(limits.changeBytes)} read for a diff`, passing: true }

const readLink = Option.liftThrowable((path: string) => Fs.readlinkSync(path, "buffer"))

const fromDisk = ({ mode, path }: Entry): Buffer | Disk.Withheld => {
  if (Disk.realPath(Path.dirname(path)) !== Path.dirname(path)) return { withheld: "replaced by a link", passing: true }
  if (mode !== LINK) return Disk.read(path, limits.fileBytes)
  return Option.getOrElse(readLink(path), () => ({ withheld: "no longer exists", passing: true }))
}

/** Reads the changed files, and then the others that are not on the disk, while the limit lasts. */
const readAll = Effect.fnUntraced(function* (
  repository: Git.Repository,
  changed: ReadonlyArray<Entry>,
  others: ReadonlyArray<Entry>
) {
  const entries = [...changed, ...others.filter(({ id }) => id !== undefined)]
  const sizes = yield* Git.sizes(
    repository,
    entries.flatMap(({ id, mode }) => (mode === SUBMODULE ? [] : (id ?? [])))
  )
  const contents = new Map<Entry, Buffer | Disk.Withheld>()
  const wanted = new Map<Entry, string>()
  const pause = makePause()
  let left: number = limits.changeBytes
  for (const [index, entry] of entries.entries()) {
    const { id, mode, path } = entry
    const size = id === undefined ? (Disk.stat(path)?.size ?? 0) : sizes.get(id)
    const most = index < changed.length ? limits.fileBytes : limits.unchangedFileBytes
    if (mode === SUBMODULE) contents.set(entry, Buffer.from(id ?? ""))
    else if (size === undefined) contents.set(entry, ABSENT)
    else if (size > Math.min(most, left)) contents.set(entry, size > most ? Disk.tooLarge(most) : TOO_MUCH)
    else {
      left -= size
      if (id === undefined) contents.set(entry, fromDisk(entry))
      else wanted.set(entry, id)
    }
    yield* pause
  }
  const blobs = yield* Git.objects(repository, [...wanted.values()], limits.changeBytes)
  for (const [entry, id] of wanted) contents.set(entry, blobs.get(id) ?? ABSENT)
  return contents
})

const digestOf = ({ content, mode }: Version): string =>
  createHash("sha256")
    .update(mode)
    .update(Disk.isWithheld(content) ? content.withheld : content)
    .digest("hex")

/** Git cannot see that an untracked file is a deleted one under another name. */
const withMoves = (pairs: ReadonlyArray<Pair>): Array<Pair> => {
  const deleted = new Map<string, Pair>()
  for (const pair of pairs) {
    const { after, before } = pair
    if (after === undefined && before !== undefined && !Disk.isWithheld(before.content) && before.content.length > 0) {
      deleted.set(digestOf(before), pair)
    }
  }
  const sources = new Set<Pair>()
  const moved = pairs.map((pair) => {
    const source = pair.before === undefined && pair.after !== undefined ? deleted.get(digestOf(pair.after)) : undefined
    if (source === undefined || sources.has(source)) return pair
    sources.add(source)
    return { before: source.before, after: pair.after }
  })
  return moved.filter((pair) => !sources.has(pair))
}

const readCommits = Effect.fnUntraced(function* (
  repository: Git.Repository,
  { base, side }: Comparison,
  folders: ReadonlyArray<string>,
  access: Options
) {
  if (!Comparing.isCommit(side)) return []
  const log = yield* Git.run(repository, {
    name: "log",
    options: ["-z", "--no-notes", "--reverse", `--max-count=${limits.commits}`, "--format=%H%n%h %B"],
    revisions: [base === undefined ? side : `${base}..${side}`],
    paths: folders.includes("") ? [] : folders
  })
  const commits: Array<Commit> = []
  for (const record of Git.records(log)) {
    const id = record.slice(0, record.indexOf("\n"))
    commits.push({ text: record.slice(id.length).trim(), touched: yield* touchedBy(repository, id, access) })
  }
  return commits
})

const warnOfTwoDots = Effect.fnUntraced(function* (repository: Git.Repository, { base, label, side }: Comparison) {
  if (base === undefined || !Comparing.isCommit(side)) return []
  const lost = Number(
    yield* Git.run(repository, { name: "rev-list", options: ["--count"], revisions: [`${side}..${base}`] })
  )
  return lost === 0
    ? []
    : [`${label} also undoes ${counted(lost, "commit")} of its first side. Three dots leave those out.`]
})

const ON_SUBMODULES = "The files of a submodule or a nested repository are not included. Review them from inside it."

/** `undefined` when nothing inside the roots differs. */
const read = Effect.fnUntraced(function* (repository: Git.Repository, comparison: Comparison, access: Options) {
  const { label, side, top } = comparison
  const roots = access.roots.map(Disk.resolved)
  const isInside = ({ path }: Entry) => roots.some((root) => Disk.within(root, path) !== undefined)
  const all = yield* (side === Comparing.WORK_TREE ? listUncommitted : listTracked)(repository, comparison)
  const inside = all
    .map(
      ({ after, before }): Entries => ({
        before: before && isInside(before) ? before : undefined,
        after: after && isInside(after) ? after : undefined
      })
    )
    .filter(({ after, before }) => after ?? before)
  const outside = `${counted(all.length - inside.length, "file")} outside the roots (${roots.join(", ")})`
  if (all.length === 0) return undefined
  if (inside.length === 0)
    return yield* new ContextError({ message: `There is no change in ${label}, except in ${outside}.` })
  if (inside.length > limits.changedFiles) {
    const advice =
      side === Comparing.WORK_TREE ? `Ignore generated files in .gitignore, or give "staged"` : "Give a shorter range"
    const message = `There are ${grouped(inside.length)} files in ${label}, and the limit is ${grouped(limits.changedFiles)}. ${advice}.`
    return yield* new ContextError({ message })
  }

  const changed = inside.flatMap(({ after, before }) => [before, after].filter((entry) => entry !== undefined))
  const changedPaths = new Set(changed.map(({ path }) => path))
  const unchanged = (yield* listSide(repository, comparison)).filter(
    (one) => isInside(one) && !changedPaths.has(one.path)
  )
  const others = nearestFirst(unchanged, changed).slice(0, limits.files)
  const contents = yield* readAll(repository, changed, others)
  const versionOf = (entry: Entry | undefined): Version | undefined =>
    entry && { path: entry.path, mode: entry.mode, content: contents.get(entry) ?? ABSENT }
  const pairs = withMoves(inside.map(({ after, before }) => ({ before: versionOf(before), after: versionOf(after) })))

  const files = new Map<string, Buffer | Disk.Withheld | undefined>()
  for (const { after } of pairs) if (after !== undefined && isFile(after)) files.set(after.path, after.content)
  const pause = makePause()
  for (const entry of others) {
    if (entry.id !== undefined || Disk.realPath(entry.path) === entry.path) files.set(entry.path, contents.get(entry))
    yield* pause
  }

  const folders = roots.flatMap((root) => (Disk.within(root, top) === undefined ? (Disk.within(top, root) ?? []) : ""))
  const versions = pairs.flatMap(({ after, before }) => [before, after].map((one) => one && one.path + digestOf(one)))
  return {
    comparison,
    pairs,
    commits: yield* readCommits(repository, comparison, folders, access),
    files,
    digest: hash("sha256", [side, ...versions].join("\n")),
    notices: [
      ...(inside.length < all.length ? [`Left out of the change: ${outside}.`] : []),
      ...(unchanged.length > others.length
        ? [`Only the ${grouped(limits.files)} files nearest to the change can be looked up.`]
        : []),
      ...(changed.some(({ mode }) => mode === SUBMODULE) ? [ON_SUBMODULES] : []),
      ...(yield* warnOfTwoDots(repository, comparison))
    ]
  } satisfies Change
})

/** The repository of the first root that has one. */
const openAt = (access: Options) => {
  const roots = access.roots.map(Disk.resolved)
  return Git.open(roots.find((root) => Git.topOf(root) !== undefined) ?? roots[0] ?? "", access)
}

const explain = ({ message, reason }: Git.GitError): ContextError => {
  if (reason === "NoRepository" || reason === "NotInstalled") {
    const advice = "So there is no diff to read, and nothing was sent. Attach files with 'context' instead."
    return new ContextError({ message: `${message} ${advice}` })
  }
  const isPartial = message.includes("promisor")
  const advice = isPartial
    ? "\nThis clone is partial, and Signalbox fetches nothing. Run 'git fetch --refetch --no-filter'."
    : ""
  return new ContextError({ message: `The diff could not be read, so nothing was sent. ${message}${advice}` })
}

/** The change that a caller's `diff` names. Without one, what is uncommitted, or else the branch. */
export const ofDiff = Effect.fnUntraced(
  function* (access: Options, diff: string | undefined) {
    const repository = yield* openAt(access)
    const readAs = (what: string) =>
      Effect.flatMap(Comparing.resolve(repository, what), (comparison) => read(repository, comparison, access))
    const what = diff ?? "uncommitted"
    const asked = yield* readAs(what)
    if (asked !== undefined) return asked

    const branch = diff === undefined ? yield* Comparing.ofBranch(repository) : undefined
    const ofBranch = branch === undefined ? undefined : yield* readAs(branch)
    if (ofBranch !== undefined) return ofBranch
    const hasSubmodules = Disk.stat(Path.join(repository.top, ".gitmodules")) !== undefined
    const tried = branch === undefined ? `"${what}" is` : `"${what}" and "${branch}" are`
    return yield* new ContextError({
      message: `There is no change in ${repository.top}: ${tried} empty, so nothing was sent. Name another diff, such as "HEAD" for the last commit.${hasSubmodules ? ` ${ON_SUBMODULES}` : ""}`
    })
  },
  Effect.catchTag("GitError", explain)
)

/** An earlier turn's change as it is now. Its commits are the same, but the work tree and the index may have moved on. */
export const again = Effect.fnUntraced(
  function* (access: Options, comparison: Comparison) {
    const change = yield* read(yield* Git.open(comparison.top, access), comparison, access)
    return change ?? (yield* new ContextError({ message: "It has been undone." }))
  },
  Effect.catchTag("GitError", ({ message }) => new ContextError({ message }))
)
