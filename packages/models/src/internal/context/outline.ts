import { counted, grouped } from "../text.js"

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
export const outline = (names: ReadonlyArray<string>, most: number): Array<string> => {
  if (names.length <= most) return names.toSorted()
  let groups = groupsAt(names, 1)
  for (let depth = 2; groups.size <= most; depth++) {
    const finer = groupsAt(names, depth)
    // One entry for everything says nothing, so the start of a longer list is better.
    if (finer.size > most && groups.size > 1) break
    groups = finer
  }
  const sorted = [...groups].sort(([a], [b]) => (a < b ? -1 : 1))
  const shown = sorted.length > most ? sorted.slice(0, most - 1) : sorted
  const more = names.length - shown.reduce((sum, [, { count }]) => sum + count, 0)
  return [
    ...shown.map(([folder, { first, count }]) => (count === 1 ? first : `${folder} (${counted(count, "file")})`)),
    ...(more > 0 ? [`and ${grouped(more)} more`] : [])
  ]
}
