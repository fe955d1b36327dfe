/** Turns an entry of `mcpServers`, however it is spelt, into the gateway's description of a server. */
import { existsSync, readdirSync } from "node:fs"
import { dirname } from "node:path"
import type { Program, Remote, Upstream } from "@signalbox/gateway/Upstream"
import { parse as parseEnv } from "dotenv"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type { Config } from "./Config.js"
import { type Entry, signInOf, typeOf, urlOf } from "./config/Entry.js"
import { resolvePath } from "./config/Fields.js"
import { readText } from "./config/Load.js"
import { InvalidSetting } from "./config/Problem.js"
import type { Environment } from "./config/Variables.js"
import type { Settings } from "./Settings.js"

/**
 * The project, for a config in the home folder, which serves every project and is no place for their files.
 * A team's server has no project, and neither has one that its client started in `/`.
 */
export const projectFolderOf = ({ directory, home }: Settings["Type"], { auth }: Config): string | undefined => {
  const project = process.cwd()
  return directory === home && auth === undefined && dirname(project) !== project ? project : undefined
}

const listFolder = Option.liftThrowable((folder: string) => readdirSync(folder))

/** These find their program through a file in the working directory, which the command line does not name. */
const RUNNERS = /(^|[\\/])(npm|npx|pnpm|yarn|bunx?|deno|uv|poetry|cargo|go|make|compose)(\.\w+)?$/
const MANIFESTS =
  /^(node_modules|(package|deno)\.jsonc?|(pyproject|Cargo)\.toml|go\.mod|Makefile|(docker-)?compose\.ya?ml)$/

/** `db` of `db`, `./db/main.js` and `--script=db`. An absolute path has none. */
const firstSegment = (word: string): string =>
  word
    .replace(/^-[\w-]*=/, "")
    .replace(/^\.[\\/]/, "")
    .split(/[\\/]/)[0] ?? ""

/** Whether these words of an entry name something in the folder: as a path, as a module, or through a manifest. */
const reliesOn = (folder: string, words: ReadonlyArray<string>): boolean => {
  const names = Option.getOrElse(listFolder(folder), (): Array<string> => [])
  if (words.some((word) => RUNNERS.test(word)) && names.some((name) => MANIFESTS.test(name))) return true
  const known = new Set(["..", ...names, ...names.map((name) => name.replace(/(?<=.)\.([cm]?[jt]s|py)$/, ""))])
  return words.flatMap((word) => [word, ...word.split(/\s+/)]).some((word) => known.has(firstSegment(word)))
}

export interface Place {
  /** What relative paths are relative to. */
  readonly directory: string
  /** Where a program runs instead, unless its entry has a `cwd` or relies on what is in `directory`. */
  readonly project?: string | undefined
  readonly env: Environment
}

type Values = Readonly<Record<string, string | number | boolean | null | undefined>>
type Complain = (key: string, message: string) => InvalidSetting

/** Gemini CLI writes `$NAME` without braces. Only a whole value is taken for that, since passwords hold `$` too. */
const bareVariable = /^(Bearer |)\$([A-Z_][A-Z0-9_]*)$/

const asStrings = (values: Values, env: Environment): Record<string, string> =>
  Object.fromEntries(
    Object.entries(values).flatMap(([key, value]) => {
      if (value === null || value === undefined) return []
      const [, scheme, name = ""] = bareVariable.exec(String(value)) ?? []
      return [[key, env[name] === undefined ? String(value) : scheme + env[name]]]
    })
  )

/** Cursor takes a whole command line as `command`. Quotes group words, and nothing else of a shell applies. */
export const wordsOf = (line: string, directory: string): ReadonlyArray<string> =>
  existsSync(resolvePath(directory, line))
    ? [line]
    : (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [line]).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"))

const commandLine = ({ command = "", args = [] }: Entry, directory: string): ReadonlyArray<string> => {
  if (typeof command === "string") return args.length > 0 ? [command, ...args.map(String)] : wordsOf(command, directory)
  return [...("path" in command ? [command.path, ...(command.args ?? [])] : command), ...args].map(String)
}

