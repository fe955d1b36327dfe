/** `signalbox init` and `signalbox init --undo`. */
import { existsSync, rmdirSync } from "node:fs"
import { dirname } from "node:path"
import { CommandError, UsageError } from "@signalbox/runtime/Failure"
import * as Home from "@signalbox/runtime/Home"
import { didYouMean } from "@signalbox/shared/Suggest"
import * as Effect from "effect/Effect"
import * as Output from "../Output.js"
import * as ClientFile from "./ClientFile.js"
import { clients, type Machine, thisMachine } from "./clients.js"
import { type Consent, canAsk, changes, confirm, type Job, propose } from "./consent.js"
import { discover, projectFiles, type Scope, type Selection, serversIn } from "./discover.js"
import { valueAt } from "./edit/Syntax.js"
import { thisInstallation } from "./entries.js"
import * as Files from "./files.js"
import * as Journal from "./Journal.js"
import { type Plan, plan, type Wishes, wrappable } from "./plan.js"
import { revert } from "./revert.js"
import { configVariables, providerVariables } from "./variables.js"

export interface Arguments extends Consent {
  readonly home: string | undefined
  readonly wrap: boolean
  readonly undo: boolean
  readonly client: ReadonlyArray<string>
  readonly scope: Scope | undefined
  readonly public: ReadonlyArray<string>
}

const ids = clients.map(({ id }) => id)

const clientNamed = (id: string) =>
  Effect.mapError(
    Effect.fromNullable(clients.find((client) => client.id === id)),
    () => new UsageError({ message: `Unknown client '${id}'.${didYouMean(id, ids)} The clients: ${ids.join(", ")}.` })
  )

const missingFolders = (folder: string): ReadonlyArray<string> =>
  existsSync(folder) ? [] : [folder, ...missingFolders(dirname(folder))]

/** The journal is written first, so that no change is ever without its way back. */
const apply = Effect.fnUntraced(function* ({ before, after, edits }: Plan, home: string, project: string | undefined) {
  const { client, path, bytes } = before
  yield* Effect.mapError(Home.prepare(home), ({ message }) => Files.refuse(path, message))
  const first = { version: 1, client: client.id, path, project, folders: missingFolders(dirname(path)) } as const
  const journal = (yield* Journal.find(home, path)) ?? { ...first, runs: [] }
  const run = { before: bytes?.toString("base64"), digest: Journal.digestOf(after.bytes ?? ""), edits }
  yield* Journal.save(home, { ...journal, runs: [...journal.runs, run] })
  yield* Effect.tapError(Files.replace(path, bytes, after.bytes), () => Journal.save(home, journal))
})

const toJob = (planned: Plan, work: Effect.Effect<void, Files.FileError>): Effect.Effect<Job, Files.FileError> =>
  Effect.as(changes(planned) ? Files.checkReplaceable(planned.before.path) : Effect.void, {
    ...planned,
    carryOut: work
  })

const offerWrapping = (files: ReadonlyArray<ClientFile.ClientFile>, wishes: Wishes, consent: Consent) => {
  const names = [...new Set(files.flatMap((file) => wrappable(file, wishes)))].map(Output.oneLine).join(", ")
  if (names === "") return Effect.succeed(false)
  return canAsk(consent)
    ? confirm(`Put Signalbox in front of ${names}, so that its rules and history cover them? Their names stay.`)
    : Effect.as(Output.note(`To put Signalbox in front of ${names} too, add --wrap.`), false)
}

const checkPublic = (open: ReadonlyArray<string>, files: ReadonlyArray<ClientFile.ClientFile>, machine: Machine) => {
  const names = files.flatMap(({ value, client }) => serversIn(value, client, machine)).map(({ name }) => name)
  const unknown = open.find((name) => !names.includes(name))
  return unknown === undefined
    ? Effect.void
    : new UsageError({ message: `--public: these files have no server '${unknown}'.${didYouMean(unknown, names)}` })
}

const adviceFor = (files: ReadonlyArray<ClientFile.ClientFile & { readonly scope: Scope }>, wishes: Wishes): string => {
  const cutOff = files.find(({ client }) => client.withholdsEnvironment && client.reference === undefined)?.client
  const advice = [
    "Restart your agents, then run 'signalbox doctor'. 'signalbox init --undo' takes it all back.",
    providerVariables(wishes.machine.env).length === 0 &&
      "No provider key is set, so none is passed on. Set one, such as OPENAI_API_KEY, and run init again.",
    cutOff &&
      `${cutOff.name} cannot refer to a variable. To use models there, put a key in the entry's "env" yourself.`,
    files.some(({ scope }) => scope === "project") &&
      "The project's files now hold paths of this machine. If others share them, keep these changes out of commits."
  ]
  return advice.filter(Boolean).join("\n")
}

