/** Sends a tape's calls to a live server, and compares the answers. */
import { toObject } from "@signalbox/protocol/errorObject"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { listings } from "@signalbox/protocol/Method"
import { asText, isObject, type JsonObject, objectOrEmpty, printJson } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import type * as Client from "./Client.js"
import { completeRounds } from "./internal/Rounds.js"
import { noticeKey } from "./internal/results/Delivery.js"
import type { Line } from "./internal/tape/decode.js"
import { type Difference, describe, differences, ignoring } from "./internal/tape/difference.js"
import { Assembler, isBuiltin, type Recording, rebase } from "./internal/tape/recordings.js"
import * as Redaction from "./Redaction.js"
import type { Answer, Entry } from "./TapeRecorder.js"

export interface VerifyOptions {
  /** Fields of the answers that need not match, each the end of a path such as `rows.*.id`. */
  readonly ignore?: ReadonlyArray<string> | undefined
  /** Is applied to every text on both sides before they are compared, to take out a time, say. */
  readonly normalise?: ((text: string) => string) | undefined
  /** Chooses the calls. By default all are. */
  readonly where?: ((entry: Entry) => boolean) | undefined
  /** Also repeats the tools that the tape or the server does not mark read-only. */
  readonly writes?: boolean | undefined
  /** The folder that the server works in. Paths under the folder of the recording are moved there. */
  readonly root?: string | undefined
  /** Is applied to both sides. By default it knows no secret, and goes by keys and shapes alone. */
  readonly redaction?: Redaction.Redaction | undefined
  /** @internal Is raced against each request, and gives the name of a rule that has paused it. */
  readonly whenPaused?: Effect.Effect<string> | undefined
}

/** What became of one recorded call. */
export interface Finding {
  readonly status: "same" | "differs" | "skipped"
  /** The call as the tape has it. Its `frame` is its line. */
  readonly entry: Entry
  /** Why it was skipped. */
  readonly reason?: "DidNotRun" | "NeedsApproval" | "Redacted" | "NotReadOnly" | undefined
  readonly differences: ReadonlyArray<Difference>
  /** The reason, or the first ten differences, in words. */
  readonly details: ReadonlyArray<string>
}

type Sender = Pick<Client.Service, "send" | "listTools">

/** These set up a connection, and are no calls to repeat. */
const notRepeated = /^(server\/discover|subscriptions\/|tasks\/)/
const reading = /^(prompts\/get|resources\/read|completion\/complete)$/

const skipped = (entry: Entry, reason: Finding["reason"], words: string): Finding => ({
  status: "skipped",
  entry,
  reason,
  differences: [],
  details: [words]
})

/** The Finding for a call that must not be sent again, if this is one. `live` is its tool as the server lists it. */
const refusal = ({ request, entry, rounds }: Recording, live: Mcp.Tool | undefined, writes = false) => {
  if (entry.outcome !== "ok" && entry.outcome !== "error") {
    return skipped(entry, "DidNotRun", `it was ${entry.outcome} when recorded`)
  }
  if (isBuiltin(entry)) {
    return skipped(entry, "DidNotRun", "it is an agent's own tool, which no server ran")
  }
  // An approver may have made the call harmless, and nobody is there to do so again.
  if (entry.decisions.some(({ action }) => action === "pause")) {
    return skipped(entry, "NeedsApproval", "it needed an approval when recorded")
  }
  const sent = printJson([request, rounds.map(({ responses }) => responses)])
  if (sent.includes(Redaction.placeholder)) return skipped(entry, "Redacted", "it holds a redacted value")
  if (writes || listings.has(request.method) || reading.test(request.method)) return undefined
  const isReadOnly = entry.readOnly && (live === undefined || live.annotations?.readOnlyHint === true)
  return isReadOnly ? undefined : skipped(entry, "NotReadOnly", "it is not marked read-only")
}

