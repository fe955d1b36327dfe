/** What the index keeps of a file's text: its terms and the names that it defines, as hashes. */
import { definitions } from "../definitions.js"
import type { Work } from "../pace.js"
import { imports } from "./imports.js"
import * as Terms from "./terms.js"

export interface Profile {
  /** A program wrote it, going by its first lines or by the length of all. */
  readonly isGenerated: boolean
  /** How many terms the text has, repeats included. */
  readonly length: number
  /** The exact term of each name that it defines. */
  readonly names: Int32Array
  /** The exact term of each segment of what it imports. */
  readonly imported: Int32Array
  /** One for each distinct term. Read it with `termOf`, `countOf` and `isInName`. */
  readonly postings: Int32Array
}

const COUNT_BITS = 5
const IN_NAME = 1 << COUNT_BITS
/** Counts are stored as logarithms, with this many steps to a doubling. */
const STEPS = 4

export const termOf = (posting: number): Terms.Term => posting >>> (32 - Terms.BITS)
export const countOf = (posting: number): number => 2 ** ((posting & (IN_NAME - 1)) / STEPS)
export const isInName = (posting: number): boolean => (posting & IN_NAME) !== 0

const GENERATED =
  /@generated|\b(?:auto-?|automatically |code |file (?:is |was )?)generated\b|\bdo not (?:edit|modify)\b/i
const BANNER_LENGTH = 400
const MINIFIED_LINE_LENGTH = 500
const SCANNED_AT_ONCE = 256 * 1024
const HEADER = 4

/** The profile of a text, in the form in which it is stored. */
export function* encode(fileName: string, text: string): Work<Uint8Array> {
  const counts = new Map<Terms.Term, number>()
  let length = 0
  const count = (term: Terms.Term) => {
    counts.set(term, (counts.get(term) ?? 0) + 1)
    length++
  }
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", start + SCANNED_AT_ONCE) + 1 || text.length
    Terms.scan(text.slice(start, end), count)
    start = end
    yield
  }

  const lines = text.split("\n")
  const names = [...new Set(definitions(fileName, lines).map(({ name }) => name))]
  const inNames = new Set(Terms.of(names.join(" ")))
  const isMinified = text.length > 4 * MINIFIED_LINE_LENGTH && text.length / lines.length > MINIFIED_LINE_LENGTH
  const isGenerated = isMinified || GENERATED.test(text.slice(0, BANNER_LENGTH))

  const imported = [...new Set(imports(text).flat())]

  const numbers = new Int32Array(HEADER + names.length + imported.length + counts.size)
  numbers.set([Number(isGenerated), length, names.length, imported.length])
  numbers.set([...names, ...imported].map(Terms.exact), HEADER)
  let at = HEADER + names.length + imported.length
  counts.forEach((times, term) => {
    const steps = Math.min(IN_NAME - 1, Math.round(Math.log2(times) * STEPS))
    numbers[at++] = (term << (32 - Terms.BITS)) | (inNames.has(term) ? IN_NAME : 0) | steps
  })
  return new Uint8Array(numbers.buffer)
}

export const decode = (stored: Uint8Array): Profile => {
  // A driver may return a view that starts at any byte.
  const bytes = stored.byteOffset % 4 === 0 ? stored : new Uint8Array(stored)
  const numbers = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.byteLength >> 2)
  const namesEnd = HEADER + (numbers[2] ?? 0)
  const importedEnd = namesEnd + (numbers[3] ?? 0)
  return {
    isGenerated: numbers[0] === 1,
    length: numbers[1] ?? 0,
    names: numbers.subarray(HEADER, namesEnd),
    imported: numbers.subarray(namesEnd, importedEnd),
    postings: numbers.subarray(importedEnd)
  }
}

/** Makes a function that gives a profile's postings of these terms. */
export const finder = (terms: Iterable<Terms.Term>): ((profile: Profile) => Array<number>) => {
  const sought = new Terms.Sought(terms)
  return ({ postings }) => sought.among(postings, 32 - Terms.BITS)
}
