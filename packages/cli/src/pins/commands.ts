/** `signalbox pins`: the tools that `gateway.pin` withholds. */
import * as Args from "@effect/cli/Args"
import * as Command from "@effect/cli/Command"
import * as Options from "@effect/cli/Options"
import { approver } from "@signalbox/node/approver"
import { CommandError, UsageError } from "@signalbox/runtime/Failure"
import type { Source } from "@signalbox/runtime/Settings"
import { storeNamedIn } from "@signalbox/runtime/Store"
import { isSameJson, printJson } from "@signalbox/shared/Json"
import { didYouMean } from "@signalbox/shared/Suggest"
import { counted, escapeInvisible } from "@signalbox/shared/Wording"
import * as SqlPins from "@signalbox/store/SqlPins"
import { structuredPatch } from "diff"
import * as Effect from "effect/Effect"
import * as Flags from "../Flags.js"
import * as Output from "../Output.js"
import { confirm, hasTerminal } from "../Terminal.js"

type Pin = SqlPins.Pin

const { json, source } = Flags

const names = Args.text({ name: "name" }).pipe(
  Args.withDescription("A server, a tool as SERVER/TOOL, or an id from `pins list`"),
  Args.repeated
)

const NOTHING = 'No tool is withheld. With "gateway": { "pin": true }, tools appear here once an agent has listed them.'

const withPins = <A, E>(from: Source, use: (store: SqlPins.Service, all: ReadonlyArray<Pin>) => Effect.Effect<A, E>) =>
  SqlPins.make.pipe(
    Effect.flatMap((store) => Effect.flatMap(store.all, (all) => use(store, all))),
    Effect.provide(storeNamedIn(from))
  )

/** Long enough that a server cannot make a second definition with the same id. */
const idOf = ({ digest }: Pin): string => digest.slice(0, 24)

const namesOf = (pin: Pin): ReadonlyArray<string> => [pin.server, `${pin.server}/${pin.tool}`, idOf(pin)]

const isWaiting = ({ acceptedAt }: Pin): boolean => acceptedAt === null

/** Without names, all. */
const named = (all: ReadonlyArray<Pin>, wanted: ReadonlyArray<string>) => {
  const known = all.flatMap(namesOf)
  const unknown = wanted.find((name) => !known.includes(name))
  if (unknown !== undefined) {
    const hint = didYouMean(unknown, known) || " An id changes when its tool does."
    return Effect.fail(new CommandError({ message: `No server, tool or id is called '${unknown}'.${hint}` }))
  }
  return Effect.succeed(all.filter((pin) => wanted.length === 0 || namesOf(pin).some((name) => wanted.includes(name))))
}

const lastAccepted = (all: ReadonlyArray<Pin>, { server, tool }: Pin): Pin | undefined =>
  all.findLast((each) => each.server === server && each.tool === tool && !isWaiting(each))

const printable = (all: ReadonlyArray<Pin>, pin: Pin) => {
  const { server, tool, definition, acceptedBy } = pin
  const before = isWaiting(pin) ? lastAccepted(all, pin)?.definition : undefined
  const parts = Object.keys({ ...before, ...definition })
  const change = before === undefined ? "new" : "changed"
  return {
    id: idOf(pin),
    server,
    tool,
    status: isWaiting(pin) ? change : "accepted",
    changed: before && parts.filter((part) => !isSameJson(before[part], definition[part])),
    seenAt: Output.isoTime(pin.seenAt),
    acceptedAt: Output.isoTime(pin.acceptedAt),
    acceptedBy,
    before,
    definition
  }
}

const STYLES: Readonly<Record<string, Output.Styled[0]>> = { "+": "green", "-": "red" }

/** The whole definition, with its changed lines marked. It is laid out as JSON, so no text can pass for a line. */
const printDifference = Effect.fnUntraced(function* (row: ReturnType<typeof printable>) {
  const before = row.before === undefined ? "" : `${printJson(row.before, 2)}\n`
  const after = `${printJson(row.definition, 2)}\n`
  const { hunks } = structuredPatch("", "", before, after, "", "", { context: Number.MAX_SAFE_INTEGER })
  yield* Output.printStyled(["bold", escapeInvisible(`${row.server}/${row.tool} is ${row.status} (id ${row.id})`)])
  for (const line of hunks.flatMap(({ lines }) => lines)) {
    yield* Output.printStyled([STYLES[line.charAt(0)] ?? "plain", escapeInvisible(line)])
  }
  yield* Output.print("")
})

const list = Command.make(
  "list",
  { ...source, json, all: Flags.toggle("all", "Also list what is accepted") },
  (flags) =>
    withPins(flags, (_, all) =>
      Output.list(
        all.filter((pin) => flags.all || isWaiting(pin)).map((pin) => printable(all, pin)),
        {
          json: flags.json,
          empty: NOTHING,
          columns: {
            id: (row) => row.id,
            server: (row) => row.server,
            tool: (row) => escapeInvisible(row.tool),
            status: (row) => row.status,
            changed: (row) => row.changed?.join(", "),
            seen: (row) => row.seenAt,
            ...(flags.all && { by: (row: { readonly acceptedBy: string | null }) => row.acceptedBy })
          }
        }
      )
    )
).pipe(Command.withDescription("List the tools that are withheld as new or changed"))

const show = Command.make("show", { ...source, json, names }, (flags) =>
  withPins(
    flags,
    Effect.fnUntraced(function* (_, all) {
      const rows = (yield* named(all, flags.names)).filter(isWaiting).map((pin) => printable(all, pin))
      if (flags.json) return yield* Output.json(rows)
      yield* Effect.forEach(rows, printDifference)
      yield* Output.note(
        rows.length === 0 ? NOTHING : "To accept them, run this again with `accept` in place of `show`."
      )
    })
  )
).pipe(Command.withDescription("Print how each withheld tool differs from what was last accepted"))

const yes = Options.withAlias(Flags.toggle("yes", "Accept what is printed without asking"), "y")

const accept = Command.make("accept", { ...source, yes, names }, (flags) =>
  withPins(
    flags,
    Effect.fnUntraced(function* (store, all) {
      const chosen = (yield* named(all, flags.names)).filter(isWaiting)
      if (chosen.length === 0) return yield* Output.note(NOTHING)
      for (const pin of chosen) yield* printDifference(printable(all, pin))
      const tools = counted(chosen.length, "tool")
      if (!flags.yes && !hasTerminal()) {
        const message = "Nothing was accepted, because there is no terminal to ask on. Add --yes to accept these."
        return yield* new UsageError({ message })
      }
      if (!flags.yes && !(yield* confirm(`Accept ${tools}?`))) return yield* Output.note("Nothing was accepted.")
      yield* store.accept(chosen, yield* approver)
      yield* Output.note(`Accepted ${tools}. Running servers tell their clients.`)
    })
  )
).pipe(Command.withDescription("Print the differences, and accept exactly those"))

const forget = Command.make("forget", { ...source, names }, (flags) =>
  withPins(
    flags,
    Effect.fnUntraced(function* (store, all) {
      if (flags.names.length === 0) return yield* new UsageError({ message: "Name a server, SERVER/TOOL or an id." })
      const chosen = yield* named(all, flags.names)
      yield* store.forget(chosen)
      yield* Output.note(`Forgot ${counted(chosen.length, "version")}. A tool that is still listed is withheld.`)
    })
  )
).pipe(Command.withDescription("Take back what was accepted, or clear away a server that has gone"))

export const pins = Command.make("pins").pipe(
  Command.withDescription("Review and accept the tools that gateway.pin withholds"),
  Command.withSubcommands([list, show, accept, forget])
)
