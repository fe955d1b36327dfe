/** Reads and replaces other programs' files, leaving their encoding, mode, owner and links as they are. */
import { randomUUID } from "node:crypto"
import * as Fs from "node:fs"
import { basename, dirname, join, resolve } from "node:path"
import * as Text from "@signalbox/shared/Text"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import { encode } from "iconv-lite"

/** Claude Code's file holds its history too. */
const MAX_BYTES = 32 * 1024 * 1024
const MAX_LINKS = 40

/** What is wrong with one file. The others are still handled. */
export class FileError extends Data.TaggedError("FileError")<{ readonly message: string }> {}

export const refuse = (path: string, why: string): FileError => new FileError({ message: `${path}: ${why}` })

const REASONS: Readonly<Record<string, string>> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full"
}

export const attempt = <A>(path: string, action: () => A): Effect.Effect<A, FileError> =>
  Effect.try({
    try: action,
    catch: (error) => {
      const { code = "", message } = error as NodeJS.ErrnoException
      return refuse(path, `${REASONS[code] ?? message}.`)
    }
  })

/** Where a write to `path` lands, even through a link whose target is not there yet. */
export const realPath = (path: string, links = 0): string => {
  if (Fs.existsSync(path)) return Fs.realpathSync(path)
  if (dirname(path) === path || links > MAX_LINKS) return path
  const here = join(realPath(dirname(path), links), basename(path))
  try {
    return realPath(resolve(dirname(here), Fs.readlinkSync(here)), links + 1)
  } catch {
    return here
  }
}

/** `undefined` for a file that is not there. */
export const read = (path: string): Effect.Effect<Buffer | undefined, FileError> =>
  attempt(path, () => {
    const stats = Fs.statSync(path, { throwIfNoEntry: false })
    if (stats === undefined) return undefined
    if (!stats.isFile()) throw new Error("it is not a regular file")
    if (stats.size > MAX_BYTES) throw new Error("it is larger than the limit of 32 MiB")
    return Fs.readFileSync(path)
  })

export const sameBytes = (a: Buffer | undefined, b: Buffer | undefined): boolean =>
  a === undefined || b === undefined ? a === b : a.equals(b)

/** The bytes of `text`, in the encoding of `original` and with its byte order mark. */
export const encodeLike = (original: Buffer | undefined, text: string): Buffer => {
  if (original === undefined) return Buffer.from(text)
  const { encoding, text: before } = Text.decodeWithEncoding(original)
  for (const form of encoding === "utf-16" ? ["utf-16le", "utf-16be"] : [encoding]) {
    const mark = ["", "\ufeff"].find((each) => encode(each + before, form).equals(original))
    const bytes = encode((mark ?? "") + text, form)
    if (mark !== undefined && Text.decode(bytes) === text) return bytes
  }
  throw new Error(`it cannot be written back as ${encoding} without loss. Save it as UTF-8`)
}

/** A reader sees the old file or the new one. A new file, like the one in between, is its owner's alone. */
export const writeAtomically = (path: string, bytes: Uint8Array): void => {
  const old = Fs.statSync(path, { throwIfNoEntry: false })
  const partial = join(dirname(path), `.${basename(path)}.${randomUUID()}`)
  const descriptor = Fs.openSync(partial, "wx", 0o600)
  try {
    try {
      Fs.writeFileSync(descriptor, bytes)
      const made = Fs.fstatSync(descriptor)
      if (old && (old.uid !== made.uid || old.gid !== made.gid)) Fs.fchownSync(descriptor, old.uid, old.gid)
      if (old) Fs.fchmodSync(descriptor, old.mode & 0o7777)
      Fs.fsyncSync(descriptor)
    } finally {
      Fs.closeSync(descriptor)
    }
    Fs.renameSync(partial, path)
  } finally {
    Fs.rmSync(partial, { force: true })
  }
}

/** Renaming over a file would get round its being read-only, and would part it from its hard links. */
export const checkReplaceable = (path: string): Effect.Effect<void, FileError> =>
  attempt(path, () => {
    const stats = Fs.statSync(path, { throwIfNoEntry: false })
    if (stats === undefined) return
    if ((stats.mode & 0o222) === 0) throw new Error("it is read-only. Make it writable first")
    if (stats.nlink > 1) throw new Error("it has hard links, which a safe write would break. Use a symbolic link")
    Fs.accessSync(path, Fs.constants.W_OK)
  })

/** Writes `after`, or removes the file for `undefined`, unless the file no longer holds `before`. */
export const replace = Effect.fnUntraced(function* (
  path: string,
  before: Buffer | undefined,
  after: Buffer | undefined
) {
  if (!sameBytes(yield* read(path), before)) {
    return yield* refuse(path, "it changed in the meantime, and was left as it is. Run the command again.")
  }
  yield* attempt(path, () => {
    if (after === undefined) return Fs.rmSync(path, { force: true })
    Fs.mkdirSync(dirname(path), { recursive: true })
    writeAtomically(path, after)
  })
})
