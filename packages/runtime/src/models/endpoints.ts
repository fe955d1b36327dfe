import { EndpointOptions } from "@signalbox/models/Providers"
import * as Schema from "effect/Schema"
import { optional, PositiveTimeSpan } from "../config/Fields.js"

const BUILT_IN = ["openai", "google", "xai", "anthropic"]

const nameProblem = (name: string): string | undefined => {
  if (BUILT_IN.includes(name)) return "is the name of a built-in provider. Choose another"
  return /^[A-Za-z][\w-]{0,39}$/.test(name)
    ? undefined
    : "needs a name of up to 40 letters, digits, - and _ that starts with a letter"
}

const Endpoint = Schema.Struct({
  ...EndpointOptions.fields,
  timeout: optional(PositiveTimeSpan, 'How long its models may work without calling a tool. Default: "30m"')
})

const Endpoints = Schema.Record({ key: Schema.String, value: Endpoint }).pipe(
  Schema.filter(
    (all) =>
      Object.keys(all).flatMap((name) => {
        const message = nameProblem(name)
        return message === undefined ? [] : [{ path: [name], message }]
      }),
    { jsonSchema: {} }
  )
)

/** The config's `models.endpoints`. */
export const endpoints: Schema.optional<typeof Endpoints> = optional(
  Endpoints,
  "Servers that speak OpenAI's chat completions, such as Ollama, llama.cpp, vLLM and OpenRouter, each under a provider name"
)
