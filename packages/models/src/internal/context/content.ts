/** Reads a file as the text that a model may be shown. Prompts, the index and the model's own reads all start here. */
import * as Text from "@signalbox/protocol/internal/Text"
import * as Disk from "./disk.js"
import type { Guard } from "./guard.js"
import { screen } from "./hunks.js"
import { limits } from "./limits.js"
import * as Notebook from "./notebook.js"

const BINARY: Disk.Withheld = { withheld: "binary" }

export const hasPdfName = (path: string): boolean => /\.pdf$/i.test(path)

/** Its text is made from the file, and so has other lines, and is often far smaller. */
export const isDocument = (path: string): boolean => hasPdfName(path) || Notebook.hasNotebookName(path)

const noteOn = ({ damaged, encoding }: Text.Decoded): string | undefined => {
  if (encoding === "utf-8") return damaged ? "not clean UTF-8, so invalid bytes were replaced" : undefined
  return `not UTF-8, so read as ${encoding}${damaged ? " with invalid bytes replaced" : ""}`
}

const unscreened = (guard: Guard, path: string): { text: string; note: string | undefined } | Disk.Withheld => {
  const pdf = guard.pdfs.get(path)
  if (pdf !== undefined) return typeof pdf === "string" ? { text: pdf, note: "a PDF, so only its text was read" } : pdf
  const bytes = Disk.read(path, limits.largeFileBytes)
  if (Disk.isWithheld(bytes)) return bytes
  if (Text.isBinary(bytes) || bytes.toString("latin1", 0, 5) === "%PDF-") return BINARY
  const decoded = Text.decodeWithEncoding(bytes)
  if (decoded.text.includes("\0")) return BINARY
  const cells = Notebook.hasNotebookName(path) ? Notebook.cells(decoded.text) : undefined
  if (cells === undefined) return { text: decoded.text, note: noteOn(decoded) }
  return { text: cells, note: noteOn(decoded) ?? "a notebook, so read as cells without their images" }
}

/** A file's text with LF line ends. The path must have passed the guard; this checks the content. */
export const load = (guard: Guard, path: string): string | Disk.Withheld => {
  const read = unscreened(guard, path)
  if (Disk.isWithheld(read)) return read
  if (read.note !== undefined) guard.notes.set(path, read.note)
  return screen(guard, path, Text.normalizeNewlines(read.text))
}

/** Whether a large file starts as text does. */
export const startsAsText = (path: string): boolean => {
  const start = Disk.readStart(path, 8192)
  return !Disk.isWithheld(start) && !Text.isBinary(start)
}
