/** Cuts a file into passages at its definitions, and finds what speaks for each. */
import { type Definition, definitions } from "../definitions.js"
import { linesOf } from "../frame.js"
import type { Work } from "../pace.js"
import type { Corpus } from "./files.js"
import type { Question } from "./question.js"
import * as Terms from "./terms.js"
import { type PassageSignals, passageSignals, scaled } from "./weights.js"

export interface Passage {
  readonly first: number
  readonly last: number
  readonly text: string
  /** The definitions that start in it; or else the one that it continues. */
  readonly about: ReadonlyArray<Definition>
  readonly signals: PassageSignals
}

export interface Reading {
  readonly text: string
  readonly lines: ReadonlyArray<string>
  readonly definitions: ReadonlyArray<Definition>
  readonly passages: ReadonlyArray<Passage>
  /** How well its best passages match, in a measure that holds across files. */
  readonly best: Record<"bestPassage" | "bestPhrases" | "bestName", number>
}

const MIN_LINES = 6
/** A longer definition is cut at the next blank line, or at twice this length. */
const LONG_LINES = 24
const MAX_CHARACTERS = 4_000
const USUAL_TERMS = 120
/** A stack trace may come from another version of the file, so lines this near to a frame count too. */
const FRAME_REACH = 30

/** Comments and annotations, which belong to the definition below them. */
const PREAMBLE = /^\s*(?:\/[/*]|\*|#|@|--|\[\w)/
const COMMENT = /^\s*(?:\/[/*]|\*|# |$)/
const BRANCH = /^[\s}]*(?:if|else|elif|elsif|unless|case|when|except|catch)\b/
const LONGEST_DEFINITION = 300

const cut = (text: string, lines: ReadonlyArray<string>, found: ReadonlyArray<Definition>): Array<Passage> => {
  const starts = new Map<number, Definition>()
  for (const definition of found) {
    let first = definition.line
    while (first > 1 && !starts.has(first - 1) && PREAMBLE.test(lines[first - 2] ?? "")) first--
    starts.set(first, definition)
  }
  const passages: Array<Passage> = []
  let first = 1
  let offset = 0
  let characters = 0
  let about: Array<Definition> = []
  let latest: Definition | undefined
  for (let last = 1; last <= lines.length; last++) {
    const line = lines[last - 1] as string
    const started = starts.get(last)
    if (started !== undefined) about.push(started)
    latest = started ?? latest
    characters += line.length
    const length = last - first + 1
    const isLong =
      length >= 2 * LONG_LINES || characters > MAX_CHARACTERS || (length >= LONG_LINES && line.trim() === "")
    if (!isLong && last < lines.length && !(length >= MIN_LINES && starts.has(last + 1))) continue
    while (latest !== undefined && latest.end < first) latest = latest.parent
    if (about.length === 0 && latest !== undefined) about.push(latest)
    const end = offset + characters + length - 1
    passages.push({ first, last, about, text: text.slice(offset, end), signals: passageSignals() })
    first = last + 1
    offset = end + 1
    characters = 0
    about = []
  }
  return passages
}

/** How often each of the question's terms occurs in a text, and which of its pairs do. */
const tally = (text: string, question: Question) => {
  const counts = new Map<Terms.Term, number>()
  const pairs = new Set<Terms.Term>()
  let [length, previous] = [0, 0]
  Terms.scan(text, (term, isWhole) => {
    length++
    if (question.sought.has(term) && question.terms.has(term)) counts.set(term, (counts.get(term) ?? 0) + 1)
    if (isWhole) return
    const pair = Terms.pair(previous, term)
    if (question.sought.has(pair) && question.pairs.has(pair)) pairs.add(pair)
    previous = term
  })
  return { counts, pairs, length }
}

/** Marks how much of each passage is comment, documentation string or blank, and how much is branches. */
const markLines = (lines: ReadonlyArray<string>, passages: ReadonlyArray<Passage>): void => {
  let inString = false
  for (const { first, last, signals } of passages) {
    for (const line of lines.slice(first - 1, last)) {
      if (inString || COMMENT.test(line)) signals.prose += 1 / (last - first + 1)
      else if (BRANCH.test(line)) signals.branches += 1 / (last - first + 1)
      for (let at = line.indexOf('"""'); at >= 0; at = line.indexOf('"""', at + 3)) inString = !inString
    }
  }
}

const matchNames = ({ about, signals }: Passage, question: Question, weightOf: (term: Terms.Term) => number): void => {
  for (const { name, parent } of about) {
    const terms = [...new Set(Terms.of(name))]
    const words = terms.reduce((sum, term) => sum + weightOf(term), 0) / Math.sqrt(terms.length + 1)
    signals.nameWords = Math.max(signals.nameWords, words)
    signals.named = Math.max(signals.named, Math.log1p(question.names.get(Terms.exact(name)) ?? 0))
    for (let outer = parent; outer !== undefined; outer = outer.parent) {
      signals.inNamed = Math.max(signals.inNamed, Math.log1p(question.names.get(Terms.exact(outer.name)) ?? 0))
    }
  }
}

const scale = (passages: ReadonlyArray<Passage>): void => {
  for (const name of ["text", "title", "phrases", "nameWords"] as const) {
    const most = passages.reduce((most, { signals }) => Math.max(most, signals[name]), 0)
    for (const { signals } of passages) if (signals[name] > 0) signals[name] = scaled(signals[name], most)
  }
}

/** A passage gains from a match beside it. */
const spread = (passages: ReadonlyArray<Passage>): void => {
  for (const [index, { signals }] of passages.entries()) {
    signals.beside = Math.max(passages[index - 1]?.signals.text ?? 0, passages[index + 1]?.signals.text ?? 0)
  }
}

/** `pointedAt` are the lines of this file that the question gives by number. */
export function* read(
  name: string,
  content: string,
  pointedAt: ReadonlyArray<number>,
  question: Question,
  { rarities }: Corpus
): Work<Reading> {
  const lines = linesOf(content)
  const found = definitions(name, lines)
  const passages = cut(content, lines, found)
  markLines(lines, passages)
  const tallies: Array<ReturnType<typeof tally>> = []
  const holders = new Map<Terms.Term, number>()
  for (const { text } of passages) {
    const one = tally(text, question)
    for (const term of [...one.counts.keys(), ...one.pairs]) holders.set(term, (holders.get(term) ?? 0) + 1)
    if (tallies.push(one) % 64 === 0) yield
  }

  const rarityOf = (term: Terms.Term) => rarities.get(term) ?? 0
  const weightOf = (term: Terms.Term) => (question.terms.get(term) ?? 0) * rarityOf(term)
  // A word that is all over the file says nothing about which part of it is meant.
  const rarityHere = (term: Terms.Term) => Terms.rarity(holders.get(term) ?? 0, passages.length)
  const own = { bestPassage: 0, bestPhrases: 0, bestName: 0 }
  for (const [index, passage] of passages.entries()) {
    const { signals, first, last } = passage
    const { counts, length, pairs } = tallies[index] as ReturnType<typeof tally>
    let [text, phrases] = [0, 0]
    for (const [term, count] of counts) {
      const saturation = Terms.saturation(count, length / USUAL_TERMS)
      text += weightOf(term) * saturation
      const match = Math.sqrt(rarityOf(term) + 0.5) * rarityHere(term) * saturation
      signals.text += (question.terms.get(term) ?? 0) * match
      if (question.titleTerms.has(term)) signals.title += match
    }
    for (const pair of pairs) {
      const rarity = (question.pairs.get(pair) ?? []).reduce((sum: number, term) => sum + rarityOf(term), 0)
      phrases += rarity
      signals.phrases += Math.sqrt(rarity) * rarityHere(pair)
    }
    matchNames(passage, question, weightOf)
    for (const line of pointedAt) {
      signals.frame = Math.max(signals.frame, 1 - Math.max(0, first - line, line - last) / FRAME_REACH)
    }
    signals.size = Math.log(20 + passage.text.length)
    const { line = 0, end = 0 } = passage.about.at(-1) ?? {}
    signals.inLong = Math.log1p(Math.min(LONGEST_DEFINITION, end - line)) / 5
    signals.head = Number(last < (found[0]?.line ?? 0) + MIN_LINES || index === 0)
    signals.tail = Number(index === passages.length - 1)
    own.bestPassage = Math.max(own.bestPassage, text)
    own.bestPhrases = Math.max(own.bestPhrases, phrases)
    own.bestName = Math.max(own.bestName, signals.nameWords)
  }
  scale(passages)
  spread(passages)
  return { text: content, lines, definitions: found, passages, best: own }
}
