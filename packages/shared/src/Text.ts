/** Turns the bytes of a file that a person saved into text, whichever editor or shell wrote it. */
import { decode as decodeAs } from "iconv-lite"
import { detect } from "jschardet"

export interface Decoded {
  /** Without a byte order mark, and with line ends as they are. */
  readonly text: string
  /** In lower case, as iconv-lite takes it. */
  readonly encoding: string
  /** Some bytes meant nothing in that encoding, and U+FFFD stands in their place. */
  readonly damaged: boolean
}

/** Of code pages with one byte to a character only the Western one: a few accents cannot tell them apart. */
const detectEncodings = "utf-16 utf-16-le utf-16-be utf-32 windows-1252 cp932 euc-jp gb18030 big5 cp949".split(" ")

const SAMPLE_BYTES = 8192

const utf8 = new TextDecoder()

const isValidUtf8 = (bytes: Uint8Array): boolean => {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes)
    return true
  } catch {
    return false
  }
}

const count = (text: string, characters: RegExp): number => text.length - text.replace(characters, "").length

/** Windows-1252 is the default. The detector knows no log with colours, and no UTF-16 with few letters. */
const encodingOf = (bytes: Uint8Array): string => {
  const detected = detect(bytes, { detectEncodings }).encoding?.toLowerCase()
  if (detected === undefined) return /^[\t-~\xa0-\xff]+$/.test(decodeAs(bytes, "utf-16")) ? "utf-16" : "windows-1252"
  // Two accents, as in "ções", can pass for one East Asian character, but those do not come alone.
  return detected.startsWith("utf") || /[\u3000-\uffef]{2}/.test(decodeAs(bytes, detected)) ? detected : "windows-1252"
}

/** In UTF-16, every space and line end has a NUL byte. Fewer than this share of them are strays. */
const STRAY_NULS = 0.01

/**
 * UTF-8 stays UTF-8 while most of its characters beyond ASCII are intact, so that a stray byte spoils only itself.
 * The detector is asked last, since its tables take about 50 MB for the rest of the process.
 */
export const decodeWithEncoding = (bytes: Uint8Array): Decoded => {
  const text = utf8.decode(bytes)
  const damaged = text.includes("\ufffd") && !isValidUtf8(bytes)
  const isMostlyIntact = !damaged || count(text, /[\x80-\ufffc]+/g) >= count(text, /\ufffd+/g)
  const mayBeWide = text.includes("\0") && (damaged || count(text, /\0+/g) >= text.length * STRAY_NULS)
  if (isMostlyIntact && !mayBeWide) return { text, encoding: "utf-8", damaged }
  const encoding = encodingOf(bytes)
  const converted = decodeAs(bytes, encoding)
  return { text: converted, encoding, damaged: converted.includes("\ufffd") }
}

export const decode = (bytes: Uint8Array): string => decodeWithEncoding(bytes).text

/** Whether the start of the bytes holds a NUL character, which no text file does. */
export const isBinary = (bytes: Uint8Array): boolean => {
  const start = bytes.subarray(0, SAMPLE_BYTES)
  return start.includes(0) && decode(start).includes("\0")
}

/** Writes CRLF and lone CR as LF. */
export const normalizeNewlines = (text: string): string => text.replace(/\r\n?/g, "\n")

/** The line and column, both from 1, of an offset into the text. */
export const position = (text: string, offset: number): { readonly line: number; readonly column: number } => {
  const lines = text.slice(0, offset).split(/\r\n?|\n/)
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 }
}
