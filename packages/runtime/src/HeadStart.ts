/**
 * Starts the servers of a `serve` on stdio before the rest of Signalbox is loaded, so that both start side by side.
 * It loads no Effect.
 *
 * Checking a config takes most of that loading, so it is not checked here. Instead, a `serve` that has gone on to
 * start just the programs expected leaves a digest of all that it was given, and only the same again starts early.
 */
import { hash } from "node:crypto"
import { readFileSync, renameSync, statSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import * as EarlyChildren from "@signalbox/node/EarlyChildren"
import { attempt } from "@signalbox/shared/Attempt"
import { parse } from "jsonc-parser"
import type { Input } from "./Config.js"
import type { Entry } from "./config/Entry.js"
import { resolvePath } from "./config/paths.js"
import { expand } from "./config/Variables.js"
import * as Home from "./Home.js"
import * as Programs from "./Programs.js"
import * as ServeFlags from "./ServeFlags.js"

const MAX_CONFIG_BYTES = 64 * 1024
const MAX_DIGESTS = 256

/** Variables that can decide whether a start is refused, though the config does not name them. */
const OWN_VARIABLES = /^(SIGNALBOX|OTEL)_|_(API_KEY|BASE_URL)$/

interface Given {
  readonly flags: ServeFlags.Arguments
  readonly home: string
  readonly file: string
  /** Empty if there is no file. */
  readonly text: string
}

/** A pipe can be read only once, and the names of variables could not be found in UTF-16 or behind escapes. */
const readConfig = (file: string, mayBeAbsent: boolean): string | undefined => {
  const found = statSync(file, { throwIfNoEntry: false })
  if (found === undefined) return mayBeAbsent ? "" : undefined
  const text = found.isFile() && found.size <= MAX_CONFIG_BYTES ? readFileSync(file, "utf8") : undefined
  return text === undefined || /\0|\ufffd|\\u00[2-7]/.test(text) ? undefined : text
}

const read = (words: ReadonlyArray<string>): Given | undefined => {
  const flags = ServeFlags.parse(words)
  if (flags === undefined) return undefined
  if ((flags.port ?? flags.url ?? flags.record ?? flags["default-config"]) !== undefined) return undefined
  const home = Home.locate(flags.home)
  const file = flags.config === undefined ? Home.configFile(home) : resolvePath(process.cwd(), flags.config)
  const text = readConfig(file, flags.config === undefined)
  return text === undefined ? undefined : { flags, home, file, text }
}

const configOf = ({ text }: Given): Input => expand(parse(text) ?? {}, process.env).value as Input

const entriesOf = ({ flags }: Given, { mcpServers = {} }: Input): ReadonlyArray<Entry> =>
  Object.entries(flags.command.length > 0 ? {} : (mcpServers as Record<string, Entry>))
    .filter(([name, entry]) => name === (flags.server ?? name) && Programs.isEnabled(entry))
    .map(([, entry]) => entry)

const expectedPrograms = (given: Given): ReadonlyArray<EarlyChildren.Program> => {
  const [command, ...args] = given.flags.command
  if (command !== undefined) return [Programs.ofCommandLine(command, args, given.flags.env ?? [], process.env)]
  if (!given.text.includes("mcpServers")) return []
  const config = configOf(given)
  const directory = dirname(given.file)
  const project = Programs.projectFolderOf({ directory, home: given.home }, config)
  return entriesOf(given, config)
    .filter((entry) => entry.command !== undefined)
    .map((entry) => Programs.ofEntry(entry, { directory, project, env: process.env }))
}

/** A config that names other files, or a database, may be refused tomorrow without having changed. */
const isSelfContained = (given: Given): boolean => {
  const config = configOf(given)
  const isProxy = given.flags.command.length > 0 || given.flags.server !== undefined
  const outside = [
    config.store,
    ...(config.interceptors ?? []),
    ...entriesOf(given, config).map(({ envFile }) => envFile),
    ...(isProxy ? [] : [...(config.roots ?? []), ...(config.models?.adapters ?? [])])
  ]
  return outside.every((each) => each === undefined)
}

/** Of the environment only what can matter counts, since an agent's has much that differs each time. */
const digestOf = ({ flags, file, text }: Given, build: string): string => {
  const variables = Object.entries(process.env).filter(([name]) => OWN_VARIABLES.test(name) || text.includes(name))
  const folder = text.includes("workspaceFolder") ? process.cwd() : undefined
  return hash("sha256", JSON.stringify([build, flags, file, text, variables.sort(), folder]))
}

/** The newest digests, one on a line. Of two changes at once one may be lost, which costs one slower start. */
const acceptedIn = (home: string) => {
  const file = join(home, "accepted-starts")
  const all = () => attempt(() => readFileSync(file, "utf8").split("\n")) ?? []
  const store = (digests: ReadonlyArray<string>) =>
    attempt(() => {
      writeFileSync(`${file}.${process.pid}`, digests.slice(-MAX_DIGESTS).join("\n"), { mode: 0o600 })
      renameSync(`${file}.${process.pid}`, file)
    })
  return {
    has: (digest: string) => all().includes(digest),
    add: (digest: string) => store([...all(), digest]),
    remove: (digest: string) => store(all().filter((other) => other !== digest))
  }
}

const start = (words: ReadonlyArray<string>, build: string): EarlyChildren.EarlyChildren | undefined => {
  const given = read(words)
  const programs = given === undefined ? [] : expectedPrograms(given)
  if (given === undefined || programs.length === 0) return undefined
  const digest = digestOf(given, build)
  const accepted = acceptedIn(given.home)
  const isKnown = accepted.has(digest)
  const children = EarlyChildren.start(isKnown ? programs : [])

  const unasked = new Set(programs.map(EarlyChildren.identityOf))
  // As when the store cannot be opened. The next start then waits for its turn.
  if (isKnown) process.once("exit", (code) => code !== 0 && unasked.size > 0 && accepted.remove(digest))
  return {
    keepOnly: children.keepOnly,
    take: (program) => {
      const isLast = unasked.delete(EarlyChildren.identityOf(program)) && unasked.size === 0
      if (isLast && !isKnown && attempt(() => isSelfContained(given))) accepted.add(digest)
      return children.take(program)
    }
  }
}

/** `words` follow `serve`, and `build` identifies this Signalbox. It never fails: what is wrong is reported later. */
export const begin = (words: ReadonlyArray<string>, build: string): EarlyChildren.EarlyChildren | undefined =>
  EarlyChildren.isSupported ? attempt(() => start(words, build)) : undefined
