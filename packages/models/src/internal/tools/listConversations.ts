import { Call } from "@signalbox/core/Call"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Tool from "@signalbox/core/Tool"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as Meta from "@signalbox/protocol/Meta"
import { didYouMean } from "@signalbox/shared/Suggest"
import { counted } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { dollars } from "../../Accounting.js"
import { Conversations, type Summary } from "../../Conversations.js"
import { Ledger } from "../../Ledger.js"
import type { Runner, Seen } from "../jobs/Runner.js"
import { paged } from "../jobs/report.js"
import { type Place, reachable } from "../project.js"
import { type Found, recall } from "../recall.js"
import { transcript } from "../transcript.js"

/** Each with all that was spent on it, which is more than its turns show if some failed. */
export const withSpend = (
  summaries: ReadonlyArray<Summary>
): Effect.Effect<ReadonlyArray<Summary>, StoreError, Ledger> =>
  Effect.map(
    Effect.flatMap(Ledger, (ledger) => ledger.spentOn(summaries)),
    // A conversation can outlive the ledger's oldest entries.
    (spent) => summaries.map((summary, index) => ({ ...summary, cost: Math.max(summary.cost, spent[index] ?? 0) }))
  )

const rowOf = ({ excerpt, missing, summary: { id, title, model, turns, cost, updatedAt }, turn }: Found) => ({
  session_id: id,
  title,
  model,
  turns,
  cost,
  updated: new Date(updatedAt).toISOString(),
  ...(excerpt !== undefined && { turn, excerpt }),
  ...(missing.length > 0 && { missing })
})

const linesOf = (row: ReturnType<typeof rowOf>): ReadonlyArray<string> => [
  `${row.session_id}: ${JSON.stringify(row.title)} (${row.model}, ${counted(row.turns, "turn")}, ${dollars(row.cost)}, ${row.updated})`,
  ...(row.excerpt === undefined ? [] : [`  Turn ${row.turn}. ${row.excerpt}`]),
  ...(row.missing === undefined ? [] : [`  Not in it: ${row.missing.join(", ")}`])
]

/** A turn joins its conversation only once it is answered, and its caller may have lost the handle. */
const pendingOf = ({ conversations, id, progress }: Seen) =>
  conversations.map((session_id) => ({ session_id, job_id: id, progress }))

const READ_ON = "To read one for free, call this tool with its session_id."

const list = Effect.fnUntraced(function* (place: Place, runner: Runner, search: string, limit: number) {
  const { principal } = (yield* Call).caller
  const all = yield* reachable(place, principal)
  const isSearch = search.trim() !== ""
  const found = isSearch ? yield* recall(all, search, limit + 1) : all.map((summary) => ({ summary, missing: [] }))
  const shown: ReadonlyArray<Found> = found.slice(0, limit)
  const summaries = yield* withSpend(shown.map(({ summary }) => summary))
  const conversations = shown.map((one, index) => rowOf({ ...one, summary: summaries[index] ?? one.summary }))
  const more = found.length > limit
  const running = (yield* runner.running(principal, place)).flatMap(pendingOf)
  const next = isSearch && conversations.length > 0 ? READ_ON : undefined
  const lines = [
    ...running.map((one) => `${one.session_id}: a turn is running as ${one.job_id} (${one.progress})`),
    ...conversations.flatMap(linesOf),
    ...(more ? ["There are more: raise 'limit', or give 'search'."] : []),
    ...(next ? [next] : [])
  ]
  return {
    ...Mcp.textResult(lines.join("\n") || "No conversations found."),
    structuredContent: { conversations, more, running, ...(next && { next }) }
  }
})

/** The id of a panel stands for its members' conversations, after the chat that it started from. */
const read = Effect.fnUntraced(function* (place: Place, id: string, page: number, pageTokens: number) {
  const conversations = yield* Conversations
  const all = yield* reachable(place, (yield* Call).caller.principal)
  const members = all.filter((one) => one.id.startsWith(`${id}/`)).sort((a, b) => a.createdAt - b.createdAt)
  const chosen = yield* withSpend([...all.filter((one) => one.id === id), ...members])
  if (chosen.length === 0) {
    const ids = all.map((one) => one.id)
    return Mcp.toolError(`There is no conversation '${id}' in this project.${didYouMean(id, ids)}`)
  }

  const parts = yield* Effect.forEach(chosen, (one) =>
    Effect.map(conversations.read(one), (turns) => transcript(one, turns))
  )
  const { pages } = paged({ answer: parts.join("\n\n"), failed: false, footer: [], fields: {} }, pageTokens)
  const text = pages[page - 1]
  if (text === undefined) return Mcp.toolError(`There is no page ${page}: the conversation has ${pages.length}.`)
  const args = JSON.stringify({ session_id: id, page: page + 1 })
  const next = page < pages.length ? `It goes on: call this tool with ${args}.` : undefined
  const footer = pages.length > 1 ? `\n\n---\nPage ${page} of ${pages.length}. ${next ?? ""}`.trimEnd() : ""
  return {
    ...Mcp.textResult(text + footer),
    structuredContent: { session_id: id, transcript: text, page, pages: pages.length, ...(next && { next }) },
    _meta: { [Meta.sameForms]: true }
  }
})

const Short = Schema.String.pipe(Schema.filter((text) => text.length <= 200 || "must be at most 200 characters"))

/** Shows only the caller's own conversations in this project. */
export const listConversations = (
  place: Place,
  runner: Runner,
  pageTokens = 10_000
): Tool.Tool<Call | Conversations | Ledger> =>
  Tool.make({
    name: "list_conversations",
    description: "List or search this project's conversations, or read one by session_id. Free.",
    annotations: { readOnlyHint: true },
    parameters: Schema.Struct({
      search: Schema.optional(Schema.String.pipe(Schema.maxLength(200, { description: "Words or file names" }))),
      limit: Schema.optional(Schema.Int.pipe(Schema.between(1, 200, { description: "Default 20" }))),
      session_id: Schema.optional(Short),
      page: Schema.optional(Schema.Int.pipe(Schema.greaterThanOrEqualTo(1, { description: "Default 1" })))
    }),
    run: Effect.fnUntraced(function* ({ limit = 20, page = 1, search = "", session_id }) {
      if (session_id) return yield* read(place, session_id, page, pageTokens)
      if (page > 1) return Mcp.toolError("Only a conversation has pages. Give its session_id, or raise 'limit'.")
      return yield* list(place, runner, search, limit)
    })
  })
