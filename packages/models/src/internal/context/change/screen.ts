/** Passes a change through one provider's guards. They hold for both versions of a file, under both of its names. */

import { counted, shorten } from "@signalbox/shared/Wording"
import { refusalOfMessage } from "../commits.js"
import * as Content from "../content.js"
import { definitions } from "../definitions.js"
import * as Disk from "../disk.js"
import * as Frame from "../frame.js"
import { BARRED, forOldVersions, type Guard } from "../guard.js"
import { inWords, outline } from "../outline.js"
import type { Work } from "../pace.js"
import { groupBy } from "../rank/files.js"
import { kindOf } from "../rank/kinds.js"
import * as Restrictions from "../restrictions.js"
import { type Change, isFile, LINK, type Pair, SUBMODULE, type Version } from "./Change.js"
import { type ChangedFile, hunksOf, type Patch, type Side } from "./patch.js"

export interface Screened extends Patch {
  /** The files of the reviewed side that the model may be shown, those near the change first. */
  readonly readable: ReadonlySet<string>
  /** Why it may not be shown the others, by path. */
  readonly withheld: ReadonlyMap<string, string>
  /** The files that the patch tells of. */
  readonly exposed: ReadonlyArray<string>
}

const MESSAGE_LENGTH = 4_000
const NAMED_OMISSIONS = 12

const targetOf = ({ content, mode }: Version): string => {
  const target = Disk.isWithheld(content) ? "" : shorten(content.toString(), 200)
  if (mode === LINK) return `a link to ${target}`
  if (mode !== SUBMODULE) return "a file"
  return `a submodule at ${target.slice(0, 10) || "a commit not yet recorded"}`
}

const eventOf = (guard: Guard, { after, before }: Pair): string => {
  if (before === undefined) return "added"
  if (after === undefined) return "deleted"
  return before.path === after.path ? "modified" : `renamed from ${guard.name(before.path)}`
}

/** What the lines of a patch cannot show. */
const remarkOn = ({ after, before }: Pair, hasHunks: boolean): string | undefined => {
  const versions = [before, after].filter((version) => version !== undefined)
  if (!versions.every(isFile)) return versions.map(targetOf).join(", now ")
  if (before === undefined || after === undefined) return hasHunks ? undefined : "empty"
  if (before.mode !== after.mode) return after.mode === "100755" ? "made executable" : "no longer executable"
  const isSame =
    Disk.isWithheld(before.content) || Disk.isWithheld(after.content) || before.content.equals(after.content)
  return hasHunks || isSame ? undefined : "only in line ends, encoding or other bytes that are not shown"
}

/** The whole of a version is checked, because a few lines of a key cannot be recognised as one. */
const textOf = (guard: Guard, version: Version | undefined): string | Disk.Withheld | undefined => {
  if (version === undefined || !isFile(version)) return undefined
  return Disk.isWithheld(version.content) ? version.content : Content.fromBytes(guard, version.path, version.content)
}

const sideOf = (name: string, text: string | Disk.Withheld | undefined): Side | undefined => {
  if (typeof text !== "string") return undefined
  const lines = Frame.linesOf(text)
  return { lines, definitions: definitions(name, lines) }
}

const omissionsOf = (guard: Guard, omitted: ReadonlyMap<string, string>): Array<string> =>
  [...groupBy(omitted, ([, reason]) => reason)].map(([reason, files]) => {
    const names = files.flatMap(([path]) => (guard.reservedFor(path) === undefined ? guard.name(path) : []))
    const list = reason === BARRED ? "" : `: ${inWords(outline(names, NAMED_OMISSIONS))}`
    return `Changed too, but the change is withheld from you, ${reason} (${counted(files.length, "file")})${list}`
  })

export function* screen(guard: Guard, change: Change): Work<Screened> {
  const files: Array<ChangedFile> = []
  const omitted = new Map<string, string>()
  const withheld = new Map<string, string>()
  const exposed: Array<string> = []
  const ofOld = forOldVersions(guard)

  for (const pair of change.pairs) {
    yield
    const paths = [pair.before?.path, pair.after?.path].filter((path) => path !== undefined)
    const path = paths.at(-1) ?? ""
    const refusals = paths.flatMap((one) => guard.refusal(one) ?? [])
    const refusal = refusals.includes(BARRED) ? BARRED : refusals[0]
    if (refusal !== BARRED) exposed.push(...paths)
    if (refusal !== undefined) {
      omitted.set(path, refusal)
      if (change.files.has(path)) withheld.set(path, refusal)
      continue
    }

    const [older, newer] = [textOf(ofOld, pair.before), textOf(guard, pair.after)]
    if (typeof newer === "object") withheld.set(path, newer.withheld)
    const reasons = [newer, older].flatMap((text) => (typeof text === "object" ? text.withheld : []))
    const reason = reasons.find((one) => one !== Content.BINARY.withheld)
    if (reason !== undefined) {
      omitted.set(path, reason)
      continue
    }

    const name = guard.name(path)
    const [before, after] = [sideOf(name, older), sideOf(name, newer)]
    const hunks = hunksOf(before?.lines ?? [], after?.lines ?? [])
    const remark = reasons.length > 0 ? "binary" : remarkOn(pair, hunks.length > 0)
    const status = [eventOf(guard, pair), remark].filter(Boolean).join(": ")
    files.push({ path, name, kind: kindOf(name), status, before, after, hunks })
  }

  const readable = new Set<string>()
  for (const [path, content] of change.files) {
    const unread = content !== undefined && Disk.isWithheld(content) ? content.withheld : undefined
    const reason = withheld.get(path) ?? guard.refusal(path) ?? unread
    if (reason === undefined) readable.add(path)
    else withheld.set(path, reason)
    yield
  }

  const commits = change.commits.map((commit) => {
    const refusal = refusalOfMessage(guard, commit.text, commit.touched)
    if (refusal !== undefined) return `${commit.text.split(" ", 1)[0]} (message withheld: ${refusal})`
    exposed.push(...Restrictions.witnesses(guard.options, commit.touched))
    return shorten(commit.text.replace(/\r\n?/g, "\n"), MESSAGE_LENGTH)
  })
  const quoted = [...ofOld.diffs.values()].flatMap(({ kept }) => kept.flat())
  return {
    label: change.comparison.label,
    commits,
    files: files.sort((a, b) => (a.path < b.path ? -1 : 1)),
    omitted,
    omissions: omissionsOf(guard, omitted),
    readable,
    withheld,
    exposed: [...new Set([...exposed, ...Restrictions.witnesses(guard.options, quoted)])]
  }
}
