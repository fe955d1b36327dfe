import { realpathSync } from "node:fs"
import * as Args from "@effect/cli/Args"
import * as Command from "@effect/cli/Command"
import * as Options from "@effect/cli/Options"
import { type Decision, type Pause, PauseController } from "@signalbox/core/PauseController"
import { approver } from "@signalbox/node/approver"
import { CommandError, UsageError } from "@signalbox/runtime/Failure"
import type { Source } from "@signalbox/runtime/Settings"
import { storeNamedIn } from "@signalbox/runtime/Store"
import { isDeeperThan, isObject, type JsonObject, parseJson, printJson } from "@signalbox/shared/Json"
import { didYouMean } from "@signalbox/shared/Suggest"
import * as SqlPauseController from "@signalbox/store/SqlPauseController"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import * as Flags from "../Flags.js"
import * as Output from "../Output.js"
import { printAsJson } from "../StreamOutput.js"

const maxDepth = 64

const { json, source } = Flags
const id = Args.text({ name: "id" }).pipe(Args.withDescription("The pause, as `pauses list` names it"))

const withPauses = <A, E>(from: Source, use: (pauses: PauseController["Type"]) => Effect.Effect<A, E>) =>
  Effect.provide(Effect.flatMap(PauseController, use), Layer.provide(SqlPauseController.layer, storeNamedIn(from)))

const printable = ({ id, status, rule, tool, args, message, decision, frame: _, ...rest }: Pause) => {
  const { _tag, ...details } = decision ?? {}
  return {
    ...{ id, status, rule, tool: tool ?? null, args, ...rest, ...message },
    ...{
      createdAt: Output.isoTime(rest.createdAt),
      expiresAt: Output.isoTime(rest.expiresAt),
      endedAt: Output.isoTime(rest.endedAt)
    },
    decision: _tag && { action: _tag.toLowerCase(), ...details }
  }
}

type Row = ReturnType<typeof printable>

const naming = (rows: ReadonlyArray<Row>): Output.Columns<Row> => ({
  id: (row) => row.id,
  rule: (row) => row.rule,
  server: (row) => row.server,
  call: (row) => `${row.tool ?? row.method}${row.phase === "response" ? " (response)" : ""}`,
  ...Output.principalColumn(rows)
})

const waitingColumns: Output.Columns<Row> = {
  reason: (row) => row.reason && Output.visible(row.reason),
  expires: (row) => row.expiresAt,
  args: (row) => Output.visible(printJson(row.tool === null ? row.params : row.args))
}

const endedColumns: Output.Columns<Row> = {
  status: (row) => row.status,
  by: (row) => row.decidedBy,
  at: (row) => row.endedAt,
  decision: (row) => row.decision && printJson(row.decision)
}

const principal = Flags.principal("Only the pauses of this principal")

/** Two servers that share a name can be far apart. */
const whereOf = ({ server, target, project }: Pick<Pause, "server" | "target" | "project">): string =>
  Output.visible(
    Output.oneLine(
      [project && `Project ${project}.`, target && `Server '${server}' is ${target}.`].filter(Boolean).join(" ")
    )
  )

const printTable = Effect.fnUntraced(function* (
  found: ReadonlyArray<Pause>,
  columns: Output.Columns<Row>,
  empty: string
) {
  const rows = found.map(printable)
  const here = realpathSync(process.cwd())
  const isElsewhere = rows.some(({ project = here }) => project !== here)
  const project: Output.Columns<Row> = isElsewhere
    ? { project: (row) => row.project && Output.visible(row.project) }
    : {}
  yield* Output.list(rows, { json: false, columns: { ...naming(rows), ...project, ...columns }, empty })
  const waiting = rows.filter(({ status, target }) => status === "waiting" && target !== undefined)
  for (const [where, sharing] of Object.entries(Arr.groupBy(waiting, whereOf))) {
    yield* Output.note(`${sharing.map(({ id }) => id).join(", ")}: ${where}`)
  }
})

/** A JSON array of whole pauses. Each may take megabytes, so they are read and printed one at a time. */
const printWhole = (pauses: PauseController["Type"], found: ReadonlyArray<Pause>) =>
  Stream.fromIterable(found).pipe(
    Stream.mapConcatEffect(({ id, status }) =>
      Effect.map(pauses.get(id), (pause) =>
        pause === undefined || (status === "waiting" && pause.status !== status) ? [] : [printable(pause)]
      )
    ),
    printAsJson
  )

const list = Command.make("list", { ...source, json, principal }, (flags) =>
  withPauses(flags, (pauses) =>
    Effect.flatMap(pauses.waiting({ ...flags, brief: true }), (found) =>
      flags.json ? printWhole(pauses, found) : printTable(found, waitingColumns, "Nothing is waiting.")
    )
  )
).pipe(Command.withDescription("List the messages that wait for a decision"))

