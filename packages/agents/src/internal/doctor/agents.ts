/** The checks of the clients' own files. Reading them starts nothing. */

import { basename } from "node:path"
import { Entry } from "@signalbox/runtime/config/Entry"
import { expand } from "@signalbox/runtime/config/Variables"
import { frontOf } from "@signalbox/runtime/Launch"
import * as ServeFlags from "@signalbox/runtime/ServeFlags"
import { toUpstream } from "@signalbox/runtime/Upstreams"
import type { JsonObject } from "@signalbox/shared/Json"
import { asText } from "@signalbox/shared/Json"
import { counted } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { capitalize } from "effect/String"
import * as Struct from "effect/Struct"
import type { Client, Machine } from "../../Clients.js"
import * as ClientFile from "../ClientFile.js"
import { discover, type Server, serversIn } from "../discover.js"
import { valueAt } from "../edit/Syntax.js"
import { commandLineOf, missingPaths, PROVIDER_KEYS, roleOf, variablesOf } from "../entries.js"
import { obstaclesIn } from "../obstacles.js"
import { type Finding, fault, ok, some, warning } from "./Finding.js"
import type { Subject } from "./servers.js"

export interface Agent {
  readonly client: Client
  /** Its entries that start Signalbox. */
  readonly ours: ReadonlyArray<Server>
  readonly findings: ReadonlyArray<Finding>
}

/** `init` can pass a variable on only in a client that has references. */
const howToPass = ({ reference }: Client, names: ReadonlyArray<string>): string =>
  reference === undefined
    ? `Add ${some(names)} to that entry's "env".`
    : `Run 'signalbox init' again, with ${some(names)} set.`

const checkEntry = (
  { name, entry }: Server,
  file: ClientFile.ClientFile,
  needed: ReadonlyArray<string>,
  machine: Machine
) => {
  const { client, path } = file
  const withheld = (names: ReadonlyArray<string>) =>
    client.withholdsEnvironment ? names.filter((each) => !variablesOf(entry).includes(each)) : []
  const gone = missingPaths(entry)
  const forConfig = withheld(needed)
  const keys = withheld(roleOf(entry) === "own" ? PROVIDER_KEYS.filter((key) => machine.env[key]) : [])
  const at = `${path}: ${name}`
  return [
    gone.length > 0 && fault(client.name, `${at} starts ${some(gone)}, which is gone.`, "Run 'signalbox init' again."),
    forConfig.length > 0 &&
      warning(client.name, `${at} may not start: the config needs ${some(forConfig)}.`, howToPass(client, forConfig)),
    keys.length > 0 && warning(client.name, `${at} is not given ${some(keys)}.`, howToPass(client, keys))
  ].filter((finding) => finding !== false)
}

/** `all` are the files of every client, since a setting in one may concern an entry in another. */
const checkSettings = (file: ClientFile.ClientFile, all: ReadonlyArray<ClientFile.ClientFile>, machine: Machine) => {
  const { client, path, value } = file
  const own = all
    .flatMap((each) => (each.client === client ? serversIn(each.value, client, machine) : []))
    .filter(({ entry }) => roleOf(entry) === "own")
  const ownNames = [...new Set(own.map(({ name }) => name))]
  return obstaclesIn(client, { value, servers: serversIn(value, client, machine), ownNames }).map(
    ({ edit, problem, remedy }) =>
      warning(
        client.name,
        `${path}: ${problem}.`,
        edit ? `Run 'signalbox init' to ${remedy}.` : `${capitalize(remedy)}.`
      )
  )
}

const inspect = (
  file: ClientFile.ClientFile,
  all: ReadonlyArray<ClientFile.ClientFile>,
  needed: ReadonlyArray<string>,
  machine: Machine
): Agent => {
  const { client, path, value } = file
  const servers = serversIn(value, client, machine)
  const ours = servers.filter(({ entry }) => roleOf(entry) !== undefined)
  const wrapped = ours.filter(({ entry }) => roleOf(entry) === "wrapper").length
  const own = ours.length - wrapped
  const others = servers.length === own ? "" : `; wraps ${wrapped} of ${counted(servers.length - own, "other server")}`
  const summary = `${path}: ${own > 0 ? "has" : "lacks"} Signalbox${others}`
  const findings = ours.flatMap((server) => checkEntry(server, file, needed, machine))
  return { client, ours, findings: [ok(client.name, summary), ...findings, ...checkSettings(file, all, machine)] }
}

/** `needed` are the variables without which the config does not load. */
export const checkAgents = (machine: Machine, needed: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<Agent>> =>
  Effect.gen(function* () {
    const [broken, opened] = yield* Effect.partition(discover(machine), ({ client, path }) =>
      Effect.mapError(
        ClientFile.open(client, path),
        ({ message }): Agent => ({ client, ours: [], findings: [fault(client.name, message, "Correct the file.")] })
      )
    )
    const files = opened.filter(({ bytes }) => bytes !== undefined)
    return [...files.map((file) => inspect(file, files, needed, machine)), ...broken]
  })

const launchKeys = (entry: JsonObject) =>
  Struct.pick(entry, "command", "args", "env", "environment", "env_vars", "envFile", "cwd")

const serveFlagsIn = (line: ReadonlyArray<unknown>) =>
  ServeFlags.parse(line.slice(line.indexOf("serve") + 1).map(asText))

/** The name by which rules know the server behind a wrapped entry. */
export const nameInRules = ({ name, entry }: Server): string => {
  const flags = serveFlagsIn(commandLineOf(entry))
  return flags?.server ?? (flags?.command[0] === undefined ? name : basename(flags.command[0]))
}

/** The server behind a wrapped entry, with the entry expanded as nearly as can be done outside its client. */
export const behind = Effect.fnUntraced(
  function* ({ name, entry }: Server, client: Client, { env, project }: Machine) {
    const { value, problems, unset } = expand({ mcpServers: { it: launchKeys(entry) } }, env)
    if (unset.length > 0) return yield* Effect.fail({ message: `it needs ${some(unset)}, not set here.` })
    if (problems.length > 0) return yield* Effect.fail({ message: `only ${client.name} can fill in its references.` })
    const decoded = yield* Effect.mapError(Schema.decodeUnknown(Entry)(valueAt(value, ["mcpServers", "it"])), () => ({
      message: "its entry is odd."
    }))
    const { target } = yield* toUpstream(name, decoded, { directory: project, env })
    if (!("command" in target)) return []
    const flags = serveFlagsIn(target.args ?? [])
    const upstream = flags && (yield* frontOf(flags, { ...(!client.withholdsEnvironment && env), ...target.env }))
    if (typeof upstream !== "object") return []
    const inner = "command" in upstream.target ? { ...upstream.target, cwd: target.cwd } : upstream.target
    return [{ client, upstream: { name, target: inner } }] as ReadonlyArray<Subject>
  },
  (effect, { name }, client) =>
    Effect.mapError(effect, ({ message }) =>
      warning(`server ${name} (${client.name})`, `Not started: ${message}`, `Try it in ${client.name}.`)
    )
)
