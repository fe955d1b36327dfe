/** What `init` would do to one file. */
import { isDeepStrictEqual } from "node:util"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Client, Machine } from "../Clients.js"
import * as ClientFile from "./ClientFile.js"
import { type Server, serversIn } from "./discover.js"
import { type Edit, valueAt } from "./edit/Syntax.js"
import { type Installation, NETWORK, OWN_NAME, ownEntry, repaired, roleOf, withVariables } from "./entries.js"
import type { FileError } from "./files.js"
import { obstaclesIn } from "./obstacles.js"
import { wrap } from "./wrap.js"

export interface Wishes {
  readonly machine: Machine
  readonly installation: Installation
  /** For Signalbox's own entry. */
  readonly variables: ReadonlyArray<string>
  readonly wrap: boolean
  readonly open: ReadonlyArray<string>
}

export interface Plan {
  readonly before: ClientFile.ClientFile
  readonly after: ClientFile.ClientFile
  readonly edits: ReadonlyArray<Edit>
  /** One line for each thing that is done, or left alone. */
  readonly remarks: ReadonlyArray<string>
}

interface Step {
  readonly edit?: Edit
  readonly remark: string
}

const wrapping = (server: Server, { client }: ClientFile.ClientFile, { machine, installation, open }: Wishes) => {
  // Only a client that takes a list of names withholds the rest of its environment.
  const network = client.reference === "env_vars" ? NETWORK.filter((name) => machine.env[name]) : []
  return wrap(server, { client, installation, open, network, project: machine.project })
}

/** A `signalbox` entry that is a URL is a Signalbox that runs elsewhere. */
const isForeign = ({ name, entry }: Server): boolean => name !== OWN_NAME && roleOf(entry) === undefined

/** The names of the servers that could be wrapped. */
export const wrappable = (file: ClientFile.ClientFile, wishes: Wishes): ReadonlyArray<string> =>
  serversIn(file.value, file.client, wishes.machine)
    .filter((server) => isForeign(server) && Either.isRight(wrapping(server, file, wishes)))
    .map(({ name }) => name)

/** opencode pastes a value into its file's text before parsing that. Its servers inherit such a variable anyway. */
const variablesFor = (client: Client, { machine, variables }: Wishes): ReadonlyArray<string> =>
  variables.filter((name) => client.id !== "opencode" || !/["\\\n]/.test(machine.env[name] ?? ""))

const stepsFor = (server: Server, file: ClientFile.ClientFile, wishes: Wishes): ReadonlyArray<Step> => {
  const { name, path, entry } = server
  if (isForeign(server)) {
    if (!wishes.wrap) return []
    return Either.match(wrapping(server, file, wishes), {
      onLeft: (why) => [{ remark: `leave ${name} alone: ${why}` }],
      onRight: (value) => [{ edit: { path, value }, remark: `wrap ${name}` }]
    })
  }
  if (roleOf(entry) === undefined) return [{ remark: `leave ${name} alone: it is set up in another way` }]
  const variables = roleOf(entry) === "own" ? variablesFor(file.client, wishes) : []
  const value = withVariables(repaired(entry, wishes.installation), file.client, variables)
  return isDeepStrictEqual(value, entry) ? [] : [{ edit: { path, value }, remark: `update ${name}` }]
}

const serverSteps = (file: ClientFile.ClientFile, wishes: Wishes): ReadonlyArray<Step> => {
  const { client, value } = file
  const servers = serversIn(value, client, wishes.machine)
  const steps = servers.flatMap((server) => stepsFor(server, file, wishes))
  const path = [client.key, OWN_NAME]
  const hasOwn = servers.some((server) => server.path[0] === client.key && roleOf(server.entry) === "own")
  if (hasOwn || valueAt(value, path) !== undefined) return steps
  const entry = withVariables(ownEntry(client, wishes.installation), client, variablesFor(client, wishes))
  return [...steps, { edit: { path, value: entry }, remark: `add ${OWN_NAME}` }]
}

const settingSteps = ({ client, value }: ClientFile.ClientFile, { machine }: Wishes): ReadonlyArray<Step> => {
  const servers = serversIn(value, client, machine)
  const names = servers.filter(({ entry }) => roleOf(entry) === "own").map(({ name }) => name)
  const ownNames = names.length > 0 ? names : [OWN_NAME]
  return obstaclesIn(client, { value, servers, ownNames }).map(({ edit, problem, remedy }) =>
    edit === undefined ? { remark: `${problem}. To change that, ${remedy}` } : { edit, remark: remedy }
  )
}

const editsOf = (steps: ReadonlyArray<Step>): ReadonlyArray<Edit> => steps.flatMap(({ edit }) => edit ?? [])

/** With `settingsOnly`, the file gets no entry, because another of the client's files has it. */
export const plan = Effect.fnUntraced(function* (
  before: ClientFile.ClientFile,
  wishes: Wishes,
  settingsOnly = false
): Effect.fn.Return<Plan, FileError> {
  const forServers = settingsOnly ? [] : serverSteps(before, wishes)
  const forSettings = settingSteps(yield* ClientFile.edit(before, editsOf(forServers)), wishes)
  const steps = [...forServers, ...forSettings]
  // Undoing compares each place with what was written there last.
  const edits = [...new Map(editsOf(steps).map((edit) => [JSON.stringify(edit.path), edit])).values()]
  return { before, after: yield* ClientFile.edit(before, edits), edits, remarks: steps.map(({ remark }) => remark) }
})
