import type * as HttpClient from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import * as Adapter from "../../Adapter.js"
import * as Http from "../common/http.js"
import { chatModels } from "../common/listing.js"
import { makeReader } from "../common/responses/reader.js"
import { bodyOf } from "../common/responses/request.js"
import { bearer, fromVariables } from "../common/settings.js"
import { converse, type StandardParams } from "../common/turn.js"
import { capabilities, models, parameters } from "./definitions.js"

const provider = "xai"

export const make: Effect.Effect<Adapter.Adapter, never, HttpClient.HttpClient> = Effect.map(
  fromVariables({
    provider,
    key: "XAI_API_KEY",
    url: "XAI_BASE_URL",
    defaultUrl: "https://api.x.ai/v1",
    headers: bearer
  }),
  ({ endpoint, missing }) =>
    Adapter.make({
      provider,
      parameters,
      capabilities,
      models,
      missing,
      listed: chatModels(endpoint, "/models"),
      generate: converse<StandardParams>(provider, (question) =>
        Http.exchange(
          endpoint,
          { path: "/responses", body: bodyOf(question) },
          () => makeReader(question),
          question.context
        )
      )
    })
)
