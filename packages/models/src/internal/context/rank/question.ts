/** Reads a question for what points at code: its words, the names and paths that it quotes, and its stack traces. */
import * as Terms from "./terms.js"

/** A file or module that the question spells out, such as `src/a.ts:12` or `shop.cart.total`. */
export interface Mention {
  /** In lower case. */
  readonly segments: ReadonlyArray<string>
  readonly line: number | undefined
}

export interface Question {
  readonly text: string
  /** The first line, which usually says what the rest is about. */
  readonly title: string
  /** Each term with its weight. */
  readonly terms: ReadonlyMap<Terms.Term, number>
  readonly titleTerms: ReadonlySet<Terms.Term>
  /** Terms that follow each other, as in a quoted message or line of code. */
  readonly pairs: ReadonlyMap<Terms.Term, readonly [Terms.Term, Terms.Term]>
  /** The keys of `terms` and of `pairs`. */
  readonly sought: Terms.Sought
  /** The exact term of each word, with a weight for how much it looks like a name in code. */
  readonly names: ReadonlyMap<Terms.Term, number>
  /** The innermost frame of a stack trace comes before the outer ones. */
  readonly paths: ReadonlyArray<Mention>
  readonly modules: ReadonlyArray<Mention>
}

/** Of a longer question, the start and the end count. */
const MAX_LENGTH = 64_000
const MAX_BACKGROUND_LENGTH = 16_000
const MAX_TITLE_LENGTH = 400
const TITLE_WEIGHT = 1.5
const PLAIN_WORD_WEIGHT = 0.25

const FILLER = new Set(
  Terms.of(`about above actually after again all already also although am an and another any anything are as at be because
    been before being below both but by can cannot could currently did do does doesn doing don each either else even
    every example expected following for from further get gets give gives got had has have having he hello here hi how
    however if in instead into is isn issue it its just know let like look looks made make makes many may maybe me
    might more most much must my need needs no nor not now of on once one only or other our out over please probably
    problem rather really same see seem seems she should since so some something still such sure than thank thanks that
    the their them then there these they thing think this those though through to too up us use used using very want
    was way we well were what when where whether which while who why will with without work works would yet you your`)
)

const IDENTIFIER = /[\p{L}_$][\p{L}\p{N}_$]{0,79}/gu
const PATH = /(?<![\w@.\-/\\])([\w@.\-/\\]{3,300})(?:(?:", line |:|\(|#L| on line )(\d{1,7}))?/g
const MODULE = /(?<![\w.:/\\])\w{1,80}(?:(?:\.|::|\/|\\)\w{1,80}){1,12}/g

const weigh = (text: string, titleTerms: ReadonlySet<Terms.Term>): Map<Terms.Term, number> => {
  const counts = new Map<Terms.Term, number>()
  Terms.scan(text, (term) => FILLER.has(term) || counts.set(term, (counts.get(term) ?? 0) + 1))
  const weightOf = (term: Terms.Term, count: number) =>
    (3 * count) / (count + 2) + (titleTerms.has(term) ? TITLE_WEIGHT : 0)
  return new Map([...counts].map(([term, count]) => [term, weightOf(term, count)]))
}

const pairsOf = (text: string): Question["pairs"] => {
  const pairs = new Map<Terms.Term, readonly [Terms.Term, Terms.Term]>()
  let previous: Terms.Term | undefined
  Terms.scan(text, (term, isWhole) => {
    if (isWhole) return
    if (previous !== undefined && !(FILLER.has(previous) && FILLER.has(term))) {
      pairs.set(Terms.pair(previous, term), [previous, term])
    }
    previous = term
  })
  return pairs
}

const namesOf = (text: string, title: string): Map<Terms.Term, number> => {
  const names = new Map<Terms.Term, number>()
  for (const { 0: word, index } of text.matchAll(IDENTIFIER)) {
    const [before, after] = [text.charAt(index - 1), text.charAt(index + word.length)]
    const isCode = /.[_\p{Lu}]/u.test(word) || /[`.#]/.test(before) || /[`(]/.test(after)
    if (word.length < 2 || (!isCode && FILLER.has(Terms.of(word)[0] ?? 0))) continue
    const weight = (isCode ? 1 : PLAIN_WORD_WEIGHT) * (index < title.length ? 1 + TITLE_WEIGHT : 1)
    const term = Terms.exact(word)
    names.set(term, Math.max(weight, names.get(term) ?? 0))
  }
  return names
}

const pathsOf = (text: string): Array<Mention> => {
  const paths = [...text.matchAll(PATH)].flatMap(([, typed = "", line]) => {
    const path = typed.replace(/\.+$/, "").toLowerCase()
    const isFileName = /[./\\]/.test(path) || /^[A-Z]{4,}\.?$|^[A-Z]\w+file\.?$/.test(typed)
    return isFileName ? { segments: path.split(/[/\\]+/), line: line === undefined ? undefined : Number(line) } : []
  })
  return text.includes("most recent call last") ? paths.reverse() : paths
}

const modulesOf = (text: string): Array<Mention> =>
  [...new Set(text.toLowerCase().match(MODULE))].map((name) => ({ segments: name.split(/[.:/\\]+/), line: undefined }))

const shortened = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length / 2)}\n${text.slice(-length / 2)}` : text

/** `background` is what the question may refer to without saying: earlier questions, and priority files. */
export const parse = (asked: string, background = ""): Question => {
  const own = shortened(asked.trim(), MAX_LENGTH)
  const text = `${own}\n${shortened(background, MAX_BACKGROUND_LENGTH)}`
  const title = own.slice(0, MAX_TITLE_LENGTH).split("\n", 1)[0] ?? ""
  const titleTerms = new Set(Terms.of(title).filter((term) => !FILLER.has(term)))
  const terms = weigh(text, titleTerms)
  const pairs = pairsOf(text)
  return {
    text: own,
    title,
    terms,
    titleTerms,
    pairs,
    sought: new Terms.Sought([...terms.keys(), ...pairs.keys()]),
    names: namesOf(text, title),
    paths: pathsOf(text),
    modules: modulesOf(text)
  }
}
