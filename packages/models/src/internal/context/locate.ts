/** Turns one path that a caller typed into a place on disk, or into an error that shows what was tried. */
import * as Path from "node:path"
import { fileURLToPath } from "node:url"
import * as Suggest from "@signalbox/shared/Suggest"
import { grouped } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import { ContextError } from "../../Errors.js"
import * as Disk from "./disk.js"
import type { Guard } from "./guard.js"
import { limits } from "./limits.js"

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

/** The absolute paths that a caller's path may mean, likeliest first. */
export const meanings = Effect.fnUntraced(function* (
  guard: Guard,
  typed: string
): Effect.fn.Return<ReadonlyArray<string>, ContextError> {
  if (typed.length > limits.pathLength) {
    const message = `A path has more than ${grouped(limits.pathLength)} characters. Give paths here, and text in 'instructions'.`
    return yield* new ContextError({ message })
  }
  if (typed.trim() === "" || typed.includes("\0")) {
    return yield* new ContextError({ message: `${JSON.stringify(typed)} is not a path. Use "." for the whole root.` })
  }
  const path = yield* Effect.try({
    try: () => (typed.startsWith("file://") ? fileURLToPath(typed) : guard.withHome(typed)),
    catch: () => new ContextError({ message: `'${typed}' is not a file URL on this machine. Give a path.` })
  })
  return Path.isAbsolute(path) ? [Path.resolve(path)] : guard.roots.map((root) => Path.resolve(root, path))
})

/** The first meaning of the path that exists. Fails when the path can only lead outside the roots. */
export const find = Effect.fnUntraced(function* (
  guard: Guard,
  typed: string,
  shown: string = typed
): Effect.fn.Return<Place | undefined, ContextError> {
  const all = yield* meanings(guard, typed)
  const inside = all.filter((path) => guard.rootOf(Disk.resolved(path)) !== undefined)
  if (inside.length === 0) return yield* outside(guard, shown, all.join(" and "))
  for (const path of inside) {
    const real = Disk.realPath(path)
    if (real !== undefined) return { path, real }
  }
  return undefined
})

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
export const relocate = (guard: Guard, root: string, wanted: string): string | undefined => {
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
export const notFound = Effect.fnUntraced(function* (
  guard: Guard,
  typed: string,
  missing: string = typed
): Effect.fn.Return<never, ContextError> {
  const tried = yield* meanings(guard, typed)
  const near = (yield* meanings(guard, missing)).map((path) => nearestTo(guard, path))
  const match = near.find((path) => path !== undefined)
  const hint = match === undefined ? "" : ` Did you mean '${guard.name(match)}${typed.slice(missing.length)}'?`
  return yield* new ContextError({ message: `'${typed}' matches nothing. Tried ${tried.join(" and ")}.${hint}` })
})
