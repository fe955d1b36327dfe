/** The text by which a turn is found, and the forms in which a word is looked for. Every Layer searches alike. */

import { answerOf, questionOf } from "./ConversationRecords.js"
import type { Turn } from "./Conversations.js"
import { nameIn } from "./internal/context/disk.js"
import { oneLine } from "./internal/text.js"

const MAX_FILES = 2000

/** What was attached to a turn, and what its model was sent or read. */
export const filesOf = ({ messages: [first], trail }: Turn): ReadonlyArray<string> => {
  const { attachments = [], exposed = [], roots = [] } = trail ?? {}
  const parts = first?.role === "user" ? first.parts : []
  const sent = parts.flatMap((part) => (part.type === "text" ? [] : (part.path ?? [])))
  const paths = new Set([...attachments.map(({ path }) => path), ...sent, ...exposed])
  return [...paths]
    .filter((path) => path !== roots[0])
    .slice(0, MAX_FILES)
    .map((path) => nameIn(roots, path))
}

/** Folded here, because the two databases disagree about case outside ASCII. */
const fold = (text: string): string => oneLine(text).normalize().toLowerCase()

export const searchText = (turn: Turn): string => fold([questionOf(turn), answerOf(turn), ...filesOf(turn)].join(" "))

/** Without the punctuation of a sentence. Any other counts, as in `100%` and `src/a.ts`. */
export const wordsOf = (search = ""): ReadonlyArray<string> => {
  const words = fold(search).split(" ").filter(Boolean)
  return [...new Set(words.map((word) => word.replace(/^["'`(]{1,3}|["'`).,;:?!]{1,4}$/g, "") || word))]
}

const LONG = /^([a-z]{4,}?)(ations?|ions?|ings?|ied|ies|ed|es|ly|e|y)$/
const SHORT = /^([a-z]{3})(ing|ed|e)$/

/** Pieces of text, any of which counts as the word: `caching` is found by `cach`, and `noted` by `note` too. */
export const formsOf = (word: string): ReadonlyArray<string> => {
  const [, root, ending = ""] = LONG.exec(word) ?? []
  if (root !== undefined) return [/^(ed|ing)/.test(ending) ? root.replace(/([bgmnprt])\1$/, "$1") : root]

  // Three letters alone are within too many other words.
  const [, short] = SHORT.exec(word) ?? []
  if (short !== undefined && /[aeiou]/.test(short)) {
    return /[aeiou][^aeiouwxy]$/.test(short) ? [`${short}e`, `${short}ing`] : [word.endsWith("e") ? word : short]
  }
  return [word.replace(/^([a-z]{2,}[a-rt-z])s$/, "$1")]
}

/** `text` is in lower case. */
export const hasWord = (text: string, word: string): boolean => formsOf(word).some((form) => text.includes(form))
