/**
 * How much each signal counts. A score is the weighted sum of the signals, and is read as a logarithm of odds: one
 * point more makes a file or passage e times as likely to be the one that is meant. Most signals lie between 0 and 1.
 */

export const FILE = {
  // Words of the question, and of its first line: in the text, in defined names and in the path.
  text: 1.2,
  title: 1.6,
  nameWords: 0.5,
  fileName: 1.6,
  folders: 1.2,
  // What the question spells out: names that the file defines, its path, a frame of a trace, its dotted name.
  defines: 1.2,
  definesBest: 1,
  quoted: 1.9,
  frame: 1.2,
  module: 0.3,
  // The file itself. `Asked` is for a kind that the first line asks about.
  importers: 0.3,
  size: 0.1,
  test: -3,
  testAsked: 4,
  testMentioned: 0.4,
  docs: -2,
  docsAsked: 3.2,
  config: -3.3,
  aside: -2,
  asideAsked: 1.8,
  // It goes last. No other signal makes up for that.
  last: -40,
  // History.
  recent: 1.1,
  similarCommit: 1.3,
  uncommitted: 1.5,
  // Links from the best matches.
  imported: 1.7,
  called: 0.1,
  caller: 0.3,
  twin: 0.4,
  neighbour: 1.7,
  // Known only once the file is read.
  bestPassage: 1.2,
  bestPhrases: 1.5,
  bestName: 0.3
}

const PASSAGE = {
  // Words of the question, of its first line, and pairs of them.
  text: 1.8,
  title: 0.3,
  phrases: 1,
  nameWords: 0.8,
  // The question names its definition, one that holds it, or a line near it.
  named: 0.2,
  inNamed: 1.2,
  frame: 2.2,
  // A good match lies beside it, or uses its definition.
  beside: 0.9,
  called: 1,
  // The passage itself: its length and that of its definition, its shares of comments and of branches, and whether
  // it starts or ends the file.
  size: 0.5,
  inLong: -0.4,
  prose: -3,
  branches: 1.5,
  head: 0.8,
  tail: 0.9
}

export type FileSignal = keyof typeof FILE
export type PassageSignal = keyof typeof PASSAGE

export type PassageSignals = Record<PassageSignal, number>

const NO_SIGNALS = Object.fromEntries(Object.keys(PASSAGE).map((signal) => [signal, 0])) as PassageSignals
const PASSAGE_WEIGHTS = Object.values(PASSAGE)

export const passageSignals = (): PassageSignals => ({ ...NO_SIGNALS })

/** The signals come in the order of their weights. Reading the weights by name is far slower. */
export const passageScore = ({ signals }: { readonly signals: PassageSignals }): number => {
  let score = 0
  let index = 0
  for (const name in signals) score += (PASSAGE_WEIGHTS[index++] as number) * signals[name as PassageSignal]
  return score
}

/** Added to the strongest signal, so that where even that one is faint, all stay near 0. */
const FAINT = 0.5

/** A signal between 0 and 1, in proportion to the strongest. */
export const scaled = (value: number, most: number): number => Math.min(1, value / (most + FAINT))

/** Turns scores into shares of 1. */
export const shares = (scores: ReadonlyArray<number>): Array<number> => {
  const best = scores.reduce((most, score) => Math.max(most, score), Number.NEGATIVE_INFINITY)
  const odds = scores.map((score) => Math.exp(score - best))
  const total = odds.reduce((sum, one) => sum + one, 0)
  return odds.map((one) => one / total)
}
