/**
 * Turns text into terms. `getUserName` and `get_user_name` give the same four: their parts, and the whole. A term is
 * a hash, so that a tree can be scanned without making a string for each word.
 */
import { termsOfWord, WORD } from "@signalbox/shared/Words"

export type Term = number

export const BITS = 26
const MASK = (1 << BITS) - 1
/** Longer words are hashes or encoded data. */
const MAX_WORD_LENGTH = 80

const SEED = 0x811c9dc5 | 0
/** One step of FNV-1a. */
const mix = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193)
const finish = (hash: number): Term => (hash ^ (hash >>> BITS)) & MASK

/** The term of a name as it is spelt. */
export const exact = (name: string): Term => {
  let hash = SEED
  for (let at = 0; at < name.length; at++) hash = mix(hash, name.charCodeAt(at))
  return finish(hash)
}

/** The term of two terms in a row. */
export const pair = (first: Term, second: Term): Term => finish(mix(mix(SEED, first), second))

const OTHER = 0
const LOWER = 1
const UPPER = 2
const DIGIT = 3
const JOINER = 4
const KINDS = Uint8Array.from({ length: 128 }, (_, code) =>
  [/[^\w]/, /[a-z]/, /[A-Z]/, /\d/, /_/].findIndex((kind) => kind.test(String.fromCharCode(code)))
)

const kindAt = (text: string, at: number): number => {
  const code = at < text.length ? text.charCodeAt(at) : 0
  return code < 128 ? (KINDS[code] as number) : OTHER
}

const lowerAt = (text: string, at: number): number => text.charCodeAt(at) | 32
const [D, E, G, I, N, O, R, S, T, Y] = [..."deginorsty"].map((letter) => letter.charCodeAt(0))

/** Where the stem of a word ends, so that `parse`, `parses`, `parser` and `parsing` meet. */
const stemEnd = (text: string, start: number, wordEnd: number): number => {
  let end = wordEnd
  if (end - start > 3 && lowerAt(text, end - 1) === S && lowerAt(text, end - 2) !== S) end--
  const length = end - start
  if (length < 4) return end
  const third = lowerAt(text, end - 3)
  const second = lowerAt(text, end - 2)
  const last = lowerAt(text, end - 1)
  if (length > 5 && third === I && second === N && last === G) end -= 3
  else if (length > 6 && third === I && second === O && last === N) end -= 3
  else if (length > 4 && second === E && last === D) end -= 2
  else if (length > 5 && last === R && (second === E || (second === O && third === T))) end -= 2
  else if (last === E) end--
  const final = lowerAt(text, end - 1)
  return end - start > 3 && (final === Y || final === I || final === lowerAt(text, end - 2)) ? end - 1 : end
}

const partEnd = (text: string, start: number): number => {
  const kind = kindAt(text, start)
  let end = start + 1
  while (kindAt(text, end) === kind) end++
  if (kind !== UPPER || kindAt(text, end) !== LOWER) return end
  // The last capital of `HTTPServer` starts the next part.
  if (end - start > 1) return end - 1
  while (kindAt(text, end) === LOWER) end++
  return end
}

/** `isWhole` marks the term of an identifier that has several parts. It comes after those of its parts. */
export type Visit = (term: Term, isWhole: boolean) => void

const UNDERSCORE = "_".charCodeAt(0)

/** The term of these letters and digits, in lower case. */
const termAt = (text: string, start: number, end: number): Term => {
  let hash = SEED
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at)
    if (code !== UNDERSCORE) hash = mix(hash, code | 32)
  }
  return finish(hash)
}

/** Returns where the word ends. */
const scanWord = (text: string, start: number, visit: Visit): number => {
  let to = partEnd(text, start)
  let end = to
  while (kindAt(text, end) !== OTHER) end++
  if (end - start > MAX_WORD_LENGTH) return end
  let parts = 0
  let stem = start
  for (let from = start; from < end; from = to) {
    if (from > start) to = partEnd(text, from)
    const kind = kindAt(text, from)
    if (kind === JOINER) continue
    stem = kind === DIGIT ? to : stemEnd(text, from, to)
    if (to - from > 1) visit(termAt(text, from, stem), false)
    parts++
  }
  if (parts > 1) visit(termAt(text, start, stem), true)
  return end
}

/** Returns where the run of characters beyond ASCII ends. */
const scanBeyondAscii = (text: string, start: number, visit: Visit): number => {
  let end = start + 1
  while (end < text.length && text.charCodeAt(end) >= 128) end++
  for (const [word] of text.slice(start, end).matchAll(WORD)) {
    for (const term of termsOfWord(word)) visit(exact(term), false)
  }
  return end
}

/** Visits the terms of a text in order. */
export const scan = (text: string, visit: Visit): void => {
  for (let at = 0; at < text.length; ) {
    const code = text.charCodeAt(at)
    if (code >= 128) at = scanBeyondAscii(text, at, visit)
    else if (KINDS[code] === OTHER) at++
    else at = scanWord(text, at, visit)
  }
}

export const of = (text: string): Array<Term> => {
  const terms: Array<Term> = []
  scan(text, (term) => terms.push(term))
  return terms
}

/** A set of terms for hot loops. Most terms are turned away by a table, which is several times faster than a Set. */
export class Sought {
  private readonly terms: ReadonlySet<Term>
  private readonly sieve = new Uint8Array(0x10000)

  constructor(terms: Iterable<Term>) {
    this.terms = new Set(terms)
    for (const term of this.terms) this.sieve[term & 0xffff] = 1
  }

  has(term: Term): boolean {
    return this.sieve[term & 0xffff] === 1 && this.terms.has(term)
  }

  /** The numbers that are one of the terms, but for their lowest `shift` bits. */
  among(numbers: Int32Array, shift = 0): Array<number> {
    const found: Array<number> = []
    const { sieve, terms } = this
    for (let at = 0; at < numbers.length; at++) {
      const number = numbers[at] as number
      if (sieve[(number >>> shift) & 0xffff] === 1 && terms.has(number >>> shift)) found.push(number)
    }
    return found
  }
}

export { rarity, saturation } from "@signalbox/shared/Bm25"
