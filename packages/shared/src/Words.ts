/** Splits text into search terms: `getUserName` and `get_user_name` give the same four. */

const MAX_TERM_LENGTH = 48
const MAX_QUERY_TERMS = 64

export const WORD: RegExp = /[\p{L}\p{M}\p{N}_]{1,200}/gu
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

const termsOfPart = (part: string): Array<string> => {
  if (UNSPACED.test(part)) return pairs(part)
  return part.length > 1 ? [stem(part.toLowerCase())] : []
}

export const termsOfWord = (word: string): Array<string> => {
  const parts = word.match(PART) ?? []
  const whole = parts.length > 1 && !UNSPACED.test(word) ? [parts.join("")] : []
  return [...whole, ...parts].flatMap(termsOfPart).filter((term) => term.length <= MAX_TERM_LENGTH)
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
