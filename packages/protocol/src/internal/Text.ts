/** Turns the bytes of a file that a person saved into text, whichever editor or shell wrote it. */

export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252"

const SAMPLE_BYTES = 8192

const byMark = (bytes: Uint8Array): Encoding | undefined => {
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return "utf-8"
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le"
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be"
  return undefined
}

/** UTF-16 without a mark shows as mostly printable ASCII with a zero beside each character. */
const byZeros = (bytes: Uint8Array): Encoding | undefined => {
  if (bytes.length % 2 !== 0) return undefined
  const end = Math.min(bytes.length, SAMPLE_BYTES)
  const printable = (byte = 0) => (byte >= 0x20 && byte < 0x7f) || byte === 0x09 || byte === 0x0a || byte === 0x0d
  let little = 0
  let big = 0
  for (let i = 0; i < end; i += 2) {
    if (bytes[i] === 0 && bytes[i + 1] === 0) return undefined
    if (bytes[i + 1] === 0 && printable(bytes[i])) little++
    if (bytes[i] === 0 && printable(bytes[i + 1])) big++
  }
  return little > end / 4 ? "utf-16le" : big > end / 4 ? "utf-16be" : undefined
}

/** The encoding that a byte order mark, or the zeros of UTF-16, give away. The start of a file is enough. */
export const sniff = (bytes: Uint8Array): Encoding | undefined => byMark(bytes) ?? byZeros(bytes)

/** Whether the start of the bytes holds a NUL character, which no text file does. */
export const isBinary = (bytes: Uint8Array): boolean =>
  new TextDecoder(sniff(bytes) ?? "utf-8").decode(bytes.subarray(0, SAMPLE_BYTES)).includes("\0")

// Some Node releases decode windows-1252 as plain Latin-1, which loses curly quotes and the euro sign.
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ"

const decodeWindows1252 = (bytes: Uint8Array): string =>
  new TextDecoder("latin1").decode(bytes).replace(/[\x80-\x9f]/g, (c) => WINDOWS_1252.charAt(c.charCodeAt(0) - 0x80))

/** Like `decode`, with the encoding found, for a caller that reports it or writes the file back. */
export const decodeWithEncoding = (bytes: Uint8Array): { readonly text: string; readonly encoding: Encoding } => {
  const known = sniff(bytes)
  if (known !== undefined) return { text: new TextDecoder(known).decode(bytes), encoding: known }
  try {
    return { text: new TextDecoder("utf-8", { fatal: true }).decode(bytes), encoding: "utf-8" }
  } catch {
    return { text: decodeWindows1252(bytes), encoding: "windows-1252" }
  }
}

/** Decodes UTF-8, UTF-16 or, failing those, Latin-1. Drops the byte order mark and keeps line ends as they are. */
export const decode = (bytes: Uint8Array): string => decodeWithEncoding(bytes).text

/** Writes CRLF and lone CR as LF. */
export const normalizeNewlines = (text: string): string => text.replace(/\r\n?/g, "\n")

/** The line and column, both from 1, of an offset into the text. */
export const position = (text: string, offset: number): { readonly line: number; readonly column: number } => {
  const lines = text.slice(0, offset).split(/\r\n?|\n/)
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 }
}
