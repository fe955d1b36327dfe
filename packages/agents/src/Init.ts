/** What `signalbox init` and `init --undo` would change. Nothing is written until a Change is applied. */
import { existsSync, rmdirSync } from "node:fs"
import { dirname } from "node:path"
import * as Load from "@signalbox/runtime/config/Load"
import { CommandError, UsageError } from "@signalbox/runtime/Failure"
import * as Home from "@signalbox/runtime/Home"
import { didYouMean } from "@signalbox/shared/Suggest"
import * as Effect from "effect/Effect"
import { identity } from "effect/Function"
import { type Client, clients, type Machine, thisMachine } from "./Clients.js"
import * as ClientFile from "./internal/ClientFile.js"
import { type DiffLine, diff } from "./internal/diff.js"
import { discover, projectFiles, type Scope, type Selection, serversIn } from "./internal/discover.js"
import { valueAt } from "./internal/edit/Syntax.js"
import { configVariables, providerVariables, thisInstallation } from "./internal/entries.js"
import * as Files from "./internal/files.js"
import { TRUST_IN_CODEX } from "./internal/hooks/flaws.js"
import * as HookRules from "./internal/hooks/rules.js"
import * as HookSettings from "./internal/hooks/settings.js"
import * as Journal from "./internal/Journal.js"
import { type Plan, plan, type Wishes, wrappable } from "./internal/plan.js"
import { revert } from "./internal/revert.js"

export interface Options {
  readonly home: string | undefined
  /** The ids of the clients to set up. Empty for all that are found. */
  readonly client: ReadonlyArray<string>
  readonly scope: Scope | undefined
  /** Remote servers that need no sign-in. */
  readonly public: ReadonlyArray<string>
}

/** What would happen to one file. */
export interface Change {
  /** The name of the program whose file it is. */
  readonly owner: string
  readonly path: string
  readonly isNew: boolean
  /** False if the file would stay as it is. */
  readonly writes: boolean
  readonly remarks: ReadonlyArray<string>
  readonly diff: ReadonlyArray<DiffLine>
  /** Fails if the file is no longer as the diff shows it. */
  readonly apply: Effect.Effect<void, Files.FileError>
}

export interface Proposal {
  readonly changes: ReadonlyArray<Change>
  /** The files that cannot be read or replaced. */
  readonly skipped: ReadonlyArray<Files.FileError>
  /** What else to know before deciding. */
  readonly notes: ReadonlyArray<string>
  /** What to do once the changes are applied. */
  readonly advice: string
}

const NEXT_STEPS = "Restart your agents, then run 'signalbox doctor'. 'signalbox init --undo' takes it all back."

const ids = clients.map(({ id }) => id)

const select = ({ client: names, scope }: Options): Effect.Effect<Selection, UsageError> => {
  const unknown = names.find((name) => !ids.includes(name))
  if (unknown !== undefined) {
    const message = `Unknown client '${unknown}'.${didYouMean(unknown, ids)} The clients: ${ids.join(", ")}.`
    return new UsageError({ message })
  }
  const named = names.flatMap((name) => clients.filter(({ id }) => id === name))
  return Effect.succeed({ clients: named.length === 0 ? undefined : named, scope })
}

const writes = ({ before, after }: Plan): boolean => !Files.sameBytes(before.bytes, after.bytes)

const missingFolders = (folder: string): ReadonlyArray<string> =>
  existsSync(folder) ? [] : [folder, ...missingFolders(dirname(folder))]

/** The journal is written first, so that no change is ever without its way back. */
const write = Effect.fnUntraced(function* (planned: Plan, home: string, project: string | undefined) {
  if (!writes(planned)) return
  const { before, after, edits } = planned
  const { client, path, syntax, bytes } = before
  yield* Effect.mapError(Home.prepare(home), ({ message }) => Files.refuse(path, message))
  const first = {
    version: 1,
    client: client.id,
    path,
    syntax,
    project,
    folders: missingFolders(dirname(path))
  } as const
  const journal = (yield* Journal.find(home, path)) ?? { ...first, runs: [] }
  const run = { before: bytes?.toString("base64"), digest: Journal.digestOf(after.bytes ?? ""), edits }
  yield* Journal.save(home, { ...journal, runs: [...journal.runs, run] })
  yield* Effect.tapError(Files.replace(path, bytes, after.bytes), () => Journal.save(home, journal))
})

