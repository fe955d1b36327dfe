/** Finds the clients' config files, and the servers in them. */
import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { isDeepStrictEqual } from "node:util"
import { upToCheckout, withParents } from "@signalbox/runtime/Repository"
import { isObject, type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import { type Client, clients, type Machine } from "../Clients.js"
import { type Path, valueAt } from "./edit/Syntax.js"
import { realPath } from "./files.js"

export type Scope = "project" | "user"

export interface Found {
  readonly client: Client
  readonly scope: Scope
  readonly path: string
}

export interface Selection {
  /** Clients asked for by name. One of them that has no file gets a new one. */
  readonly clients?: ReadonlyArray<Client> | undefined
  readonly scope?: Scope | undefined
}

/** Every place where a file of this project's may be, nearest first. */
export const projectFiles = (client: Client, machine: Machine): ReadonlyArray<string> => {
  const { project } = machine
  const folders = client.readsAllParents ? withParents(project) : upToCheckout(project)
  const own = client.userFiles(machine)
  // A home folder that is a checkout does not make the user's files those of each project below it.
  return folders.flatMap((folder) =>
    (client.projectFiles ?? [])
      .map((name) => join(folder, name))
      .filter((path) => folder === project || !own.includes(path))
  )
}

const candidates = (client: Client, machine: Machine): ReadonlyArray<Found> => [
  ...client.userFiles(machine).map((path): Found => ({ client, scope: "user", path })),
  ...projectFiles(client, machine).map((path): Found => ({ client, scope: "project", path }))
]

/** A client's own folder shows that it is installed, before it has any MCP config. */
const isInstalled = ({ scope, path }: Found, { userHome }: Machine): boolean =>
  scope === "user" && dirname(path) !== userHome && existsSync(dirname(path))

/** A file that two paths lead to is listed once. */
export const discover = (machine: Machine, selection: Selection = {}): ReadonlyArray<Found> => {
  const found = (selection.clients ?? clients).flatMap((client) => {
    const possible = candidates(client, machine).filter(({ scope }) => scope === (selection.scope ?? scope))
    const present = possible.filter(({ path }) => existsSync(path))
    if (present.length > 0) return present
    const installed = possible.filter((each) => isInstalled(each, machine))
    return installed.length > 0 || selection.clients === undefined ? installed : possible.slice(0, 1)
  })
  const real = found.map(({ path }) => realPath(path))
  return found.filter((_, index) => real.indexOf(real[index] ?? "") === index)
}

export interface Server {
  readonly name: string
  readonly path: Path
  readonly entry: JsonObject
}

export const serversIn = (value: unknown, client: Client, machine: Machine): ReadonlyArray<Server> => {
  const keys = [[client.key], ...(client.otherKeys?.(machine) ?? [])]
  const holdsServers = ({ entry, path }: Server) =>
    keys.some((key) => isDeepStrictEqual(key, path)) && Object.values(entry).every(isObject)
  return keys
    .flatMap((key) =>
      Object.entries(objectOrEmpty(valueAt(value, key))).flatMap(([name, entry]) =>
        isObject(entry) ? [{ name, path: [...key, name], entry }] : []
      )
    )
    .filter((server) => !holdsServers(server))
}
