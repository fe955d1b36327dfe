import { Call } from "@signalbox/core/Call"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Tool from "@signalbox/core/Tool"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { dollars } from "../../Accounting.js"
import { Conversations, type Summary } from "../../Conversations.js"
import { Ledger } from "../../Ledger.js"
import type { Runner, Seen } from "../jobs/Runner.js"
import { counted } from "../text.js"

/** Each with all that was spent on it, which is more than its turns show if some failed. */
export const withSpend = (
  summaries: ReadonlyArray<Summary>
): Effect.Effect<ReadonlyArray<Summary>, StoreError, Ledger> =>
  Effect.map(
    Effect.flatMap(Ledger, (ledger) => ledger.spentOn(summaries)),
    // A conversation can outlive the ledger's oldest entries.
    (spent) => summaries.map((summary, index) => ({ ...summary, cost: Math.max(summary.cost, spent[index] ?? 0) }))
  )

const rowOf = ({ id, title, model, turns, cost, updatedAt }: Summary) => ({
  session_id: id,
  title,
  model,
  turns,
  cost,
  updated: new Date(updatedAt).toISOString()
})

const line = (row: ReturnType<typeof rowOf>): string =>
  `${row.session_id}: ${JSON.stringify(row.title)} (${row.model}, ${counted(row.turns, "turn")}, ${dollars(row.cost)}, ${row.updated})`

/** A turn joins its conversation only once it is answered, and its caller may have lost the handle. */
const pendingOf = ({ conversations, id, progress }: Seen) =>
  conversations.map((session_id) => ({ session_id, job_id: id, progress }))

/** Shows only the caller's own conversations in this project. */
export const listConversations = (project: string, runner: Runner): Tool.Tool<Call | Conversations | Ledger> =>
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
      const conversations = (yield* withSpend(found.slice(0, limit))).map(rowOf)
      const more = found.length > limit
      const running = (yield* runner.running(principal, project)).flatMap(pendingOf)
      const lines = [
        ...running.map((one) => `${one.session_id}: a turn is running as ${one.job_id} (${one.progress})`),
        ...conversations.map(line),
        ...(more ? ["There are more: raise 'limit', or give 'search'."] : [])
      ]
      return {
        ...Mcp.textResult(lines.join("\n") || "No conversations found."),
        structuredContent: { conversations, more, running }
      }
    })
  })
