/** Counts the words that the index holds. */
import { termsOfWord, WORD } from "@signalbox/protocol/internal/Words"
import type { Work } from "./pace.js"

export { ofQuery } from "@signalbox/protocol/internal/Words"

const WORDS_PER_STEP = 4096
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
