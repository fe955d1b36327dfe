import type * as HttpClient from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import * as Adapter from "../../Adapter.js"
import * as Http from "../common/http.js"
import { allLegs } from "../common/legs.js"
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
    generate: converse<StandardParams>(provider, (question) => {
      const path = `${google.prefix}/models/${encodeURIComponent(question.model)}:streamGenerateContent?alt=sse`
      const body = bodyOf(question, google.isVertex)
      return allLegs(question.context, (soFar) =>
        Effect.flatMap(google.endpoint, (endpoint) =>
          Http.exchange(
            endpoint,
            { path, body: { ...body, continuationToken: soFar?.continuation } },
            () => makeReader(question),
            question.context
          )
        )
      )
    })
  })
)
