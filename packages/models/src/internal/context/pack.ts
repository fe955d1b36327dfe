/** Chooses which files go into the prompt: priority files whole, then the rest by relevance, within a budget. */
import * as Effect from "effect/Effect"
import type { FileIndex } from "../../FileIndex.js"
import type { ContextError } from "./ContextError.js"
import * as Disk from "./disk.js"
import type { File } from "./expand.js"
import * as Frame from "./frame.js"
import type { Guard } from "./guard.js"
import * as Indexing from "./indexing.js"
import { paced, type Work } from "./pace.js"
import type { Range } from "./ranges.js"
import * as Ranges from "./ranges.js"
import { priorityWithheld, type Survey } from "./survey.js"
import * as Terms from "./terms.js"
import * as Tokens from "./tokens.js"

export interface Budget {
  /** Tokens free for files. */
  readonly room: number
  /** The part of the room left unused when not everything fits: for what the model looks up, and for later turns. */
  readonly reserve: number
  /** Tokens of files past which only those are added that are named, changed or new to the conversation. */
  readonly fill: number
  /** Whether to fill up with files that nobody asked for anew. Not in a later turn, which adds only what changed. */
  readonly topUp: boolean
}

export interface Framed {
  readonly path: string
  readonly hash: string
  /** Absent when the file is whole. */
  readonly lines?: ReadonlyArray<Range>
  readonly text: string
  readonly tokens: number
}

export interface Packed {
  readonly sent: ReadonlyArray<Framed>
  /** Already in the history, as they are now. */
  readonly unchanged: ReadonlyArray<string>
  /** The lines that the model has of those sent and unchanged files that it does not have whole. */
  readonly excerpts: ReadonlyMap<string, ReadonlyArray<Range>>
  /** Indexed, but not sent. The most relevant come first. */
  readonly overflow: ReadonlyArray<string>
  readonly withheld: ReadonlyMap<string, string>
  /** In the history, but since changed or gone. */
  readonly changed: ReadonlyArray<string>
  /** In the history, but since changed or gone, and not sent again. */
  readonly outdated: ReadonlyArray<string>
  /** The overflow holds a file that this call named or added, or that changed since the model saw it. */
  readonly missesWanted: boolean
}

/** The priority files do not fit. `needed` is a lower bound: reading stops once the room is used up. */
export interface NoRoom {
  readonly needed: number
  readonly lastPath: string
}

/** No text takes fewer tokens than this allows, short of files made of spaces. More is not worth reading whole. */
const MAX_BYTES_PER_TOKEN = 4

/** The state of one packing. */
interface Tray {
  readonly guard: Guard
  readonly files: Survey["files"]
  readonly withheld: Map<string, string>
  readonly sent: Array<Framed>
  used: number
}

const frame = (tray: Tray, path: string, text = Frame.load(tray.guard, path)): Framed | undefined => {
  if (typeof text !== "string") return void tray.withheld.set(path, text.withheld)
  const [name, hash] = [tray.guard.name(path), Frame.digest(text)]
  const asked = tray.files.get(path)?.lines
  if (asked !== undefined) {
    const all = Frame.linesOf(text)
    const lines = Ranges.within(asked, all.length)
    const body = lines.map(([first, last]) => Frame.numbered(all.slice(first - 1, last), first)).join("…\n")
    const framed = Frame.around(name, hash, body)
    return { path, hash, lines, text: framed, tokens: Tokens.estimate(framed) }
  }
  return {
    path,
    hash,
    text: Frame.around(name, hash, Frame.numbered(Frame.linesOf(text))),
    tokens: Frame.tokens(name, text)
  }
}

const add = (tray: Tray, framed: Framed): void => {
  tray.sent.push(framed)
  tray.used += framed.tokens
}

/** Goes by content, not by time: a file that was only touched is not paid for twice. */
function* findUnchanged(guard: Guard, survey: Survey, held: ReadonlyMap<string, string>): Work<Set<string>> {
  const unchanged = new Set<string>()
  for (const [path, hash] of held) {
    const text = survey.files.has(path) ? Frame.load(guard, path) : undefined
    if (typeof text === "string" && Frame.digest(text) === hash) unchanged.add(path)
    yield
  }
  return unchanged
}

function* addPriority(tray: Tray, files: ReadonlyArray<File>, room: number): Work<NoRoom | undefined> {
  for (const { path, named } of files) {
    const framed = frame(tray, path)
    if (framed !== undefined) add(tray, framed)
    else if (named) throw priorityWithheld(tray.guard, path, tray.withheld.get(path) ?? "")
    if (tray.used > room) return { needed: tray.used, lastPath: path }
    yield
  }
  return undefined
}

/** The usual case, which needs no index: everything fits. Adds all of the files or none. */
function* addAll(tray: Tray, files: ReadonlyArray<File>, room: number): Work<boolean> {
  let left = room - tray.used
  if (files.length > 0 && files.reduce((sum, file) => sum + file.size, 0) > left * MAX_BYTES_PER_TOKEN) return false
  const all: Array<Framed> = []
  for (const { path } of files) {
    const framed = frame(tray, path)
    if (framed !== undefined) all.push(framed)
    left -= framed?.tokens ?? 0
    if (left < 0) return false
    yield
  }
  for (const framed of all) add(tray, framed)
  return true
}

