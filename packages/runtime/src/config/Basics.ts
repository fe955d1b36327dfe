/** The config without `models` and `auth`. Their Schemas take long to make, and many configs have neither. */
import * as Schema from "effect/Schema"
import { Entry } from "./Entry.js"
import { optional, PositiveInt, PositiveTimeSpan, TimeSpan } from "./Fields.js"
import * as context from "./files.js"
import * as notify from "./notify.js"
import * as interception from "./rules.js"

const maxServers = 200

const Servers = Schema.Record({ key: Schema.String, value: Entry }).pipe(
  Schema.filter(
    (servers) => {
      const names = Object.keys(servers)
      if (names.length > maxServers) return `may hold ${maxServers} servers at most.`
      return names.every((name) => name.trim() !== "") || "has a server without a name."
    },
    { jsonSchema: { maxProperties: maxServers } }
  )
)

const Gateway = Schema.Struct({
  findTools: optional(Schema.Boolean, "List only find_tools and call_tool in place of the servers' tools"),
  pin: optional(Schema.Boolean, "Withhold a new or changed tool until a person accepts it with `signalbox pins`"),
  listWait: optional(TimeSpan, "How long a list waits for a slow server before it goes out without it. Default: 4s")
})

const HINT = 'must be a PostgreSQL URL, such as "postgres://user:password@host/database". Leave it out to use SQLite'

const PostgresUrl = Schema.String.annotations({ message: () => HINT }).pipe(
  Schema.pattern(/^postgres(ql)?:\/\//, { message: () => HINT })
)

const History = Schema.Struct({
  keep: optional(TimeSpan, 'How long an entry is kept. Default: "7d"'),
  maxBytes: optional(PositiveInt, "The size past which the oldest entries go. Default: 268435456 (256 MiB)")
})

const Limits = Schema.Struct({
  maxClients: optional(PositiveInt, "Sessions, connections and subscription streams at once. Default: 20000"),
  maxInFlight: optional(PositiveInt, "Calls running at once; paused ones do not count. Default: 1024"),
  maxMessageBytes: optional(PositiveInt, "The size of one message. Default: 33554432 (32 MiB)"),
  sessionIdleTimeout: optional(
    PositiveTimeSpan,
    "When an HTTP session with no call and no open stream ends. Default: 1h"
  ),
  questionTimeout: optional(TimeSpan, "How long a client with a session may take to answer a question. Default: 10m"),
  shutdownGrace: optional(TimeSpan, "How long running calls may take to finish when the server stops. Default: 5s")
})

const Names = Schema.Array(Schema.NonEmptyString)

export const Basics = Schema.Struct({
  $schema: optional(Schema.String, "The JSON Schema for editors, as written by `signalbox config schema`"),
  mcpServers: optional(Servers, "The MCP servers to serve, by name, written as MCP clients write them"),
  gateway: optional(Gateway, "How the tools of mcpServers are listed"),
  ...context.fields,
  ...interception.fields,
  ...notify.fields,
  store: optional(
    PostgresUrl,
    "The URL of a PostgreSQL database, which several machines can share. Default: SQLite in SIGNALBOX_HOME"
  ),
  history: optional(
    Schema.Union(Schema.Boolean, History),
    "Keep recent traffic in the store, with secrets taken out. Default: true"
  ),
  metrics: optional(Schema.Boolean, "Serve Prometheus metrics at /metrics. Default: false"),
  limits: optional(Limits, "Past a limit, a request is refused at once"),
  allowedHosts: optional(Names, "Names by which HTTP clients may reach the server, besides loopback ones"),
  allowedOrigins: optional(Names, "Origins of web pages that may connect, besides those on loopback or an allowed host")
})