const toChange = Effect.fnUntraced(function* (
  planned: Plan,
  apply: Change["apply"]
): Effect.fn.Return<Change, Files.FileError> {
  const { before, after, remarks } = planned
  if (writes(planned)) yield* Files.checkReplaceable(before.path)
  return {
    owner: before.client.name,
    path: before.path,
    isNew: before.bytes === undefined && after.bytes !== undefined,
    writes: writes(planned),
    remarks: remarks.length === 0 ? ["nothing to change"] : remarks,
    diff: diff(before, after),
    apply: Effect.uninterruptible(apply)
  }
})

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
    NEXT_STEPS,
    providerVariables(wishes.machine.env).length === 0 &&
      "No provider key is set, so none is passed on. Set one, such as OPENAI_API_KEY, and run init again.",
    cutOff &&
      `${cutOff.name} cannot refer to a variable. To use models there, put a key in the entry's "env" yourself.`,
    files.some(({ scope }) => scope === "project") &&
      "The project's files now hold paths of this machine. If others share them, keep these changes out of commits."
  ]
  return advice.filter(Boolean).join("\n")
}

/** Reads the clients' MCP configs. `wrappable` names the servers in them that Signalbox could stand in front of. */
export const servers = Effect.fnUntraced(function* (options: Options) {
  const selection = yield* select(options)
  const home = Home.locate(options.home)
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
    ...new Set([...providerVariables(machine.env), ...(yield* configVariables(Home.configFile(home), machine.env))])
  ]
  // A file that cannot be read may hold the server.
  if (unreadable.length === 0) yield* checkPublic(options.public, files, machine)
  const wishes: Wishes = { machine, installation: thisInstallation(home), variables, open: options.public, wrap: false }

  const propose = Effect.fnUntraced(function* ({ wrap }: Pick<Wishes, "wrap">): Effect.fn.Return<Proposal> {
    const [refused, changes] = yield* Effect.partition(
      opened,
      Effect.fnUntraced(function* (file) {
        const settingsOnly = !files.includes(file)
        const planned = yield* plan(file, { ...wishes, wrap }, settingsOnly)
        if (settingsOnly && planned.remarks.length === 0) return []
        return yield* toChange(planned, write(planned, home, file.scope === "project" ? machine.project : undefined))
      })
    )
    return {
      changes: changes.flat(),
      skipped: [...unreadable, ...refused],
      notes: [],
      advice: adviceFor(files, wishes)
    }
  })
  return { wrappable: [...new Set(files.flatMap((file) => wrappable(file, wishes)))], propose }
})

/** Signalbox's own config, which gets the same diff and undoing as a client's. */
const ourselves: Client = { id: "signalbox", name: "Signalbox", key: "mcpServers", userFiles: () => [] }

/** The hook brings calls to rules that were written without them in mind. */
const notesOnRules = Effect.fnUntraced(
  function* (file: string) {
    if (!existsSync(file)) return []
    const { config } = yield* Load.fromFile(file, HookRules.CONFIG_KEYS)
    const reaches = yield* HookRules.reachOf(config.rules ?? [])
    const notes = reaches.map((reach) => `  ${HookRules.describeReach(reach)}.`)
    if (notes.length > 0) notes.unshift("These rules will now also see the agents' own tools:")
    else if (config.rules?.length) notes.push("None of your rules is for the agents' own tools yet.")
    if (reaches.some(({ fails }) => fails.length > 0)) notes.push(`To mend a rule that fails: ${HookRules.NARROW}`)
    if (config.interceptors?.length) notes.push("Your interceptor modules will see those tools too.")
    return notes
  },
  Effect.catchAll(({ message }) => Effect.succeed([`${message}\nThe hook refuses every call until that is corrected.`]))
)

