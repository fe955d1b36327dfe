/** `search_files` and `find_symbol`. Both read the files themselves and no index, so their counts are exact. */

import { counted, grouped } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import { quote } from "../../text.js"
import { type Definition, definitions } from "../definitions.js"
import * as Frame from "../frame.js"
import { limits } from "../limits.js"
import { makePause } from "../pace.js"
import * as Pdf from "../pdf.js"
import { type Kind, kindOf, LAST } from "../rank/kinds.js"
import * as Tokens from "../tokens.js"
import { type Attachments, reload, selectFiles } from "./attachments.js"
import * as Patterns from "./patterns.js"
import { affordable } from "./read.js"
import * as Tool from "./tool.js"

const PAGE_LINES = 50
/** A page of near misses is short, because the model did not ask for them. */
const LOOSE_PAGE_LINES = 15
const EXCERPT_LENGTH = 200
const FILES_NAMED_AHEAD = 8

/** A longer line is matched in overlapping pieces, so that other calls are served in between. */
const PIECE_LENGTH = 16_000
const PIECE_OVERLAP = 1_000

interface Hit {
  readonly path: string
  readonly number: number
  readonly excerpt: string
}

/** What a search has found so far. Of the hits it keeps one page, and counts the rest. */
interface Tally {
  readonly offset: number
  readonly page: Array<Hit>
  readonly counts: Map<string, number>
  total: number
  /** Files that are yet to be searched, and those that turned out to be withheld. */
  pending: number
  withheld: number
}

const excerptOf = (line: string, at: number): string => {
  if (line.length <= EXCERPT_LENGTH) return line
  const start = Math.max(0, at - EXCERPT_LENGTH / 4)
  const part = line.slice(start, start + EXCERPT_LENGTH).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "")
  return `${start > 0 ? "…" : ""}${part}${start + EXCERPT_LENGTH < line.length ? "…" : ""}`
}

const findInPieces = Effect.fnUntraced(function* (pattern: Patterns.Pattern, line: string, pause: Effect.Effect<void>) {
  for (let start = 0; start < line.length; start += PIECE_LENGTH - PIECE_OVERLAP) {
    // A NUL at each cut keeps `^` and `$` from matching there.
    const [before, after] = [start > 0 ? "\0" : "", start + PIECE_LENGTH < line.length ? "\0" : ""]
    const at = pattern.find(before + line.slice(start, start + PIECE_LENGTH) + after)
    if (at >= 0) return start + at
    yield* pause
  }
  return -1
})

/** Given a file that may match, it returns the numbers of the lines that are not to count. */
type Inspect = (path: string, lines: ReadonlyArray<string>) => ReadonlyArray<number>

/** Source comes first, and translations and the like last, so that the first page has what matters most. */
const inOrder = (attached: Attachments, paths: ReadonlyArray<string>): Array<string> => {
  const placeOf = (kind: Kind) => {
    if (kind === "source") return 0
    return LAST.has(kind) || kind === "changelog" ? 2 : 1
  }
  const placed = paths.map((path) => ({ path, place: placeOf(kindOf(attached.guard.name(path))) }))
  return placed.sort((a, b) => a.place - b.place).map(({ path }) => path)
}

const scan = Effect.fnUntraced(function* (
  attached: Attachments,
  paths: ReadonlyArray<string>,
  pattern: Patterns.Pattern,
  offset: number,
  inspect?: Inspect
): Effect.fn.Return<Tally> {
  const tally: Tally = { offset, page: [], counts: new Map(), total: 0, pending: paths.length, withheld: 0 }
  yield* Pdf.extract(attached.guard, paths)
  const pause = makePause()
  const scanFile = Effect.fnUntraced(function* (path: string) {
    const content = reload(attached, path)
    if (typeof content !== "string") tally.withheld++
    const lines = typeof content === "string" && pattern.mayBeIn(content) ? Frame.linesOf(content) : []
    const skipped = new Set(lines.length === 0 ? [] : inspect?.(path, lines))
    let unpaused = 0
    for (const [index, line] of lines.entries()) {
      unpaused += line.length + 1
      if (unpaused > PIECE_LENGTH) {
        unpaused = 0
        yield* pause
      }
      const at = line.length > PIECE_LENGTH ? yield* findInPieces(pattern, line, pause) : pattern.find(line)
      if (at < 0 || skipped.has(index + 1)) continue
      const isOnPage = tally.total >= offset && tally.page.length < PAGE_LINES
      if (isOnPage) tally.page.push({ path, number: index + 1, excerpt: excerptOf(line, at) })
      tally.total++
      tally.counts.set(path, (tally.counts.get(path) ?? 0) + 1)
    }
    tally.pending--
    yield* pause
  })
  yield* Effect.timeoutOption(
    Effect.forEach(inOrder(attached, paths), scanFile, { discard: true }),
    `${limits.searchSeconds} seconds`
  )
  return tally
})

