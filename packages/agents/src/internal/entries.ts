/** The entries that start Signalbox in a client's config: its own, and those that wrap another server, and their variables. */

import { existsSync, realpathSync } from "node:fs"
import { isAbsolute } from "node:path"
import { fileURLToPath } from "node:url"
import * as Jsonc from "@signalbox/runtime/config/Jsonc"
import { readText } from "@signalbox/runtime/config/Load"
import type { Environment } from "@signalbox/runtime/config/Variables"
import { expand } from "@signalbox/runtime/config/Variables"
import { proxyVariables } from "@signalbox/shared/Http"
import { asText, isObject, type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { Client } from "../Clients.js"

/** The name of Signalbox's own entry. */
export const OWN_NAME = "signalbox"

/** Absolute paths, because a client started from the desktop has none of the shell's PATH and variables. */
export interface Installation {
  readonly node: string
  readonly script: string
  readonly home: string
}

/** A package manager's link outlasts an upgrade, and the versioned folder behind it does not. */
const NODE_LINKS = ["/opt/homebrew/bin/node", "/usr/local/bin/node", "/usr/bin/node"]

export const thisInstallation = (home: string): Installation => ({
  node: NODE_LINKS.find((link) => existsSync(link) && realpathSync(link) === process.execPath) ?? process.execPath,
  script: fileURLToPath(import.meta.url),
  home
})

export const serveLine = ({ node, script, home }: Installation): ReadonlyArray<string> => [
  node,
  script,
  "serve",
  "--home",
  home
]

/** The program and its arguments. opencode, and Zed's older form, have them all inside `command`. */
export const commandLineOf = (entry: JsonObject): ReadonlyArray<unknown> => {
  if (Array.isArray(entry.command)) return entry.command
  const { command, args } = isObject(entry.command) ? { command: entry.command.path, args: entry.command.args } : entry
  return typeof command === "string" ? [command, ...(Array.isArray(args) ? args : [])] : []
}

export const withCommandLine = (entry: JsonObject, line: ReadonlyArray<unknown>): JsonObject => {
  const [command, ...args] = line
  if (Array.isArray(entry.command)) return { ...entry, command: line }
  if (isObject(entry.command)) return { ...entry, command: { ...entry.command, path: command, args } }
  return { ...entry, command, args }
}

const envKeyOf = (entry: JsonObject): string => (Array.isArray(entry.command) ? "environment" : "env")

export const withEnv = (entry: JsonObject, added: JsonObject): JsonObject => ({
  ...entry,
  [envKeyOf(entry)]: { ...objectOrEmpty(entry[envKeyOf(entry)]), ...added }
})

/** Whether a word of a command line is Signalbox's command or its script. */
export const isOurScript = (word: unknown): boolean => /(^|[\\/])signalbox(\.js|\.cmd)?$/.test(asText(word))

const scriptIndex = (line: ReadonlyArray<unknown>): number =>
  line.findIndex((word, index) => isOurScript(word) && line[index + 1] === "serve")

/** "own" serves the model tools, and "wrapper" is the proxy of one other server. */
export const roleOf = (entry: JsonObject): "own" | "wrapper" | undefined => {
  const line = commandLineOf(entry)
  if (scriptIndex(line) < 0) return undefined
  return line.some((word) => /^--((server|url)(=.*)?)?$/.test(asText(word))) ? "wrapper" : "own"
}

/** The paths in an entry of Signalbox's that are gone, as after an upgrade of Node. */
export const missingPaths = (entry: JsonObject): ReadonlyArray<string> => {
  const line = commandLineOf(entry)
  const paths = scriptIndex(line) === 1 ? line.slice(0, 2).map(asText) : []
  return paths.filter((path) => isAbsolute(path) && !/[${]/.test(path) && !existsSync(path))
}

export const repaired = (entry: JsonObject, { node, script }: Installation): JsonObject =>
  missingPaths(entry).length === 0 ? entry : withCommandLine(entry, [node, script, ...commandLineOf(entry).slice(2)])

/** The variables that an entry sets or passes on. */
export const variablesOf = (entry: JsonObject): ReadonlyArray<unknown> => [
  ...Object.keys(objectOrEmpty(isObject(entry.command) ? entry.command.env : entry[envKeyOf(entry)])),
  ...Arr.ensure(entry.env_vars ?? [])
]

/** Passes the variables on by name, where the client has a way to. What the entry already sets stays. */
export const withVariables = (entry: JsonObject, { reference }: Client, names: ReadonlyArray<string>): JsonObject => {
  const added = names.filter((name) => !variablesOf(entry).includes(name))
  if (reference === undefined || added.length === 0) return entry
  if (reference === "env_vars") return { ...entry, env_vars: [...added, ...Arr.ensure(entry.env_vars ?? [])] }
  return withEnv(entry, Object.fromEntries(added.map((name) => [name, reference(name)])))
}

export const ownEntry = (client: Client, installation: Installation): JsonObject =>
  withCommandLine(client.blank ?? {}, serveLine(installation))

export const PROVIDER_KEYS: ReadonlyArray<string> = [
  "OPENAI_API_KEY",
  "GEMINI_API_KEY",
  "XAI_API_KEY",
  "ANTHROPIC_API_KEY",
  "GOOGLE_API_KEY",
  "OPENROUTER_API_KEY"
]

/** What Signalbox needs to reach a provider or a remote server from behind a proxy. */
export const NETWORK: ReadonlyArray<string> = [...proxyVariables, "NODE_EXTRA_CA_CERTS"]

const PROVIDER_SETTINGS = [
  ...["OPENAI", "XAI", "ANTHROPIC", "GOOGLE_GEMINI", "GOOGLE_VERTEX", "OPENROUTER"].map(
    (provider) => `${provider}_BASE_URL`
  ),
  "GOOGLE_CLOUD_PROJECT",
  "GOOGLE_CLOUD_LOCATION",
  "GOOGLE_GENAI_USE_VERTEXAI",
  "GOOGLE_APPLICATION_CREDENTIALS",
  "OLLAMA_HOST",
  ...NETWORK
]

export const providerVariables = (env: Environment): ReadonlyArray<string> =>
  [...PROVIDER_KEYS, ...PROVIDER_SETTINGS].filter((name) => env[name])

const AWS = ["AWS_BEARER_TOKEN_BEDROCK", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"]

/** AWS credentials are passed on only to a Signalbox that is configured to use them. */
const forBedrock = (config: unknown, env: Environment): ReadonlyArray<string> => {
  const { bedrock } = objectOrEmpty(objectOrEmpty(config).models)
  return bedrock === undefined || "apiKey" in objectOrEmpty(bedrock) ? [] : AWS.filter((name) => env[name])
}

/** Those without which the config does not load or work. Nearly every client passes HOME and the like unasked. */
export const configVariables = (file: string, env: Environment = process.env): Effect.Effect<ReadonlyArray<string>> =>
  Effect.flatMap(readText(file), Jsonc.parse).pipe(
    Effect.map(({ value }) => [...expand(value, { HOME: "", PATH: "", USER: "" }).unset, ...forBedrock(value, env)]),
    Effect.orElseSucceed(() => [])
  )
