import * as Schema from "effect/Schema"
import { optional, PositiveInt, PositiveTimeSpan, TimeSpan } from "../config/Fields.js"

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

export const fields = {
  limits: optional(Limits, "Past a limit, a request is refused at once"),
  allowedHosts: optional(Names, "Names by which HTTP clients may reach the server, besides loopback ones"),
  allowedOrigins: optional(Names, "Origins of web pages that may connect, besides those on loopback or an allowed host")
}
