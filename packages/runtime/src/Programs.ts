/** The program that an entry of `mcpServers` or a command line stands for. It loads no Effect, for `HeadStart`. */
import { existsSync, readdirSync } from "node:fs"
import { dirname } from "node:path"
import type { Program } from "@signalbox/gateway/Upstream"
import { attempt } from "@signalbox/shared/Attempt"
import type { Entry } from "./config/Entry.js"
import { resolvePath } from "./config/paths.js"
import type { Environment } from "./config/Variables.js"

export const isEnabled = (entry: Entry): boolean => entry.enabled !== false && entry.disabled !== true

/**
 * The project, for a config in the home folder, which serves every project and is no place for their files.
 * A team's server has no project, and neither has one that its client started in `/`.
 */
export const projectFolderOf = (
  { directory, home }: { readonly directory: string; readonly home: string },
  { auth }: { readonly auth?: unknown }
): string | undefined => {
  const project = process.cwd()
  return directory === home && auth === undefined && dirname(project) !== project ? project : undefined
}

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
  const names = attempt(() => readdirSync(folder)) ?? []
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

/** Gemini CLI writes `$NAME` without braces. Only a whole value is taken for that, since passwords hold `$` too. */
const bareVariable = /^(Bearer |)\$([A-Z_][A-Z0-9_]*)$/

export const asStrings = (values: Values, env: Environment): Record<string, string> =>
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

/** `fromFile` holds the variables of its `envFile`. */
export const ofEntry = (entry: Entry, place: Place, fromFile: Readonly<Record<string, string>> = {}): Program => {
  const { env } = place
  const cwd = cwdOf(entry, place)
  const [command = "", ...args] = commandLine(entry, cwd)
  const nested = typeof entry.command === "object" && "path" in entry.command ? entry.command.env : undefined
  return {
    command: command.startsWith("~") ? resolvePath(cwd, command) : command,
    args,
    cwd,
    env: {
      ...fromFile,
      ...asStrings(Object.fromEntries((entry.env_vars ?? []).map((name) => [name, env[name]])), {}),
      ...asStrings({ ...nested, ...entry.environment, ...entry.env }, env)
    }
  }
}

/** `names` are those of `--env`. */
export const ofCommandLine = (
  command: string,
  args: ReadonlyArray<string>,
  names: ReadonlyArray<string>,
  env: Environment
): Program => {
  const passed = names.includes("all") ? Object.keys(env) : names
  const variables = Object.fromEntries(passed.flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])))
  const inherited = Object.keys(variables).filter((name) => !names.includes(name))
  return { command, args, env: variables, ...(inherited.length > 0 && { inherited }) }
}
