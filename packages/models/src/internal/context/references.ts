/**
 * Checks the places that an answer cites. What the model saw is read from its messages, so that excerpts, search
 * results, compaction and rules are all accounted for.
 */
import * as Path from "node:path"
import { counted, grouped } from "@signalbox/shared/Wording"
import type { Reference } from "../../Findings.js"
import type { Message } from "../../Message.js"
import * as Content from "./content.js"
import * as Disk from "./disk.js"
import * as Frame from "./frame.js"
import type { Guard } from "./guard.js"
import * as Locate from "./locate.js"
import { shown } from "./outline.js"

/** A place as an answer writes it. */
export interface Cited {
  readonly path: string
  /** 0 stands for the whole file. */
  readonly line: number
  /** Of a range. */
  readonly last?: number | undefined
}

export interface Citation extends Cited {
  /** Where it stands in the text. */
  readonly start: number
  readonly end: number
}

export interface Verdict extends Reference {
  /** Why it is missing. */
  readonly why?: string | undefined
}

export interface Checker {
  readonly citationsIn: (text: string) => ReadonlyArray<Citation>
  readonly check: (cited: Cited) => Verdict
}

export interface Scope {
  readonly guard: Guard
  /** The files that the model could look up. */
  readonly paths: ReadonlySet<string>
  /** The lengths of the files that the change deletes. */
  readonly deleted: ReadonlyMap<string, number>
  /** True of a file that the reviewed side lacks, whatever is on the disk. */
  readonly lacks: (path: string) => boolean
}

const textsOf = (message: Message): ReadonlyArray<string> => {
  if (message.role === "tool") return message.results.map(({ text }) => text)
  return message.role === "user" ? message.parts.flatMap((part) => (part.type === "image" ? [] : part.text)) : []
}

const OPENING = /^<((?:file|change)-\w+) path=("(?:[^"\\]|\\["\\bfnrt]|\\u[0-9a-f]{4})*")/

/** The numbers of the lines in the messages' frames, by the file's name. An attached diff shows those of its hunks. */
const linesSeen = (messages: ReadonlyArray<Message>): Map<string, Set<number>> => {
  const seen = new Map<string, Set<number>>()
  const linesOf = (name: string) => {
    const lines = seen.get(name) ?? new Set<number>()
    seen.set(name, lines)
    return lines
  }
  for (const text of messages.flatMap(textsOf)) {
    let framed: Set<number> | undefined
    let quoted: { readonly lines: Set<number>; next: number } | undefined
    for (const line of text.split("\n")) {
      const name = OPENING.exec(line)?.[2]
      if (name !== undefined) framed = linesOf(JSON.parse(name.replace(/\p{Cc}/gu, "")))
      const [, number, content = ""] = /^(\d+)\|(.*)/.exec(line) ?? []
      if (number === undefined) {
        quoted = undefined
        continue
      }
      framed?.add(Number(number))
      const quotedName = /^\+\+\+ (?:b\/)?([^\t]+)/.exec(content)?.[1]
      const hunkStart = /^@@ -\S+ \+(\d+)/.exec(content)?.[1]
      if (quotedName !== undefined) quoted = { lines: linesOf(quotedName), next: 0 }
      else if (quoted !== undefined && hunkStart !== undefined) quoted.next = Number(hunkStart)
      else if (quoted?.next && /^[ +]/.test(content)) quoted.lines.add(quoted.next++)
    }
  }
  return seen
}

/** What follows a path: `:12`, `:12-20,31`, `:12:5`, `#L12-L20`, ` line 12` and `, lines 12-20`. */
const LINES =
  /(?<=[^\s:])`?(?::L?|#L|,? \(?lines? )(\d{1,9}(?::\d+)?(?:[-–]L?\d{1,9})?(?:,\d{1,9}(?:[-–]\d{1,9})?)*)(?![\w]|\.\d)/g
const MAX_PATH_LENGTH = 300

/** A name that no file here has is taken for a file's only with one of these, and not for a host's or an image's. */
const EXTENSION =
  /[^./]\.(?:[cm]?[jt]sx?|py[ix]?|go|rs|java|kts?|scala|rb|php|cs|swift|[ch](?:pp|xx)?|cc|mm?|exs?|erl|hs|lua|dart|zig|sh|bash|ps1|sql|vue|svelte|s?css|html?|jsonc?|ya?ml|toml|xml|ini|cfg|proto|tf|gradle|mdx?|rst|txt|ipynb|diff|patch)$/

/** The last word of the text, from its last bracket that is still open: `app/(shop)/a.ts` keeps its own. */
const lastWord = (text: string): string => {
  const word = text.split(/[\s`"'‘“<>|*,;=：，。（]|\]\(/).at(-1) ?? ""
  const open: Array<number> = []
  for (const { 0: bracket, index } of word.matchAll(/[([{}\])]/g)) {
    if ("([{".includes(bracket)) open.push(index)
    else open.pop()
  }
  return word.slice((open.at(-1) ?? -1) + 1)
}

const endsWithName = (path: string, name: string): boolean => path === name || path.endsWith(`/${name}`)

/** Searches of the disk for a file that an answer names without its folder. */
const MAX_SEARCHES = 20

const remembering = <A>(compute: (key: string) => A): ((key: string) => A) => {
  const known = new Map<string, A>()
  return (key) => {
    const value = known.get(key) ?? compute(key)
    known.set(key, value)
    return value
  }
}

