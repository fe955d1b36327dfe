/** Reads strings and brackets in text that looks like JSON but may be cut short, numbered, or another language's. */
import { readings, type Span } from "./spans.js"

/** What a sticky expression matches at an offset. */
export const matchAt = (sticky: RegExp, text: string, at: number): RegExpExecArray | undefined => {
  sticky.lastIndex = at
  return sticky.exec(text) ?? undefined
}

/** How shells and SQL write a single quote between single quotes. */
const innerQuote = /'(?:\\''|"'"'|')/y

/** The offset of the quote that closes the one at `opening`, or else of the line's end. */
export const closingQuote = (text: string, opening: number): number => {
  const quote = text[opening]
  for (let at = opening + 1; at < text.length; at++) {
    const character = text[at]
    if (character === "\n" || character === "\r") return at
    if (character === "\\") at++
    if (character !== quote) continue
    const inner = matchAt(innerQuote, text, at)
    if (inner !== undefined) at += inner[0].length - 1
    else if (!/[A-Za-z\d]/.test(text.charAt(at + 1))) return at
  }
  return text.length
}

export interface Brackets {
  readonly end: number
  /** What its strings hold, and its numbers. Keys are left out. */
  readonly strings: ReadonlyArray<Span>
  readonly numbers: ReadonlyArray<Span>
}

const colon = /\s{0,20}(?::|=>)/y
/** A line's number has no comma or bracket after it. */
const number = /(?<![\w.])-?\d[\d.eE+-]{0,400}(?=[ \r\n]{0,200}[,\]}]|\r?\n)/y

/** The list or object that opens at `opening`. One that never closes ends with the text. */
export const readBrackets = (text: string, opening: number): Brackets => {
  const [strings, numbers]: [Array<Span>, Array<Span>] = [[], []]
  let depth = 0
  for (let at = opening; at < text.length; at++) {
    const character = text.charAt(at)
    if (character === "[" || character === "{") depth++
    else if (character === "]" || character === "}") depth--
    else if (character === '"' || character === "'") {
      const end = closingQuote(text, at)
      if (matchAt(colon, text, end + 1) === undefined) strings.push({ start: at + 1, end, isClosed: true })
      at = end
    } else {
      const length = matchAt(number, text, at)?.[0].length
      if (length === undefined) continue
      numbers.push({ start: at, end: at + length, isClosed: true })
      at += length - 1
    }
    if (depth === 0) return { end: at + 1, strings, numbers }
  }
  return { end: text.length, strings, numbers }
}

const scalar = /-?\d[\d.eE+-]*|true|false|null|True|False|None/y

/** Where the value that begins at an offset ends. `undefined` if none begins there. */
const endOfValue = (text: string, at: number): number | undefined => {
  const first = text.charAt(at)
  if (first === "[" || first === "{") return readBrackets(text, at).end
  if (first !== '"' && first !== "'") return matchAt(scalar, text, at) && scalar.lastIndex
  const closing = closingQuote(text, at)
  return text[closing] === first ? closing + 1 : closing
}

/** The whole values of the members with a wanted key, wherever JSON, or a Python dictionary, stands in the text. */
export const findMembers = (text: string, isWanted: (key: string) => boolean): ReadonlyArray<Span> => {
  const spans: Array<Span> = []
  const keyEnd = /(?<!\\)(["'])\s*:\s*/g
  for (let match = keyEnd.exec(text); match !== null; match = keyEnd.exec(text)) {
    const { 1: quote = "", index } = match
    const opening = text.lastIndexOf(quote, index - 1)
    if (opening < 0 || !readings(text.slice(opening + 1, index)).some(isWanted)) continue
    const start = keyEnd.lastIndex
    const end = endOfValue(text, start)
    if (end === undefined) continue
    spans.push({ start, end, isClosed: true, quoteAt: index })
    keyEnd.lastIndex = end
  }
  return spans
}
