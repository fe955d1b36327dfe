import * as Schema from "effect/Schema"
import { optional, PositiveInt, TimeSpan } from "../config/Fields.js"

const Limits = Schema.Struct({
  maxClients: optional(PositiveInt, "Sessions and connections at once. Default: 20000"),
  maxInFlight: optional(PositiveInt, "Requests being handled at once. Default: 1024"),
  maxMessageBytes: optional(PositiveInt, "The size of one message. Default: 33554432 (32 MiB)"),
  shutdownGrace: optional(TimeSpan, "How long running calls may take to finish when the server stops")
})

export const fields = {
  limits: optional(Limits, "Past a limit, a request is refused at once")
}