interface Candidate {
  readonly path: string
  readonly tokens: number
  /** The file is sent if the tray then holds no more than this. */
  readonly ceiling: number
}

function* addWhatFits(tray: Tray, candidates: ReadonlyArray<Candidate>): Work<Array<string>> {
  const overflow: Array<string> = []
  for (const { path, tokens, ceiling } of candidates) {
    if (tray.used + tokens > ceiling) {
      overflow.push(path)
      continue
    }
    const framed = frame(tray, path)
    if (framed !== undefined && tray.used + framed.tokens > ceiling) overflow.push(path)
    else if (framed !== undefined) add(tray, framed)
    yield
  }
  return overflow
}

/** Changed and named files, then those that this call adds to a conversation, then the rest. */
type Tier = 0 | 1 | 2
const REST = 2

/** By tier, then files that some turn named, then by relevance, then the small before the large. */
const rank = Effect.fnUntraced(function* (
  tray: Tray,
  files: ReadonlyArray<File>,
  question: string,
  tierOf: (file: File) => Tier,
  { fill, room, reserve, topUp }: Budget
) {
  const entries = yield* Indexing.refresh(tray.guard, files)
  const matches = yield* Indexing.search(tray.guard, new Set(files.map(({ path }) => path)), Terms.ofQuery(question))
  const places = new Map(matches.map((path, place) => [path, place]))
  const ranked = files.flatMap((file) => {
    const { tokens = 0, withheld = null } = entries.get(file.path) ?? {}
    if (withheld === null)
      return {
        path: file.path,
        tokens,
        tier: tierOf(file),
        named: Number(file.named),
        place: places.get(file.path) ?? places.size
      }
    tray.withheld.set(file.path, withheld)
    return []
  })
  const allFit = ranked.reduce((sum, { tokens }) => sum + tokens, tray.used) <= room
  return ranked
    .sort((a, b) => a.tier - b.tier || b.named - a.named || a.place - b.place || a.tokens - b.tokens)
    .map(({ named, path, tokens, tier }) => {
      const ceiling = allFit ? room : tier < REST ? room - reserve / 2 : topUp ? room - reserve : 0
      return { path, tokens, ceiling: tier < REST || named ? ceiling : Math.min(ceiling, fill) }
    })
})

/** `held` has the hash of each file that the history shows. */
export const pack = Effect.fnUntraced(function* (
  guard: Guard,
  survey: Survey,
  held: ReadonlyMap<string, string>,
  question: string,
  budget: Budget
): Effect.fn.Return<Packed | NoRoom, ContextError, FileIndex> {
  const tray: Tray = { guard, files: survey.files, withheld: new Map(survey.withheld), sent: [], used: 0 }
  const unchanged = yield* paced(findUnchanged(guard, survey, held))
  const pending = [...survey.files.values()].filter(({ path }) => !unchanged.has(path))
  const isPriority = ({ path }: Pick<File, "path">) => survey.priority.has(path)
  const noRoom = yield* paced(addPriority(tray, pending.filter(isPriority), budget.room))
  if (noRoom !== undefined) return noRoom

  const rest = pending.filter((file) => !isPriority(file))
  const tierOf = ({ path }: File): Tier =>
    held.has(path) || survey.wanted.has(path) ? 0 : survey.added.has(path) ? 1 : REST
  const overflow = (yield* paced(addAll(tray, rest, Math.min(budget.room, budget.fill))))
    ? []
    : yield* paced(addWhatFits(tray, yield* rank(tray, rest, question, tierOf, budget)))

  const upToDate = new Set([...unchanged, ...tray.sent.map(({ path }) => path)])
  const outdated = [...held.keys()].filter((path) => !upToDate.has(path))
  for (const path of outdated) {
    if (survey.files.has(path) || tray.withheld.has(path)) continue
    tray.withheld.set(
      path,
      guard.rootOf(path) === undefined
        ? "now outside the roots"
        : Disk.stat(path)
          ? "no longer attached"
          : "no longer exists"
    )
  }
  return {
    // An order that does not depend on the question, so that a provider's cache can hit across conversations too.
    sent: tray.sent.sort((a, b) => Number(isPriority(a)) - Number(isPriority(b)) || (a.path < b.path ? -1 : 1)),
    unchanged: [...unchanged],
    excerpts: new Map(tray.sent.flatMap(({ lines, path }) => (lines === undefined ? [] : [[path, lines] as const]))),
    changed: [...held.keys()].filter((path) => !unchanged.has(path)),
    overflow,
    withheld: tray.withheld,
    outdated,
    missesWanted: rest.some((file) => tierOf(file) < REST && !upToDate.has(file.path) && !tray.withheld.has(file.path))
  }
})
