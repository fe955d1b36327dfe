/** A conversation as Markdown. */

import { counted, firstFew } from "@signalbox/shared/Wording"
import { dollars } from "../Accounting.js"
import { answerOf, questionOf } from "../ConversationRecords.js"
import type { Summary, Turn } from "../Conversations.js"
import { spendText } from "./consult/present.js"
import { nameIn } from "./context/disk.js"

const MAX_LISTED = 100

const attached = ({ messages: [first], trail }: Turn): ReadonlyArray<string> =>
  (first?.role === "user" ? first.parts : []).flatMap((part) =>
    part.type === "text" ? [] : [part.path === undefined ? "an inline image" : nameIn(trail?.roots ?? [], part.path)]
  )

const called = (turn: Turn): ReadonlyArray<string> =>
  turn.messages.flatMap((message) => (message.role === "assistant" ? message.toolCalls.map(({ name }) => name) : []))

const listed = (label: string, names: ReadonlyArray<string>): ReadonlyArray<string> =>
  names.length === 0 ? [] : [`${label}: ${firstFew(names, MAX_LISTED)}`]

const section = (turn: Turn, index: number): ReadonlyArray<string> => [
  `## Question ${index + 1}`,
  questionOf(turn),
  ...(turn.basis ? [`Asked after ${counted(turn.basis.turns, "turn")} of '${turn.basis.id}'.`] : []),
  ...listed("Attached", attached(turn)),
  `## Answer ${index + 1} (${new Date(turn.at).toISOString()}, ${turn.model}: ${spendText(turn)})`,
  ...listed("Called", called(turn)),
  answerOf(turn)
]

export const transcript = (summary: Summary, turns: ReadonlyArray<Turn>): string =>
  [
    `# ${summary.id}`,
    `Project ${summary.project}, principal ${summary.principal}. Spent ${dollars(summary.cost)}.`,
    ...turns.flatMap(section)
  ].join("\n\n")
