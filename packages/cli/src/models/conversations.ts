import * as Args from "@effect/cli/Args"
import * as Command from "@effect/cli/Command"
import { dollars, sum } from "@signalbox/models/Accounting"
import { Conversations, type Filter, type Summary } from "@signalbox/models/Conversations"
import { Jobs } from "@signalbox/models/Jobs"
import { Ledger } from "@signalbox/models/Ledger"
import { listIn, transcript, withSpend } from "@signalbox/models/Reports"
import { CommandError } from "@signalbox/runtime/Failure"
import { place as here, layerRecords } from "@signalbox/runtime/Models"
import * as Store from "@signalbox/runtime/Store"
import { didYouMean } from "@signalbox/shared/Suggest"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Flags from "../Flags.js"
import * as Output from "../Output.js"

const place = {
  ...Flags.source,
  all: Flags.toggle("all", "Look in every project, not only this one"),
  project: Flags.text("project", "NAME", "Look in this project. Default: that of a server started here"),
  principal: Flags.principal("Only the conversations of this principal")
}
const scope = { ...place, json: Flags.json }
type Scope = Command.Command.ParseConfig<typeof scope>

const id = Args.text({ name: "id" }).pipe(Args.withDescription("The conversation's session_id"))

const withStore =
  (flags: Scope) =>
  <A, E, R>(effect: Effect.Effect<A, E, R>) =>
    effect.pipe(
      Effect.provide(Layer.provide(layerRecords, Store.layer)),
      Flags.withSettings(flags, ["auth", "models", "store"])
    )

/** The conversations that the flags choose, and the name of their project unless that is any. */
const choose = Effect.fnUntraced(function* (flags: Scope, only: Pick<Filter, "id" | "search"> = {}) {
  const filter = { ...only, principal: flags.principal }
  if (flags.all && flags.project === undefined) {
    return { project: undefined, found: yield* withSpend(yield* (yield* Conversations).list(filter)) }
  }
  const where = flags.project === undefined ? yield* here : { project: flags.project }
  return { project: where.project, found: yield* withSpend(yield* listIn(where, filter)) }
})

const printable = (summary: Summary) => ({
  ...summary,
  createdAt: Output.isoTime(summary.createdAt),
  updatedAt: Output.isoTime(summary.updatedAt)
})

const printList = (flags: Scope, search?: string) =>
  Effect.gen(function* () {
    const { found, project } = yield* choose(flags, { search })
    const shared = new Set(found.map(({ principal }) => principal)).size > 1
    yield* Output.list(found.map(printable), {
      json: flags.json,
      empty: `No conversations found${project === undefined ? "." : ` in ${project}. Try --all.`}`,
      columns: {
        id: (row) => row.id,
        ...(found.some((one) => one.project !== project) && { project: (row) => row.project }),
        ...(shared && { principal: (row) => row.principal }),
        model: (row) => row.model,
        turns: (row) => row.turns,
        spent: (row) => dollars(row.cost),
        updated: (row) => `${row.updatedAt.slice(0, 16)}Z`,
        title: (row) => row.title
      }
    })
    const spent = sum(found.map(({ cost }) => cost))
    if (!flags.json && found.length > 0) yield* Output.note(`Spent in all: ${dollars(spent)}`)
  }).pipe(withStore(flags))

/** An id is unique only within a project and a principal, and a guess could delete somebody else's work. */
const findOne = Effect.fnUntraced(function* (flags: Scope & { readonly id: string }) {
  const conversations = yield* Conversations
  const { found, project } = yield* choose(flags, { id: flags.id })
  const [first, ...others] = found
  if (first !== undefined && others.length === 0) return first
  const places = (all: ReadonlyArray<Summary>) =>
    all.map((one) => `\n  --project ${one.project} --principal ${one.principal}`).join("")
  if (first !== undefined) {
    return yield* new CommandError({
      message: `Several conversations are named '${flags.id}'. Add one of:${places([first, ...others])}`
    })
  }
  const elsewhere = yield* conversations.list({ id: flags.id })
  const hint =
    elsewhere.length > 0
      ? ` There is one elsewhere. Add:${places(elsewhere)}`
      : didYouMean(
          flags.id,
          (yield* choose(flags)).found.map((one) => one.id)
        )
  return yield* new CommandError({
    message: `No conversation '${flags.id}' in ${project ?? "any project"}.${hint}`
  })
})

const printOne = (flags: Scope & { readonly id: string }, json: boolean) =>
  Effect.gen(function* () {
    const summary = yield* findOne(flags)
    const turns = yield* (yield* Conversations).read(summary)
    yield* json ? Output.json({ version: 1, ...printable(summary), turns }) : Output.print(transcript(summary, turns))
  }).pipe(withStore(flags))

const deleteOne = (flags: Scope & { readonly id: string }) =>
  Effect.gen(function* () {
    const summary = yield* findOne(flags)
    yield* (yield* Jobs).forget(summary)
    yield* (yield* Conversations).remove(summary)
    yield* (yield* Ledger).disown(summary)
    yield* Output.print(`Deleted '${summary.id}'.`)
  }).pipe(withStore(flags))

const group = Command.make("conversations", scope, (flags) => printList(flags))

/** An option counts whether it stands before the subcommand or after it. */
const inheriting =
  <Own extends object, E>(handler: (flags: Scope & Own) => Effect.Effect<void, E>) =>
  (own: Own) =>
    Effect.flatMap(group, (outer) => {
      const given = Object.entries(own).filter(([, value]) => value !== undefined && value !== false)
      return handler({ ...own, ...outer, ...Object.fromEntries(given) })
    })

const words = Args.text({ name: "word" }).pipe(
  Args.withDescription("Must be, in some form, in a question, its answer or its files' names"),
  Args.atLeast(1)
)

const list = Command.make(
  "list",
  scope,
  inheriting((flags) => printList(flags))
).pipe(Command.withDescription("List this project's conversations with their spend, latest first"))

const search = Command.make(
  "search",
  { ...scope, words },
  inheriting((flags) => printList(flags, flags.words.join(" ")))
).pipe(Command.withDescription("List the conversations in which one turn has all the words"))

const show = Command.make(
  "show",
  { ...scope, id },
  inheriting((flags) => printOne(flags, flags.json))
).pipe(Command.withDescription("Print a conversation's questions, answers and spend as Markdown"))

const exportOne = Command.make(
  "export",
  { ...place, id },
  inheriting((flags) => printOne(flags, true))
).pipe(Command.withDescription("Print all of a conversation as JSON, with its files and tool calls"))

const remove = Command.make(
  "delete",
  { ...place, id },
  inheriting((flags) => deleteOne(flags))
).pipe(Command.withDescription("Delete a conversation"))

export const conversations = group.pipe(
  Command.withDescription("List, search, show, export or delete conversations with models"),
  Command.withSubcommands([list, search, show, exportOne, remove])
)