const setUp = Effect.fnUntraced(function* (args: Arguments, selection: Selection, home: string) {
  const machine = thisMachine()
  const [unreadable, opened] = yield* Effect.partition(discover(machine, selection), ({ client, path, scope }) =>
    Effect.map(ClientFile.open(client, path), (file) => ({ ...file, scope }))
  )
  // A project's general settings are no place for Signalbox while the user's own file will have it.
  const files = opened.filter(
    ({ client, scope, value }) =>
      scope === "user" ||
      valueAt(value, [client.key]) !== undefined ||
      !opened.some((other) => other.client === client && other.scope === "user")
  )
  if (files.length + unreadable.length === 0) {
    const message = `Found no MCP client's config. To make one, add --client with one of ${ids.join(", ")}.`
    return yield* new CommandError({ message })
  }
  const variables = [
    ...new Set([...providerVariables(machine.env), ...(yield* configVariables(Home.configFile(home)))])
  ]
  const open = args.public
  // A file that cannot be read may hold the server.
  if (unreadable.length === 0) yield* checkPublic(open, files, machine)
  const asked: Wishes = { machine, installation: thisInstallation(home), variables, open, wrap: args.wrap }
  const wishes = { ...asked, wrap: args.wrap || open.length > 0 || (yield* offerWrapping(files, asked, args)) }
  const [refused, jobs] = yield* Effect.partition(opened, (file) =>
    Effect.flatMap(plan(file, wishes, !files.includes(file)), (planned) => {
      const project = file.scope === "project" ? machine.project : undefined
      return toJob(planned, changes(planned) ? apply(planned, home, project) : Effect.void)
    })
  )
  const shown = jobs.filter(({ before, remarks }) => remarks.length > 0 || files.some((file) => file === before))
  yield* propose(shown, [...unreadable, ...refused], args, adviceFor(files, wishes))
})

const takeBack = Effect.fnUntraced(function* (planned: Plan, journal: Journal.Journal, home: string) {
  if (changes(planned)) yield* Files.replace(journal.path, planned.before.bytes, planned.after.bytes)
  // A folder that has come to hold something else stays.
  yield* Effect.ignore(Effect.try(() => journal.folders.forEach((folder) => void rmdirSync(folder))))
  yield* Journal.save(home, { ...journal, runs: [] })
})

const undo = Effect.fnUntraced(function* (args: Arguments, selection: Selection, home: string) {
  const [damaged, journals] = yield* Effect.partition(Journal.files(home), Journal.load)
  const machine = thisMachine()
  const nearby = clients.flatMap((client) => projectFiles(client, machine)).map((path) => Files.realPath(path))
  const isOfProject = ({ path, project }: Journal.Journal) => project === machine.project || nearby.includes(path)
  const isHere = (journal: Journal.Journal) =>
    journal.project === undefined ? selection.scope !== "project" : selection.scope !== "user" && isOfProject(journal)
  const chosen = (selection.clients ?? clients).flatMap((client) =>
    journals
      .filter((journal) => journal.client === client.id && isHere(journal))
      .map((journal) => ({ client, journal }))
  )
  const elsewhere = new Set(
    journals.flatMap((journal) => (journal.project && !isOfProject(journal) ? [journal.project] : []))
  )
  for (const project of elsewhere) yield* Output.note(`init also changed files in ${project}. Undo those from there.`)
  if (chosen.length + damaged.length === 0)
    return yield* Output.note(`There is nothing to undo${elsewhere.size > 0 ? " here" : ""}.`)
  const [refused, jobs] = yield* Effect.partition(chosen, ({ client, journal }) =>
    ClientFile.open(client, journal.path).pipe(
      Effect.flatMap((file) => revert(file, journal)),
      Effect.flatMap((planned) => toJob(planned, takeBack(planned, journal, home)))
    )
  )
  yield* propose(jobs, [...damaged, ...refused], args, "Restart your agents.")
})

export const init = (args: Arguments): Effect.Effect<void, UsageError | CommandError> =>
  Effect.gen(function* () {
    if (args.undo && (args.wrap || args.public.length > 0)) {
      return yield* new UsageError({ message: "--undo takes back all of init, so it takes no --wrap or --public." })
    }
    const named = args.client.length === 0 ? undefined : yield* Effect.forEach(args.client, clientNamed)
    yield* (args.undo ? undo : setUp)(args, { clients: named, scope: args.scope }, Home.locate(args.home))
  })