const log = Command.make("log", { ...source, json, principal, limit: Flags.limit(100) }, (flags) =>
  withPauses(flags, (pauses) =>
    Effect.flatMap(pauses.ended({ ...flags, brief: true }), (found) =>
      flags.json ? printWhole(pauses, found) : printTable(found, endedColumns, "No pause has ended yet.")
    )
  )
).pipe(Command.withDescription("List the pauses that have ended: who decided, when, and what changed"))

/** A tool's name and arguments have fields of their own. */
const otherParams = ({ tool, params }: Row): JsonObject | undefined => {
  if (tool === null) return params
  const { name: _, arguments: __, ...others } = params
  return Object.keys(others).length > 0 ? others : undefined
}

/** A line for each field. Arguments and results are laid out as JSON, so that no text in them can pass for a field. */
const inFull = (row: Row): string =>
  Object.entries({ ...row, params: otherParams(row) })
    .filter(([, value]) => value !== undefined && value !== null)
    .filter(([name]) => !name.endsWith("Schema"))
    .map(([name, value]) => `${name}: ${typeof value === "string" ? Output.oneLine(value) : printJson(value, 2)}`)
    .join("\n")

/** The start of an id is not taken for it, so that a slip cannot decide another pause. */
const find = Effect.fnUntraced(function* (pauses: PauseController["Type"], id: string) {
  const pause = yield* pauses.get(id)
  if (pause !== undefined) return pause
  const ids = (yield* pauses.waiting({ brief: true })).map((each) => each.id)
  return yield* new CommandError({ message: `There is no pause '${id}'.${didYouMean(id, ids)}` })
})

const show = Command.make("show", { ...source, json, id }, (flags) =>
  Effect.gen(function* () {
    const pause = yield* withPauses(flags, (pauses) => find(pauses, flags.id))
    if (flags.json) return yield* Output.json(printable(pause))
    yield* Output.print(Output.visible(inFull(printable(pause))))
    if (pause.status !== "waiting") return
    yield* Output.note("To decide, run this again with `resume` or `reject` in place of `show`.")
  })
).pipe(Command.withDescription("Print one pause in full"))

const objectIn = (flag: string, text: string): Effect.Effect<JsonObject, UsageError> =>
  Effect.try((): unknown => parseJson(text)).pipe(
    Effect.filterOrFail((value): value is JsonObject => isObject(value) && !isDeeperThan(value, maxDepth)),
    Effect.mapError(
      () =>
        new UsageError({ message: `--${flag} must be a JSON object, such as '{"key": 1}', ${maxDepth} deep at most.` })
    )
  )

const optionalObjectIn = (flag: string, text: string | undefined) =>
  text === undefined ? Effect.succeed(undefined) : objectIn(flag, text)

const decide = Effect.fnUntraced(function* (
  flags: Source & { readonly id: string; readonly force?: boolean },
  decision: Decision
) {
  const by = yield* approver
  const pause = yield* withPauses(flags, (pauses) =>
    Effect.flatMap(find(pauses, flags.id), ({ id }) => pauses.decide(id, decision, { by, force: flags.force }))
  )
  const later = pause.detached ? " It takes effect when the agent sends the same call again." : ""
  yield* Output.print(`Pause ${pause.id} (${pause.tool ?? pause.message.method}) is ${pause.status}.${later}`)
  if (pause.target !== undefined) yield* Output.note(whereOf(pause))
})

const force = Flags.toggle("force", "Send it although it does not fit the tool's schemas")

const resume = Command.make(
  "resume",
  {
    ...source,
    id,
    args: Flags.text("args", "JSON", "Run the call with these arguments in place of its own"),
    result: Flags.text("result", "JSON", "Send this in place of a paused response"),
    force
  },
  (flags) =>
    Effect.flatMap(
      Effect.all({ args: optionalObjectIn("args", flags.args), result: optionalObjectIn("result", flags.result) }),
      (edits) => decide(flags, { _tag: "Resume", ...edits })
    )
).pipe(Command.withDescription("Approve a paused message, as it is or edited"))

const reject = Command.make(
  "reject",
  { ...source, id, reason: Flags.text("reason", "TEXT", "What the agent is told") },
  (flags) => decide(flags, { _tag: "Reject", reason: flags.reason })
).pipe(Command.withDescription("Refuse a paused message"))

const result = Options.text("result").pipe(Options.withPseudoName("JSON"), Options.withDescription("The answer"))

const mock = Command.make("mock", { ...source, id, result, force }, (flags) =>
  Effect.flatMap(objectIn("result", flags.result), (answer) => decide(flags, { _tag: "Mock", result: answer }))
).pipe(Command.withDescription("Answer a paused call yourself, without running it"))

export const pauses = Command.make("pauses").pipe(
  Command.withDescription("List and decide the messages that rules hold for a person"),
  Command.withSubcommands([list, show, resume, reject, mock, log])
)
