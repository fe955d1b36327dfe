/**
 * `file_log` and `file_blame`. What git prints is never passed on as it is: commit messages and old versions of the
 * file pass the guards first, and no other file is named.
 */

import * as Path from "node:path"
import { asText } from "@signalbox/shared/Json"
import { counted, shorten } from "@signalbox/shared/Wording"
import { structuredPatch } from "diff"
import * as Effect from "effect/Effect"
import type { ContextError } from "../../../Errors.js"
import { oneLine, quote } from "../../text.js"
import { ONE_COMMIT, refusalOfMessage, touchedBy } from "../commits.js"
import * as Content from "../content.js"
import * as Disk from "../disk.js"
import * as Frame from "../frame.js"
import * as Git from "../git.js"
import { forOldVersions, type Guard } from "../guard.js"
import { limits } from "../limits.js"
import { type Attachments, type OpenFile, openFile } from "./attachments.js"
import { affordable, rangeAsked } from "./read.js"
import * as Tool from "./tool.js"

const PAGE_COMMITS = 20
const PAGE_LINES = 200
const SUBJECT_LENGTH = 160
const MESSAGE_LENGTH = 2_000
/** Lines added and removed. Comparing takes time that grows with their square. */
const MAX_EDITS = 2_000

const isNone = (id: string): boolean => /^0+$/.test(id)

interface Tracked extends OpenFile {
  readonly guard: Guard
  readonly repository: Git.Repository
  /** From the top of the repository. */
  readonly relative: string
  /** The reviewed commit, where the history starts. Without one, it starts at `HEAD`. */
  readonly revisions: ReadonlyArray<string>
}

interface Commit {
  readonly id: string
  /** Its short id, date and author. */
  readonly heading: string
  readonly message: string
  /** The files that it changed. They are looked up only under restrictions. */
  readonly touched: ReadonlyArray<string>
}

/** Git's own complaint may name any file, so the model does not get it. */
const explain = ({ message, reason }: Git.GitError): ContextError =>
  Tool.refuse(
    reason === "TimedOut" || reason === "TooLarge" || reason === "NotInstalled"
      ? message
      : "Git has no history of this file, or cannot read it."
  )

const track = Effect.fnUntraced(function* (attached: Attachments, args: Tool.Arguments) {
  const file = yield* openFile(attached, args)
  const repository = yield* Git.open(Path.dirname(file.path), attached.guard.options)
  const relative = Disk.within(repository.top, file.path) ?? ""
  const head = attached.guard.pinned.has(file.path) ? attached.guard.heads.get(repository.top) : undefined
  return {
    ...file,
    guard: attached.guard,
    repository,
    relative,
    revisions: head === undefined ? [] : [head]
  } satisfies Tracked
})

/** The commits of the current branch that changed the file under its present name, newest first. */
const idsOf = ({ relative, repository, revisions }: Tracked, options: ReadonlyArray<string> = []) =>
  Effect.map(
    Git.run(repository, { name: "log", options: ["-z", "--format=%H", ...options], revisions, paths: [relative] }),
    Git.records
  )

const describe = Effect.fnUntraced(function* (file: Tracked, ids: ReadonlyArray<string>) {
  const options = ["-z", "--no-walk=unsorted", "--no-notes", "--date=short", "--format=%H%n%h %ad %an%n%B"]
  const output =
    ids.length === 0 ? [] : Git.records(yield* Git.run(file.repository, { name: "log", options, revisions: ids }))
  const commits: Array<Commit> = []
  for (const record of output) {
    const [id = "", heading = "", ...body] = record.split("\n")
    if (!ids.includes(id)) continue
    const touched = yield* touchedBy(file.repository, id, file.guard.options)
    const reason = refusalOfMessage(file.guard, record, touched)
    commits.push(
      reason === undefined
        ? { id, heading: shorten(oneLine(heading), SUBJECT_LENGTH), message: body.join("\n").trim(), touched }
        : { id, heading: heading.split(" ", 2).join(" "), message: `(message withheld: ${reason})`, touched: [] }
    )
  }
  return commits
})

