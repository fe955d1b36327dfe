/** `search_files` and `read_file`: the model's way to the attached files that did not fit in its prompt. */
import * as Suggest from "@signalbox/protocol/internal/Suggest"
import * as Terms from "@signalbox/protocol/internal/Words"
import * as Effect from "effect/Effect"
import { FileIndex } from "../../FileIndex.js"
import type { ModelTool } from "../../ToolDispatcher.js"
import { counted, quote, startOf } from "../text.js"
import { ContextError } from "./ContextError.js"
import * as Disk from "./disk.js"
import * as Frame from "./frame.js"
import type { Guard } from "./guard.js"
import * as Indexing from "./indexing.js"
import { limits } from "./limits.js"
import * as Locate from "./locate.js"
import { attempt, paced, type Work } from "./pace.js"
import * as Tokens from "./tokens.js"

export interface Shelf {
  readonly guard: Guard
  /** The real paths of the attached files. Nothing else can be read. */
  readonly paths: ReadonlySet<string>
  /** Those that the index covers. */
  readonly indexed: ReadonlySet<string>
  readonly withheld: ReadonlyMap<string, string>
  /** Filled with the files that the model was shown any part of. */
  readonly seen: Set<string>
  /** Tokens of the window that results may still take. */
  room: number
}

const MIN_USEFUL_TOKENS = 120
const FILES_PER_SEARCH = 8
const LINES_PER_FILE = 5
const EXCERPT_LENGTH = 200

const refuse = (message: string): ContextError => new ContextError({ message })

/** No one result takes more than half of what is left, so that the model can look more than once. */
const allowance = (shelf: Shelf): number => {
  if (shelf.room < MIN_USEFUL_TOKENS)
    throw refuse("The context window is full. Answer with what you have, and say what you could not read.")
  return Math.max(MIN_USEFUL_TOKENS, Math.min(limits.lookupTokens, Math.floor(shelf.room / 2)))
}

const spend = (shelf: Shelf, result: string): string => {
  shelf.room -= Tokens.estimate(result)
  return result
}

/** The file may have been replaced since it was attached, by a link or by a secret, so every check runs again. */
const reload = ({ guard }: Shelf, path: string): string | Disk.Withheld => {
  const real = Disk.realPath(path)
  if (real !== path) return { withheld: real === undefined ? "no longer exists" : "replaced by a link" }
  return Frame.load(guard, path)
}

const attachedPath = (shelf: Shelf, typed: string): string => {
  const meanings = Effect.runSync(Locate.meanings(shelf.guard, typed))
  const path = meanings.map(Disk.resolved).find((real) => shelf.paths.has(real))
  if (path !== undefined) return path
  const reason = meanings.map((meaning) => shelf.withheld.get(meaning)).find((found) => found !== undefined)
  if (reason !== undefined) throw refuse(`${quote(typed)} is withheld: ${reason}.`)
  const hint = Suggest.didYouMean(typed, [...shelf.paths].map(shelf.guard.name))
  throw refuse(`${quote(typed)} is not one of the attached files, and no others can be read.${hint}`)
}

const whole = (args: Record<string, unknown>, name: string, otherwise: number): number => {
  const value = args[name] ?? otherwise
  if (!/^[1-9]\d*$/.test(String(value))) throw refuse(`'${name}' must be a whole number from 1.`)
  return Number(value)
}

const text = (args: Record<string, unknown>, name: string): string => {
  const value = args[name]
  if (typeof value !== "string") throw refuse(`'${name}' is required, as a string.`)
  return value
}

/** As many lines as the tokens allow; or, of a line too long for that, as many characters. */
const page = (lines: ReadonlyArray<string>, first: number, last: number, column: number, tokens: number) => {
  const shown: Array<string> = []
  let left = tokens
  for (let number = first; number <= last; number++) {
    const line = (lines[number - 1] ?? "").slice(number === first ? column - 1 : 0)
    const cost = line.length > left * 20 ? Number.POSITIVE_INFINITY : Tokens.estimate(`${number}|${line}\n`)
    if (cost > left && shown.length > 0) return { shown, next: `start_line ${number}` }
    if (cost > left) {
      let length = Math.min(line.length, left * 4)
      while (Tokens.estimate(line.slice(0, length)) > left) length = Math.floor(length * 0.8)
      const part = startOf(line, length)
      return { shown: [part], next: `start_line ${number} and start_column ${column + part.length}` }
    }
    shown.push(line)
    left -= cost
  }
  return { shown, next: undefined }
}

