/**
 * Shrinks a history that has outgrown a window, without asking a model, so it is free and the same every time.
 * The stored turns stay whole.
 */

import { counted, shorten } from "@signalbox/shared/Wording"
import type { Model } from "../../Catalogue.js"
import { answerOf, questionOf } from "../../ConversationRecords.js"
import type { Turn } from "../../Conversations.js"
import type { Message } from "../../Message.js"
import { quote } from "../text.js"
import { isBy } from "./history.js"
import type { Cut } from "./Receipt.js"
import * as Tokens from "./tokens.js"

export const none: Cut = { dropped: 0, lean: 0 }

const EXCERPT_LENGTH = 300
const DIGEST_SHARE = 0.1
const KEPT_SHARE = 0.5

const exchange = (question: string, answer: string): Array<Message> => [
  { role: "user", parts: [{ type: "text", text: question }] },
  { role: "assistant", text: answer, toolCalls: [] }
]

const excerpt = (text: string): string => shorten(text, EXCERPT_LENGTH)

/** The start of each question and answer; of the latest turns, when there is no room for all. */
const digest = (turns: ReadonlyArray<Turn>, budget: number, reader: Model): string => {
  const excerpts: Array<string> = []
  let left = budget * DIGEST_SHARE
  for (const turn of turns.toReversed()) {
    const whose = isBy(turn, reader) ? "" : ` of another model, ${quote(turn.model)}`
    const text = `Question: ${excerpt(questionOf(turn))}\nAnswer${whose}: ${excerpt(answerOf(turn))}`
    left -= Tokens.estimate(text)
    if (left < 0) break
    excerpts.unshift(text)
  }
  const start = `To fit your window, ${counted(turns.length, "earlier turn")} of this conversation had to be removed.`
  return [start, ...excerpts].join("\n\n")
}

export const apply = (turns: ReadonlyArray<Turn>, cut: Cut, budget: number, reader: Model): ReadonlyArray<Turn> => {
  // A cut may count the turns of a conversation that a panel started from, and that has since been deleted.
  const dropped = Math.min(cut.dropped, turns.length)
  return turns.flatMap((turn, index) => {
    if (index < dropped - 1) return []
    if (index < dropped) {
      const messages = exchange(digest(turns.slice(0, dropped), budget, reader), "Understood.")
      return { ...turn, provider: reader.adapter.provider, model: reader.blueprint.id, messages }
    }
    return index < cut.lean ? { ...turn, messages: exchange(questionOf(turn), answerOf(turn)) } : turn
  })
}

/** The cuts to try after `current`, gentlest first. They cut deep, so that the next turns can hit the cache again. */
export const deeper = (turns: ReadonlyArray<Turn>, current: Cut, budget: number): Array<Cut> => {
  const lean = turns.length
  let dropped = lean
  let left = budget * KEPT_SHARE
  for (const turn of turns.slice(current.dropped).toReversed()) {
    left -= Tokens.estimate(questionOf(turn) + answerOf(turn))
    if (left < 0 && dropped < lean) break
    dropped--
  }
  return lean === 0
    ? []
    : [
        { dropped, lean },
        { dropped: lean, lean }
      ]
}

export const notice = (model: string, { dropped, lean }: Cut): string => {
  const losses = [
    ...(dropped > 0 ? [`only excerpts of the first ${counted(dropped, "turn")}`] : []),
    ...(lean > dropped ? [`${counted(lean - dropped, "earlier turn")} without their attachments and tool results`] : [])
  ]
  return `The conversation outgrew the window of ${model} and was compacted: the model sees ${losses.join(", and ")}.`
}
