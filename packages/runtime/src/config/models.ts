/** The config's `models`. */

import { AzureOptions, BedrockOptions, VertexOptions } from "@signalbox/models/CloudOptions"
import { CustomModel } from "@signalbox/models/CustomModel"
import { AgentsOptions, EndpointOptions } from "@signalbox/models/ProviderOptions"
import * as Schema from "effect/Schema"
import { Module, optional, PositiveInt, PositiveTimeSpan, TimeSpan } from "./Fields.js"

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

const endpoints = optional(
  Endpoints,
  "Servers that speak OpenAI's chat completions, such as Ollama, llama.cpp, vLLM and OpenRouter, each under a provider name"
)

const Dollars = Schema.Number.pipe(
  Schema.filter((n) => (Number.isFinite(n) && n >= 0) || "must be a number of US dollars, 0 or more", {
    jsonSchema: { minimum: 0 }
  })
)

const Budget = Schema.Struct({
  daily: optional(Dollars, "For everybody together"),
  dailyPerPrincipal: optional(Dollars, "For each principal"),
  principals: optional(
    Schema.Record({ key: Schema.String, value: Dollars }),
    "For the principals named, as token:NAME or user:NAME, in place of dailyPerPrincipal"
  )
})

const Jobs = Schema.Struct({
  handleAfter: optional(TimeSpan, 'How long a call waits for its answer before it returns a handle. Default: "50s"'),
  keep: optional(TimeSpan, 'How long an answer can be fetched with get_result. Default: "7d"'),
  maxRunning: optional(PositiveInt, "Jobs of one principal that run at once in one process. Default: 64"),
  pageTokens: optional(PositiveInt, "The size of a page of a long answer. Default: 10000")
})

const Custom = Schema.Struct({
  ...CustomModel.fields,
  timeout: optional(PositiveTimeSpan, 'How long it may work without calling a tool, such as "1h"')
})

const Review = Schema.Struct({
  models: optional(
    Schema.Array(Schema.NonEmptyString).pipe(Schema.maxItems(8)),
    "The models that review asks when its call names none. Default: that of chat"
  ),
  instructions: optional(Schema.String, "Added to the prompt of every review")
})

const Models = Schema.Struct({
  default: optional(
    Schema.NonEmptyString,
    "The model of chat when none is named. Default: that of the first configured provider"
  ),
  tools: optional(
    Schema.Union(Schema.Array(Schema.NonEmptyString), Schema.Literal("all")),
    'The models that get their own chat_with_* tool, or "all". Default: one of each configured provider'
  ),
  custom: optional(
    Schema.Record({ key: Schema.String, value: Custom }),
    "Models that are newer than the catalogue, and corrections to it, by id"
  ),
  azure: optional(AzureOptions, "OpenAI's models on Azure, as the provider azure"),
  bedrock: optional(BedrockOptions, "Claude on Amazon Bedrock, as the provider bedrock"),
  vertex: optional(VertexOptions, "Claude on Vertex AI, as the provider vertex"),
  endpoints,
  agents: optional(AgentsOptions, "Coding agents that you are signed in to, to consult in place of a key"),
  adapters: optional(Schema.Array(Module), "JavaScript modules with your own providers"),
  budget: optional(Budget, "US dollars that may be spent on models in a day, from midnight UTC. Default: no limit"),
  maxInputTokens: optional(
    PositiveInt,
    "The tokens that a prompt is filled to when its call has no max_input_tokens. Priority files and files named one by one may pass it. Default: 150000"
  ),
  review: optional(Review, "Reviews of a change"),
  jobs: optional(Jobs, "Consultations that take long, and long answers"),
  project: optional(
    Schema.NonEmptyString,
    "The name that conversations are kept under. Default: the top of the git repository, else the working directory, or team under auth"
  ),
  keepConversations: optional(TimeSpan, 'How long a conversation is kept after its last turn. Default: "180d"'),
  maxToolRounds: optional(
    PositiveInt,
    "Replies with tool calls that a model may give in one consultation. Default: 20"
  ),
  maxParallelTools: optional(PositiveInt, "Tool calls of one consultation that run at once. Default: 8")
})

export const fields = { models: optional(Models, "Which models agents can consult, and how") }
