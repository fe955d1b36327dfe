/** A file as one question sees it. Each signal is added to its score once, as soon as that signal is known. */
import type { File } from "./file.js"
import { type Asked, type Kind, LAST } from "./kinds.js"
import { FILE, type FileSignal, scaled } from "./weights.js"

export interface Candidate {
  readonly file: File
  readonly kind: Kind
  /** The lines that the question points at. */
  readonly lines: Array<number>
  isLast: boolean
  score: number
}

export const credit = (candidate: Candidate, signal: FileSignal, value = 1): void => {
  candidate.score += FILE[signal] * value
}

/** With the score that it has for its size and kind. */
export const candidateOf = (file: File, kind: Kind, asked: Asked): Candidate => {
  const where = asked.get(kind)
  const candidate = { file, kind, lines: [], isLast: LAST.has(kind) && where === undefined, score: 0 }
  credit(candidate, "size", Math.log(50 + file.tokens))
  if (kind === "test" || kind === "docs") {
    credit(candidate, kind)
    if (where === "title") credit(candidate, `${kind}Asked`)
    if (where === "body" && kind === "test") credit(candidate, "testMentioned")
  } else if (kind !== "source") {
    credit(candidate, kind === "config" ? "config" : "aside")
    if (where === "title") credit(candidate, "asideAsked")
  }
  return candidate
}

/** Gathers the values of one signal. Most say nothing of most files, so only the others are visited. */
export class Signal extends Map<Candidate, number> {
  add(candidate: Candidate, value: number): void {
    if (value > 0) this.set(candidate, value + (this.get(candidate) ?? 0))
  }

  raise(candidate: Candidate, value: number): void {
    if (value > (this.get(candidate) ?? 0)) this.set(candidate, value)
  }

  /** Brings the values between 0 and 1, in proportion to the strongest among the files that `counts`. */
  scale(counts = (candidate: Candidate) => !candidate.isLast): this {
    let most = 0
    this.forEach((value, candidate) => {
      if (value > most && counts(candidate)) most = value
    })
    this.forEach((value, candidate) => void this.set(candidate, scaled(value, most)))
    return this
  }

  creditAs(signal: FileSignal, shape = (value: number) => value): void {
    this.forEach((value, candidate) => void credit(candidate, signal, shape(value)))
  }
}
