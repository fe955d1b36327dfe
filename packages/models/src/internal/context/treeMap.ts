/** Draws files as a tree of folders, in more or less detail. */

import { counted, grouped } from "@signalbox/shared/Wording"
import { shown } from "./outline.js"

interface Folder {
  /** With its slash. */
  readonly name: string
  readonly parent: Folder | undefined
  readonly folders: Map<string, Folder>
  /** Of the files in it and below it. */
  count: number
}

interface File {
  readonly name: string
  readonly folder: Folder
}

/** For each folder that is drawn for its size, this many files are named. */
const FILES_PER_FOLDER = 3
/** More would crowd out the rest of the tree. */
const MAX_FILES_IN_FOLDER = 40

const plant = (names: ReadonlyArray<string>) => {
  const root: Folder = { name: "", parent: undefined, folders: new Map(), count: names.length }
  const folders: Array<Folder> = []
  const files = names.map((name): File => {
    const segments = name.split("/")
    let folder = root
    for (const segment of segments.slice(0, -1)) {
      let inner = folder.folders.get(segment)
      if (inner === undefined) {
        inner = { name: `${segment}/`, parent: folder, folders: new Map(), count: 0 }
        folder.folders.set(segment, inner)
        folders.push(inner)
      }
      inner.count++
      folder = inner
    }
    return { name: segments.at(-1) ?? "", folder }
  })
  return { root, folders, files }
}

const depthOf = ({ parent }: Folder): number => (parent === undefined ? 0 : depthOf(parent) + 1)

/** `named` has the folders to draw, each with the files to name. */
const draw = (
  folder: Folder,
  named: ReadonlyMap<Folder, ReadonlyArray<string>>,
  path: string,
  indent: string
): Array<string> => {
  const inner = [...folder.folders.values()].filter((one) => named.has(one)).sort((a, b) => (a.name < b.name ? -1 : 1))
  const [only] = inner
  if (only?.count === folder.count) return draw(only, named, path + only.name, indent)

  const files = (named.get(folder) ?? []).toSorted().map(shown)
  const more = inner.reduce((left, { count }) => left - count, folder.count - files.length)
  const list = files.length === 0 ? "" : `: ${files.join(", ")}${more > 0 ? `, and ${grouped(more)} more` : ""}`
  const count = files.length === folder.count ? "" : ` (${counted(folder.count, "file")})`
  return [
    `${indent}${shown(path || "./")}${count}${list}`,
    ...inner.flatMap((one) => draw(one, named, one.name, `${indent}  `))
  ]
}

/**
 * Makes a function that draws about `size` entries: the top folders, then the large ones and the first of `names` in
 * turn. So the most relevant names should come first.
 */
export const treeMap = (names: ReadonlyArray<string>): ((size: number) => string) => {
  const { root, files, folders } = plant(names)
  const weights = new Map(
    folders.map((one) => [one, one.parent === root ? names.length + one.count : one.count / depthOf(one) ** 3])
  )
  folders.sort((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0))
  return (size) => {
    if (size === 0 || names.length === 0) return ""
    const named = new Map<Folder, Array<string>>([[root, []]])
    const reveal = (folder: Folder | undefined) => {
      for (let at = folder; at !== undefined && !named.has(at); at = at.parent) named.set(at, [])
    }
    const folderCount = Math.min(folders.length, Math.ceil(size / (FILES_PER_FOLDER + 1)))
    folders.slice(0, folderCount).forEach(reveal)
    let left = size - folderCount
    for (const { folder, name } of files) {
      if (left === 0) break
      reveal(folder)
      const listed = named.get(folder) ?? []
      if (listed.length >= MAX_FILES_IN_FOLDER && names.length > size) continue
      listed.push(name)
      left--
    }
    return draw(root, named, "", "").join("\n")
  }
}
