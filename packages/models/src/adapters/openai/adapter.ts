import type * as HttpClient from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import * as Adapter from "../../Adapter.js"
import type { Blueprint } from "../../Blueprint.js"
import * as Http from "../common/http.js"
import type { Json } from "../common/json.js"
import { chatModels } from "../common/listing.js"
import { makeReader } from "../common/responses/reader.js"
import { bodyOf, itemsOf } from "../common/responses/request.js"
import { type Access, bearer, fromVariables } from "../common/settings.js"
import { converse, type Question } from "../common/turn.js"
import * as Background from "./background.js"
import {
  capabilities,
  models,
  type OpenAiCapabilities,
  type Params,
  parameters,
  runsInBackground,
  validate
} from "./definitions.js"

/** OpenAI refuses a smaller `max_output_tokens`. */
const MIN_OUTPUT_TOKENS = 16

const openAiBodyOf = (question: Question<Params>): Json => {
  const { pro_mode, reasoning_effort: effort, max_tokens } = question.params
  return {
    ...bodyOf(question),
    ...(pro_mode && { reasoning: { effort, mode: "pro" } }),
    max_output_tokens: max_tokens && Math.max(max_tokens, MIN_OUTPUT_TOKENS)
  }
}

const stream = (endpoint: Http.Endpoint, question: Question, body: Json) =>
  Http.exchange(endpoint, { path: "/responses", body }, () => makeReader(question), question.context)

/** Tool rounds from before the restart are known only to OpenAI, so later requests build on the resumed response. */
const askResumed = (endpoint: Http.Endpoint, question: Question<Params>, id: string, promptLength: number) =>
  question.messages.length === promptLength
    ? Background.resume(endpoint, question, id)
    : Background.start(endpoint, question, {
        ...openAiBodyOf(question),
        previous_response_id: id,
        input: question.messages.slice(promptLength + 1).flatMap(itemsOf)
      })

/** The Responses API as OpenAI serves it, there or on Azure. */
export const adapterOf = (
  { endpoint, missing }: Access,
  models: ReadonlyArray<Blueprint<OpenAiCapabilities>>
): Adapter.Adapter =>
  Adapter.make({
    provider: endpoint.provider,
    parameters,
    capabilities,
    models,
    missing,
    validate,
    cancel: (run) => Background.cancel(endpoint, run),
    generate: (prompt, params, context, dispatcher) => {
      const id = context.background?.resume
      const inBackground = runsInBackground(params, context.model)
      return converse<Params>(endpoint.provider, (question) => {
        if (id !== undefined) return askResumed(endpoint, question, id, prompt.messages.length)
        return (inBackground ? Background.start : stream)(endpoint, question, openAiBodyOf(question))
      })(prompt, params, context, dispatcher)
    }
  })

export const make: Effect.Effect<Adapter.Adapter, never, HttpClient.HttpClient> = Effect.map(
  fromVariables({
    provider: "openai",
    key: "OPENAI_API_KEY",
    url: "OPENAI_BASE_URL",
    defaultUrl: "https://api.openai.com/v1",
    headers: bearer
  }),
  (access) => ({ ...adapterOf(access, models), listed: chatModels(access.endpoint, "/models") })
)
