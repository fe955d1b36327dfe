/** The attached files as the model's tools reach them, and what those tools have in common. */
import * as Suggest from "@signalbox/shared/Suggest"
import * as Effect from "effect/Effect"
import { ContextError } from "../../../Errors.js"
import type { ToolDefinition } from "../../../ToolDispatcher.js"
import { quote } from "../../text.js"
import * as Content from "../content.js"
import * as Disk from "../disk.js"
import * as Entry from "../entry.js"
import * as Frame from "../frame.js"
import type { Guard } from "../guard.js"
import * as Locate from "../locate.js"
import * as Pdf from "../pdf.js"
import type { Range } from "../ranges.js"

/** Paths are real ones. */
export interface Shelf {
  readonly guard: Guard
  /** Nothing else can be read. */
  readonly paths: ReadonlySet<string>
  /** Reasons by path. A file is added when reading it shows that it may not be sent. */
  readonly withheld: Map<string, string>
}

export interface Result {
  readonly text: string
  /** The lines that it shows in full and in a row. */
  readonly read?: ReadonlyArray<{ readonly path: string; readonly lines: Range; readonly isAll: boolean }>
  /** The files of which it shows something else: matching lines, or history. */
  readonly glimpsed?: ReadonlyArray<string>
  /** Other files that it may tell of. */
  readonly mentioned?: ReadonlyArray<string>
}

export type Arguments = Readonly<Record<string, unknown>>

export interface Tool extends ToolDefinition {
  /** The result may take about `tokens`. */
  readonly run: (shelf: Shelf, args: Arguments, tokens: number) => Effect.Effect<Result, ContextError>
}

export const refuse = (message: string): ContextError => new ContextError({ message })

/** Models fill in the arguments that they do not need with `null` or `""`. */
export const isGiven = (args: Arguments, name: string): boolean => (args[name] ?? "") !== ""

export const text = (args: Arguments, name: string): Effect.Effect<string, ContextError> => {
  const value = args[name]
  return typeof value === "string" && value !== ""
    ? Effect.succeed(value)
    : refuse(`'${name}' is required, as a string.`)
}

export const whole = (
  args: Arguments,
  name: string,
  otherwise: number,
  least = 1
): Effect.Effect<number, ContextError> => {
  if (!isGiven(args, name)) return Effect.succeed(otherwise)
  const value = /^\d+$/.test(String(args[name])) ? Number(String(args[name])) : -1
  if (value < least) return refuse(`'${name}' must be a whole number from ${least}.`)
  return Effect.succeed(Math.min(value, Number.MAX_SAFE_INTEGER))
}

export const flag = (args: Arguments, name: string): boolean => String(args[name]) === "true"

export const integer = (description: string): object => ({ type: "integer", description })

/** The file may have been replaced since it was attached, by a link or by a secret, so every check runs again. */
export const reload = (shelf: Shelf, path: string): string | Disk.Withheld => {
  const real = shelf.guard.pinned.has(path) ? path : Disk.realPath(path)
  const gone = { withheld: real === undefined ? "no longer exists" : "replaced by a link" }
  const content = real === path ? Content.load(shelf.guard, path) : gone
  if (typeof content !== "string") shelf.withheld.set(path, content.withheld)
  return content
}

/** The same for a file that exists and one that does not, unless it is withheld. */
const notAttached = (shelf: Shelf, typed: string, meanings: ReadonlyArray<string>): ContextError => {
  const reasons = meanings.map((meaning) => shelf.withheld.get(meaning) ?? shelf.withheld.get(Disk.asFolder(meaning)))
  const reason = reasons.find((found) => found !== undefined)
  if (reason !== undefined) return refuse(`${quote(typed)} is withheld: ${reason}.`)
  const names = [...shelf.paths].map(shelf.guard.name)
  const longer = names.find((name) => name.endsWith(`/${typed}`))
  const hint = longer === undefined ? Suggest.didYouMean(typed, names) : ` Did you mean ${quote(longer)}?`
  return refuse(`${quote(typed)} is not one of the attached files, and no others can be read.${hint}`)
}

export interface OpenFile {
  readonly path: string
  readonly name: string
  readonly content: string
}

/** The one file that the argument `path` names. */
export const open = Effect.fnUntraced(function* (
  shelf: Shelf,
  args: Arguments
): Effect.fn.Return<OpenFile, ContextError> {
  const typed = yield* text(args, "path")
  const meanings = yield* Locate.meanings(shelf.guard, typed)
  const path = [...meanings, ...meanings.map(Disk.resolved)].find((real) => shelf.paths.has(real))
  if (path === undefined) return yield* notAttached(shelf, typed, meanings)
  const name = shelf.guard.name(path)
  yield* Pdf.extract(shelf.guard, [path])
  const content = reload(shelf, path)
  if (typeof content !== "string") return yield* refuse(`${quote(name)} is withheld: ${content.withheld}.`)
  return { path, name, content }
})

export interface Selection {
  /** In the order of their names. */
  readonly paths: ReadonlyArray<string>
  readonly isGlob: boolean
}

/** The files that the argument `path` leaves: a file, those below a folder, or those that match a glob. */
export const select = Effect.fnUntraced(function* (
  shelf: Shelf,
  args: Arguments
): Effect.fn.Return<Selection, ContextError> {
  const all = [...shelf.paths].sort()
  if (!isGiven(args, "path") || args.path === ".") return { paths: all, isGlob: false }
  const typed = yield* text(args, "path")
  const meanings = yield* Locate.meanings(shelf.guard, typed)
  const places = meanings.map(Disk.resolved)
  const below = all.filter((path) => places.some((place) => Disk.within(place, path) !== undefined))
  if (below.length > 0) return { paths: below, isGlob: false }

  const glob = typed.replace(/^\.\/|\/$/g, "")
  const matches = yield* Entry.compile(glob.includes("/") ? glob : `**/${glob}`)
  const holds = (name: string) =>
    name.split("/").some((_, depth, parts) => matches(parts.slice(0, depth + 1).join("/")))
  const paths = all.filter((path) => holds(shelf.guard.name(path)) || (glob.startsWith("/") && holds(path)))
  if (paths.length > 0) return { paths, isGlob: true }
  return yield* /[*?[{]/.test(typed)
    ? refuse(`No attached file matches ${quote(typed)}.`)
    : notAttached(shelf, typed, meanings)
})

/** Text from a file or its history, between tags that it cannot close. */
export const framed = (name: string, body: string): string => Frame.around(name, Frame.digest(body), body)