/** At least one hit, so that paging always moves on. */
const hitsWithin = (attached: Attachments, hits: ReadonlyArray<Hit>, tokens: number): ReadonlyArray<Hit> => {
  let left = tokens
  const over = hits.findIndex(({ excerpt, number, path }, index) => {
    if (path !== hits[index - 1]?.path) left -= Tokens.estimate(Tool.framed(attached.guard.name(path), ""))
    left -= Tokens.estimate(Frame.numbered([excerpt], number))
    return left < 0
  })
  return over < 0 ? hits : hits.slice(0, Math.max(1, over))
}

/** What the page does not show, and how to get it. */
const remarks = (attached: Attachments, tally: Tally, shown: number): Array<string> => {
  const { counts, offset, pending, total, withheld } = tally
  const most = [...counts].sort((a, b) => b[1] - a[1]).slice(0, Math.min(FILES_NAMED_AHEAD, shown))
  const where = most.map(([path, count]) => `${quote(attached.guard.name(path))} (${grouped(count)})`).join(", ")
  const lines: Array<string> = []
  if (offset + shown < total) {
    lines.push(`Shown: ${offset + 1} to ${offset + shown}. Continue with offset ${offset + shown}, or narrow 'path'.`)
    if (counts.size > 1) lines.push(`Most are in ${where}.`)
  }
  if (total > 0 && offset >= total) lines.push(`'offset' is past the last of them.`)
  if (withheld > 0) lines.push(`Not searched, because withheld: ${counted(withheld, "file")}.`)
  if (pending > 0) lines.push(`Time ran out with ${counted(pending, "file")} not searched. Narrow 'path'.`)
  return lines
}

const present = (
  attached: Attachments,
  heading: string,
  tally: Tally,
  tokens: number,
  most = PAGE_LINES
): Tool.Result => {
  const hits = hitsWithin(attached, tally.page.slice(0, most), tokens * 0.8)
  const glimpsed = [...new Set(hits.map(({ path }) => path))]
  const frames = glimpsed.map((path) => {
    const lines = hits
      .filter((hit) => hit.path === path)
      .map(({ excerpt, number }) => Frame.numbered([excerpt], number))
    return Tool.framed(attached.guard.name(path), lines.join(""))
  })
  return {
    text: `${heading}\n${frames.join("")}${remarks(attached, tally, hits.length).join(" ")}`.trimEnd(),
    glimpsed
  }
}

const inNumbers = ({ counts, total }: Tally): string => `${counted(total, "line")} in ${counted(counts.size, "file")}`

const oneLineOf = (args: Tool.Arguments, name: string) =>
  Effect.filterOrFail(
    Tool.text(args, name),
    (text) => text.length <= limits.queryLength && !/[\r\n]/.test(text),
    () => Tool.refuse(`'${name}' must be one line of at most ${grouped(limits.queryLength)} characters.`)
  )

