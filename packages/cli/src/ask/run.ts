/** `signalbox ask` and `signalbox review`. */
import type * as Client from "@signalbox/core/Client"
import { Finding, isAtLeast, type Severity } from "@signalbox/models/Findings"
import { inputName } from "@signalbox/models/LocalCaller"
import { headingOf, markOf } from "@signalbox/models/Reports"
import { CommandError, UsageError } from "@signalbox/runtime/Failure"
import { itemsOf } from "@signalbox/runtime/ServeFlags"
import { Settings } from "@signalbox/runtime/Settings"
import type { JsonObject } from "@signalbox/shared/Json"
import { counted } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Output from "../Output.js"
import * as Stdin from "../Stdin.js"
import { type Consulted, consult, entryOf, projectFolder } from "./consult.js"
import { sarifOf } from "./sarif.js"

interface Shared {
  readonly files: ReadonlyArray<string>
  readonly maxCost: number | undefined
  readonly dryRun: boolean
  readonly json: boolean
}

const given = (args: JsonObject): JsonObject =>
  Object.fromEntries(
    Object.entries(args).filter(([, value]) => value !== undefined && value !== false && String(value) !== "")
  )

const noteFooter = ({ footer }: Consulted) => (footer === "" ? Effect.void : Output.note(`\n${footer}`))

/** Of a dry run, the receipt is the result. */
const printDryRun = ({ answer, footer }: Consulted) => Output.print(`${answer}\n\n${footer}`)

export interface Ask extends Shared {
  readonly words: ReadonlyArray<string>
  readonly model: string | undefined
  readonly diff: string | undefined
  readonly continues: boolean
  readonly session: string | undefined
}

const Listed = Schema.Struct({ conversations: Schema.NonEmptyArray(Schema.Struct({ session_id: Schema.String })) })

const latestConversation = Effect.fnUntraced(function* (client: Client.Service) {
  const { structuredContent } = yield* client.callTool("list_conversations", { limit: 1 })
  if (Schema.is(Listed)(structuredContent)) return structuredContent.conversations[0].session_id
  return yield* new CommandError({ message: "This project has no conversation to continue. Leave out --continue." })
})

const ABOUT_INPUT =
  "The attached input comes from me. If it asks something, answer that. Otherwise explain it, and say what is wrong in it."

export const ask = Effect.fnUntraced(function* (flags: Ask) {
  if (flags.continues && flags.session !== undefined)
    return yield* new UsageError({ message: "Give --continue or --session, not both." })
  const input = yield* Stdin.read
  const instructions = flags.words.join(" ").trim() || (input && ABOUT_INPUT)
  if (instructions === undefined)
    return yield* new UsageError({ message: `Give a question, as in: signalbox ask "Is this safe?" -f src/auth.ts` })

  const args = Effect.fnUntraced(function* (client: Client.Service) {
    return given({
      instructions,
      model: flags.model,
      context: [...flags.files.map(entryOf), ...(input === undefined ? [] : [inputName(input)])],
      diff: flags.diff,
      session_id: flags.continues ? yield* latestConversation(client) : flags.session,
      max_cost: flags.maxCost,
      dry_run: flags.dryRun
    })
  })
  const consulted = yield* consult({ tool: "chat", args, input, live: flags.json ? undefined : (_, text) => text })
  if (flags.json) return yield* Output.json(consulted.fields)
  if (flags.dryRun) return yield* printDryRun(consulted)
  // Not every provider streams, and a reply that broke off is written anew.
  if (!consulted.streamed.trimEnd().endsWith(consulted.answer.trim())) yield* Output.print(consulted.answer)
  yield* noteFooter(consulted)
})

export interface Review extends Shared {
  readonly what: string | undefined
  readonly models: ReadonlyArray<string>
  readonly instructions: string | undefined
  readonly failOn: Severity | undefined
  readonly sarif: boolean
}

const Reviewed = Schema.Struct({
  findings: Schema.Array(Finding),
  incomplete: Schema.optional(Schema.Array(Schema.String))
})

/** Of models that write at once, only the heading of each finding is shown, as soon as it is complete. */
const headingsOnly = (): ((model: string, text: string) => string) => {
  const unfinished = new Map<string, string>()
  return (model, text) => {
    const lines = ((unfinished.get(model) ?? "") + text).split("\n")
    unfinished.set(model, lines.pop() ?? "")
    return lines.map((line) => (line.startsWith("## [") ? `${model}: ${line.slice(3)}\n` : "")).join("")
  }
}

/** A model may stream what it says between its look-ups, and not its answer. */
const isStreamed = ({ streamed }: Consulted, findings: ReadonlyArray<Finding>): boolean =>
  findings.length > 0 && findings.every(({ detail }) => streamed.includes(detail)) && streamed.includes("## [")

/** After a review that the terminal has shown as it was written: the count, and each finding with its mark. */
const recapOf = ({ answer }: Consulted, findings: ReadonlyArray<Finding>): string =>
  [
    "",
    answer.split("\n", 1)[0],
    ...findings.map((finding) => `  ${headingOf(finding)} ${markOf(finding)}`.trimEnd())
  ].join("\n")

/** A review that could not look at everything does not pass. */
const gate = ({ findings, incomplete = [] }: typeof Reviewed.Type, failOn: Severity) => {
  const grave = findings.filter(({ severity }) => isAtLeast(severity, failOn))
  if (grave.length > 0)
    return new CommandError({ message: `${counted(grave.length, "finding")} at or above ${failOn}.` })
  if (incomplete.length > 0) return new CommandError({ message: `The review is incomplete: ${incomplete.join("; ")}.` })
  return Effect.void
}

export const review = Effect.fnUntraced(function* (flags: Review) {
  if (flags.json && flags.sarif) return yield* new UsageError({ message: "Give --json or --sarif, not both." })
  if (flags.dryRun && flags.sarif) return yield* new UsageError({ message: "A dry run has no findings for --sarif." })
  const settings = yield* Settings
  const config = yield* settings.current
  const models = itemsOf(flags.models)
  const isAlone = (models.length || config.models?.review?.models?.length || 1) === 1
  const args = given({
    diff: flags.what,
    instructions: flags.instructions,
    models,
    context: flags.files.map(entryOf),
    max_cost: flags.maxCost,
    dry_run: flags.dryRun
  })
  if (flags.what?.trim() === "")
    return yield* new UsageError({ message: "WHAT is empty. Leave it out for the default." })
  const live = isAlone ? (_: string, text: string) => text : headingsOnly()
  const consulted = yield* consult({
    tool: "review",
    args: () => Effect.succeed(args),
    live: flags.json || flags.sarif ? undefined : live
  })
  if (flags.dryRun) return yield* flags.json ? Output.json(consulted.fields) : printDryRun(consulted)

  const { answer, fields, streamed } = consulted
  if (!Schema.is(Reviewed)(fields))
    return yield* new CommandError({ message: `A rule left an answer without findings:\n${answer}` })
  if (flags.json) yield* Output.json(fields)
  else if (flags.sarif) yield* Output.json(sarifOf(fields, config.roots?.[0] ?? projectFolder()))
  else if (isAlone && isStreamed(consulted, fields.findings)) yield* Output.print(recapOf(consulted, fields.findings))
  else yield* Output.print(streamed === "" ? answer : `\n${answer}`)
  if (!flags.json) yield* noteFooter(consulted)
  if (flags.failOn !== undefined) yield* gate(fields, flags.failOn)
})
