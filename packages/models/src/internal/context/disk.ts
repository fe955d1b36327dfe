/** The few file system calls that context makes. None follows a final link, blocks on a pipe or throws. */
import * as Fs from "node:fs"
import * as Path from "node:path"
import { mebibytes } from "./limits.js"

export interface Withheld {
  readonly withheld: string
  /** The reason is not a fact about the file, but an error of the system or a matter of the config. */
  readonly passing?: boolean
}

export const NOT_A_FILE = "not a regular file"

const unreadable = (error: unknown): Withheld => {
  const code = (error as NodeJS.ErrnoException).code
  return { withheld: code === "ENOENT" ? "no longer exists" : `cannot be read (${code})`, passing: true }
}

export const tooLarge = (limit: number): Withheld => ({ withheld: `larger than ${mebibytes(limit)}` })

export const stat = (path: string): Fs.Stats | undefined => {
  try {
    return Fs.lstatSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

export const realPath = (path: string): string | undefined => {
  try {
    return Fs.realpathSync.native(path)
  } catch {
    return undefined
  }
}

/** A folder's entries in an order that is the same on every machine. */
export const list = (folder: string): Array<Fs.Dirent> | Withheld => {
  try {
    return Fs.readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))
  } catch (error) {
    return unreadable(error)
  }
}

const FLAGS = Fs.constants.O_RDONLY | (Fs.constants.O_NOFOLLOW ?? 0) | (Fs.constants.O_NONBLOCK ?? 0)

const withFile = (path: string, use: (descriptor: number, size: number) => Buffer | Withheld): Buffer | Withheld => {
  let descriptor: number | undefined
  try {
    descriptor = Fs.openSync(path, FLAGS)
    const stats = Fs.fstatSync(descriptor)
    return stats.isFile() ? use(descriptor, stats.size) : { withheld: NOT_A_FILE }
  } catch (error) {
    return unreadable(error)
  } finally {
    if (descriptor !== undefined) Fs.closeSync(descriptor)
  }
}

export const read = (path: string, limit: number): Buffer | Withheld =>
  withFile(path, (descriptor, size) => (size > limit ? tooLarge(limit) : Fs.readFileSync(descriptor)))

export const readStart = (path: string, length: number): Buffer | Withheld =>
  withFile(path, (descriptor) => {
    const bytes = Buffer.alloc(length)
    return bytes.subarray(0, Fs.readSync(descriptor, bytes))
  })

export const isWithheld = (value: object): value is Withheld => "withheld" in value

export const asFolder = (path: string): string => (path.endsWith(Path.sep) ? path : path + Path.sep)

export const slashed = (path: string): string => (Path.sep === "/" ? path : path.replaceAll(Path.sep, "/"))

/** The path relative to the folder, with forward slashes, or `undefined` when it lies outside. */
export const within = (folder: string, path: string): string | undefined => {
  if (path === folder) return ""
  const prefix = asFolder(folder)
  return path.startsWith(prefix) ? slashed(path.slice(prefix.length)) : undefined
}

/** The name in prompts and receipts: relative to the first root, or else absolute. */
export const nameIn = (roots: ReadonlyArray<string>, path: string): string =>
  within(roots[0] ?? path, path) || slashed(path)

/** The path with links resolved as far as it exists. */
export const resolved = (path: string): string => {
  const parent = Path.dirname(path)
  return realPath(path) ?? (parent === path ? path : Path.join(resolved(parent), Path.basename(path)))
}

/** Every folder that holds one of these files, at any depth. */
export const foldersAbove = (files: ReadonlyArray<{ readonly path: string }>): ReadonlySet<string> => {
  const folders = new Set<string>()
  for (const { path } of files) {
    for (let folder = Path.dirname(path); !folders.has(folder); folder = Path.dirname(folder)) folders.add(folder)
  }
  return folders
}
