import * as Schema from "effect/Schema"
import { type Capabilities, textOnly } from "../../Capabilities.js"
import { DurationInput, field } from "../../internal/field.js"
import * as Parameters from "../../Parameters.js"
import { isBaseUrl, isHeaderValue } from "../common/settings.js"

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

/** Ollama reads this much of a prompt unless it is told otherwise, whatever the model could take. */
export const OLLAMA_DEFAULT_WINDOW = 4096

const checked = (holds: (text: string) => boolean, problem: string): Schema.Schema<string> =>
  Schema.String.pipe(Schema.filter((text) => holds(text) || problem, { jsonSchema: {} }))

const HeaderValue = checked((text) => isHeaderValue(text.trim()), "must be one line of ASCII text")

/** One server that speaks OpenAI's chat completions. */
export const EndpointOptions = Schema.Struct({
  url: checked(
    isBaseUrl,
    "must be an http or https URL without a user name, such as http://127.0.0.1:8080/v1"
  ).annotations({
    description: "The base URL, usually ending in /v1"
  }),
  apiKey: field(HeaderValue, "Sent as a Bearer token"),
  headers: field(
    Schema.Record({ key: Schema.String, value: HeaderValue }).pipe(
      Schema.filter(
        (headers) =>
          Object.keys(headers).every((name) => /^[\w-]+$/.test(name)) || "header names take letters, digits, - and _",
        { jsonSchema: {} }
      )
    ),
    "More headers for every request"
  ),
  models: field(
    Schema.Array(Schema.NonEmptyString),
    "Offer only these models, the default first. Default: all it lists"
  ),
  contextWindow: field(Schema.Int.pipe(Schema.positive()), "The window of its models, in place of what it reports"),
  timeout: field(DurationInput, "How long its models may work without calling a tool. Default: 30 minutes"),
  local: field(Schema.Boolean, "Whether prompts stay with you. Default: true for a loopback address")
})
export type EndpointOptions = typeof EndpointOptions.Type
