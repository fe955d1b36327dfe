/** A conversation as Markdown. */

import { dollars } from "@signalbox/models/Accounting"
import { answerOf, questionOf } from "@signalbox/models/ConversationRecords"
import type { Summary, Turn } from "@signalbox/models/Conversations"
import { nameIn, spendText } from "@signalbox/models/Reports"

const attached = ({ messages: [first], trail }: Turn): ReadonlyArray<string> =>
  (first?.role === "user" ? first.parts : []).flatMap((part) =>
    part.type === "text" ? [] : [part.path === undefined ? "an inline image" : nameIn(trail?.roots ?? [], part.path)]
  )

const called = (turn: Turn): ReadonlyArray<string> =>
  turn.messages.flatMap((message) => (message.role === "assistant" ? message.toolCalls.map(({ name }) => name) : []))

const listed = (label: string, names: ReadonlyArray<string>): ReadonlyArray<string> =>
  names.length === 0 ? [] : [`${label}: ${names.join(", ")}`]

const section = (turn: Turn, index: number): ReadonlyArray<string> => [
  `## Question ${index + 1}`,
  questionOf(turn),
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
