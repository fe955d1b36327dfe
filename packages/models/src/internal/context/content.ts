/** Reads a file as the text that a model may be shown. Prompts, the index and the model's own reads all start here. */
import * as Text from "@signalbox/shared/Text"
import * as Disk from "./disk.js"
import type { Guard } from "./guard.js"
import { screen } from "./hunks.js"
import { limits } from "./limits.js"
import * as Notebook from "./notebook.js"

export const BINARY: Disk.Withheld = { withheld: "binary" }

export const hasPdfName = (path: string): boolean => /\.pdf$/i.test(path)

/** Its text is made from the file, and so has other lines, and is often far smaller. */
export const isDocument = (path: string): boolean => hasPdfName(path) || Notebook.hasNotebookName(path)

const noteOn = ({ damaged, encoding }: Text.Decoded): string | undefined => {
  if (encoding === "utf-8") return damaged ? "not clean UTF-8, so invalid bytes were replaced" : undefined
  return `not UTF-8, so read as ${encoding}${damaged ? " with invalid bytes replaced" : ""}`
}

const checked = (guard: Guard, path: string, text: string, note: string | undefined): string | Disk.Withheld => {
  if (note !== undefined) guard.notes.set(path, note)
  return screen(guard, path, Text.normalizeNewlines(text))
}

/** The text of these bytes, as the content of the file at `path`. */
export const fromBytes = (guard: Guard, path: string, bytes: Buffer): string | Disk.Withheld => {
  if (Text.isBinary(bytes) || bytes.toString("latin1", 0, 5) === "%PDF-") return BINARY
  const decoded = Text.decodeWithEncoding(bytes)
  if (decoded.text.includes("\0")) return BINARY
  const { note, text } = Notebook.hasNotebookName(path) ? Notebook.read(decoded.text) : { ...decoded, note: undefined }
  return checked(guard, path, text, noteOn(decoded) ?? note)
}

/** A file's text with LF line ends. The path must have passed the guard; this checks the content. */
export const load = (guard: Guard, path: string): string | Disk.Withheld => {
  const pinned = guard.pinned.get(path)
  if (pinned !== undefined) return fromBytes(guard, path, pinned)
  const pdf = guard.pdfs.get(path)
  if (typeof pdf === "string") return checked(guard, path, pdf, "a PDF, so only its text was read")
  const bytes = pdf ?? Disk.read(path, limits.largeFileBytes)
  return Disk.isWithheld(bytes) ? bytes : fromBytes(guard, path, bytes)
}

/** Whether a large file starts as text does. */
export const startsAsText = (path: string): boolean => {
  const start = Disk.readStart(path, 8192)
  return !Disk.isWithheld(start) && !Text.isBinary(start)
}
