/** The Schemas that tapes and the store share. What a peer wrote is checked only for being an object. */
import { isObject, type JsonObject } from "@signalbox/shared/Json"
import * as Schema from "effect/Schema"

const { optional, Literal, Struct } = Schema

export const anyObject = <A extends object = JsonObject>(): Schema.Schema<A> =>
  Schema.declare((value): value is A => isObject(value), { identifier: "an object" })

const Phase = Literal("request", "response", "notification")
export const Direction = Literal("client-to-server", "server-to-client")
export const Origin = Literal("client", "model")
export const Transport = Literal("stdio", "http", "sse", "websocket", "memory")
export const Kind = Literal("call", "notification")
export const Outcome = Literal("ok", "error", "blocked", "mocked", "paused", "cancelled")

export const Decision = Struct({
  rule: Schema.String,
  phase: Phase,
  action: Literal("modify", "block", "mock", "pause", "delay", "fail"),
  reason: optional(Schema.String),
  pause: optional(Struct({ id: Schema.String, outcome: Schema.String, by: optional(Schema.String) }))
})