/** Answers each question as the recorded client did. */
const send = (client: Sender, { request, rounds }: Recording): Effect.Effect<Answer> => {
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
  const round = (next: Mcp.Request) => client.send(next, { capabilities, onRequest: ask, timeout: "10 minutes" })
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

/** The member for notices is added as an answer leaves, after it was recorded. */
const isNoticeMember = ({ path, actual, recorded }: Difference): boolean => {
  const isOnlyMember = path.at(-1) === "properties" && Object.keys(objectOrEmpty(actual)).join() === noticeKey
  return recorded === undefined && (path.at(-1) === noticeKey || isOnlyMember)
}

const compare = (
  { request, entry }: Recording,
  live: Answer,
  redaction: Redaction.Redaction,
  options: VerifyOptions
): Finding => {
  const { method, params } = request
  const { answer } = redaction.value({ params, answer: live })
  // A tape may show what would be redacted today.
  const { recorded } = redaction.value({ params, recorded: { result: entry.result, error: entry.error } })
  const ignores = ignoring(options.ignore ?? [])
  const all = differences(comparable(entry, recorded), comparable(entry, answer), ignores, options.normalise)
  // A new item in a list breaks no client.
  const isNewItem = (each: Difference) => listings.has(method) && each.path.length === 2 && each.recorded === undefined
  const found = all.filter((each) => !isNewItem(each) && !isNoticeMember(each))
  const details = describe(found).map((line) => line.trim())
  return { status: found.length === 0 ? "same" : "differs", entry, differences: found, details }
}

/** `verify` as a Stream, for a tape that is too long to keep. A call is sent when its Finding is pulled. */
export const verifyEach = <E, R>(
  tape: Stream.Stream<Line, E, R>,
  client: Sender,
  options: VerifyOptions = {}
): Stream.Stream<Finding, E | Client.Failure, R> =>
  Stream.unwrap(
    Effect.gen(function* () {
      const { root, where, whenPaused = Effect.never, redaction = Redaction.make() } = options
      const unlessPaused = <A, E2>(work: Effect.Effect<A, E2>): Effect.Effect<Either.Either<A, string>, E2> =>
        Effect.raceFirst(Effect.map(whenPaused, Either.left), Effect.map(work, Either.right))

      const hasNoTools = (error: Client.Failure) =>
        error._tag === "McpError" && error.code === McpError.Code.MethodNotFound
      const listed = yield* unlessPaused(Effect.catchIf(client.listTools, hasNoTools, () => Effect.succeed([])))
      const tools = new Map(Either.getOrElse(listed, () => []).map((tool) => [tool.name, tool]))

      const assembler = new Assembler()
      let recordedRoot: string | undefined
      const toRecording = (line: Line): Option.Option<Recording> => {
        if (line._tag === "Header") recordedRoot = line.root
        const recording = line._tag === "Entry" ? assembler.add(line.entry) : undefined
        if (recording === undefined || notRepeated.test(recording.request.method)) return Option.none()
        if (where?.(recording.entry) === false) return Option.none()
        return Option.some(root && recordedRoot ? rebase(recording, recordedRoot, root) : recording)
      }

      const check = Effect.fnUntraced(function* (recording: Recording) {
        const refused = refusal(recording, tools.get(recording.entry.tool ?? ""), options.writes)
        if (refused !== undefined) return refused
        const live = yield* unlessPaused(send(client, recording))
        if (Either.isRight(live)) return compare(recording, live.right, redaction, options)
        return skipped(
          recording.entry,
          "NeedsApproval",
          `rule '${live.left}' pauses it, and nobody is there to approve`
        )
      })

      return Stream.mapEffect(Stream.filterMap(tape, toRecording), check)
    })
  )

export interface Report {
  /** Nothing differs, and something was compared. */
  readonly passed: boolean
  readonly same: ReadonlyArray<Finding>
  readonly differs: ReadonlyArray<Finding>
  readonly skipped: ReadonlyArray<Finding>
}

/**
 * Sends a tape's calls through the Client, in order, and reports how the answers differ from the recorded ones.
 *
 * @example
 * import { Effect } from "effect"
 * import { Client, Tape } from "signalbox/core"
 * import { TapeFile } from "signalbox/node"
 *
 * const passed = Effect.gen(function* () {
 *   const report = yield* Tape.verify(TapeFile.read("weather.jsonl"), yield* Client.Client, { ignore: ["requestId"] })
 *   return report.passed
 * })
 */
export const verify = <E, R>(
  tape: Stream.Stream<Line, E, R>,
  client: Sender,
  options?: VerifyOptions
): Effect.Effect<Report, E | Client.Failure, R> =>
  Effect.map(Stream.runCollect(verifyEach(tape, client, options)), (findings) => {
    const having = (wanted: Finding["status"]) => [...findings].filter(({ status }) => status === wanted)
    const same = having("same")
    const differs = having("differs")
    return { passed: same.length > 0 && differs.length === 0, same, differs, skipped: having("skipped") }
  })
