/** The attached files as the model's tools reach them. */
import * as Suggest from "@signalbox/shared/Suggest"
import * as Effect from "effect/Effect"
import type { ContextError } from "../../../Errors.js"
import { quote } from "../../text.js"
import * as Content from "../content.js"
import * as Disk from "../disk.js"
import * as Entry from "../entry.js"
import type { Guard } from "../guard.js"
import * as Locate from "../locate.js"
import * as Pdf from "../pdf.js"
import { type Arguments, isGiven, refuse, text } from "./tool.js"

/** Paths are real ones. */
export interface Attachments {
  readonly guard: Guard
  /** Nothing else can be read. */
  readonly paths: ReadonlySet<string>
  /** Reasons by path. A file is added when reading it shows that it may not be sent. */
  readonly withheld: Map<string, string>
}

/** The file may have been replaced since it was attached, by a link or by a secret, so every check runs again. */
export const reload = (attached: Attachments, path: string): string | Disk.Withheld => {
  const real = attached.guard.pinned.has(path) ? path : Disk.realPath(path)
  const gone = { withheld: real === undefined ? "no longer exists" : "replaced by a link" }
  const content = real === path ? Content.load(attached.guard, path) : gone
  if (typeof content !== "string") attached.withheld.set(path, content.withheld)
  return content
}

/** The same for a file that exists and one that does not, unless it is withheld. */
const notAttached = (attached: Attachments, typed: string, meanings: ReadonlyArray<string>): ContextError => {
  const reasons = meanings.map(
    (meaning) => attached.withheld.get(meaning) ?? attached.withheld.get(Disk.asFolder(meaning))
  )
  const reason = reasons.find((found) => found !== undefined)
  if (reason !== undefined) return refuse(`${quote(typed)} is withheld: ${reason}.`)
  const names = [...attached.paths].map(attached.guard.name)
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
export const openFile = Effect.fnUntraced(function* (
  attached: Attachments,
  args: Arguments
): Effect.fn.Return<OpenFile, ContextError> {
  const typed = yield* text(args, "path")
  const meanings = yield* Locate.meanings(attached.guard, typed)
  const path = [...meanings, ...meanings.map(Disk.resolved)].find((real) => attached.paths.has(real))
  if (path === undefined) return yield* notAttached(attached, typed, meanings)
  const name = attached.guard.name(path)
  yield* Pdf.extract(attached.guard, [path])
  const content = reload(attached, path)
  if (typeof content !== "string") return yield* refuse(`${quote(name)} is withheld: ${content.withheld}.`)
  return { path, name, content }
})

export interface Selection {
  /** In the order of their names. */
  readonly paths: ReadonlyArray<string>
  readonly isGlob: boolean
}

/** The files that the argument `path` leaves: a file, those below a folder, or those that match a glob. */
export const selectFiles = Effect.fnUntraced(function* (
  attached: Attachments,
  args: Arguments
): Effect.fn.Return<Selection, ContextError> {
  const all = [...attached.paths].sort()
  if (!isGiven(args, "path") || args.path === ".") return { paths: all, isGlob: false }
  const typed = yield* text(args, "path")
  const meanings = yield* Locate.meanings(attached.guard, typed)
  const places = meanings.map(Disk.resolved)
  const below = all.filter((path) => places.some((place) => Disk.within(place, path) !== undefined))
  if (below.length > 0) return { paths: below, isGlob: false }

  const glob = typed.replace(/^\.\/|\/$/g, "")
  const matches = yield* Entry.compile(glob.includes("/") ? glob : `**/${glob}`)
  const holds = (name: string) =>
    name.split("/").some((_, depth, parts) => matches(parts.slice(0, depth + 1).join("/")))
  const paths = all.filter((path) => holds(attached.guard.name(path)) || (glob.startsWith("/") && holds(path)))
  if (paths.length > 0) return { paths, isGlob: true }
  return yield* /[*?[{]/.test(typed)
    ? refuse(`No attached file matches ${quote(typed)}.`)
    : notAttached(attached, typed, meanings)
})
