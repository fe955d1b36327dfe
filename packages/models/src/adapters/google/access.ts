import type * as HttpClient from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import type { ProviderError } from "../../ModelError.js"
import type { Endpoint } from "../common/http.js"
import { type Access, fromVariables, urlProblem, variable } from "../common/settings.js"
import { hostOf, makeAuthorizer, withToken } from "./vertex.js"

/** One of the three ways to Gemini: its own API, Vertex with a project, or Vertex's express mode with a key. */
export interface GoogleAccess {
  readonly missing: string | undefined
  readonly isVertex: boolean
  /** What comes between the base URL and `/models`. */
  readonly prefix: string
  readonly endpoint: Effect.Effect<Endpoint, ProviderError>
}

const KEY = "GEMINI_API_KEY"
const BASE_URL = "GOOGLE_GEMINI_BASE_URL"
const VERTEX_BASE_URL = "GOOGLE_VERTEX_BASE_URL"

/** Google's other products also use GOOGLE_API_KEY, so that does not take the place of a project. */
const keyName: Effect.Effect<string> = Effect.gen(function* () {
  const isChosen = (yield* variable(KEY)) ?? (yield* variable("GOOGLE_CLOUD_PROJECT"))
  return isChosen === undefined && (yield* variable("GOOGLE_API_KEY")) !== undefined ? "GOOGLE_API_KEY" : KEY
})

const withKey = (url: string, defaultUrl: string): Effect.Effect<Access, never, HttpClient.HttpClient> =>
  Effect.flatMap(keyName, (key) =>
    fromVariables({ provider: "google", key, url, defaultUrl, headers: (value) => ({ "x-goog-api-key": value }) })
  )

const vertex = (project: string | undefined): Effect.Effect<GoogleAccess, never, HttpClient.HttpClient> =>
  Effect.gen(function* () {
    const location = (yield* variable("GOOGLE_CLOUD_LOCATION")) ?? "global"
    const url = (yield* variable(VERTEX_BASE_URL)) || !(yield* variable(BASE_URL)) ? VERTEX_BASE_URL : BASE_URL
    const { endpoint, missing } = yield* withKey(url, hostOf(project === undefined ? "global" : location))
    if (project === undefined) {
      return { isVertex: true, missing, prefix: "/v1/publishers/google", endpoint: Effect.succeed(endpoint) }
    }
    const authorize = makeAuthorizer("google", project, yield* variable("GOOGLE_APPLICATION_CREDENTIALS"))
    const settings = { url, key: "GOOGLE_CLOUD_PROJECT and the roles of your Google credentials" }
    return {
      isVertex: true,
      // The location becomes part of the host name that the token is sent to.
      missing: /^[a-z0-9-]+$/.test(location)
        ? urlProblem(url, endpoint.url)
        : "set GOOGLE_CLOUD_LOCATION to a region such as us-central1, or to global",
      prefix: `/v1/projects/${encodeURIComponent(project)}/locations/${location}/publishers/google`,
      endpoint: Effect.map(authorize, (token) => withToken({ ...endpoint, headers: {}, settings }, token))
    }
  })

export const access: Effect.Effect<GoogleAccess, never, HttpClient.HttpClient> = Effect.gen(function* () {
  const project = yield* variable("GOOGLE_CLOUD_PROJECT")
  const hasKey = (yield* variable(yield* keyName)) !== undefined
  const wantsVertex = /^(true|1)$/i.test((yield* variable("GOOGLE_GENAI_USE_VERTEXAI")) ?? "")
  if (hasKey ? wantsVertex : project !== undefined) return yield* vertex(project)
  const { endpoint, missing } = yield* withKey(BASE_URL, "https://generativelanguage.googleapis.com")
  return {
    isVertex: false,
    missing: hasKey ? missing : `set ${KEY}, or GOOGLE_CLOUD_PROJECT for Vertex AI`,
    prefix: "/v1beta",
    endpoint: Effect.succeed(endpoint)
  }
})
