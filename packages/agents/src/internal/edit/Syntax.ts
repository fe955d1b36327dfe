/** Edits to the text of a JSONC or TOML file that touch only the values that change. */
import { isDeepStrictEqual } from "node:util"
import type { Problem } from "@signalbox/runtime/config/Problem"
import { isObject, listOrEmpty } from "@signalbox/shared/Json"
import type * as Either from "effect/Either"
import * as List from "./List.js"

export type Path = ReadonlyArray<string>

export interface Syntax {
  /** A text of only blanks and comments is an empty object. */
  parse(text: string): Either.Either<unknown, Problem>
  /** Replaces the value at `path`, or adds it to a parent that is there. */
  set(text: string, path: Path, value: unknown): string
  remove(text: string, path: Path): string
  /** The array at `path`. */
  list(text: string, path: Path): List.List
  /** A value on one line. */
  inline(value: unknown): string
  /** This syntax, but a value that `model` has in the same place is written as it is there. */
  like?(model: string): Syntax
  /** Runs `edit` on a shorter text, in which only `paths` are sure to be as they were written. */
  narrow?(text: string, paths: ReadonlyArray<Path>, edit: (text: string) => string): string
}

export interface Edit {
  readonly path: Path
  /** `undefined` removes the key. */
  readonly value: unknown
}

export const isWithin = (path: Path, outer: Path): boolean => outer.every((key, index) => path[index] === key)

export const valueAt = (value: unknown, path: Path): unknown =>
  path.reduce((parent, key) => (isObject(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined), value)

/** The array at `path`, or an empty one. */
export const listAt = (value: unknown, ...path: Path): ReadonlyArray<unknown> => listOrEmpty(valueAt(value, path))

const withValueAt = (parent: unknown, [key, ...rest]: Path, value: unknown): unknown => {
  if (key === undefined) return value
  const inner = withValueAt(valueAt(parent, [key]), rest, value)
  const entries = Object.entries({ ...(isObject(parent) && parent), [key]: inner })
  return Object.fromEntries(entries.filter(([, each]) => each !== undefined))
}

/** The items that both end with, or else begin with, stay as they are written, with their comments. */
const changeArray = (syntax: Syntax, text: string, path: Path, from: Array<unknown>, to: Array<unknown>): string => {
  let kept = 0
  while (kept < Math.min(from.length, to.length) && isDeepStrictEqual(from.at(-1 - kept), to.at(-1 - kept))) kept++
  const differs = from.findIndex((item, index) => !isDeepStrictEqual(item, to[index]))
  const same = differs < 0 ? from.length : differs
  const isOnlyRemoved = kept + same >= to.length && from.length > to.length
  const start = kept === 0 || isOnlyRemoved ? Math.min(same, to.length - kept) : 0
  const removed = from.slice(start, from.length - kept)
  const shorter = removed.reduce<string>((edited) => List.remove(edited, syntax.list(edited, path), start), text)
  const added = to.slice(start, to.length - kept).map(syntax.inline)
  if (added.length === 0) return shorter
  const list = syntax.list(shorter, path)
  if (start === 0) return List.prepend(shorter, list, added.join(", "))
  return List.append(shorter, list, "  ", () => added.join(", "))
}

const change = (syntax: Syntax, text: string, path: Path, from: unknown, to: unknown): string => {
  if (isDeepStrictEqual(from, to)) return text
  if (to === undefined) return syntax.remove(text, path)
  if (Array.isArray(from) && Array.isArray(to)) return changeArray(syntax, text, path, from, to)
  if (!isObject(from) || !isObject(to)) return syntax.set(text, path, to)
  return [...new Set([...Object.keys(to), ...Object.keys(from)])].reduce(
    (edited, key) => change(syntax, edited, [...path, key], valueAt(from, [key]), valueAt(to, [key])),
    text
  )
}

export interface Document {
  readonly text: string
  readonly value: unknown
}

/** TOML has no trace of a table whose last entry has gone. */
const withoutEmptyTables = (value: unknown): unknown =>
  Object.entries(isObject(value) ? value : {})
    .filter(([, each]) => !isDeepStrictEqual(each, {}))
    .sort(([a], [b]) => a.localeCompare(b))

/** Throws unless the new text reads back as the old with just these edits. */
export const update = (syntax: Syntax, document: Document, edits: ReadonlyArray<Edit>): Document => {
  const wanted = edits.reduce((whole, { path, value }) => withValueAt(whole, path, value), document.value)
  const edit = (text: string) => change(syntax, text, [], document.value, wanted)
  const paths = edits.map(({ path }) => path)
  const text = syntax.narrow?.(document.text, paths, edit) ?? edit(document.text)
  const found = syntax.parse(text)
  if (found._tag === "Right" && isDeepStrictEqual(withoutEmptyTables(found.right), withoutEmptyTables(wanted))) {
    return { text, value: found.right }
  }
  throw new Error("it is written in a way that Signalbox cannot edit safely. Change it by hand")
}