const search = Effect.fnUntraced(function* (attached: Attachments, args: Tool.Arguments, tokens: number) {
  const query = yield* oneLineOf(args, "query")
  const offset = yield* Tool.whole(args, "offset", 0, 0)
  const [isRegex, ignoreCase] = [Tool.flag(args, "regex"), Tool.flag(args, "ignore_case")]
  const pattern = isRegex ? yield* Patterns.regular(query, ignoreCase) : Patterns.exact(query, ignoreCase)
  const { paths } = yield* selectFiles(attached, args)

  const found = yield* scan(attached, paths, pattern, offset)
  if (found.total > 0) return present(attached, `Matches: ${inNumbers(found)}.`, found, tokens)

  const seemsRegex = !isRegex && /\||\.[*+]|\\[\w(.]|^\^/.test(query)
  const none = `No file holds a match, of ${grouped(paths.length - found.pending - found.withheld)} searched.`
  if (seemsRegex) return present(attached, `${none} For a regular expression, set 'regex'.`, found, tokens)
  const loose = isRegex || found.pending > 0 ? undefined : Patterns.loose(query)
  const near = loose === undefined ? found : yield* scan(attached, paths, loose, offset)
  if (near.total === 0) return present(attached, none, found, tokens)
  return present(attached, `${none} In another spelling or order: ${inNumbers(near)}.`, near, tokens, LOOSE_PAGE_LINES)
})

const PATH_FILTER = { type: "string", description: "Only this file, folder or glob" }
const OFFSET = Tool.integer("Results to skip")

export const searchFiles: Tool.Tool = {
  name: "search_files",
  description: "Find the lines that hold a text, in all attached files.",
  inputSchema: {
    type: "object",
    properties: {
      query: { type: "string", description: "Exact text, or with regex an RE2 expression" },
      regex: { type: "boolean" },
      ignore_case: { type: "boolean" },
      path: PATH_FILTER,
      offset: OFFSET
    },
    required: ["query"]
  },
  run: search
}

const DEFINITIONS_SHOWN = 3
const DEFINITIONS_NAMED = 20
const BODY_LINES = 80

interface Defined extends Definition {
  readonly path: string
  /** The start of its body. */
  readonly body: ReadonlyArray<string>
  readonly fileLength: number
}

/** As much of the body as fits, and always its first line. */
const presentBody = (attached: Attachments, { body, end, fileLength, line, path }: Defined, tokens: number) => {
  const count = affordable(body, 1, body.length, tokens)
  const last = line + Math.max(1, count) - 1
  const rest = last < end ? `It goes on to line ${end}.\n` : ""
  return {
    text: Tool.framed(attached.guard.name(path), Frame.numbered(body.slice(0, last - line + 1), line)) + rest,
    read: { path, lines: [line, last] as const, isAll: count === fileLength }
  }
}

const presentDefinitions = (attached: Attachments, all: ReadonlyArray<Defined>, tokens: number): Tool.Result => {
  if (all.length === 0) return { text: "No definition was recognised, but it may be among the uses.\n" }
  const shown = all.slice(0, Math.min(DEFINITIONS_SHOWN, Math.ceil(tokens / 400)))
  const bodies = shown.map((one) => presentBody(attached, one, tokens / 2 / shown.length))
  const named = all.slice(shown.length, shown.length + Math.min(DEFINITIONS_NAMED, Math.floor(tokens / 100)))
  const places = named.map(({ end, line, path }) => `${quote(attached.guard.name(path))} ${line}-${end}`)
  const unnamed = all.length - shown.length - named.length
  const others = [...places, ...(unnamed > 0 ? [`${grouped(unnamed)} more; narrow 'path'`] : [])]
  const ending = others.length === 0 ? "" : `Also defined at: ${others.join(", ")}.\n`
  return {
    text: `Definitions: ${grouped(all.length)}.\n${bodies.map(({ text }) => text).join("")}${ending}`,
    read: bodies.map(({ read }) => read)
  }
}

const symbol = Effect.fnUntraced(function* (attached: Attachments, args: Tool.Arguments, tokens: number) {
  const typed = yield* oneLineOf(args, "name")
  const [name, owner] = (typed.replace(/\(.*/, "").match(/[\p{L}\p{N}_$]+(?:-[\p{L}\p{N}_]+)*/gu) ?? []).toReversed()
  if (name === undefined) return yield* Tool.refuse("'name' must be an identifier, such as 'save' or 'Order.save'.")
  const offset = yield* Tool.whole(args, "offset", 0, 0)
  const { paths } = yield* selectFiles(attached, args)

  const defined: Array<Defined> = []
  const uses = yield* scan(attached, paths, Patterns.identifier(name), offset, (path, lines) => {
    const here = definitions(path, lines).filter((definition) => definition.name === name)
    for (const definition of here) {
      const body = lines.slice(definition.line - 1, Math.min(definition.end, definition.line - 1 + BODY_LINES))
      defined.push({ ...definition, path, body, fileLength: lines.length })
    }
    return here.map(({ line }) => line)
  })

  const isOwners = ({ parent }: Defined) => Number(parent?.name === owner)
  defined.sort((a, b) => isOwners(b) - isOwners(a))
  const first = offset === 0 ? presentDefinitions(attached, defined, tokens * 0.7) : { text: "" }
  const second = present(attached, `Uses of the name: ${inNumbers(uses)}.`, uses, tokens - Tokens.estimate(first.text))
  return { ...first, ...second, text: first.text + second.text }
})

export const findSymbol: Tool.Tool = {
  name: "find_symbol",
  description: "Show the definition of a function, type or constant, and the lines that use its name.",
  inputSchema: {
    type: "object",
    properties: {
      name: { type: "string", description: "Such as save or Order.save" },
      path: PATH_FILTER,
      offset: OFFSET
    },
    required: ["name"]
  },
  run: symbol
}
