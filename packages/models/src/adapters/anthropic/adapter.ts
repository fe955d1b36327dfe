import type * as HttpClient from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import * as Adapter from "../../Adapter.js"
import type { AdapterError } from "../../ModelError.js"
import type { Step } from "../../ToolLoop.js"
import { native } from "../common/history.js"
import * as Http from "../common/http.js"
import { allLegs } from "../common/legs.js"
import { fromVariables } from "../common/settings.js"
import { converse, type Question, type StandardParams } from "../common/turn.js"
import { capabilities, models, parameters } from "./definitions.js"
import { afterLastSearch, makeReader, textOf } from "./reader.js"
import { bodyOf, headers } from "./request.js"

const provider = "anthropic"

const ask = (endpoint: Http.Endpoint, question: Question): Effect.Effect<Step, AdapterError> => {
  const { context, messages, params } = question
  const reply = allLegs(context, (soFar) => {
    const body = bodyOf(soFar === undefined ? question : { ...question, messages: [...messages, soFar.message] })
    return Http.exchange(endpoint, { path: "/v1/messages", body }, () => makeReader(question), context)
  })
  // The text of a reply in several legs is put together anew, since a search may span them.
  return Effect.map(reply, (step) => {
    if (step.stopReason !== "stop" || !params.web_search) return step
    const blocks = native(step.message) ?? []
    const text = textOf(params.structured_output_schema === undefined ? blocks : afterLastSearch(blocks))
    return { ...step, message: { ...step.message, text } }
  })
}

export const make: Effect.Effect<Adapter.Adapter, never, HttpClient.HttpClient> = Effect.map(
  fromVariables({
    provider,
    key: "ANTHROPIC_API_KEY",
    url: "ANTHROPIC_BASE_URL",
    defaultUrl: "https://api.anthropic.com",
    headers
  }),
  ({ endpoint, missing }) =>
    Adapter.make({
      provider,
      parameters,
      capabilities,
      models,
      missing,
      generate: converse<StandardParams>(provider, (question) => ask(endpoint, question))
    })
)
