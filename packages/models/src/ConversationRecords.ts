/** What every Layer of `Conversations` does alike. */

import { StoreError } from "@signalbox/core/StoreError"
import * as TimeSpan from "@signalbox/shared/TimeSpan"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { sum } from "./Accounting.js"
import type { Key, Options, Summary, Turn } from "./Conversations.js"
import { oneLine } from "./internal/text.js"

/** What the caller asked, without the files that came before it. */
export const questionOf = ({ messages: [first] }: Turn): string =>
  (first?.role === "user" ? first.parts.findLast((part) => part.type === "text")?.text : undefined) ?? ""

export const answerOf = (turn: Turn): string =>
  turn.messages.findLast((message) => message.role === "assistant")?.text ?? ""

const TITLE_LENGTH = 80

const titleOf = (turn: Turn): string =>
  [...oneLine(questionOf(turn).trimStart().slice(0, 1000))].slice(0, TITLE_LENGTH).join("")

/** The time before which a last turn means that its conversation has expired. */
export const cutoff = (options: Options): Effect.Effect<number> =>
  Effect.map(Clock.currentTimeMillis, (now) => Math.floor(now - TimeSpan.toMillis(options.keep ?? "180 days")))

/** The summary once `turn` is added. */
export const summarize = (key: Key, before: Summary | undefined, turn: Turn): Summary => ({
  principal: key.principal,
  project: key.project,
  id: key.id,
  title: before?.title ?? titleOf(turn),
  model: turn.model,
  turns: (before?.turns ?? 0) + 1,
  inputTokens: (before?.inputTokens ?? 0) + turn.usage.inputTokens,
  outputTokens: (before?.outputTokens ?? 0) + turn.usage.outputTokens,
  cost: sum([before?.cost ?? 0, turn.cost ?? 0]),
  createdAt: before?.createdAt ?? turn.at,
  updatedAt: turn.at
})

/** The failure of `append` when the turns that were read are no longer the stored ones. */
export const changed = (key: Key): StoreError =>
  new StoreError({ message: `Conversation '${key.id}' was deleted or changed while this turn ran.` })

export const nameOf = (key: Key): string => JSON.stringify([key.principal, key.project, key.id])