export const checker = (scope: Scope, messages: ReadonlyArray<Message>): Checker => {
  const { deleted, guard, lacks, paths } = scope
  const seen = linesSeen(messages)
  const longestFirst = [...seen.keys()].sort((a, b) => b.length - a.length)
  const absolute = (name: string) => Path.resolve(guard.roots[0] ?? "/", name)
  const isOnDisk = (path: string) =>
    guard.rootOf(path) !== undefined && !lacks(path) && Disk.stat(path)?.isFile() === true
  const exists = (path: string) => paths.has(path) || deleted.has(path) || seen.has(guard.name(path)) || isOnDisk(path)
  const meaningsOf = (name: string) =>
    guard.roots.flatMap((root) => [Path.resolve(root, name), Disk.resolved(Path.resolve(root, name))])

  let searches = 0
  /** The files that a name may mean. Models shorten paths, and keep the prefixes of diffs. */
  const filesNamed = remembering((written): ReadonlyArray<string> => {
    const name = written.replace(/^file:\/\/|^\.\/|\0/g, "").replaceAll("\\", "/")
    const exact = meaningsOf(name).find(exists)
    const inPrompt = longestFirst.filter((one) => endsWithName(one, name)).map(absolute)
    if (exact !== undefined) return [exact, ...inPrompt]
    const known = [...inPrompt, ...[...paths].filter((path) => endsWithName(guard.name(path), name))]
    if (known.length > 0) return known
    const searched = ++searches > MAX_SEARCHES ? [] : guard.roots
    const namesakes = searched.flatMap((root) => Locate.relocate(guard, root, Path.basename(name)) ?? [])
    const elsewhere = namesakes.filter((path) => endsWithName(guard.name(path), name))
    return [...meaningsOf(name.replace(/^[ab]\//, "")), ...elsewhere].filter(exists).slice(0, 1)
  })

  /** A file that is withheld does not give its length away. */
  const lengthOf = remembering((path): number => {
    const isReadable = guard.refusal(path) === undefined && (guard.pinned.has(path) || isOnDisk(path))
    const text = isReadable ? Content.load(guard, path) : undefined
    return deleted.get(path) ?? (typeof text === "string" ? Frame.linesOf(text).length : Number.POSITIVE_INFINITY)
  })

  const check = ({ line, last = line, path: written }: Cited): Verdict => {
    const files = filesNamed(written)
    const hasSeen = (path: string, number: number) => {
      const lines = seen.get(guard.name(path))
      if (deleted.has(path)) return lines !== undefined && number <= lengthOf(path)
      return lines !== undefined && (number === 0 || lines.has(number))
    }
    const file =
      files.find((path) => hasSeen(path, line)) ?? files.slice(0, 8).find((path) => last <= lengthOf(path)) ?? files[0]
    if (file === undefined) return { path: written, line, status: "missing", why: "no such file" }
    const path = guard.name(file)
    const length = hasSeen(file, line) && hasSeen(file, last) ? Number.POSITIVE_INFINITY : lengthOf(file)
    if (Math.max(line, last) > length)
      return { path, line, status: "missing", why: `the file has ${counted(length, "line")}` }
    return { path, line, status: hasSeen(file, line) ? "shown" : "unseen" }
  }

  /** A name from the prompt is known where it ends, even with spaces in it or none before it. */
  const pathEnding = (text: string): string | undefined => {
    const word = lastWord(text)
    if (word.includes("://") && !word.startsWith("file://")) return undefined
    const known = longestFirst.find((name) => text.endsWith(name) && !/[\w./\\-]/.test(text.at(-1 - name.length) ?? ""))
    if (known !== undefined) return known
    return EXTENSION.test(word) || (/\p{L}/u.test(word) && meaningsOf(word.replaceAll("\0", "")).some(exists))
      ? word
      : undefined
  }

  const citationsIn = (text: string): Array<Citation> => {
    const citations: Array<Citation> = []
    for (const { 0: all, 1: written = "", index } of text.matchAll(LINES)) {
      if (citations.length > MAX_CITATIONS) break
      const path = pathEnding(text.slice(Math.max(0, index - MAX_PATH_LENGTH), index))
      if (path === undefined) continue
      for (const range of written.split(",")) {
        const [line = 0, last] = range.split(/[-–]L?/).map((end) => Number.parseInt(end, 10))
        citations.push({ path, line, last, start: index - path.length, end: index + all.length })
      }
    }
    return citations
  }

  return { citationsIn, check }
}

const MAX_CITATIONS = 500
const MAX_LISTED = 12

/** A verdict on each place that the text cites, once for each place. */
export const checkAll = ({ check, citationsIn }: Checker, text: string) => {
  const citations = citationsIn(text)
  const verdicts = new Map<string, Verdict>()
  for (const verdict of citations.slice(0, MAX_CITATIONS).map(check)) {
    const key = `${verdict.path}:${verdict.line}`
    if (verdicts.get(key)?.status !== "missing") verdicts.set(key, verdict)
  }
  const notices =
    citations.length > MAX_CITATIONS ? [`Only the first ${grouped(MAX_CITATIONS)} references were checked.`] : []
  return { verdicts: [...verdicts.values()], notices }
}

/** For the caller. */
export const noticesOn = (verdicts: ReadonlyArray<Verdict>): Array<string> => {
  const notice = (status: Verdict["status"], heading: string) => {
    const places = verdicts.filter((verdict) => verdict.status === status)
    const listed = places
      .slice(0, MAX_LISTED)
      .map(({ line, path, why }) => `${shown(path)}:${line}${why ? ` (${why})` : ""}`)
    const more = places.length > listed.length ? `, and ${places.length - listed.length} more` : ""
    return places.length === 0 ? [] : [`${heading}: ${listed.join(", ")}${more}.`]
  }
  return [
    ...notice("missing", "The answer cites places that do not exist"),
    ...notice("unseen", "The answer cites lines that the model never saw")
  ]
}
