import * as Args from "@effect/cli/Args"
import * as Command from "@effect/cli/Command"
import * as Options from "@effect/cli/Options"
import * as Tape from "@signalbox/core/Tape"
import type { Entry } from "@signalbox/core/TapeRecorder"
import { resolvePath } from "@signalbox/runtime/config/paths"
import { UsageError } from "@signalbox/runtime/Failure"
import { frontOf, Launch } from "@signalbox/runtime/Launch"
import type { Source } from "@signalbox/runtime/Settings"
import { storeNamedIn } from "@signalbox/runtime/Store"
import { linesOf } from "@signalbox/runtime/Tapes"
import { admits, type Filter } from "@signalbox/store/HistoryRows"
import { History, layerReader } from "@signalbox/store/SqlHistory"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import * as Flags from "../Flags.js"
import { check as checkRules } from "./check.js"
import { exportTape } from "./export.js"
import { follow } from "./follow.js"
import { list, showOne } from "./history.js"
import { filter, filterOf, ignore, ignoreText, tape as tapeFile, withoutMatches } from "./options.js"
import { show as showEntries } from "./show.js"

const entriesOf = (tape: string, filter: Filter = {}): Stream.Stream<Entry, Tape.TapeError> =>
  Stream.filter(Tape.entries(linesOf(tape)), (entry) => admits(filter, entry))

/** Of the config, only `store` is read. */
const withHistory =
  (source: Source) =>
  <A, E>(effect: Effect.Effect<A, E, History>): Effect.Effect<A, unknown> =>
    Effect.provide(effect, Layer.provide(layerReader, storeNamedIn(source)))

const { json, source } = Flags

const optional = (name: string, description: string) =>
  Args.text({ name }).pipe(Args.withDescription(description), Args.optional, Args.map(Option.getOrUndefined))

export const history = Command.make(
  "history",
  {
    ...source,
    json,
    ...filter,
    limit: Flags.limit(50),
    follow: Options.withAlias(Flags.toggle("follow", "List oldest first, and go on as calls happen"), "f"),
    id: optional("id", "Show this entry in full, with its progress, logs and inner calls")
  },
  (flags) =>
    Effect.gen(function* () {
      const chosen = yield* filterOf(flags)
      if (!flags.follow) {
        return yield* withHistory(flags)<void, unknown>(
          flags.id === undefined ? list(chosen, flags.json, flags.limit) : showOne(flags.id, flags.json)
        )
      }
      if (flags.id !== undefined || flags.until !== undefined) {
        return yield* new UsageError({ message: "--follow goes on until it is stopped, so it takes no id or --until." })
      }
      yield* follow(flags, chosen, flags.json, flags.limit)
    })
).pipe(Command.withDescription("List the recent traffic of all processes on the store, newest first"))

export const replay = Command.make(
  "replay",
  {
    port: Flags.text("port", "N", "Serve Streamable HTTP and WebSocket on this port, instead of stdio. 0 picks one"),
    server: Flags.text("server", "NAME", "Serve only what this server answered, as if it were wrapped"),
    ignore,
    strict: Flags.toggle("strict", "Make it a miss to send a call more often than it was recorded"),
    misses: Flags.text("misses", "FILE", "Also add each miss to this file, for a client that hides the exit status"),
    rules: Flags.toggle("rules", "Apply the rules of the default config, to inject a delay or a failure"),
    config: Flags.text("config", "FILE", "Apply the rules of this config. Its servers and models are not used"),
    home: Flags.home,
    tape: tapeFile
  },
  (flags) =>
    Effect.flatMap(
      Effect.promise(() => import("./replay.js")),
      (loaded) => loaded.replay(flags)
    )
).pipe(
  Command.withDescription("Serve a tape, with no server, key or network. A call that it lacks makes the exit status 1")
)

const show = Command.make(
  "show",
  { json, full: Flags.toggle("full", "Cut nothing short"), ...filter, tape: tapeFile },
  (flags) => Effect.flatMap(filterOf(flags), (chosen) => showEntries(entriesOf(flags.tape, chosen), flags))
).pipe(Command.withDescription("Print a tape as a timeline"))

const exportCommand = Command.make(
  "export",
  {
    ...source,
    ...filter,
    stable: Flags.toggle(
      "stable",
      "Leave out times, sessions and clients, so that the same traffic gives the same bytes"
    ),
    root: Flags.text("root", "FOLDER", "The folder that the recorded client worked in. Default: the working directory"),
    here: Flags.toggle("here", "Only the traffic of processes that were started in that folder or below it"),
    out: Flags.text("out", "FILE", "The file to write. Default: stdout").pipe(Options.withAlias("o")),
    file: optional("file", "The same as --out")
  },
  (flags) =>
    Effect.gen(function* () {
      if (flags.out !== undefined && flags.file !== undefined) {
        return yield* new UsageError({
          message: "Give FILE or --out, not both. Export reads the history, and no tape."
        })
      }
      const [file, root] = [flags.out ?? flags.file, resolvePath(process.cwd(), flags.root ?? ".")]
      yield* withHistory(flags)(exportTape(yield* filterOf(flags), file, { ...flags, root }))
    })
).pipe(Command.withDescription("Make a tape from the history"))

const verify = Command.make(
  "verify",
  {
    ...source,
    json,
    ignore,
    ignoreText,
    where: filter.where,
    writes: Flags.toggle("writes", "Also repeat tools that are not marked read-only, model consultations among them"),
    ...Flags.front,
    tape: tapeFile,
    rest: Args.text({ name: "-- command" }).pipe(Args.withDescription("Send to this server instead"), Args.repeated)
  },
  (flags) =>
    Effect.gen(function* () {
      const command = yield* Flags.AfterDashes
      const [stray] = Arr.dropRight(flags.rest, command.length)
      if (stray !== undefined) return yield* new UsageError({ message: `Unexpected argument '${stray}'.` })
      const front = yield* frontOf({ ...flags, command })
      const loaded = yield* Effect.promise(() => import("./verify.js"))
      const normalise = yield* withoutMatches(flags.ignoreText)
      const chosen = yield* filterOf({ where: flags.where })
      const where = chosen.where && ((entry: Entry) => admits(chosen, entry))
      yield* Effect.provideService(loaded.verify(flags.tape, { ...flags, normalise, where }, flags.json), Launch, {
        front
      })
    }).pipe(Flags.withSettings(flags))
).pipe(Command.withDescription("Send a tape's calls to the live servers, and print how the answers differ"))

export const tape = Command.make("tape").pipe(
  Command.withDescription("Show a tape, make one from the history, or verify one against the live servers"),
  Command.withSubcommands([show, exportCommand, verify])
)

const check = Command.make(
  "check",
  { ...source, json, ...filter, tape: optional("tape", "The tape file. Default: the history") },
  (flags) =>
    Effect.gen(function* () {
      const chosen = yield* filterOf(flags)
      const run = (entries: Stream.Stream<Entry, unknown>, placeOf: (entry: Entry) => string) =>
        Flags.withSettings(flags, ["rules"])(checkRules(entries, { json: flags.json, placeOf }))
      yield* flags.tape === undefined
        ? withHistory(flags)(Effect.flatMap(History, (kept) => run(kept.entries(chosen), ({ id }) => id)))
        : run(entriesOf(flags.tape, chosen), ({ frame }) => `line ${frame}`)
    })
).pipe(Command.withDescription("Report what each rule would have done to a tape or the history. Runs nothing"))

export const rules = Command.make("rules").pipe(
  Command.withDescription("Try the config's rules on recorded traffic"),
  Command.withSubcommands([check])
)