const summaryOf = ({ heading, message }: Commit): string =>
  `${heading}: ${shorten(oneLine(message.split("\n")[0] ?? ""), SUBJECT_LENGTH)}`

/** The first lines that fit, and at least one. */
const pageOf = (lines: ReadonlyArray<string>, tokens: number): ReadonlyArray<string> =>
  lines.slice(0, Math.max(1, affordable(lines, 1, lines.length, tokens)))

const framedLines = (name: string, lines: ReadonlyArray<string>): string => Tool.framed(name, `${lines.join("\n")}\n`)

const listCommits = Effect.fnUntraced(function* (file: Tracked, offset: number, tokens: number) {
  const ids = yield* idsOf(file, [`--skip=${Math.min(offset, 1e9)}`, `--max-count=${PAGE_COMMITS + 1}`])
  if (ids.length === 0) return { text: `${quote(file.name)} has no ${offset > 0 ? "earlier " : ""}commits.` }
  const commits = yield* describe(file, ids.slice(0, PAGE_COMMITS))
  const shown = pageOf(commits.map(summaryOf), tokens)
  const ending = shown.length < ids.length ? `Continue with offset ${offset + shown.length}.` : ""
  return {
    text: framedLines(file.name, shown) + ending,
    glimpsed: [file.path],
    mentioned: commits.flatMap(({ touched }) => touched)
  }
})

/** The ids of the file's content before and after a commit. One of zeros means that the file did not exist. */
const blobsOf = Effect.fnUntraced(function* ({ relative, repository }: Tracked, id: string) {
  const options = [...ONE_COMMIT, "--raw", "--no-abbrev"]
  const [change = ""] = Git.records(
    yield* Git.run(repository, { name: "log", options, revisions: [id], paths: [relative] })
  )
  const [, , before = "0", after = "0"] = change.split(" ")
  return { before, after }
})

/** The whole of an old version is checked, because a few lines of a key cannot be recognised as one. */
const versionOf = Effect.fnUntraced(function* (file: Tracked, blob: string) {
  if (isNone(blob)) return { text: "", quoted: [] }
  const bytes = yield* Git.run(file.repository, { name: "cat-file", revisions: [blob], maxBytes: limits.fileBytes })
  const guard = forOldVersions(file.guard)
  const text = Content.fromBytes(guard, file.path, bytes)
  if (typeof text !== "string") return yield* Tool.refuse(`That version of the file is withheld: ${text.withheld}.`)
  return { text, quoted: guard.diffs.get(file.path)?.kept.flat() ?? [] }
})

const changesBetween = (before: string, after: string): Array<string> => {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MAX_EDITS })
  if (patch === undefined) return [`(more than ${counted(MAX_EDITS, "line")} changed)`]
  return patch.hunks.flatMap(({ lines, newLines, newStart, oldLines, oldStart }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.map((line) => shorten(line, MESSAGE_LENGTH))
  ])
}

const showCommit = Effect.fnUntraced(function* (file: Tracked, typed: string, offset: number, tokens: number) {
  // Only the file's own log counts, so that no stash or other branch can be read.
  const id = typed.length < 4 ? undefined : (yield* idsOf(file)).find((one) => one.startsWith(typed.toLowerCase()))
  const [commit] = yield* describe(file, id === undefined ? [] : [id])
  if (commit === undefined) {
    return yield* Tool.refuse(`'commit' is not the id of a commit that changed ${quote(file.name)} under that name.`)
  }
  const blobs = yield* blobsOf(file, commit.id)
  const before = yield* versionOf(file, blobs.before)
  const after = yield* versionOf(file, blobs.after)
  const message = shorten(commit.message, MESSAGE_LENGTH).split("\n")
  const lines = [commit.heading, ...message.map((line) => `    ${line}`), ...changesBetween(before.text, after.text)]
  if (offset >= lines.length) return yield* Tool.refuse(`'offset' must be below ${lines.length}.`)
  const shown = pageOf(lines.slice(offset), tokens)
  const ending = offset + shown.length < lines.length ? `Continue with offset ${offset + shown.length}.` : ""
  return {
    text: framedLines(file.name, shown) + ending,
    glimpsed: [file.path],
    mentioned: [...commit.touched, ...before.quoted, ...after.quoted]
  }
})

