import type * as HttpClient from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import * as Adapter from "../../Adapter.js"
import type { AdapterError, ProviderError } from "../../ModelError.js"
import type { Step } from "../../ToolLoop.js"
import { isRefusalOf } from "../common/fault.js"
import { native } from "../common/history.js"
import * as Http from "../common/http.js"
import type { Json } from "../common/json.js"
import { allLegs } from "../common/legs.js"
import { chatModels } from "../common/listing.js"
import { bearer, fromVariables } from "../common/settings.js"
import { converse, type Question, type StandardParams } from "../common/turn.js"
import { capabilities, imageLimits, models, parameters } from "./definitions.js"
import { afterLastSearch, makeReader, textOf } from "./reader.js"
import { bodyOf, type Features, versionHeaders } from "./request.js"

/** Where Claude runs: at Anthropic, or in a cloud. */
export interface Platform extends Features {
  readonly endpoint: Effect.Effect<Http.Endpoint, ProviderError>
  readonly request: (body: Json) => Http.Request
}

/** Not all limits of the grammar that a schema is compiled to can be known beforehand. */
const TOO_COMPLEX = /grammar|schema is too complex|too many (optional|parameters with union)/i

const askOnce = (platform: Platform, question: Question) => {
  const send = (features: Features) =>
    Effect.flatMap(platform.endpoint, (endpoint) =>
      Http.exchange(
        endpoint,
        platform.request(bodyOf(question, features)),
        () => makeReader(question),
        question.context
      )
    )
  return Effect.catchIf(
    send(platform),
    (error) => question.params.structured_output_schema !== undefined && isRefusalOf(TOO_COMPLEX, error),
    () => send({ ...platform, enforcesSchemas: false })
  )
}

const ask = (platform: Platform, question: Question): Effect.Effect<Step, AdapterError> => {
  const { context, messages, params } = question
  const reply = allLegs(context, (soFar) =>
    askOnce(platform, soFar === undefined ? question : { ...question, messages: [...messages, soFar.message] })
  )
  // The text of a reply in several legs is put together anew, since a search may span them.
  return Effect.map(reply, (step) => {
    if (step.stopReason !== "stop" || !params.web_search) return step
    const blocks = native(step.message) ?? []
    const text = textOf(params.structured_output_schema === undefined ? blocks : afterLastSearch(blocks))
    return { ...step, message: { ...step.message, text } }
  })
}

export const adapterOf = (provider: string, platform: Platform): Adapter.Adapter =>
  Adapter.make({
    provider,
    parameters,
    capabilities,
    models,
    imageLimits,
    generate: converse<StandardParams>(provider, (question) => ask(platform, question))
  })

export const make: Effect.Effect<Adapter.Adapter, never, HttpClient.HttpClient> = Effect.map(
  fromVariables({
    provider: "anthropic",
    key: "ANTHROPIC_API_KEY",
    url: "ANTHROPIC_BASE_URL",
    defaultUrl: "https://api.anthropic.com",
    headers: (key) => ({ ...bearer(key), ...versionHeaders })
  }),
  ({ endpoint, missing }) => ({
    ...adapterOf("anthropic", {
      endpoint: Effect.succeed(endpoint),
      request: (body) => ({ path: "/v1/messages", body }),
      enforcesSchemas: true,
      cachesByBlock: false
    }),
    missing,
    listed: chatModels(endpoint, "/v1/models?limit=1000")
  })
)
