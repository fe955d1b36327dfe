import { Call } from "@signalbox/core/Call"
import * as Tool from "@signalbox/core/Tool"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Conversations, type Summary } from "../Conversations.js"
import { dollars } from "../consult/present.js"

const rowOf = ({ id, title, model, turns, cost, updatedAt }: Summary) => ({
  session_id: id,
  title,
  model,
  turns,
  cost,
  updated: new Date(updatedAt).toISOString()
})

const line = (row: ReturnType<typeof rowOf>): string =>
  `${row.session_id}: ${JSON.stringify(row.title)} (${row.model}, ${row.turns} ${row.turns === 1 ? "turn" : "turns"}, ${dollars(row.cost)}, ${row.updated})`

/** Shows only the caller's own conversations in this project. */
export const listConversations = (project: string): Tool.Tool<Call | Conversations> =>
  Tool.make({
    name: "list_conversations",
    description: "List this project's conversations, latest first.",
    annotations: { readOnlyHint: true },
    parameters: Schema.Struct({
      search: Schema.optional(Schema.String.pipe(Schema.maxLength(200, { description: "Words to find" }))),
      limit: Schema.optional(Schema.Int.pipe(Schema.between(1, 200, { description: "Default 20" })))
    }),
    run: Effect.fnUntraced(function* ({ search, limit = 20 }) {
      const { principal } = (yield* Call).caller
      const found = yield* (yield* Conversations).list({ principal, project, search, limit: limit + 1 })
      const conversations = found.slice(0, limit).map(rowOf)
      const more = found.length > limit
      const lines = [...conversations.map(line), ...(more ? ["There are more: raise 'limit', or give 'search'."] : [])]
      return {
        ...Mcp.textResult(lines.join("\n") || "No conversations found."),
        structuredContent: { conversations, more }
      }
    })
  })
