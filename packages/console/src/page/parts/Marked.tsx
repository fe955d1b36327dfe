/** The words of a search, marked wherever they stand in a text. */

import { escapeRegExp } from "@signalbox/shared/Quoting"
import { type ComponentChildren, type Context, createContext } from "preact"
import { useContext } from "preact/hooks"

/** What to mark in all the text below. */
export const Sought: Context<RegExp | undefined> = createContext<RegExp | undefined>(undefined)

/** Finds any of the words in any case, with its accents composed or not, and with the letters that end it. */
export const patternOf = (words: ReadonlyArray<string>): RegExp | undefined => {
  const forms = words.flatMap((word) => [word.normalize("NFC"), word.normalize("NFD")])
  const longestFirst = forms.toSorted((a, b) => b.length - a.length)
  return words.length === 0 ? undefined : new RegExp(`((?:${longestFirst.map(escapeRegExp).join("|")})[a-z]*)`, "iu")
}

const maxMarks = 500

export const Marked = ({ text }: { readonly text: string }): ComponentChildren => {
  const pattern = useContext(Sought)
  if (pattern === undefined) return text
  const parts = text.split(pattern)
  const rest = parts.splice(2 * maxMarks).join("")
  return [...parts.map((part, index) => (index % 2 ? <mark>{part}</mark> : part)), rest]
}
