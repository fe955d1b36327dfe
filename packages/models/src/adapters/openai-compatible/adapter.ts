import * as HttpClient from "@effect/platform/HttpClient"
import { isLoopback } from "@signalbox/shared/Hosts"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Adapter from "../../Adapter.js"
import type { EndpointOptions } from "../../ProviderOptions.js"
import { isRefusalOf } from "../common/fault.js"
import * as Http from "../common/http.js"
import { bearer, isBaseUrl, keyProblem, urlProblem, variable, withoutTrailingSlash } from "../common/settings.js"
import { converse, type Question, type StandardParams } from "../common/turn.js"
import { models as openAiModels } from "../openai/definitions.js"
import { capabilities, parameters } from "./definitions.js"
import { capabilitiesOf, discover, withLoadedWindow } from "./discovery.js"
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

/** OpenAI's reasoning models refuse `max_tokens`, and some servers ignore the newer name. So the server is left to say. */
const makeAsk = (endpoint: Http.Endpoint) => {
  const limitFields = new Map<string, string>()
  return (question: Question) => {
    const send = Effect.suspend(() => {
      const body = bodyOf(question, limitFields.get(question.model))
      return Http.exchange(endpoint, { path: "/chat/completions", body }, () => makeReader(question), question.context)
    })
    const mayRename = question.params.max_tokens !== undefined && !limitFields.has(question.model)
    return Effect.catchIf(
      send,
      (error) => mayRename && isRefusalOf(/max_tokens.*max_completion_tokens|max_completion_tokens.*max_tokens/, error),
      () => {
        limitFields.set(question.model, "max_completion_tokens")
        return send
      }
    )
  }
}

const adapterOf = (endpoint: Http.Endpoint, options: EndpointOptions): Adapter.Adapter => {
  const local = options.local ?? isLoopback(new URL(endpoint.url).hostname)
  const ask = makeAsk(endpoint)
  return Adapter.make({
    provider: endpoint.provider,
    parameters,
    capabilities: capabilitiesOf(options),
    models: [],
    discover: discover(endpoint, options, local),
    inspect: (model) => withLoadedWindow(endpoint, model),
    local,
    generate: converse<StandardParams>(endpoint.provider, (question) =>
      ask(question).pipe(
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

const openRouter = (
  client: HttpClient.HttpClient,
  apiKey: string,
  url = "https://openrouter.ai/api/v1"
): Adapter.Adapter => {
  const settings = { key: "OPENROUTER_API_KEY", url: "OPENROUTER_BASE_URL" }
  const problem = keyProblem(settings.key, apiKey) ?? urlProblem(settings.url, url)
  if (problem !== undefined) return unconfigured("openrouter", problem)
  const options = { url, apiKey, local: false }
  const adapter = adapterOf({ ...endpointOf(client, "openrouter", options), settings }, options)
  // Its list begins with whatever is newest, and the first model is the default.
  const usual = `openai/${openAiModels[0]?.id}`
  return {
    ...adapter,
    discover:
      adapter.discover &&
      Effect.map(adapter.discover, (models) => Arr.partition(models, ({ id }) => id !== usual).flat())
  }
}

/**
 * Each endpoint is a provider under its own name. OLLAMA_HOST and OPENROUTER_API_KEY each add one that the config does
 * not have. Nothing is contacted yet.
 */
export const make = (
  endpoints: Readonly<Record<string, EndpointOptions>>
): Effect.Effect<ReadonlyArray<Adapter.Adapter>, never, HttpClient.HttpClient> =>
  Effect.gen(function* () {
    const client = yield* HttpClient.HttpClient
    const host = "ollama" in endpoints ? undefined : yield* variable("OLLAMA_HOST")
    const key = "openrouter" in endpoints ? undefined : yield* variable("OPENROUTER_API_KEY")
    const isKeyInUse = Object.values(endpoints).some(({ apiKey }) => apiKey?.trim() === key)
    const adapters = [
      ...Object.entries(endpoints).map(([name, options]) => adapterOf(endpointOf(client, name, options), options)),
      ...(host === undefined ? [] : [ollama(client, host)]),
      ...(key === undefined || isKeyInUse ? [] : [openRouter(client, key, yield* variable("OPENROUTER_BASE_URL"))])
    ]
    return adapters.length > 0
      ? adapters
      : [unconfigured("openai-compatible", "set OLLAMA_HOST, or add models.endpoints to the config")]
  })
