/** `list_files`: what one folder holds of the attached files, or the names that match a glob. */

import { counted, grouped } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import { quote } from "../../text.js"
import * as Disk from "../disk.js"
import { type Attachments, selectFiles } from "./attachments.js"
import { affordable } from "./read.js"
import * as Tool from "./tool.js"

const PAGE_ENTRIES = 200

const folderOf = (name: string): string => name.slice(0, name.lastIndexOf("/", name.length - 2) + 1)

/** The deepest folder that holds all the names, ending in a slash, or nothing for the root. */
const commonFolder = (names: ReadonlyArray<string>): string => {
  let folder = folderOf(names[0] ?? "")
  while (!names.every((name) => name.startsWith(folder))) folder = folder === "/" ? "" : folderOf(folder)
  return folder
}

const fileEntry = ({ guard }: Attachments, path: string): string => {
  const size = guard.pinned.get(path)?.length ?? Disk.stat(path)?.size ?? 0
  return `${quote(guard.name(path))} ${grouped(Math.ceil(size / 1000))} KB`
}

/** Folders first. A chain of folders that each hold only the next is one entry. */
const entriesOf = (attached: Attachments, paths: ReadonlyArray<string>): Array<string> => {
  const start = commonFolder(paths.map(attached.guard.name)).length
  const folders = new Map<string, Array<string>>()
  const files: Array<string> = []
  for (const path of paths) {
    const name = attached.guard.name(path)
    const folder = name.slice(0, name.indexOf("/", start) + 1)
    if (folder === "") files.push(fileEntry(attached, path))
    else if (folders.has(folder)) folders.get(folder)?.push(name)
    else folders.set(folder, [name])
  }
  const inner = [...folders.values()].map((names) => `${quote(commonFolder(names))} ${counted(names.length, "file")}`)
  return [...inner, ...files]
}

const run = Effect.fnUntraced(function* (attached: Attachments, args: Tool.Arguments, tokens: number) {
  const offset = yield* Tool.whole(args, "offset", 0, 0)
  const { isGlob, paths } = yield* selectFiles(attached, args)
  const entries = isGlob ? paths.map((path) => fileEntry(attached, path)) : entriesOf(attached, paths)
  const page = entries.slice(offset, offset + PAGE_ENTRIES)
  if (page.length === 0) return yield* Tool.refuse(`'offset' must be below ${grouped(entries.length)}.`)
  const shown = page.slice(0, Math.max(1, affordable(page, 1, page.length, tokens)))
  const end = offset + shown.length
  const ending = end < entries.length ? [`${grouped(entries.length - end)} more. Continue with offset ${end}.`] : []
  return { text: [`Attached here: ${counted(paths.length, "file")}.`, ...shown, ...ending].join("\n") }
})

export const listFiles: Tool.Tool = {
  name: "list_files",
  description: "List the attached files and folders in a folder, or the files that match a glob.",
  inputSchema: {
    type: "object",
    properties: { path: { type: "string", description: "Default: the top" }, offset: Tool.integer("Entries to skip") }
  },
  run
}
