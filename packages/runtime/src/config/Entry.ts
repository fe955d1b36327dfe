/** One entry of `mcpServers`, in any of the spellings that MCP clients use for it. */
import type { SignIn } from "@signalbox/gateway/Upstream"
import * as Revision from "@signalbox/protocol/Revision"
import * as Schema from "effect/Schema"
import { isEnabled } from "../Programs.js"
import { optional, PositiveInt, TimeSpan } from "./Fields.js"

const Scopes = Schema.Union(Schema.String, Schema.Array(Schema.String))

const OAuth = Schema.Struct({
  enabled: optional(Schema.Boolean, "false never uses a sign-in for this server"),
  clientId: optional(Schema.NonEmptyString, "A client that is registered already. Default: one is registered"),
  clientSecret: optional(Schema.NonEmptyString, "Its secret"),
  issuer: optional(Schema.NonEmptyString, "The authorization server that clientId belongs to. No other is given it"),
  clientMetadataUrl: optional(Schema.NonEmptyString, "The URL of your Client ID Metadata Document"),
  callbackPort: optional(
    Schema.Int.pipe(Schema.between(1, 65_535)),
    "The browser returns to http://127.0.0.1:PORT/callback. Default: any free port"
  ),
  scopes: optional(Scopes, "Scopes to ask for beside those that the server names"),
  grant: optional(
    Schema.Literal("authorization_code", "client_credentials"),
    "client_credentials signs in with clientId and clientSecret alone, and needs no signalbox login"
  )
})

const signIn = {
  oauth: optional(
    Schema.Union(OAuth, Schema.Literal(false)),
    "How to sign in with OAuth. Most servers need nothing here"
  ),
  scopes: optional(Scopes, "Another name for oauth.scopes")
}

type Given = Schema.Struct.Type<typeof signIn>

export const scopesOf = (...lists: ReadonlyArray<typeof Scopes.Type | undefined>): ReadonlyArray<string> =>
  lists.flat().flatMap((scopes) => scopes?.match(/\S+/g) ?? [])

/** Nothing where OAuth is switched off, or the headers carry credentials of their own. */
export const signInOf = (name: string, { oauth = {}, scopes }: Given, headers: object): SignIn | undefined => {
  if (oauth === false || oauth.enabled === false) return undefined
  if (Object.keys(headers).some((header) => header.toLowerCase() === "authorization")) return undefined
  const { enabled: _, callbackPort: __, ...options } = oauth
  const command = `signalbox login ${/^[\w.-]+$/.test(name) ? name : JSON.stringify(name)}`
  return { ...options, scopes: scopesOf(oauth.scopes, scopes), command }
}

const Names = Schema.Array(Schema.String)
/** People write `"PORT": 8080`, and VS Code writes `null` for a variable that is not set. */
const Scalar = Schema.Union(Schema.String, Schema.Number, Schema.Boolean)
const Args = Schema.Array(Scalar)
const Values = Schema.Record({ key: Schema.String, value: Schema.NullOr(Scalar) })
const Positive = Schema.Number.pipe(Schema.positive(), Schema.finite())

const httpTypes = ["http", "streamable-http", "streamableHttp", "streamable_http", "remote"] as const
const Type = Schema.Literal("stdio", "local", ...httpTypes, "sse", "ws", "websocket")

const OldZedCommand = Schema.Struct({
  path: Schema.NonEmptyString.annotations({ description: "The program" }),
  args: optional(Args, "Its arguments"),
  env: optional(Schema.NullOr(Values), "Its environment variables")
})

const program = {
  command: optional(
    Schema.Union(Schema.NonEmptyString, Schema.NonEmptyArray(Schema.String), OldZedCommand),
    "The program to start, which speaks MCP on stdio"
  ),
  args: optional(Args, "Its arguments"),
  env: optional(
    Schema.NullOr(Values),
    "Its environment variables. Of Signalbox's own it gets only PATH, HOME and the like, and those for proxies, certificates and the display"
  ),
  environment: optional(Values, "Another name for env"),
  env_vars: optional(Names, "Variables of Signalbox's own to pass on, by name"),
  envFile: optional(Schema.NonEmptyString, "A .env file with more variables"),
  cwd: optional(
    Schema.NonEmptyString,
    "Its working directory. Default: the folder of this file, or the project's if this file is in Signalbox's home and the entry names nothing there"
  )
}

const remote = {
  url: optional(Schema.String, "The server's URL: Streamable HTTP, HTTP+SSE or WebSocket"),
  httpUrl: optional(Schema.String, "Another name for url"),
  serverUrl: optional(Schema.String, "Another name for url"),
  headers: optional(Values, "HTTP headers to send"),
  http_headers: optional(Values, "Another name for headers"),
  env_http_headers: optional(
    Schema.Record({ key: Schema.String, value: Schema.String }),
    "Headers to send, each with the variable that holds it"
  ),
  bearer_token_env_var: optional(Schema.NonEmptyString, "The variable that holds a bearer token"),
  ...signIn
}

