/** Every server lists its models at `/models`, and each has its own place for what they can do. */
import * as TimeSpan from "@signalbox/shared/TimeSpan"
import * as Effect from "effect/Effect"
import { apiName, type Blueprint, type Price } from "../../Blueprint.js"
import { type Capabilities, reasoning } from "../../Capabilities.js"
import type { ProviderError } from "../../ModelError.js"
import type { EndpointOptions } from "../../ProviderOptions.js"
import { badResponse, type Fault, toProviderError } from "../common/fault.js"
import * as Http from "../common/http.js"
import { count, type Json, object, objects, string, strings } from "../common/json.js"
import { capabilities, DEFAULT_TIMEOUT, OLLAMA_DEFAULT_WINDOW } from "./definitions.js"

const MAX_MODELS = 2000
const MAX_OUTPUT_TOKENS = 32_768

const outputLimitOf = (contextWindow: number, reported?: number): number =>
  Math.min(reported || MAX_OUTPUT_TOKENS, Math.ceil(contextWindow / 2))

/** What a server says about one model. */
type Facts = Partial<Capabilities> & { readonly unusable?: boolean }

const thinks = (does: boolean): Facts => (does ? reasoning("low", "medium", "high") : {})

/** The fields of OpenRouter, Together, Groq, Mistral, vLLM and llama.cpp. */
const listedFacts = (entry: Json): Facts => {
  const accepted = strings(entry.supported_parameters)
  return {
    contextWindow: count(
      entry.context_length ??
        entry.max_model_len ??
        entry.context_window ??
        entry.max_context_length ??
        object(entry.meta).n_ctx
    ),
    maxOutputTokens: count(object(entry.top_provider).max_completion_tokens ?? entry.max_completion_tokens),
    supportsImages: strings(object(entry.architecture).input_modalities).includes("image"),
    ...(accepted.length > 0 && {
      supportsTemperature: accepted.includes("temperature"),
      supportsStructuredOutput: accepted.includes("structured_outputs") || accepted.includes("response_format"),
      supportsTools: accepted.includes("tools"),
      supportsWebSearch: accepted.includes("web_search_options"),
      ...thinks(accepted.includes("reasoning") || accepted.includes("reasoning_effort"))
    })
  }
}

/** A server's own API sits beside `/v1`. Its answers only refine the list, so a failure counts as no answer. */
const beside = (endpoint: Http.Endpoint, request: Http.Request, seconds = 2): Effect.Effect<Json> =>
  Http.json({ ...endpoint, url: endpoint.url.replace(/\/v1(?=\?|$)/, "") }, request).pipe(
    Effect.timeout(seconds * 1000),
    Effect.orElseSucceed(() => ({}))
  )

const llamaCppFacts = (props: Json): Facts => {
  const contextWindow = count(object(props.default_generation_settings).n_ctx)
  return { ...(contextWindow > 0 && { contextWindow }), supportsImages: object(props.modalities).vision === true }
}

/** The window that Ollama will use, which is often far below the one that the model was trained for. */
const ollamaFacts = (shown: Json, loaded: Json | undefined, isLocal: boolean): Facts => {
  const can = strings(shown.capabilities)
  const trained = Object.entries(object(shown.model_info)).find(([name]) => name.endsWith(".context_length"))?.[1]
  const isRemote = string(shown.remote_host) !== ""
  const configured = Number(/^num_ctx\s+(\d+)/m.exec(string(shown.parameters))?.[1]) || count(loaded?.context_length)
  const usual = (isRemote && count(trained)) || OLLAMA_DEFAULT_WINDOW
  return {
    contextWindow: Math.min(configured || usual, count(trained) || Number.POSITIVE_INFINITY),
    isWindowAssumed: !configured && !isRemote,
    supportsImages: can.includes("vision"),
    supportsTools: can.length === 0 || can.includes("tools"),
    ...thinks(can.includes("thinking")),
    unusable: (can.length > 0 && !can.includes("completion")) || (isRemote && isLocal)
  }
}

const LOAD_SECONDS = 30

/**
 * Ollama chooses a window by its memory when it loads a model. A request without a prompt makes it load one, as the
 * consultation is about to do anyway.
 */
export const withLoadedWindow = Effect.fnUntraced(function* (endpoint: Http.Endpoint, blueprint: Blueprint) {
  const { capabilities: assumed } = blueprint
  if (!assumed.isWindowAssumed) return blueprint
  const model = apiName(blueprint)
  yield* beside(endpoint, { path: "/api/generate", body: { model, stream: false } }, LOAD_SECONDS)
  const loaded = objects((yield* beside(endpoint, { path: "/api/ps" })).models)
  const contextWindow = count(loaded.find(({ name }) => name === model || name === `${model}:latest`)?.context_length)
  if (contextWindow === 0) return blueprint
  const isStated = assumed.maxOutputTokens !== outputLimitOf(assumed.contextWindow)
  const maxOutputTokens = outputLimitOf(contextWindow, isStated ? assumed.maxOutputTokens : undefined)
  return { ...blueprint, capabilities: { ...assumed, contextWindow, maxOutputTokens, isWindowAssumed: false } }
})

/** Ollama passes these on to its own cloud, which an endpoint that counts as local must never do. */
const isOllamaCloud = (id: string): boolean => /[:-]cloud$/.test(id)

