/** The config's `rules` and `interceptors`. */
import * as Schema from "effect/Schema"
import { Module, optional, PositiveInt, TimeSpan } from "./Fields.js"

const JsonObject = Schema.Record({ key: Schema.String, value: Schema.Unknown })
const Words = Schema.Array(Schema.NonEmptyString)

const rule = <const Action extends string, Fields extends Schema.Struct.Fields>(
  action: Action,
  description: string,
  fields: Fields
) =>
  Schema.Struct({
    name: Schema.NonEmptyString.annotations({ description: "Refusals, pauses and tapes name the rule by it" }),
    action: Schema.Literal(action),
    when: optional(Schema.String, "A condition in CEL, such as tool == 'db__query'. Default: always"),
    method: optional(Schema.NonEmptyString, 'The MCP method, or "*" for all. Default: tools/call'),
    phase: optional(Schema.Literal("request", "response", "notification"), "Default: requests and notifications"),
    enabled: optional(Schema.Boolean, "false switches the rule off"),
    ...fields
  }).annotations({ description })

const Rule = Schema.Union(
  rule("block", "Refuses the message", { reason: optional(Schema.String, "What the agent is told") }),
  rule("modify", "Changes the message by a JSON merge patch, in which null removes a key", {
    args: optional(JsonObject, "Merged into the arguments"),
    params: optional(JsonObject, "Merged into the parameters, for methods that have no arguments"),
    result: optional(JsonObject, 'Merged into the result. Needs "phase": "response"'),
    notice: optional(
      Schema.Union(Schema.String, Schema.Literal(false)),
      "What the agent is told, or false for nothing. Default: which arguments changed"
    )
  }),
  rule("mock", "Answers in the server's place", { result: JsonObject.annotations({ description: "The answer" }) }),
  rule("pause", "Holds the message until a person decides", {
    reason: optional(Schema.String, "What the person is told"),
    timeout: optional(TimeSpan, "How long a person has to decide, up to 7d. Default: 10m"),
    onTimeout: optional(Schema.Literal("reject", "resume"), "What happens if nobody decides. Default: reject"),
    detachAfter: optional(
      TimeSpan,
      "After this long, tell the agent to call again. The same call rejoins the pause. Default: before a known client gives up"
    ),
    approveIn: optional(Schema.Literal("client"), "Also ask the person at the agent, if its client has elicitation")
  }),
  rule("delay", "Lets the message go on after a while", {
    duration: TimeSpan.annotations({ description: "How long it waits" })
  }),
  rule("redact", "Hides text from the receiver, from later rules and from tapes", {
    patterns: optional(Words, "RE2 patterns, replaced wherever they occur in a string"),
    fields: optional(Words, "Keys whose values are replaced, at any depth and in any case"),
    replacement: optional(Schema.String, "Default: [redacted]")
  }),
  rule("limit", "Refuses each principal's messages past a rate", {
    max: Schema.propertySignature(PositiveInt).annotations({ description: "How many may pass" }),
    per: TimeSpan.annotations({ description: "In any stretch of this length" }),
    reason: optional(Schema.String, "What the agent is told")
  })
)

export const fields = {
  rules: optional(Schema.Array(Rule), "What to block, change, mock, pause, delay, redact or limit. They run in order"),
  interceptors: optional(
    Schema.Array(Module),
    "JavaScript modules with your own interceptors, which run after the rules"
  )
}
