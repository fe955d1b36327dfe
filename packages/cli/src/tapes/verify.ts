/** `signalbox tape verify`: sends a tape's calls to the live servers, and compares the answers. */

import type * as Client from "@signalbox/core/Client"
import { placeholder, type Redaction } from "@signalbox/core/Redaction"
import { completeRounds } from "@signalbox/core/Rounds"
import * as Tape from "@signalbox/core/Tape"
import { describe, differences, Folder, ignoring, rebase, type Take } from "@signalbox/core/TapeComparison"
import type { Answer, Entry } from "@signalbox/core/TapeRecorder"
import { toObject } from "@signalbox/protocol/errorObject"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { listings } from "@signalbox/protocol/Method"
import { compose } from "@signalbox/runtime/compose"
import { connect } from "@signalbox/runtime/connect"
import { CommandError, Reported, UsageError } from "@signalbox/runtime/Failure"
import { knownSecrets } from "@signalbox/runtime/Recording"
import { asText, isObject, type JsonObject, objectOrEmpty, printJson } from "@signalbox/shared/Json"
import { admits, type Filter } from "@signalbox/store/HistoryRows"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Stream from "effect/Stream"
import * as Output from "../Output.js"
import { linesOfServer, serversOn } from "./servers.js"
import { linesOf } from "./sources.js"
import { headline } from "./timeline.js"
import { type Unattended, unattended } from "./unattended.js"

export interface Arguments {
  readonly tape: string
  readonly server: string | undefined
  readonly filter: Filter
  readonly writes: boolean
  readonly ignore: ReadonlyArray<string>
  /** Takes out of a text what need not match. */
  readonly essence: (text: string) => string
  readonly json: boolean
}

interface Finding {
  readonly status: "same" | "differs" | "skipped"
  readonly details: ReadonlyArray<string>
}

/** These set up a connection, and are no calls to repeat. */
const notRepeated = /^(server\/discover|subscriptions\/|tasks\/)/
const reading = /^(prompts\/get|resources\/read|completion\/complete)$/

const whyNot = ({ request, entry, rounds }: Take, live: Mcp.Tool | undefined, writes: boolean): string | undefined => {
  if (entry.outcome !== "ok" && entry.outcome !== "error") return `it was ${entry.outcome} when recorded`
  // An approver may have made the call harmless, and nobody is there to do so again.
  if (entry.decisions.some(({ action }) => action === "pause")) return "it needed an approval when recorded"
  const sent = printJson([request, rounds.map(({ responses }) => responses)])
  if (sent.includes(placeholder)) return "it holds a redacted value"
  if (writes || listings.has(request.method) || reading.test(request.method)) return undefined
  const isReadOnly = entry.readOnly && (live === undefined || live.annotations?.readOnlyHint === true)
  return isReadOnly ? undefined : "it is not marked read-only. --writes repeats it"
}

/** Answers each question as the recorded client did. */
const send = (client: Client.Service, { request, rounds }: Take): Effect.Effect<Answer> => {
  const answers = rounds.flatMap(({ responses }) => Object.values(responses).filter(isObject))
  const methods = new Set(rounds.flatMap(({ questions }) => Object.values(questions).map(({ method }) => method)))
  // Servers list more to clients that can do more.
  const isList = listings.has(request.method)
  const capabilities = {
    ...(isList && { roots: {} }),
    ...((isList || methods.has("elicitation/create")) && { elicitation: { form: {}, url: {} } }),
    ...((isList || methods.has("sampling/createMessage")) && { sampling: { tools: {} } })
  }
  const ask = ({ method }: Mcp.Request) => {
    const answer = answers.shift()
    return answer === undefined ? McpError.internal(`The server asked an unrecorded ${method}`) : Effect.succeed(answer)
  }
  const round = (next: Mcp.Request) => client.send(next, { capabilities, timeout: "10 minutes" })
  return Effect.match(completeRounds(request, round, ask), {
    onSuccess: (result) => ({ result }),
    onFailure: (error) => ({ error: toObject(error._tag === "McpError" ? error : McpError.internal(error.message)) })
  })
}

/** What the model said, without Signalbox's footer of ids, tokens and costs. `undefined` for any other answer. */
const consulted = ({ structuredContent, isError }: Mcp.Result): JsonObject | undefined => {
  const { answer, data, session_id: id } = objectOrEmpty(structuredContent)
  if (typeof id !== "string" || answer === undefined) return undefined
  // In a panel's answer, each member has a footer too.
  const said = asText(answer).replace(/^\S+: \d+ tokens in.*\nsession_id: .*$/gm, "")
  return { result: { isError, structuredContent: { data, answer: said } } }
}

