/** Turns one path that a caller typed into a place on disk, or into an error that shows what was tried. */
import * as Path from "node:path"
import * as Suggest from "@signalbox/protocol/internal/Suggest"
import { ContextError } from "./ContextError.js"
import * as Disk from "./disk.js"
import type { Guard } from "./guard.js"

export interface Place {
  readonly path: string
  readonly real: string
}

/** The same whether or not the path exists, so that it tells nothing about the rest of the disk. */
const outside = (guard: Guard, typed: string, tried: string): ContextError =>
  new ContextError({
    message:
      `'${typed}' is outside the roots (${guard.roots.join(", ")}) once links are resolved. Tried ${tried}. ` +
      "Move it inside, or add its folder to 'roots' in the Signalbox config."
  })

/** The first meaning of the path that exists. Throws when the path can only lead outside the roots. */
export const find = (guard: Guard, typed: string, shown = typed): Place | undefined => {
  const meanings = guard.meanings(typed)
  const inside = meanings.filter((path) => guard.rootOf(Disk.resolved(path)) !== undefined)
  if (inside.length === 0) throw outside(guard, shown, meanings.join(" and "))
  for (const path of inside) {
    const real = Disk.realPath(path)
    if (real !== undefined) return { path, real }
  }
  return undefined
}

const entriesOf = (guard: Guard, folder: string) => {
  const entries = guard.rootOf(Disk.resolved(folder)) === undefined ? [] : Disk.list(folder)
  return Disk.isWithheld(entries) ? [] : entries
}

/** Follows the path from its root, taking the nearest name wherever one is missing. */
const respell = (guard: Guard, root: string, segments: ReadonlyArray<string>): string | undefined =>
  segments.reduce<string | undefined>((folder, segment) => {
    if (folder === undefined) return undefined
    const names = entriesOf(guard, folder).map(({ name }) => name)
    const name = names.includes(segment) ? segment : Suggest.nearest(segment, names)
    return name && Path.join(folder, name)
  }, root)

const SEARCHED_NAMES = 5_000

/** Looks for the right name in the wrong folder, nearest the root first. */
const relocate = (guard: Guard, root: string, wanted: string): string | undefined => {
  const byName = new Map<string, string>()
  const folders = [root]
  let seen = 0
  for (const folder of folders) {
    for (const entry of entriesOf(guard, folder)) {
      const path = Path.join(folder, entry.name)
      if (!byName.has(entry.name)) byName.set(entry.name, path)
      if (entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name)) folders.push(path)
      seen++
    }
    if (byName.has(wanted) || seen > SEARCHED_NAMES) break
  }
  return byName.get(byName.has(wanted) ? wanted : (Suggest.nearest(wanted, byName.keys()) ?? ""))
}

const nearestTo = (guard: Guard, path: string): string | undefined => {
  const real = Disk.resolved(path)
  const root = guard.rootOf(real)
  if (root === undefined) return undefined
  const segments = (Disk.within(root, real) ?? "").split(/[/\\]/)
  const match = respell(guard, root, segments) ?? relocate(guard, root, segments.at(-1) ?? "")
  return match === real ? undefined : match
}

/** `missing` is the part of what was typed that does not exist: all of it, or the folder that a glob starts in. */
export const notFound = (guard: Guard, typed: string, missing = typed): ContextError => {
  const match = guard
    .meanings(missing)
    .map((path) => nearestTo(guard, path))
    .find((path) => path !== undefined)
  const hint = match === undefined ? "" : ` Did you mean '${guard.name(match)}${typed.slice(missing.length)}'?`
  return new ContextError({
    message: `'${typed}' matches nothing. Tried ${guard.meanings(typed).join(" and ")}.${hint}`
  })
}
