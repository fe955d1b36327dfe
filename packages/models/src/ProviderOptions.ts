/** The settings of endpoints and agents. They are apart from their adapters, so that reading a config loads none. */
import { basename, isAbsolute } from "node:path"
import { AnyTimeSpan, optional } from "@signalbox/shared/Fields"
import * as Schema from "effect/Schema"
import { BaseUrl, HeaderValue } from "./adapters/common/settings.js"

/** One server that speaks OpenAI's chat completions. */
export const EndpointOptions = Schema.Struct({
  url: BaseUrl.annotations({
    description: "The base URL, usually ending in /v1"
  }),
  apiKey: optional(HeaderValue, "Sent as a Bearer token"),
  headers: optional(
    Schema.Record({ key: Schema.String, value: HeaderValue }).pipe(
      Schema.filter(
        (headers) =>
          Object.keys(headers).every((name) => /^[\w-]+$/.test(name)) || "header names take letters, digits, - and _",
        { jsonSchema: {} }
      )
    ),
    "More headers for every request"
  ),
  models: optional(
    Schema.Array(Schema.NonEmptyString),
    "Offer only these models, the default first. Default: all it lists"
  ),
  contextWindow: optional(Schema.Int.pipe(Schema.positive()), "The window of its models, in place of what it reports"),
  timeout: optional(AnyTimeSpan, "How long its models may work without calling a tool. Default: 30 minutes"),
  local: optional(Schema.Boolean, "Whether prompts stay with you. Default: true for a loopback address")
})
export type EndpointOptions = typeof EndpointOptions.Type

const Command = Schema.NonEmptyString.pipe(
  Schema.filter(
    (name) => isAbsolute(name) || basename(name) === name || "must be a name on PATH, or an absolute path",
    {
      jsonSchema: {}
    }
  )
)

export const AgentOptions = Schema.Struct({
  command: optional(Command, "Its program: a name on PATH, or an absolute path. Default: codex, or claude"),
  url: optional(BaseUrl, "Another address for its maker's API. The agent sends its sign-in there"),
  env: optional(Schema.Record({ key: Schema.String, value: Schema.String }), "More environment variables for it")
})
export type AgentOptions = typeof AgentOptions.Type

export const AgentsOptions = Schema.Struct({
  codex: optional(AgentOptions, "OpenAI's Codex"),
  "claude-code": optional(AgentOptions, "Anthropic's Claude Code")
})
export type AgentsOptions = typeof AgentsOptions.Type
