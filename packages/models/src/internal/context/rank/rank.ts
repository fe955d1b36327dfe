/** Estimates, for each file and each passage of the likeliest files, the chance that a question is about it. */
import type { Work } from "../pace.js"
import * as Files from "./files.js"
import * as Links from "./links.js"
import * as Passages from "./passages.js"
import * as Question from "./question.js"
import * as Terms from "./terms.js"
import { fileScore, passageScore, scale, shares } from "./weights.js"

export interface Input<F extends Files.File> {
  readonly files: ReadonlyArray<F>
  readonly question: string
  /** What the question may refer to without saying. */
  readonly background: string
  readonly history: Files.History
  /** The tokens that will be sent. More files are read for a larger window. */
  readonly room: number
  /** These files are read however they score. */
  readonly isWanted: (file: F) => boolean
  /** A file's lines, or `undefined` when it may not be sent. */
  readonly load: (file: F) => ReadonlyArray<string> | undefined
}

export interface Ranked<F extends Files.File> {
  readonly file: F
  readonly chance: number
  /** Of the files that were read. `shares` divides the file's chance among its passages. */
  readonly reading: (Passages.Reading & { readonly shares: ReadonlyArray<number> }) | undefined
}

/** Reading stops at either limit. Files further down go by their profiles alone. */
const FILES_READ = 50
const ROOM_PER_FILE = 4_000
const TOKENS_READ = 1_000_000
/** Reading takes time by size, so a file must be likely enough for its size: 1% will do for 80,000 tokens. */
const TOKENS_PER_CHANCE = 8_000_000
const SEEDS = 8
const PASSAGES_PER_SEED = 4
/** Taken from the score of a file that goes last. No signal makes up for it. */
const LAST = 40

const scoreOf = (candidate: Files.Candidate): number => fileScore(candidate) - (candidate.isLast ? LAST : 0)

/** With each one's share, the largest first. */
const byShare = <A>(all: ReadonlyArray<A>, score: (one: A) => number): Array<readonly [A, number]> =>
  shares(all.map(score))
    .map((share, index) => [all[index] as A, share] as const)
    .sort(([, a], [, b]) => b - a)

/** The `count` with the highest scores, in order. Only those are sorted, out of what may be a whole tree. */
const highest = <A>(all: ReadonlyArray<A>, score: (one: A) => number, count: number): Array<A> => {
  const scores = Float64Array.from(all, score)
  const least = scores.toSorted().at(-count) ?? Number.NEGATIVE_INFINITY
  const some = all.filter((_, index) => (scores[index] as number) >= least)
  return byShare(some, score)
    .slice(0, count)
    .map(([one]) => one)
}

const bestOf = ({ passages }: Passages.Reading) => byShare(passages, passageScore).slice(0, PASSAGES_PER_SEED)

/** Credits the definitions that the best passages use, be they of this file or of the seeds. */
const creditCalled = (reading: Passages.Reading, bySeeds: ReadonlyMap<Terms.Term, number>): void => {
  const byOwn = Links.usedBy(bestOf(reading))
  const namesakes = Files.groupBy(reading.definitions, ({ name }) => name)
  for (const { about, signals } of reading.passages) {
    for (const { name } of about) {
      const term = Terms.exact(name)
      const weight = ((byOwn.get(term) ?? 0) + (bySeeds.get(term) ?? 0)) / (namesakes.get(name)?.length ?? 1)
      signals.called = Math.max(signals.called, Math.sqrt(weight))
    }
  }
}

const CLOSE_SIGNALS = ["bestPassage", "bestPhrases", "bestName"] as const

/** The likeliest file comes first. */
export function* rank<F extends Files.File>(input: Input<F>): Work<Array<Ranked<F>>> {
  const question = Question.parse(input.question, input.background)
  const corpus = yield* Files.assess(input.files, question, input.history)
  const { candidates } = corpus

  const readings = new Map<Files.Candidate<F>, Passages.Reading>()
  function* read(some: ReadonlyArray<Files.Candidate<F>>): Work<void> {
    let left = TOKENS_READ
    for (const candidate of some) {
      if (left <= 0) return
      left -= candidate.file.tokens
      const lines = readings.has(candidate) ? undefined : input.load(candidate.file)
      if (lines !== undefined)
        readings.set(candidate, yield* Passages.read(candidate.file.name, lines, candidate.lines, question, corpus))
      yield
    }
  }

  // A test or a page that matches well is seldom the answer, but it leads there, so seeds go by their text too.
  const byText = highest(candidates, ({ isLast, signals }) => (isLast ? -1 : signals.text), SEEDS / 2)
  yield* read([...highest(candidates, scoreOf, SEEDS), ...byText])
  const seeds = byShare([...readings], ([candidate]) => scoreOf(candidate) / 4 + 2 * candidate.signals.text).map(
    ([[candidate, reading], weight]) => ({ candidate, reading, weight, best: bestOf(reading) })
  )
  yield* Links.follow(candidates, seeds)

  const likeliest = byShare(candidates, scoreOf).slice(0, FILES_READ + input.room / ROOM_PER_FILE)
  const worthReading = likeliest.filter(([{ file }, chance]) => file.tokens <= chance * TOKENS_PER_CHANCE)
  yield* read(worthReading.map(([candidate]) => candidate))
  yield* read(candidates.filter(({ file }) => input.isWanted(file)))
  const used = Links.usedBy(Links.bestPassages(seeds))
  for (const [{ signals }, reading] of readings) {
    Object.assign(signals, reading.best)
    creditCalled(reading, used)
    yield
  }
  scale([...readings.keys()], CLOSE_SIGNALS)

  return byShare(candidates, scoreOf).map(([candidate, chance]) => {
    const reading = readings.get(candidate)
    const { file } = candidate
    return { file, chance, reading: reading && { ...reading, shares: shares(reading.passages.map(passageScore)) } }
  })
}
