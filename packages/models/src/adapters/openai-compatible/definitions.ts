import { AnyTimeSpan, optional } from "@signalbox/shared/Fields"
import * as Schema from "effect/Schema"
import { type Capabilities, textOnly } from "../../Capabilities.js"
import * as Parameters from "../../Parameters.js"
import { BaseUrl, HeaderValue } from "../common/settings.js"

export const parameters = Parameters.Common

/** What is assumed where a server does not say. A server that lacks one of these refuses the request itself. */
export const capabilities: Capabilities = {
  ...textOnly,
  supportsTemperature: true,
  supportsStructuredOutput: true,
  supportsTools: true
}

/** Local servers can spend many minutes on reading a long prompt. */
export const DEFAULT_TIMEOUT = "30 minutes"

/** Ollama's window with little memory, whatever the model could take. With more, it is 32,768 or 262,144. */
export const OLLAMA_DEFAULT_WINDOW = 4096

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