const cwdOf = (entry: Entry, { directory, project }: Place): string => {
  if (entry.cwd !== undefined || project === undefined) return resolvePath(directory, entry.cwd ?? ".")
  const values = Object.values({ ...entry.environment, ...entry.env }).map(String)
  return reliesOn(directory, [...commandLine(entry, directory), ...values]) ? directory : project
}

const toProgram = Effect.fnUntraced(function* (entry: Entry, place: Place, complain: Complain) {
  const { directory, env } = place
  const cwd = cwdOf(entry, place)
  const [command = "", ...args] = commandLine(entry, cwd)
  const fromFile =
    entry.envFile === undefined
      ? ""
      : yield* Effect.mapError(readText(resolvePath(directory, entry.envFile)), ({ message }) =>
          complain("envFile", message.replace("the config ", ""))
        )
  const nested = typeof entry.command === "object" && "path" in entry.command ? entry.command.env : undefined
  return {
    command: command.startsWith("~") ? resolvePath(cwd, command) : command,
    args,
    cwd,
    env: {
      ...parseEnv(fromFile),
      ...asStrings(Object.fromEntries((entry.env_vars ?? []).map((name) => [name, env[name]])), {}),
      ...asStrings({ ...nested, ...entry.environment, ...entry.env }, env)
    }
  } satisfies Program
})

const toRemote = Effect.fnUntraced(function* (
  server: string,
  entry: Entry,
  url: string,
  { env }: Place,
  complain: Complain
) {
  const variable = (key: string, name: string) =>
    env[name] ? Effect.succeed(env[name]) : complain(key, `the environment variable ${name} is not set.`)
  const headers = asStrings({ ...entry.http_headers, ...entry.headers }, env)
  for (const [header, name] of Object.entries(entry.env_http_headers ?? {})) {
    headers[header] = yield* variable("env_http_headers", name)
  }
  if (entry.bearer_token_env_var !== undefined) {
    headers.Authorization = `Bearer ${yield* variable("bearer_token_env_var", entry.bearer_token_env_var)}`
  }
  const type = typeOf(entry)
  const isWebSocket = type === "ws" || type === "websocket"
  const oauth = signInOf(server, entry, headers)
  return { url: isWebSocket ? url.replace(/^http/i, "ws") : url, headers, oauth, sse: type === "sse" } satisfies Remote
})

/** Claude Code and Gemini CLI count milliseconds, and Zed counts seconds. Nobody means less than a second. */
const timeoutMillis = ({ timeout, tool_timeout_sec }: Entry): number | undefined => {
  if (typeof timeout === "number") return timeout < 1000 ? timeout * 1000 : timeout
  return timeout === undefined ? tool_timeout_sec && tool_timeout_sec * 1000 : Duration.toMillis(timeout)
}

export const toUpstream = (name: string, entry: Entry, place: Place): Effect.Effect<Upstream, InvalidSetting> => {
  const complain: Complain = (key, message) => new InvalidSetting({ path: ["mcpServers", name, key], message })
  const url = urlOf(entry)
  const target: Effect.Effect<Program | Remote, InvalidSetting> =
    url === undefined ? toProgram(entry, place, complain) : toRemote(name, entry, url, place, complain)
  const { exclude, excludeTools, disabled_tools, disabledTools, startup_timeout_sec } = entry
  return Effect.map(target, (found) => ({
    name,
    target: found,
    prefix: entry.prefix,
    include: entry.include ?? entry.includeTools ?? entry.enabled_tools,
    exclude: [exclude, excludeTools, disabled_tools, disabledTools].flatMap((names) => names ?? []),
    alwaysLoad: entry.alwaysLoad,
    isolate: entry.isolate,
    maxInstances: entry.maxInstances,
    revision: entry.revision,
    timeout: timeoutMillis(entry),
    startupTimeout:
      entry.startupTimeout ?? entry.startup_timeout_ms ?? (startup_timeout_sec && startup_timeout_sec * 1000),
    idleTimeout: entry.idleTimeout
  }))
}
