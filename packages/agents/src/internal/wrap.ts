/** Puts Signalbox in front of one server. The entry stays in the client's file, so the client still expands it. */

import { variableName } from "@signalbox/runtime/Launch"
import { wordsOf } from "@signalbox/runtime/Programs"
import { asText, isObject, type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import * as Either from "effect/Either"
import * as Struct from "effect/Struct"
import type { Client } from "../Clients.js"
import type { Server } from "./discover.js"
import {
  commandLineOf,
  type Installation,
  serveLine,
  variablesOf,
  withCommandLine,
  withEnv,
  withVariables
} from "./entries.js"

export interface Options {
  readonly client: Client
  readonly installation: Installation
  readonly project: string
  /** Remote servers that the user says need no sign-in. */
  readonly open: ReadonlyArray<string>
  /** The proxy and certificate variables that are set. The client used them to reach a URL, and now Signalbox must. */
  readonly network?: ReadonlyArray<string> | undefined
}

/** The entry as it should be, or why it is left alone. */
type Wrapped = Either.Either<JsonObject, string>

const SIGN_IN = [
  "oauth",
  "auth",
  "scopes",
  "oauth_resource",
  "headersHelper",
  "http_headers_helper",
  "authProviderType"
]
const URLS = ["httpUrl", "url", "serverUrl"]
const REMOTE = [...URLS, "headers", "http_headers", "env_http_headers", "bearer_token_env_var", "oauth"]
const CREDENTIAL = /auth|key|token|secret/i

const wrapperLine = (name: string, { installation }: Options): ReadonlyArray<string> => [
  ...serveLine(installation),
  ...(name.startsWith("-") ? [`--server=${name}`] : ["--server", name])
]

const wrapProgram = ({ name, entry }: Server, options: Options): Wrapped => {
  const written = commandLineOf(entry)
  const command = asText(written[0] ?? "")
  if (command === "") return Either.left("it has no command or URL, so the client itself provides it")
  if (!Array.isArray(entry.args ?? [])) return Either.left('its "args" is not a list')
  if (command.startsWith("~")) return Either.left("only the client could expand the ~ in its command")
  const line = options.client.id === "cursor" && written.length === 1 ? wordsOf(command, options.project) : written
  // Named, they are secret when in doubt, unlike the rest of the environment.
  const own = variablesOf(entry).filter((each) => typeof each === "string" && variableName.test(each))
  return Either.right(
    withCommandLine(entry, [...wrapperLine(name, options), "--env", ["all", ...own].join(), "--", ...line])
  )
}

/** The URL and the headers travel in the environment, since anyone can read a process's arguments. */
const wrapRemote = ({ name, entry }: Server, url: string, options: Options): Wrapped => {
  const signIn = SIGN_IN.find((key) => entry[key] !== undefined && entry[key] !== false)
  if (signIn !== undefined) return Either.left(`the client signs in to it ("${signIn}"), which would be lost`)
  const written = Object.entries({ ...objectOrEmpty(entry.http_headers), ...objectOrEmpty(entry.headers) })
  const byName = Object.entries(objectOrEmpty(entry.env_http_headers)).map(([header, of]) => [header, asText(of)])
  const bearer = typeof entry.bearer_token_env_var === "string" ? [entry.bearer_token_env_var] : []
  // The client would start the server with a header empty or left out, so each is optional.
  const headers = [
    ...written.map(([header], index) => [header, `SIGNALBOX_HEADER_${index + 1}?`]),
    ...byName.map(([header, variable]) => [header, `${variable}?`]),
    ...bearer.map((variable) => ["Authorization", `Bearer:${variable}`])
  ]
  if (headers.some(([header = ""]) => !/^[\w-]+$/.test(header))) return Either.left("a header's name is unusual")
  const isPublic = options.open.includes(name) || entry.oauth === false
  if (!isPublic && !headers.some(([header = ""]) => CREDENTIAL.test(header))) {
    return Either.left(`the client may sign in to it with OAuth. If it needs no sign-in, add --public ${name}`)
  }
  const env = {
    SIGNALBOX_URL: url,
    ...Object.fromEntries(written.map(([, value], index) => [`SIGNALBOX_HEADER_${index + 1}`, value]))
  }
  const flags = headers.length === 0 ? [] : ["--headers", headers.map((pair) => pair.join("=")).join(",")]
  const rest = { ...Struct.omit(entry, ...REMOTE), ...("type" in entry && { type: "stdio" }), ...options.client.blank }
  const started = withCommandLine(rest, [...wrapperLine(name, options), "--url", "SIGNALBOX_URL", ...flags])
  const variables = [...byName.map(([, variable = ""]) => variable), ...bearer, ...(options.network ?? [])]
  return Either.right(withVariables(withEnv(started, env), options.client, variables))
}

export const wrap = (server: Server, options: Options): Wrapped => {
  const { entry } = server
  if (entry.enabled === false || entry.disabled === true) return Either.left("it is switched off")
  if (entry.sandboxEnabled === true) return Either.left("the client's sandbox would keep Signalbox from its store")
  if (isObject(entry.dev) && entry.dev.debug) return Either.left("the client's debugger would attach to Signalbox")
  if (entry.remote === true) return Either.left("it runs on another machine")
  const url = URLS.map((key) => entry[key]).find((each) => typeof each === "string")
  if (url === undefined) return wrapProgram(server, options)
  return entry.command === undefined ? wrapRemote(server, url, options) : Either.left("it has a command and a URL")
}

/** A wrapped program's entry without Signalbox, whatever else has been done to it. */
export const unwrapProgram = (entry: JsonObject): JsonObject | undefined => {
  const line = commandLineOf(entry)
  return line.includes("--") ? withCommandLine(entry, line.slice(line.indexOf("--") + 1)) : undefined
}
