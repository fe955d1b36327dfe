/** Splits text into the words that the index holds: `getUserName` and `get_user_name` give the same four. */
import type { Work } from "./pace.js"

const MAX_TERM_LENGTH = 48
const MAX_QUERY_TERMS = 64
const WORDS_PER_STEP = 4096

const WORD = /[\p{L}\p{M}\p{N}_]{1,200}/gu
const PART = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|\p{N}+|[\p{Lo}\p{Lm}\p{M}]+/gu
/** Scripts written without spaces, which are indexed as overlapping pairs of characters. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u

const QUESTION_WORDS = new Set(
  (
    "about an and any are as at be but by can could do does for from has have how if in is it its me my of on or our " +
    "please should so that the their there these this to was we what when where which why will with would you your"
  ).split(" ")
)

/** Just enough stemming for `locks`, `locked` and `locking` to meet. */
const stem = (word: string): string =>
  word.length <= 4 ? word.replace(/(?<=\w\w[^s])[se]$/, "") : word.replace(/(?<=\w{3})(ing|ed|es|e|(?<!s)s)$/, "")

const pairs = (part: string): Array<string> => {
  const characters = [...part]
  return characters.length < 2 ? characters : characters.slice(1).map((last, index) => characters[index] + last)
}

const termsOfWord = (word: string): Array<string> => {
  const parts = word.match(PART) ?? []
  const whole = parts.length > 1 && !UNSPACED.test(word) ? [parts.join("")] : []
  return [...whole, ...parts]
    .flatMap((part) => (UNSPACED.test(part) ? pairs(part) : part.length > 1 ? [stem(part.toLowerCase())] : []))
    .filter((term) => term.length <= MAX_TERM_LENGTH)
}

const REMEMBERED_WORDS = 50_000

/** Makes a counter of terms. It remembers how words split, because the files of one tree share most of theirs. */
export const counter = (): ((text: string) => Work<Map<string, number>>) => {
  const splits = new Map<string, Array<string>>()
  return function* (text) {
    const terms = new Map<string, number>()
    const words = new RegExp(WORD)
    let seen = 0
    // A matched word is a view into the text, and would keep all of it alive.
    const copy = (word: string) => ` ${word}`.slice(1)
    for (let match = words.exec(text); match !== null; match = words.exec(text)) {
      let split = splits.get(match[0])
      if (split === undefined) {
        if (splits.size >= REMEMBERED_WORDS) splits.clear()
        const word = copy(match[0])
        split = termsOfWord(word)
        splits.set(word, split)
      }
      for (const term of split) terms.set(term, (terms.get(term) ?? 0) + 1)
      if (++seen % WORDS_PER_STEP === 0) yield
    }
    return terms
  }
}

/** The distinct terms of a question or a search, in order, without the words that every question has. */
export const ofQuery = (query: string): Array<string> => {
  const terms = new Set<string>()
  for (const [word] of query.matchAll(WORD)) {
    if (terms.size >= MAX_QUERY_TERMS) break
    if (!QUESTION_WORDS.has(word.toLowerCase())) for (const term of termsOfWord(word)) terms.add(term)
  }
  return [...terms].slice(0, MAX_QUERY_TERMS)
}
