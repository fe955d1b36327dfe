/** Estimates, for each file and each passage of the likeliest files, the chance that a question is about it. */
import type { Work } from "../pace.js"
import { type Candidate, Signal } from "./candidate.js"
import type { File } from "./file.js"
import * as Files from "./files.js"
import * as Links from "./links.js"
import * as Passages from "./passages.js"
import * as Question from "./question.js"
import * as Terms from "./terms.js"
import { passageScore, shares } from "./weights.js"

export interface Input extends Files.Tree {
  readonly question: string
  /** What the question may refer to without saying. */
  readonly background: string
  /** The tokens that will be sent. More files are read for a larger window. */
  readonly room: number
  /** These files are read however they score. */
  readonly isWanted: (file: File) => boolean
  /** A file's text, or `undefined` when it may not be sent. */
  readonly load: (file: File) => string | undefined
}

export interface Ranked {
  readonly file: File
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

const scoreOf = ({ score }: Candidate): number => score

/** With each one's share, the largest first. */
const byShare = <A>(all: ReadonlyArray<A>, score: (one: A) => number): Array<readonly [A, number]> =>
  shares(all.map(score))
    .map((share, index) => [all[index] as A, share] as const)
    .sort((a, b) => b[1] - a[1])

/** The `count` with the highest scores, in order. Only those are sorted, out of what may be a whole tree. */
const highest = <A>(all: ReadonlyArray<A>, score: (one: A) => number, count: number): Array<A> => {
  const scores = all.map(score)
  const least = new Float64Array(scores).sort().at(-count) ?? Number.NEGATIVE_INFINITY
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

/** Adds what is known only once a file is read. */
const creditReadings = (readings: ReadonlyMap<Candidate, Passages.Reading>): void => {
  for (const name of ["bestPassage", "bestPhrases", "bestName"] as const) {
    const signal = new Signal()
    for (const [candidate, { best }] of readings) signal.add(candidate, best[name])
    signal.scale(() => true).creditAs(name)
  }
}

/** The likeliest file comes first. */
export function* rank(input: Input): Work<Array<Ranked>> {
  const question = Question.parse(input.question, input.background)
  const corpus = yield* Files.assess(input, question)
  const { candidates } = corpus

  const readings = new Map<Candidate, Passages.Reading>()
  function* read(some: ReadonlyArray<Candidate>): Work<void> {
    let left = TOKENS_READ
    for (const candidate of some) {
      if (left <= 0) return
      left -= candidate.file.tokens
      const text = readings.has(candidate) ? undefined : input.load(candidate.file)
      if (text !== undefined)
        readings.set(candidate, yield* Passages.read(candidate.file.name, text, candidate.lines, question, corpus))
      yield
    }
  }

  // A test or a page that matches well is seldom the answer, but it leads there, so seeds go by their text too.
  const textOf = (candidate: Candidate) => corpus.text.get(candidate) ?? 0
  const byText = highest(candidates, (candidate) => (candidate.isLast ? -1 : textOf(candidate)), SEEDS / 2)
  yield* read([...highest(candidates, scoreOf, SEEDS), ...byText])
  const seeds = byShare([...readings], ([candidate]) => candidate.score / 4 + 2 * textOf(candidate)).map(
    ([[candidate, reading], weight]) => ({ candidate, reading, weight, best: bestOf(reading) })
  )
  const used = Links.usedBy(Links.bestPassages(seeds))
  yield* Links.follow(corpus, seeds, used)

  const inOrder = candidates.toSorted((a, b) => b.score - a.score)
  const early = shares(inOrder.map(scoreOf))
  const likeliest = inOrder.slice(0, FILES_READ + input.room / ROOM_PER_FILE)
  yield* read(likeliest.filter(({ file }, index) => file.tokens <= (early[index] ?? 0) * TOKENS_PER_CHANCE))
  yield* read(candidates.filter(({ file }) => input.isWanted(file)))
  for (const reading of readings.values()) {
    creditCalled(reading, used)
    yield
  }
  creditReadings(readings)

  inOrder.sort((a, b) => b.score - a.score)
  const chances = shares(inOrder.map(scoreOf))
  return inOrder.map((candidate, index) => {
    const reading = readings.get(candidate)
    return {
      file: candidate.file,
      chance: chances[index] ?? 0,
      reading: reading && { ...reading, shares: shares(reading.passages.map(passageScore)) }
    }
  })
}
