import * as HttpApiBuilder from "@effect/platform/HttpApiBuilder"
import { maySee } from "@signalbox/core/Access"
import { answerOf, questionOf } from "@signalbox/models/ConversationRecords"
import { Conversations, type Turn } from "@signalbox/models/Conversations"
import { filesOf, formsOf, hasWord, searchText, wordsOf } from "@signalbox/models/ConversationWords"
import { Ledger } from "@signalbox/models/Ledger"
import { withSpend } from "@signalbox/models/Reports"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Api, Visitor } from "../api/Api.js"
import { NotFound } from "../api/Refusal.js"
import * as Shapes from "../api/Shapes.js"
import { exactResponse } from "./exact.js"
import { ownUnlessViewer } from "./signIn.js"

const maxListed = 1000

const callsOf = ({ messages }: Turn): Shapes.Turn["calls"] =>
  messages.flatMap((message, index) => {
    const next = messages[index + 1]
    const results = next?.role === "tool" ? next.results : []
    return (message.role === "assistant" ? message.toolCalls : []).map((call, at) => ({
      ...call,
      result: results[at]?.text ?? "",
      isError: results[at]?.isError ?? false
    }))
  })

const maxMatchedFiles = 5

const matchOf = (turn: Turn, words: ReadonlyArray<string>): Shapes.Turn["match"] => {
  if (words.length === 0) return undefined
  const text = searchText(turn)
  if (!words.every((word) => hasWord(text, word))) return undefined
  const files = filesOf(turn).filter((file) => words.some((word) => hasWord(file.normalize().toLowerCase(), word)))
  return { forms: words.flatMap(formsOf), files: files.slice(0, maxMatchedFiles) }
}

/** The files that a turn sent stay behind: its receipt names them. */
const shown = (turn: Turn, search: string | undefined): Shapes.Turn => ({
  ...turn,
  match: matchOf(turn, wordsOf(search)),
  question: questionOf(turn),
  answer: answerOf(turn),
  receipt: turn.longReceipt ?? turn.receipt,
  calls: callsOf(turn)
})

export const layer = HttpApiBuilder.group(
  Api,
  "conversations",
  Effect.fnUntraced(function* (handlers) {
    const conversations = yield* Conversations
    const ledger = yield* Ledger
    return handlers
      .handle("list", ({ urlParams }) =>
        ownUnlessViewer.pipe(
          Effect.flatMap((own) => conversations.list({ ...urlParams, ...own, limit: maxListed })),
          Effect.flatMap(withSpend),
          Effect.provideService(Ledger, ledger)
        )
      )
      .handle(
        "turns",
        Effect.fnUntraced(function* ({ urlParams: { search, ...key } }) {
          const turns = maySee(yield* Visitor, key.principal) ? yield* conversations.read(key) : []
          return turns.length > 0
            ? exactResponse(Schema.Array(Shapes.Turn))(turns.map((turn) => shown(turn, search)))
            : yield* new NotFound({ message: "There is no such conversation." })
        })
      )
      .handle("spend", ({ urlParams }) =>
        Effect.flatMap(ownUnlessViewer, (own) => ledger.totals({ ...urlParams, ...own }))
      )
  })
)