const serverFacts = (
  endpoint: Http.Endpoint,
  entries: ReadonlyArray<Json>,
  isLocal: boolean
): Effect.Effect<ReadonlyArray<Facts>> =>
  Effect.gen(function* () {
    const owners = entries.map((entry) => entry.owned_by)
    if (owners.length === 1 && owners[0] === "llamacpp")
      return [llamaCppFacts(yield* beside(endpoint, { path: "/props" }))]
    if (endpoint.provider !== "ollama" && !owners.includes("library")) return []
    const loaded = objects((yield* beside(endpoint, { path: "/api/ps" })).models)
    return yield* Effect.forEach(
      entries,
      ({ id: model }) =>
        Effect.map(beside(endpoint, { path: "/api/show", body: { model } }), (shown) =>
          ollamaFacts(
            shown,
            loaded.find(({ name }) => name === model),
            isLocal
          )
        ),
      { concurrency: 8 }
    )
  })

/** OpenRouter gives dollars per token as text, and -1 where it cannot tell. Together gives them per million, or 0. */
const priceOf = (pricing: Json): Price | undefined => {
  if (typeof pricing.input === "number" && typeof pricing.output === "number") {
    return pricing.input > 0 && pricing.output > 0 ? { input: pricing.input, output: pricing.output } : undefined
  }
  const [input, output, cachedInput, cacheWrite] = [
    pricing.prompt,
    pricing.completion,
    pricing.input_cache_read,
    pricing.input_cache_write
  ]
    .map((perToken) => Math.round(Number.parseFloat(string(perToken)) * 1e12) / 1e6)
    .map((perMillion) => (perMillion >= 0 ? perMillion : undefined))
  return input === undefined || output === undefined ? undefined : { input, output, cachedInput, cacheWrite }
}

/** The capabilities of a model of this endpoint, given what is known about it. */
export const capabilitiesOf = (options: EndpointOptions, { unusable: _, ...facts }: Facts = {}): Capabilities => {
  const contextWindow = options.contextWindow ?? (facts.contextWindow || capabilities.contextWindow)
  const maxOutputTokens = outputLimitOf(contextWindow, facts.maxOutputTokens)
  const isWindowAssumed = facts.isWindowAssumed && options.contextWindow === undefined
  return {
    ...capabilities,
    ...facts,
    contextWindow,
    maxOutputTokens,
    ...(facts.isWindowAssumed && { isWindowAssumed })
  }
}

const NOT_CHAT = /^(embeddings?|image|audio|video|transcribe|rerank|moderation)$/

/** What is most likely wrong with a URL at which there is no list of models. */
const urlAdvice = ({ url, settings }: Http.Endpoint): string => {
  const { pathname } = new URL(url)
  const surplus = /\/(chat\/completions|completions|responses|models)$/.exec(pathname)?.[0]
  if (surplus !== undefined) return `Take ${surplus} off the end of ${settings.url}`
  if (!/\/v\d/.test(pathname)) return `Check ${settings.url}, which usually ends in /v1`
  return `Check ${settings.url}. If the server has no such list, name its models under its "models" key`
}

const list = Effect.fnUntraced(function* (endpoint: Http.Endpoint, options: EndpointOptions) {
  const isAbsent = ({ status, reason }: Fault) => status === 404 || status === 405 || reason === "BadResponse"
  const body = yield* Effect.catchIf(Http.anyJson(endpoint, { path: "/models" }), isAbsent, () => Effect.void)
  // Together sends a bare list, and Ollama says null when it has no models.
  const data = Array.isArray(body) ? body : object(body).data
  if (data !== null && !Array.isArray(data) && options.models === undefined) {
    return yield* badResponse(`it has no list of models at /models. ${urlAdvice(endpoint)}`)
  }
  return objects(data).filter((entry) => string(entry.id) !== "" && !NOT_CHAT.test(string(entry.type)))
})

export const discover = (
  endpoint: Http.Endpoint,
  options: EndpointOptions,
  isLocal: boolean
): Effect.Effect<ReadonlyArray<Blueprint>, ProviderError> =>
  Effect.gen(function* () {
    const listed = yield* list(endpoint, options)
    const entries = (
      options.models?.map((id): Json => listed.find((entry) => entry.id === id) ?? { id }) ?? listed
    ).filter((entry) => !(isLocal && isOllamaCloud(string(entry.id))))
    if (entries.length > MAX_MODELS) {
      return yield* badResponse(`it lists more than ${MAX_MODELS} models. Name those you want under its "models" key`)
    }
    const more = yield* serverFacts(endpoint, entries, isLocal)
    return entries.flatMap((entry, at): ReadonlyArray<Blueprint> => {
      if (more[at]?.unusable) return []
      return [
        {
          id: string(entry.id),
          description: `Served by ${endpoint.provider}`,
          capabilities: capabilitiesOf(options, { ...listedFacts(entry), ...more[at] }),
          timeout: TimeSpan.toMillis(options.timeout ?? DEFAULT_TIMEOUT),
          price: priceOf(object(entry.pricing)) ?? (isLocal ? { input: 0, output: 0 } : undefined)
        }
      ]
    })
  }).pipe(Effect.mapError((fault) => toProviderError(fault, endpoint)))