/** Reads the agents' hooks. `lacksStarterRules` says whether there are starter rules to offer. */
export const hooks = Effect.fnUntraced(function* (options: Options) {
  const { clients: named, scope } = yield* select(options)
  const home = Home.locate(options.home)
  const machine = thisMachine()
  const choices = HookSettings.agents.map(({ id }) => id).join(", ")
  const unfit = named?.find((client) => !HookSettings.agents.some((agent) => agent.client === client))
  if (unfit) return yield* new UsageError({ message: `There is no hook for ${unfit.name}, only for ${choices}.` })
  const agents = HookSettings.agents.filter(
    (agent) => named?.includes(agent.client) ?? HookSettings.isInstalled(agent, machine)
  )
  if (agents.length === 0) {
    return yield* new CommandError({ message: `Found no agent that has hooks. Add --client with one of ${choices}.` })
  }
  const ofAgents = agents.map(
    Effect.fnUntraced(function* (agent: HookSettings.Agent) {
      const found = yield* HookSettings.open(agent, machine, scope)
      const planned = yield* HookSettings.plan(found, thisInstallation(home), machine)
      return yield* toChange(planned, write(planned, home, found.scope === "project" ? machine.project : undefined))
    })
  )
  const ofStarterRules = ClientFile.open(ourselves, Home.configFile(home)).pipe(
    Effect.flatMap((file) => HookRules.planStarter(file, home)),
    Effect.flatMap((planned) => toChange(planned, write(planned, home, undefined)))
  )

  const propose = Effect.fnUntraced(function* (starterRules: boolean): Effect.fn.Return<Proposal> {
    const [skipped, changes] = yield* Effect.partition(
      [...ofAgents, ...(starterRules ? [ofStarterRules] : [])],
      identity
    )
    const advice = [NEXT_STEPS]
    if (agents.some(({ id }) => id === "codex")) {
      advice.push(`Codex skips a hook that you have not reviewed. ${TRUST_IN_CODEX}`)
    }
    return { changes, skipped, notes: yield* notesOnRules(Home.configFile(home)), advice: advice.join("\n") }
  })
  const lacksStarterRules = yield* Effect.match(ofStarterRules, {
    onSuccess: (change) => change.writes,
    onFailure: () => false
  })
  return { lacksStarterRules, propose }
})

const takeBack = Effect.fnUntraced(function* (
  planned: Plan,
  journal: Journal.Journal,
  undone: ReadonlyArray<Journal.Run>,
  home: string
) {
  if (writes(planned)) yield* Files.replace(journal.path, planned.before.bytes, planned.after.bytes)
  // A folder that has come to hold something else stays.
  yield* Effect.ignore(Effect.try(() => journal.folders.forEach((folder) => void rmdirSync(folder))))
  // A run that stays may have a copy of the file with the undone edits in it, and must not restore that.
  const first = journal.runs.findIndex((run) => undone.includes(run))
  const runs = journal.runs.flatMap((run, index) => {
    if (undone.includes(run)) return []
    return index > first ? { ...run, digest: "" } : run
  })
  yield* Journal.save(home, { ...journal, runs })
})

/** Takes back what `init` did to the user's own files and to this project's, or only what `--hooks` did. */
export const undo = Effect.fnUntraced(function* (
  options: Options,
  { onlyHooks }: { readonly onlyHooks: boolean }
): Effect.fn.Return<Proposal, UsageError> {
  const selection = yield* select(options)
  const home = Home.locate(options.home)
  const [damaged, journals] = yield* Effect.partition(Journal.files(home), Journal.load)
  const machine = thisMachine()
  const nearby = clients.flatMap((client) => projectFiles(client, machine)).map((path) => Files.realPath(path))
  const isOfProject = ({ path, project }: Journal.Journal) => project === machine.project || nearby.includes(path)
  const isHere = (journal: Journal.Journal) =>
    journal.project === undefined ? selection.scope !== "project" : selection.scope !== "user" && isOfProject(journal)
  const chosen = (selection.clients ?? [...clients, ourselves]).flatMap((client) =>
    journals
      .filter((journal) => journal.client === client.id && isHere(journal))
      .map((journal) => ({ client, journal, runs: onlyHooks ? Journal.hookRuns(journal) : journal.runs }))
      .filter(({ runs }) => runs.length > 0)
  )
  const elsewhere = new Set(
    journals.flatMap((journal) => (journal.project && !isOfProject(journal) ? [journal.project] : []))
  )
  const notes = [...elsewhere].map((project) => `init also changed files in ${project}. Undo those from there.`)
  if (chosen.length + damaged.length === 0) notes.push(`There is nothing to undo${elsewhere.size > 0 ? " here" : ""}.`)
  const [refused, changes] = yield* Effect.partition(chosen, ({ client, journal, runs }) =>
    ClientFile.open(client, journal.path, journal.syntax).pipe(
      Effect.flatMap((file) => revert(file, { ...journal, runs })),
      Effect.flatMap((planned) => toChange(planned, takeBack(planned, journal, runs, home)))
    )
  )
  return { changes, skipped: [...damaged, ...refused], notes, advice: "Restart your agents." }
})
