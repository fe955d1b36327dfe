/** Turns an entry of `mcpServers`, however it is spelt, into the gateway's description of a server. */
import type { Program, Remote, Upstream } from "@signalbox/gateway/Upstream"
import { parse as parseEnv } from "dotenv"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { type Entry, signInOf, typeOf, urlOf } from "./config/Entry.js"
import { readText } from "./config/Load.js"
import { InvalidSetting } from "./config/Problem.js"
import { resolvePath } from "./config/paths.js"
import { asStrings, ofEntry, type Place } from "./Programs.js"

type Complain = (key: string, message: string) => InvalidSetting

/** dotenv passes over a line that it cannot read. The warning does not quote it, since it may hold a secret. */
const readEnv = Effect.fnUntraced(function* (file: string, complain: Complain) {
  const text = yield* Effect.mapError(readText(file), ({ message }) =>
    complain("envFile", message.replace("the config ", ""))
  )
  const variables = parseEnv(text)
  const continued = Object.values(variables).flatMap((value) => value.split("\n").slice(1))
  const isUnread = (line: string) =>
    !/^\s*(#|["'`]?\s*$)/.test(line) &&
    Object.keys(parseEnv(line)).length === 0 &&
    !continued.some((part) => part !== "" && line.startsWith(part))
  const unread = text.split(/\r\n?|\n/).findIndex(isUnread)
  if (unread >= 0) {
    yield* Effect.logWarning(`${file}:${unread + 1}: This line sets no variable. Write NAME=VALUE, in UTF-8.`)
  }
  return variables
})

const toProgram = Effect.fnUntraced(function* (entry: Entry, place: Place, complain: Complain) {
  if (entry.envFile === undefined) return ofEntry(entry, place)
  return ofEntry(entry, place, yield* readEnv(resolvePath(place.directory, entry.envFile), complain))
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