const log = Effect.fnUntraced(function* (attached: Attachments, args: Tool.Arguments, tokens: number) {
  const offset = yield* Tool.whole(args, "offset", 0, 0)
  const file = yield* track(attached, args)
  if (!Tool.isGiven(args, "commit")) return yield* listCommits(file, offset, tokens)
  return yield* showCommit(file, asText(args.commit), offset, tokens)
})

export const fileLog: Tool.Tool = {
  name: "file_log",
  description: "List the commits that changed an attached file, or show one's message and its diff of that file.",
  inputSchema: {
    type: "object",
    properties: { path: { type: "string" }, commit: { type: "string" }, offset: Tool.integer("Lines to skip") },
    required: ["path"]
  },
  run: (...args) => Effect.catchTag(log(...args), "GitError", explain)
}

/** The id of the commit that wrote each line, by its number. It is all zeros for a line that is not committed. */
const authorship = Effect.fnUntraced(function* (file: Tracked, first: number, last: number) {
  const { guard, path, relative, repository, revisions } = file
  const input = revisions.length === 0 ? guard.pinned.get(path) : undefined
  const output = yield* Git.run(repository, {
    name: "blame",
    options: ["--porcelain", `-L${first},${last}`, ...(input === undefined ? [] : ["--contents=-"])],
    revisions,
    input,
    paths: [relative]
  })
  const headers = output.toString("latin1").matchAll(/(?:^|\n)([0-9a-f]{40,64}) \d+ (\d+)/g)
  return new Map(Array.from(headers, ([, id = "", number]) => [Number(number), id]))
})

const blame = Effect.fnUntraced(function* (attached: Attachments, args: Tool.Arguments, tokens: number) {
  const file = yield* track(attached, args)
  if (Content.isDocument(file.path) || file.guard.diffs.get(file.path)?.omitted.size) {
    return yield* Tool.refuse(`The lines that you see of ${quote(file.name)} are not those that git has. Use file_log.`)
  }
  const lines = Frame.linesOf(file.content)
  const [first, last] = yield* rangeAsked(args, file.name, lines.length)
  const asked = lines.slice(first - 1, Math.min(last, first - 1 + PAGE_LINES))
  const ids = yield* authorship(file, first, first + asked.length - 1)
  const commits = yield* describe(
    file,
    [...new Set(ids.values())].filter((id) => !isNone(id))
  )

  const annotated = asked.map((line, index) => {
    const number = first + index
    const commit = commits.find(({ id }) => id === ids.get(number))
    const isNewRun = ids.get(number) !== ids.get(number - 1)
    const heading = isNewRun ? `[${commit === undefined ? "not committed" : summaryOf(commit)}]\n` : ""
    return `${heading}${number}|${shorten(line, MESSAGE_LENGTH)}`
  })
  const shown = pageOf(annotated, tokens)
  const end = first + shown.length - 1
  return {
    text: framedLines(file.name, shown) + (end < last ? `Continue with start_line ${end + 1}.` : ""),
    read: [{ path: file.path, lines: [first, end] as const, isAll: shown.length === lines.length }],
    mentioned: commits.flatMap(({ touched }) => touched)
  }
})

export const fileBlame: Tool.Tool = {
  name: "file_blame",
  description: "Show the commit that last changed each line of an attached file.",
  inputSchema: {
    type: "object",
    properties: { path: { type: "string" }, start_line: { type: "integer" }, end_line: { type: "integer" } },
    required: ["path"]
  },
  run: (...args) => Effect.catchTag(blame(...args), "GitError", explain)
}
