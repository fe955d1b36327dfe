/** Long lists of files, made short and put in words. The console's page uses it too. */

import { counted, grouped } from "@signalbox/shared/Wording"
import { quote } from "../text.js"
import type { Listing, Receipt } from "./Receipt.js"

const folderAt = (name: string, depth: number): string => {
  let end = 0
  for (let level = 0; level < depth; level++) {
    end = name.indexOf("/", end + 1)
    if (end < 0 || end === name.length - 1) return name
  }
  return name.slice(0, end + 1)
}

const groupsAt = (names: ReadonlyArray<string>, depth: number): Map<string, { first: string; count: number }> => {
  const groups = new Map<string, { first: string; count: number }>()
  for (const name of names) {
    const folder = folderAt(name, depth)
    const group = groups.get(folder) ?? { first: name, count: 0 }
    group.count++
    groups.set(folder, group)
  }
  return groups
}

/** Accounts for every name in at most `most` entries, by naming folders in place of their files where it must. */
export const outline = (names: ReadonlyArray<string>, most: number): Listing => {
  if (names.length <= most) return { count: names.length, paths: names.toSorted() }
  let groups = groupsAt(names, 1)
  for (let depth = 2; groups.size <= most; depth++) {
    const finer = groupsAt(names, depth)
    if (finer.size > most) break
    groups = finer
  }
  const sorted = [...groups].sort(([a], [b]) => (a < b ? -1 : 1))
  const listed = sorted.length > most ? sorted.slice(0, most - 1) : sorted
  const folders = listed.flatMap(([path, { count }]) => (count === 1 ? [] : { path, count }))
  const more = names.length - listed.reduce((sum, [, { count }]) => sum + count, 0)
  return {
    count: names.length,
    paths: listed.flatMap(([, { first, count }]) => (count === 1 ? first : [])),
    ...(folders.length > 0 && { folders }),
    ...(more > 0 && { more })
  }
}

/** A name as it is, unless it could be taken for something else in a list or a terminal. */
export const shown = (name: string): string => (/[\p{Cc}\p{Zl}\p{Zp}<>]/u.test(name) ? quote(name) : name)

export const inWords = ({ folders = [], more, paths }: Listing): string =>
  [
    ...[...paths.map(shown), ...folders.map(({ count, path }) => `${shown(path)} (${counted(count, "file")})`)].sort(),
    ...(more === undefined ? [] : [`and ${grouped(more)} more`])
  ].join(", ")

export const withheldLabel = ({ diff, reason }: Receipt["withheld"][number]): string =>
  diff === undefined ? `Withheld, ${reason}` : `Left out of ${shown(diff)}, ${reason}`

/** The files that went in excerpts, each with its lines in the form that `context` takes. */
export const excerptsOf = ({ excerpts }: Receipt): Listing =>
  excerpts === undefined
    ? { count: 0, paths: [] }
    : { ...excerpts, paths: excerpts.paths.map((path) => `${path}:${excerpts.lines[path]}`) }

/** The files that the model read with a tool, with the lines of those that it read in part. */
export const consultedOf = ({ consulted: { lines = {}, ...listing } }: Receipt): Listing => ({
  ...listing,
  paths: listing.paths.map((path) => (Object.hasOwn(lines, path) ? `${path}:${lines[path]}` : path))
})
