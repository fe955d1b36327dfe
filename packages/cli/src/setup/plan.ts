/** What `init` would do to one file. */
import { isDeepStrictEqual } from "node:util"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as ClientFile from "./ClientFile.js"
import type { Machine } from "./clients.js"
import { type Server, serversIn } from "./discover.js"
import { type Edit, valueAt } from "./edit/Syntax.js"
import { type Installation, ownEntry, repaired, roleOf, withVariables } from "./entries.js"
import type { FileError } from "./files.js"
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

const NAME = "signalbox"

const wrapping = (server: Server, { client }: ClientFile.ClientFile, { machine, installation, open }: Wishes) =>
  wrap(server, { client, installation, open, project: machine.project })

/** A `signalbox` entry that is a URL is a Signalbox that runs elsewhere. */
const isForeign = ({ name, entry }: Server): boolean => name !== NAME && roleOf(entry) === undefined

/** The names of the servers that could be wrapped. */
export const wrappable = (file: ClientFile.ClientFile, wishes: Wishes): ReadonlyArray<string> =>
  serversIn(file.value, file.client, wishes.machine)
    .filter((server) => isForeign(server) && Either.isRight(wrapping(server, file, wishes)))
    .map(({ name }) => name)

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
  const variables = roleOf(entry) === "own" ? wishes.variables : []
  const value = withVariables(repaired(entry, wishes.installation), file.client, variables)
  return isDeepStrictEqual(value, entry) ? [] : [{ edit: { path, value }, remark: `update ${name}` }]
}

export const plan = (before: ClientFile.ClientFile, wishes: Wishes): Effect.Effect<Plan, FileError> => {
  const { client } = before
  const servers = serversIn(before.value, client, wishes.machine)
  const steps = servers.flatMap((server) => stepsFor(server, before, wishes))
  const path = [client.key, NAME]
  const hasOwn = servers.some((server) => server.path.length === path.length && roleOf(server.entry) === "own")
  if (!hasOwn && valueAt(before.value, path) === undefined) {
    const value = withVariables(ownEntry(client, wishes.installation), client, wishes.variables)
    steps.push({ edit: { path, value }, remark: `add ${NAME}` })
  }
  const edits = steps.flatMap(({ edit }) => edit ?? [])
  const remarks = steps.map(({ remark }) => remark)
  return Effect.map(ClientFile.edit(before, edits), (after) => ({ before, after, edits, remarks }))
}