const serving = {
  type: optional(Type, "The transport. Default: stdio for a command, and whatever the server takes for a URL"),
  transport: optional(Type, "Another name for type"),
  transportType: optional(Type, "Another name for type"),
  enabled: optional(Schema.Boolean, "false leaves this server out"),
  disabled: optional(Schema.Boolean, "true leaves this server out"),
  prefix: optional(Schema.Boolean, "false keeps the names of its tools and prompts. Default: they become server__name"),
  include: optional(Names, "Serve only these tools. * stands for any characters"),
  includeTools: optional(Names, "Another name for include"),
  enabled_tools: optional(Names, "Another name for include"),
  exclude: optional(Names, "Never serve these tools. * stands for any characters"),
  excludeTools: optional(Names, "Another name for exclude"),
  disabled_tools: optional(Names, "Another name for exclude"),
  disabledTools: optional(Names, "Another name for exclude"),
  alwaysLoad: optional(Schema.Boolean, "List its tools even when gateway.findTools hides the others"),
  isolate: optional(Schema.Boolean, "Give every session its own instance, even where sharing would be safe"),
  maxInstances: optional(PositiveInt, "Processes or connections at once. Default: 16 processes, or 256 connections"),
  revision: optional(
    Schema.Literal("auto", "handshake", ...Revision.all),
    "The MCP revision to speak to it. Default: the newest that it speaks"
  ),
  timeout: optional(
    Schema.Union(TimeSpan, Positive),
    "How long a call may go without progress. A bare number is seconds below 1000, and else milliseconds. Default: no limit"
  ),
  tool_timeout_sec: optional(Positive, "timeout, in seconds"),
  startupTimeout: optional(TimeSpan, "How long it may take to start, or to list. Default: 1m"),
  startup_timeout_sec: optional(Positive, "startupTimeout, in seconds"),
  startup_timeout_ms: optional(Positive, "startupTimeout, in milliseconds"),
  idleTimeout: optional(
    TimeSpan,
    "An unused instance stops after this long. Default: 10m with --port, and never on stdio"
  )
}

const clientsOwn = optional(Schema.Unknown, "A setting of some MCP client's own, which Signalbox ignores")

/** They make a client ask less often, or only describe the entry. */
const ignored = {
  name: clientsOwn,
  description: clientsOwn,
  trust: clientsOwn,
  autoApprove: clientsOwn,
  alwaysAllow: clientsOwn,
  dev: clientsOwn,
  gallery: clientsOwn,
  version: clientsOwn,
  source: clientsOwn,
  settings: clientsOwn,
  remote: clientsOwn,
  required: clientsOwn
}

const unsupported = (instead: string) =>
  optional(
    Schema.Unknown.pipe(
      Schema.filter((value) => value === false || `is not supported. ${instead}`, { jsonSchema: { const: false } })
    ),
    `Not supported. ${instead}`
  )

const noSandbox = unsupported(
  "Signalbox has no sandbox: start the server in one through its command, or remove this key."
)
const noSignIn = unsupported('Give the server a token in "headers", or use "oauth" and signalbox login.')
const noApprovals = unsupported('Use "include", or a rule with "action": "pause".')

/** To ignore these would leave the server less guarded than its entry says, or unable to sign in. */
const refused = {
  sandbox: noSandbox,
  sandboxEnabled: noSandbox,
  headersHelper: noSignIn,
  auth: noSignIn,
  default_tools_approval_mode: noApprovals,
  tools: noApprovals
}

const Fields = Schema.Struct({ ...program, ...remote, ...serving, ...ignored, ...refused })

export type Entry = typeof Fields.Type

export const typeOf = (entry: Entry): Entry["type"] => entry.type ?? entry.transport ?? entry.transportType

export const urlOf = (entry: Entry): string | undefined => entry.httpUrl ?? entry.url ?? entry.serverUrl

export const isServerUrl = (url: string): boolean => URL.canParse(url) && /^(http|ws)s?:$/.test(new URL(url).protocol)

const synonyms: ReadonlyArray<ReadonlyArray<keyof Entry>> = [
  ["url", "httpUrl", "serverUrl"],
  ["include", "includeTools", "enabled_tools"],
  ["timeout", "tool_timeout_sec"],
  ["startupTimeout", "startup_timeout_sec", "startup_timeout_ms"]
]

const isEmpty = (value: unknown): boolean =>
  value === undefined || value === null || (typeof value === "object" && Object.keys(value).length === 0)

const flawOf = (entry: Entry): Schema.FilterOutput => {
  if (!isEnabled(entry)) return true
  const given = (keys: ReadonlyArray<string>) => keys.filter((key) => entry[key as keyof Entry] !== undefined)
  const at = (key: string | undefined, message: string) => ({ path: key === undefined ? [] : [key], message })
  const [first, second] = synonyms.map(given).find((keys) => keys.length > 1) ?? []
  if (second !== undefined) return at(second, `means the same as "${first}". Keep one of them.`)
  const url = urlOf(entry)
  if (url === undefined && entry.command === undefined) return 'needs a "command" to start, or a "url" to connect to.'
  if (url !== undefined && entry.command !== undefined) return 'has both a "command" and a URL. Keep one of them.'
  const kind = url === undefined ? '"command"' : "URL"
  const stray = given(Object.keys(url === undefined ? remote : program)).find(
    (key) => !isEmpty(entry[key as keyof Entry])
  )
  if (stray !== undefined) return at(stray, `has no effect on a server with a ${kind}. Remove it.`)
  const type = typeOf(entry)
  if (type !== undefined && (type === "stdio" || type === "local") !== (url === undefined)) {
    return at(given(["type", "transport", "transportType"])[0], `does not fit a server with a ${kind}.`)
  }
  return (
    url === undefined ||
    isServerUrl(url) ||
    at(given(synonyms[0] ?? [])[0], "must begin with http://, https://, ws:// or wss://.")
  )
}

export const Entry = Fields.pipe(Schema.filter(flawOf, { jsonSchema: {} }))
