import * as HttpClient from "@effect/platform/HttpClient"
import * as Config from "effect/Config"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Endpoint } from "./http.js"

/** A variable of the current ConfigProvider. One that is blank counts as unset. */
export const variable = (name: string): Effect.Effect<string | undefined> =>
  Config.string(name).pipe(
    Effect.map((value) => value.trim() || undefined),
    Effect.orElseSucceed(() => undefined)
  )

export const isBaseUrl = (text: string): boolean => {
  if (!URL.canParse(text)) return false
  const { protocol, username, password, hash } = new URL(text)
  return /^https?:$/.test(protocol) && username + password + hash === ""
}

export const isHeaderValue = (text: string): boolean => /^[\x20-\x7e]*$/.test(text)

export const checked = (holds: (text: string) => boolean, problem: string): Schema.Schema<string> =>
  Schema.String.pipe(Schema.filter((text) => holds(text) || problem, { jsonSchema: {} }))

export const HeaderValue = checked((text) => isHeaderValue(text.trim()), "must be one line of ASCII text")

export const BaseUrl = checked(
  isBaseUrl,
  "must be an http or https URL without a user name, such as http://127.0.0.1:8080/v1"
)

export const withoutTrailingSlash = (url: string): string => url.replace(/\/+(?=\?|$)/, "")

/** A provider's endpoint, and what the user must still do before it can be used. */
export interface Access {
  readonly endpoint: Endpoint
  readonly missing: string | undefined
}

export interface Variables {
  readonly provider: string
  readonly key: string
  readonly url: string
  readonly defaultUrl: string
  readonly headers: (key: string) => Endpoint["headers"]
}

export const bearer = (key: string): Endpoint["headers"] => ({ authorization: `Bearer ${key}` })

export const urlProblem = (name: string, url: string): string | undefined =>
  isBaseUrl(url) ? undefined : `set ${name} to an http or https URL without a user name`

export const keyProblem = (name: string, key: string): string | undefined => {
  if (key === "") return `set ${name}`
  return isHeaderValue(key) ? undefined : `set ${name} to the key alone: it holds a line break or a non-ASCII character`
}

export const fromVariables = (names: Variables): Effect.Effect<Access, never, HttpClient.HttpClient> =>
  Effect.gen(function* () {
    const key = (yield* variable(names.key)) ?? ""
    const url = withoutTrailingSlash((yield* variable(names.url)) ?? names.defaultUrl)
    return {
      missing: keyProblem(names.key, key) ?? urlProblem(names.url, url),
      endpoint: {
        provider: names.provider,
        client: yield* HttpClient.HttpClient,
        url,
        headers: names.headers(key),
        secrets: [key],
        settings: { key: names.key, url: names.url }
      }
    }
  })
