/** Finds the conversations that a question in plain words is about, each with the passage that fits it best. */
import type { StoreError } from "@signalbox/core/StoreError"
import { startOf } from "@signalbox/shared/Wording"
import { ofQuery } from "@signalbox/shared/Words"
import * as Effect from "effect/Effect"
import { sum } from "../Accounting.js"
import { answerOf, nameOf, questionOf } from "../ConversationRecords.js"
import { Conversations, type Summary, type Turn } from "../Conversations.js"
import { filesOf, formsOf, hasWord, wordsOf } from "../ConversationWords.js"
import { oneLine } from "./text.js"

export interface Match {
  /** From 1. */
  readonly turn: number
  readonly excerpt: string
}

export interface Found extends Partial<Match> {
  readonly summary: Summary
  /** The words of the search that the conversation lacks. */
  readonly missing: ReadonlyArray<string>
}

/** They say that a conversation is wanted, and not which. */
const RECALLING =
  /^(did|had|were|they|who|earlier|again|say|said|ask(ed)?|tell|told|talk(ed)?|agreed?|decided?|decisions?|discuss(ed)?|concluded?|regarding)$/

const EXCERPT_LENGTH = 300
const LEAD_LENGTH = 80
/** Of each form of a word, the places in one text at which an excerpt is tried. */
const MAX_PLACES = 50
/** The conversations that are read to rank them, unless more are asked for. */
const MAX_READ = 60
/** A conversation is left out if its words weigh less than this share of the best one's. */
const LEAST_SHARE = 0.6
/** A folder brings in many names that the conversation is not about. */
const FILE_NAME_SHARE = 0.4

/** Rare words weigh more. */
type Weights = ReadonlyMap<string, number>

const weigh = (weights: Weights, text: string): number => {
  const folded = text.toLowerCase()
  return sum([...weights].map(([word, weight]) => (hasWord(folded, word) ? weight : 0)))
}

/** The stretch of a text that has the weightiest words. */
const passageOf = (weights: Weights, whole: string): string => {
  const text = oneLine(whole).normalize()
  const folded = text.toLowerCase()
  let best = { start: 0, weight: 0 }
  for (const form of [...weights.keys()].flatMap(formsOf)) {
    let at = folded.indexOf(form)
    for (let tried = 0; at >= 0 && tried < MAX_PLACES; tried++) {
      const start = at <= LEAD_LENGTH ? 0 : Math.min(at, text.indexOf(" ", at - LEAD_LENGTH) + 1 || at)
      const weight = weigh(weights, text.slice(start, start + EXCERPT_LENGTH))
      if (weight > best.weight) best = { start, weight }
      at = folded.indexOf(form, at + LEAD_LENGTH)
    }
  }
  const passage = startOf(text.slice(best.start), EXCERPT_LENGTH)
  return `${best.start > 0 ? "…" : ""}${passage}${best.start + passage.length < text.length ? "…" : ""}`
}

/** What a question asked is of little use without its answer, so the excerpt always has some of that. */
const excerptOf = (weights: Weights, turn: Turn): string => {
  const [question, answer] = [questionOf(turn), answerOf(turn)]
  const files = filesOf(turn).filter((name) => weigh(weights, name) > 0)
  const adds = (text: string) => weigh(weights, `${answer} ${text}`) > weigh(weights, answer)
  return [
    ...(adds(question) ? [`Question: ${passageOf(weights, question)}`] : []),
    ...(adds(files.join(" ")) ? [`Files: ${passageOf(weights, files.join(", "))}`] : []),
    `Answer: ${passageOf(weights, answer)}`
  ].join(" ")
}

/** Of turns that fit equally it is the last, where a decision is most likely to stand. */
const bestOf = (weights: Weights, turns: ReadonlyArray<Turn>): Partial<Match> & { readonly score: number } => {
  const scores = turns.map((turn) => {
    const said = `${questionOf(turn)} ${answerOf(turn)}`.normalize()
    const inWords = weigh(weights, said)
    return inWords + (weigh(weights, [said, ...filesOf(turn)].join(" ")) - inWords) * FILE_NAME_SHARE
  })
  const score = Math.max(0, ...scores)
  const index = scores.lastIndexOf(score)
  const turn = turns[index]
  return turn === undefined ? { score } : { score, turn: index + 1, excerpt: excerptOf(weights, turn) }
}

/** Of one principal's conversations, those with at least half of the words, best first. It gives `wanted` or more. */
export const recall = Effect.fnUntraced(function* (
  among: ReadonlyArray<Summary>,
  search: string,
  wanted: number
): Effect.fn.Return<ReadonlyArray<Found>, StoreError, Conversations> {
  const conversations = yield* Conversations
  const given = wordsOf(search)
  const telling = given.filter((word) => ofQuery(word).length > 0 && !RECALLING.test(word))
  const words = telling.length > 0 ? telling : given

  const principal = among[0]?.principal
  const projects = new Set(among.map(({ project }) => project))
  const holders = new Map<string, ReadonlySet<string>>()
  for (const word of words) {
    const lists = yield* Effect.forEach(projects, (project) => conversations.list({ principal, project, search: word }))
    holders.set(word, new Set(lists.flat().map(nameOf)))
  }
  const weights = new Map([...holders].map(([word, { size }]) => [word, Math.log(2 + among.length / (size + 1))]))

  const candidates = among
    .map((summary) => {
      const held = words.filter((word) => holders.get(word)?.has(nameOf(summary)))
      const missing = words.filter((word) => !held.includes(word))
      return { summary, missing, weight: sum(held.map((word) => weights.get(word) ?? 0)) }
    })
    .filter(({ missing }) => missing.length * 2 <= words.length)
    .sort((a, b) => b.weight - a.weight)
  const least = (candidates[0]?.weight ?? 0) * LEAST_SHARE
  const likely = candidates.filter(({ missing, weight }) => missing.length === 0 || weight > least)

  const found = yield* Effect.forEach(likely.slice(0, Math.max(wanted, MAX_READ)), ({ missing, summary }) =>
    conversations.read(summary).pipe(
      // One damaged conversation must not hide the others. Reading it says what is wrong.
      Effect.catchIf(
        ({ reason }) => reason === "Corrupt",
        () => Effect.succeed([])
      ),
      Effect.map((turns) => ({ summary, missing, ...bestOf(weights, turns) }))
    )
  )
  return found.sort((a, b) => a.missing.length - b.missing.length || b.score - a.score)
})
