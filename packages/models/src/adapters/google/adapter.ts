import type * as HttpClient from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import * as Adapter from "../../Adapter.js"
import * as Http from "../common/http.js"
import { allLegs, type Leg } from "../common/legs.js"
import { chatModels } from "../common/listing.js"
import { converse, type StandardParams } from "../common/turn.js"
import { access } from "./access.js"
import { capabilities, models, parameters } from "./definitions.js"
import { makeReader } from "./reader.js"
import { bodyOf } from "./request.js"

const provider = "google"

export const make: Effect.Effect<Adapter.Adapter, never, HttpClient.HttpClient> = Effect.map(access, (google) =>
  Adapter.make({
    provider,
    parameters,
    capabilities,
    models,
    missing: google.missing,
    ...(!google.isVertex && {
      // A request to the Gemini API may take 20 MiB, of which 2 are left for its text.
      imageLimits: { together: 18 * 2 ** 20, count: 3600 },
      listed: Effect.flatMap(google.endpoint, (endpoint) => chatModels(endpoint, "/v1beta/models?pageSize=1000"))
    }),
    generate: converse<StandardParams>(provider, (question) => {
      const path = `${google.prefix}/models/${encodeURIComponent(question.model)}:streamGenerateContent?alt=sse`
      const body = bodyOf(question, google.isVertex)
      const { context, params } = question
      const ask = (soFar: Leg | undefined) =>
        Effect.flatMap(google.endpoint, (endpoint) => {
          const request = { path, body: { ...body, continuationToken: soFar?.continuation } }
          return Http.exchange(endpoint, request, () => makeReader(question), context)
        })
      // Gemini counts `max_tokens` over all legs.
      const outputLeft = ({ usage }: Leg) =>
        Math.min(
          context.model.capabilities.maxOutputTokens,
          Math.max(0, (params.max_tokens ?? Infinity) - usage.outputTokens)
        )
      return allLegs(context, ask, outputLeft)
    })
  })
)
