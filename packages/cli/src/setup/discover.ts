/** Finds the clients' config files, and the servers in them. */
import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { isObject, type JsonObject } from "@signalbox/protocol/internal/Json"
import { type Client, clients, type Machine } from "./clients.js"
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

const candidates = (client: Client, machine: Machine): ReadonlyArray<Found> => [
  ...client.userFiles(machine).map((path): Found => ({ client, scope: "user", path })),
  ...(client.projectFile === undefined
    ? []
    : [{ client, scope: "project", path: join(machine.project, client.projectFile) } as const])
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

/** Claude Code keeps a project's private servers in the user's file. */
export const serversIn = (value: unknown, client: Client, { project }: Machine): ReadonlyArray<Server> => {
  const own = [...new Set([project, project.replaceAll("\\", "/")])].map((key) => ["projects", key, client.key])
  return [[client.key], ...(client.id === "claude-code" ? own : [])].flatMap((root) => {
    const servers = valueAt(value, root)
    return Object.entries(isObject(servers) ? servers : {}).flatMap(([name, entry]) =>
      isObject(entry) ? [{ name, path: [...root, name], entry }] : []
    )
  })
}
