/** Finds secrets whose values are known, in each spelling that a program may print. */
import * as Encoding from "effect/Encoding"
import { type Found, findThroughEscapes, readings, replaceFound, type Span } from "./spans.js"

/** What stands in a secret's place. */
export const placeholder = "[redacted]"

/** Shorter values would match all over. */
export const shortest = 6

/**
 * In a longer text, such as `user:password`, a value has one of three spellings, by the number of bytes before it.
 * The characters at each end that also depend on its neighbours are left out.
 */
const inBase64 = (secret: string): ReadonlyArray<string> =>
  [0, 1, 2].map((offset) =>
    Encoding.encodeBase64(" ".repeat(offset) + secret)
      .slice(Math.ceil((offset * 4) / 3))
      .replace(/.=+$/, "")
  )

/** Escapes are taken off the text that is searched. These are the changes that are no escapes. */
const spellingsOf = (secret: string): ReadonlyArray<string> => [
  ...readings(secret),
  secret.replaceAll(" ", "+"),
  secret.replaceAll('"', '""'),
  ...["''", "'''", `'"'"'`].map((quote) => secret.replaceAll("'", quote)),
  Encoding.encodeBase64(secret).replace(/=+$/, ""),
  ...inBase64(secret)
]

export const spellings = (secrets: Iterable<string>): ReadonlyArray<string> => {
  const all = [...secrets].filter((secret) => secret.length >= shortest).flatMap(spellingsOf)
  return [...new Set(all)].filter((spelling) => spelling.length >= shortest && !placeholder.includes(spelling))
}

export const findKnown = (text: string, spelt: ReadonlyArray<string>): ReadonlyArray<Span> => {
  const spans: Array<Span> = []
  for (const secret of spelt) {
    for (let start = text.indexOf(secret); start >= 0; start = text.indexOf(secret, start + secret.length)) {
      spans.push({ start, end: start + secret.length })
    }
  }
  return spans
}

export const conceal = (text: string, found: ReadonlyArray<Found>): string =>
  replaceFound(text, found, ({ quote }) => quote + placeholder + quote)

/** Replaces what `find` finds under any layer of escapes. */
export const hide = (text: string, find: (text: string) => ReadonlyArray<Span>): string =>
  conceal(text, findThroughEscapes(text, find))

/** Makes a function that takes these secrets out of a text. */
export const hider = (secrets: Iterable<string>): ((text: string) => string) => {
  const spelt = spellings(secrets)
  return (text) => hide(text, (reading) => findKnown(reading, spelt))
}