/** Without what belongs to the connection, and with a list's items by name, since their order means nothing. */
const comparable = ({ method, server }: Entry, { result, error }: Answer): JsonObject => {
  if (result === undefined) return { error }
  const said = server === undefined ? consulted(result) : undefined
  if (said !== undefined) return said
  const { _meta, resultType: _, ttlMs: __, cacheScope: ___, ...rest } = result
  const listing = listings.get(method)
  const items = listing && rest[listing.items]
  if (listing === undefined || !Array.isArray(items)) return { result: rest }
  return { [listing.items]: Object.fromEntries(items.filter(isObject).map((item) => [item[listing.key], item])) }
}

const compare = (
  { request: { method, params }, entry }: Take,
  live: Answer,
  redaction: Redaction,
  flags: Arguments
): Finding => {
  const { answer } = redaction.value({ params, answer: live })
  // A tape may show what would be redacted today.
  const { recorded } = redaction.value({ params, recorded: { result: entry.result, error: entry.error } })
  // A new item in a list breaks no client.
  const found = differences(
    comparable(entry, recorded),
    comparable(entry, answer),
    ignoring(flags.ignore),
    flags.essence
  ).filter((each) => !(listings.has(method) && each.path.length === 2 && each.recorded === undefined))
  return { status: found.length === 0 ? "same" : "differs", details: describe(found) }
}

const skipped = (why: string): Finding => ({ status: "skipped", details: [`  ${why}`] })

/** A nightly job must not pass because its filter or its server has changed under it. */
const NOTHING_COMPARED =
  "Nothing was compared, so nothing is verified. Widen --where, or see why each call was skipped."

const verifyAll = Effect.fnUntraced(function* (
  lines: Stream.Stream<Tape.Line, Tape.TapeError>,
  { unlessPaused }: Unattended,
  flags: Arguments
) {
  const [client, redaction] = [yield* connect, yield* knownSecrets]
  const listed = Either.getOrElse(yield* unlessPaused(client.listTools), () => [])
  const tools = new Map(listed.map((tool) => [tool.name, tool]))
  const check = (take: Take) =>
    Effect.map(
      unlessPaused(send(client, take)),
      Either.match({
        onLeft: (rule) => skipped(`rule '${rule}' pauses it, and nobody is there to approve`),
        onRight: (live) => compare(take, live, redaction, flags)
      })
    )
  const [folder, counts, report] = [new Folder(), { same: 0, differs: 0, skipped: 0 }, [] as Array<unknown>]
  let root = process.cwd()
  const visit = Effect.fnUntraced(function* (line: Tape.Line) {
    if (line._tag === "Header") root = line.root ?? process.cwd()
    const recorded = line._tag === "Entry" ? folder.add(line.entry) : undefined
    if (recorded === undefined || notRepeated.test(recorded.request.method) || !admits(flags.filter, recorded.entry))
      return
    const take = rebase(recorded, root, process.cwd())
    const why = whyNot(take, tools.get(take.entry.tool ?? ""), flags.writes)
    const { status, details } = why === undefined ? yield* check(take) : skipped(why)
    const { frame, server, method, tool } = take.entry
    counts[status]++
    if (flags.json)
      report.push({ line: frame, server, method, tool, status, details: details.map((text) => text.trim()) })
    else yield* Output.print([`${status.padEnd(8)} line ${frame}: ${headline(take.entry)}`, ...details].join("\n"))
  })
  yield* Stream.runForEach(lines, visit)
  const summary = `${counts.same} same, ${counts.differs} different, ${counts.skipped} skipped.`
  yield* flags.json ? Output.json(report) : Output.print(summary)
  if (counts.differs > 0) return yield* new Reported()
  if (counts.same === 0) return yield* new CommandError({ message: NOTHING_COMPARED })
}, Effect.scoped)

/** The whole tape is read first, so that a damaged one starts no server and repeats no call. */
export const verify = Effect.fnUntraced(function* (flags: Arguments) {
  const { listers } = yield* serversOn(Tape.entries(linesOf(flags.tape)))
  if (flags.server === undefined && flags.filter.where === undefined && listers.size > 1) {
    const wrapped = [...listers].filter((name) => name !== undefined).join(", ")
    return yield* new UsageError({
      message: `${flags.tape} holds servers that ran apart: ${wrapped}. Verify each with --server NAME -- COMMAND, or choose calls with --where.`
    })
  }
  const [lines, pauses] = [yield* linesOfServer(flags.tape, flags.server), yield* unattended]
  yield* Effect.provide(verifyAll(lines, pauses, flags), compose(pauses.services))
})
