import * as HttpClient from "@effect/platform/HttpClient"
import { isLoopback } from "@signalbox/shared/Hosts"
import * as Effect from "effect/Effect"
import * as Adapter from "../../Adapter.js"
import * as Http from "../common/http.js"
import { bearer, isBaseUrl, variable, withoutTrailingSlash } from "../common/settings.js"
import { converse, type StandardParams } from "../common/turn.js"
import { capabilities, type EndpointOptions, parameters } from "./definitions.js"
import { capabilitiesOf, discover } from "./discovery.js"
import { makeReader } from "./reader.js"
import { bodyOf } from "./request.js"
import { shortfall } from "./shortfall.js"

/** Reads OLLAMA_HOST as Ollama does: scheme and port are optional, and "every interface" means this machine. */
export const ollamaUrl = (host: string): string | undefined => {
  const hasScheme = host.includes("://")
  const bracketed = /^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(host) ? `[${host}]` : host.replace(/^:/, "127.0.0.1:")
  const text = hasScheme ? host : `http://${bracketed}`
  if (!isBaseUrl(text)) return undefined
  const url = new URL(text)
  if (!hasScheme && !/:\d+(\/|$)/.test(bracketed)) url.port = "11434"
  if (url.hostname === "0.0.0.0" || url.hostname === "[::]") url.hostname = "127.0.0.1"
  return `${url.origin}${url.pathname.replace(/(\/v1)?\/*$/, "")}/v1`
}

const endpointOf = (client: HttpClient.HttpClient, provider: string, options: EndpointOptions): Http.Endpoint => {
  const key = options.apiKey?.trim() ?? ""
  const headers = Object.entries(options.headers ?? {}).map(
    ([name, value]) => [name.toLowerCase(), value.trim()] as const
  )
  const values = headers.flatMap(([, value]) => [value, value.replace(/^\w+ /, "")])
  return {
    provider,
    client,
    url: withoutTrailingSlash(options.url.trim()),
    headers: { ...(key === "" ? {} : bearer(key)), ...Object.fromEntries(headers) },
    secrets: [key, ...values, ...new URL(options.url).searchParams.values()],
    settings: { key: `models.endpoints.${provider}.apiKey`, url: `models.endpoints.${provider}.url` }
  }
}

const adapterOf = (endpoint: Http.Endpoint, options: EndpointOptions): Adapter.Adapter => {
  const local = options.local ?? isLoopback(new URL(endpoint.url).hostname)
  return Adapter.make({
    provider: endpoint.provider,
    parameters,
    capabilities: capabilitiesOf(options),
    models: [],
    discover: discover(endpoint, options, local),
    local,
    generate: converse<StandardParams>(endpoint.provider, (question) =>
      Http.exchange(
        endpoint,
        { path: "/chat/completions", body: bodyOf(question) },
        () => makeReader(question),
        question.context
      ).pipe(
        Effect.map((step) => {
          const warning = shortfall(question, step.usage.inputTokens)
          return warning === undefined ? step : { ...step, notices: [...(step.notices ?? []), warning] }
        })
      )
    )
  })
}

/** Listed so that users learn how to enable it. */
const unconfigured = (provider: string, missing: string): Adapter.Adapter =>
  Adapter.make({ provider, parameters, capabilities, models: [], missing, generate: () => Effect.dieMessage(missing) })

const ollama = (client: HttpClient.HttpClient, host: string): Adapter.Adapter => {
  const url = ollamaUrl(host)
  if (url === undefined) return unconfigured("ollama", "set OLLAMA_HOST to an address such as 127.0.0.1:11434")
  const settings = { key: "models.endpoints.ollama.apiKey", url: "OLLAMA_HOST" }
  return adapterOf({ ...endpointOf(client, "ollama", { url }), settings }, { url })
}

/** Each endpoint is a provider under its own name, and OLLAMA_HOST adds one named `ollama`. Nothing is contacted yet. */
export const make = (
  endpoints: Readonly<Record<string, EndpointOptions>>
): Effect.Effect<ReadonlyArray<Adapter.Adapter>, never, HttpClient.HttpClient> =>
  Effect.gen(function* () {
    const client = yield* HttpClient.HttpClient
    const host = "ollama" in endpoints ? undefined : yield* variable("OLLAMA_HOST")
    const adapters = [
      ...Object.entries(endpoints).map(([name, options]) => adapterOf(endpointOf(client, name, options), options)),
      ...(host === undefined ? [] : [ollama(client, host)])
    ]
    return adapters.length > 0
      ? adapters
      : [unconfigured("openai-compatible", "set OLLAMA_HOST, or add models.endpoints to the config")]
  })
