/** Gemini CLI starts no MCP server and runs no hook in a folder that its user has not trusted. */
import { dirname, isAbsolute, join, relative, sep } from "node:path"
import * as Effect from "effect/Effect"
import type { Machine } from "../../Clients.js"
import * as ClientFile from "../ClientFile.js"
import { valueAt } from "../edit/Syntax.js"
import { realPath } from "../files.js"
import * as HookSettings from "../hooks/settings.js"
import type { Agent } from "./agents.js"
import { type Finding, warning } from "./Finding.js"

const holds = (folder: string, path: string): boolean => {
  const below = relative(realPath(folder), realPath(path))
  return below.split(sep)[0] !== ".." && !isAbsolute(below)
}

/** Of the entries of `trustedFolders.json` that cover the project, the one with the longest path decides. */
const isTrustedBy = (folders: object, project: string): boolean => {
  const covering = Object.entries(folders)
    .filter(([path, level]) => holds(level === "TRUST_PARENT" ? dirname(path) : path, project))
    .sort(([a], [b]) => b.length - a.length)
  const level: unknown = covering[0]?.[1]
  return level === "TRUST_FOLDER" || level === "TRUST_PARENT"
}

const trustsProject = Effect.fnUntraced(function* ({ client, userFile }: HookSettings.Agent, machine: Machine) {
  const { env, project } = machine
  if (env.GEMINI_CLI_TRUST_WORKSPACE === "true") return true
  const settings = yield* ClientFile.open(client, userFile(machine))
  if (valueAt(settings.value, ["security", "folderTrust", "enabled"]) === false) return true
  const file = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(dirname(userFile(machine)), "trustedFolders.json")
  return isTrustedBy((yield* ClientFile.open(client, file)).value as object, project)
})

/** Says nothing if Gemini CLI's files cannot be read, since it then refuses to start and says why. */
export const checkTrust = Effect.fnUntraced(
  function* (agents: ReadonlyArray<Agent>, machine: Machine) {
    const gemini = HookSettings.agents.find(({ id }) => id === "gemini")
    if (gemini === undefined) return []
    const hasServer = agents.some(({ client, ours }) => client === gemini.client && ours.length > 0)
    const hasHook = (yield* HookSettings.open(gemini, machine)).hooks.length > 0
    if (!(hasServer || hasHook) || (yield* trustsProject(gemini, machine))) return []
    return [
      warning(
        gemini.client.name,
        `${machine.project} is not a trusted folder, so it starts no MCP server and runs no hook there.`,
        "Start gemini there and trust the folder when it asks, or with /permissions."
      )
    ]
  },
  Effect.orElseSucceed((): ReadonlyArray<Finding> => [])
)
