/**
 * Finds all the secrets in a text. Where it is JSON or has lines that are, each string is read as a text of its own, so
 * that nothing in one can be taken for the start or the end of another. The rest is read as it comes.
 */
import { embeddedJson } from "../../Json.js"
import { findManifestData } from "./blocks.js"
import { findColumns } from "./columns.js"
import { findKnown, shortest } from "./known.js"
import { closingQuote } from "./literals.js"
import { findNamed } from "./named.js"
import { findPrivateKeys } from "./privateKeys.js"
import { findShapes, matchesOf } from "./shapes.js"
import { findBySiblings } from "./siblings.js"
import { blanked, type Found, findInString, findThroughEscapes, isColoured, maxLayers, type Span } from "./spans.js"

export interface Search {
  /** The spellings of the secrets that are known. */
  readonly known: ReadonlyArray<string>
  /** Is told of each value that is found by its name. Without it, names are not looked for. */
  readonly onNamed: ((secret: string) => void) | undefined
}

/** A line of JSON, or the end of a line, as in a log. */
const jsonLine = /^([^\n{]{0,500}?)((?:\{"|^\[["{]).*[}\]])$/gm

interface Part extends Span {
  /** If not, a name before it may say that all of it is secret. */
  readonly isAlone: boolean
}

const jsonIn = (text: string): ReadonlyArray<Part> => {
  if (!text.includes('"')) return []
  if (embeddedJson(text) !== undefined) return [{ start: 0, end: text.length, isAlone: true }]
  if (!text.includes('{"') && !text.includes('["')) return []
  return matchesOf(jsonLine, text).flatMap(({ 0: line, 1: before = "", 2: json = "", index }) =>
    embeddedJson(json) === undefined
      ? []
      : { start: index + before.length, end: index + line.length, isAlone: before === "" }
  )
}

const stringsOf = (json: string): ReadonlyArray<Span> => {
  const strings: Array<Span> = []
  let opening = json.indexOf('"')
  while (opening >= 0) {
    const end = closingQuote(json, opening)
    strings.push({ start: opening + 1, end })
    opening = json.indexOf('"', end + 1)
  }
  return strings
}

const byName = (text: string, { onNamed }: Search, find: () => ReadonlyArray<Span>): ReadonlyArray<Span> => {
  if (onNamed === undefined) return []
  const spans = [...find(), ...findManifestData(text), ...findBySiblings(text)].filter(({ start, end }) => end > start)
  for (const { start, end } of spans) onNamed(text.slice(start, end))
  return spans
}

const inPlainText = (text: string, search: Search): ReadonlyArray<Found> =>
  findThroughEscapes(text, (reading) => [
    ...findKnown(reading, search.known),
    ...findShapes(reading),
    ...findPrivateKeys(reading),
    ...(isColoured(reading) ? [] : byName(reading, search, () => [...findNamed(reading), ...findColumns(reading)]))
  ])

const within = (text: string, part: Span, find: (part: string) => ReadonlyArray<Found>): ReadonlyArray<Found> =>
  find(text.slice(part.start, part.end)).map(({ start, end, quote }) => ({
    start: part.start + start,
    end: part.start + end,
    quote
  }))

const inJson = (json: string, search: Search, depth: number): ReadonlyArray<Found> => {
  const strings = stringsOf(json)
  const ends = new Set(strings.map(({ end }) => end))
  const named = byName(json, search, () => findNamed(json, (end) => ends.has(end)))
  // A known secret may be JSON itself, and a private key a list of lines.
  const across = [...findKnown(json, search.known), ...findPrivateKeys(json)]
  const inString = (escaped: string) => findInString(escaped, (text) => findSecrets(text, search, depth + 1))
  return [
    ...[...named, ...across].map(({ start, end, quoteAt }) => ({
      start,
      end,
      quote: quoteAt === undefined ? "" : '"'
    })),
    ...strings.flatMap((each) => (each.end - each.start < shortest ? [] : within(json, each, inString)))
  ]
}

export const findSecrets = (text: string, search: Search, depth = 0): ReadonlyArray<Found> => {
  const parts = depth < maxLayers ? jsonIn(text) : []
  if (parts.length === 0) return inPlainText(text, search)
  const inParts = parts.flatMap((part) => within(text, part, (json) => inJson(json, search, depth)))
  if (parts[0]?.start === 0 && parts[0].end === text.length) return inParts
  // A line may be part of a known secret or of a private key that goes on around it.
  const across = [...findKnown(text, search.known), ...findPrivateKeys(text)].map((span) => ({ ...span, quote: "" }))
  return [
    ...inParts,
    ...across,
    ...inPlainText(
      blanked(
        text,
        parts.filter(({ isAlone }) => isAlone)
      ),
      search
    )
  ]
}
