import * as HttpApiBuilder from "@effect/platform/HttpApiBuilder"
import { maySee } from "@signalbox/core/Access"
import { answerOf, questionOf } from "@signalbox/models/ConversationRecords"
import { Conversations, type Turn } from "@signalbox/models/Conversations"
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

/** The files that a turn sent stay behind: its receipt names them. */
const shown = (turn: Turn): Shapes.Turn => ({
  ...turn,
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
        Effect.fnUntraced(function* ({ urlParams: key }) {
          const turns = maySee(yield* Visitor, key.principal) ? yield* conversations.read(key) : []
          return turns.length > 0
            ? exactResponse(Schema.Array(Shapes.Turn))(turns.map(shown))
            : yield* new NotFound({ message: "There is no such conversation." })
        })
      )
      .handle("spend", ({ urlParams }) =>
        Effect.flatMap(ownUnlessViewer, (own) => ledger.totals({ ...urlParams, ...own }))
      )
  })
)