const read = (shelf: Shelf, args: Record<string, unknown>): string => {
  const path = attachedPath(shelf, text(args, "path"))
  const name = shelf.guard.name(path)
  const content = reload(shelf, path)
  if (typeof content !== "string") throw refuse(`${quote(name)} is withheld: ${content.withheld}.`)
  const lines = Frame.linesOf(content)
  const first = whole(args, "start_line", 1)
  const last = Math.min(whole(args, "end_line", Number.MAX_SAFE_INTEGER), lines.length)
  if (first > last && (first > 1 || lines.length > 0)) {
    throw refuse(
      `${quote(name)} has ${counted(lines.length, "line")}, and 'start_line' may not pass that or 'end_line'.`
    )
  }
  const { shown, next } = page(lines, first, last, whole(args, "start_column", 1), allowance(shelf))
  shelf.seen.add(path)
  const ending = next === undefined ? "" : `The file has ${counted(lines.length, "line")}. Continue with ${next}.`
  return spend(shelf, Frame.around(name, Frame.digest(content), Frame.numbered(shown, first)) + ending)
}

const excerpt = (line: string, at: number): string => {
  if (line.length <= EXCERPT_LENGTH) return line
  const start = Math.max(0, at - EXCERPT_LENGTH / 4)
  return `…${line.slice(start, start + EXCERPT_LENGTH).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "")}…`
}

/** The numbered lines that hold the most of the query. Longer terms count for more, being rarer. */
function* bestLines(content: string, terms: ReadonlyArray<string>): Work<string> {
  const hits: Array<{ number: number; score: number; text: string }> = []
  for (const [index, line] of Frame.linesOf(content).entries()) {
    const folded = line.toLowerCase()
    const joined = folded.replaceAll("_", "")
    const found = terms.filter((term) => joined.includes(term)).sort((a, b) => b.length - a.length)
    const at = Math.max(0, ...found.slice(0, 1).map((term) => folded.indexOf(term)))
    if (found.length > 0) hits.push({ number: index + 1, score: found.join("").length, text: excerpt(line, at) })
    if (index % 1024 === 0) yield
  }
  const best = hits.sort((a, b) => b.score - a.score).slice(0, LINES_PER_FILE)
  return best
    .sort((a, b) => a.number - b.number)
    .map((hit) => Frame.numbered([hit.text], hit.number))
    .join("")
}

function* present(shelf: Shelf, matches: ReadonlyArray<string>, terms: ReadonlyArray<string>): Work<string> {
  const frames: Array<string> = []
  let left = allowance(shelf)
  for (const path of matches.slice(0, FILES_PER_SEARCH)) {
    const content = reload(shelf, path)
    if (typeof content !== "string") continue
    const frame = Frame.around(shelf.guard.name(path), Frame.digest(content), yield* bestLines(content, terms))
    left -= Tokens.estimate(frame)
    if (left < 0 && frames.length > 0) break
    frames.push(spend(shelf, frame))
    shelf.seen.add(path)
  }
  if (frames.length === 0) return "No file outside your prompt holds any of those words."
  return `Best lines of ${frames.length} of the ${counted(matches.length, "file")} that match:\n${frames.join("")}`
}

const search = Effect.fnUntraced(function* (shelf: Shelf, args: Record<string, unknown>) {
  const terms = Terms.ofQuery(yield* attempt(() => text(args, "query")))
  if (terms.length === 0) return yield* refuse("'query' needs a word or identifier of two characters or more.")
  return yield* paced(present(shelf, yield* Indexing.search(shelf.guard, shelf.indexed, String(args.query)), terms))
})

const line = (description: string) => ({ type: "integer", minimum: 1, description })

export const tools = (shelf: Shelf): Effect.Effect<ReadonlyArray<ModelTool>, never, FileIndex> =>
  Effect.map(FileIndex, (index) => [
    {
      name: "search_files",
      description: "Search the attached files that are not in the prompt, by name and content. Returns the best lines.",
      inputSchema: {
        type: "object",
        properties: { query: { type: "string", description: "Words or identifiers; not a regular expression" } },
        required: ["query"]
      },
      run: (args) => Effect.provideService(search(shelf, args), FileIndex, index)
    },
    {
      name: "read_file",
      description: "Read an attached file, with line numbers.",
      inputSchema: {
        type: "object",
        properties: {
          path: { type: "string" },
          start_line: line("Default 1"),
          end_line: line("Default: the last"),
          start_column: line("To continue a line that was cut")
        },
        required: ["path"]
      },
      run: (args) => attempt(() => read(shelf, args))
    }
  ])
