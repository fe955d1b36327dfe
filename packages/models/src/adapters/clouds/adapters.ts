/** The makers' own adapters at another address. A cloud's models are the catalogue's, named `CLOUD/MODEL`. */
import * as HttpClient from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import type { Adapter } from "../../Adapter.js"
import type { Blueprint, Price } from "../../Blueprint.js"
import type { Capabilities } from "../../Capabilities.js"
import type { AzureOptions, BedrockOptions, VertexOptions } from "../../CloudOptions.js"
import * as Anthropic from "../anthropic/adapter.js"
import * as Claude from "../anthropic/definitions.js"
import { VERSION, versionHeaders } from "../anthropic/request.js"
import type { Endpoint } from "../common/http.js"
import { bearer, isHeaderValue, variable, withoutTrailingSlash } from "../common/settings.js"
import { hostOf, makeAuthorizer, withToken } from "../google/vertex.js"
import * as OpenAi from "../openai/adapter.js"
import { models as openAiModels } from "../openai/definitions.js"

type Made = Effect.Effect<Adapter, never, HttpClient.HttpClient>

const endpointOf = (client: HttpClient.HttpClient, provider: string, url: string): Endpoint => ({
  provider,
  client,
  url: withoutTrailingSlash(url.trim()),
  headers: {},
  secrets: [],
  settings: { key: `models.${provider}.apiKey`, url: `models.${provider}` }
})

export const azure = ({ apiKey, deployments, url }: AzureOptions): Made =>
  Effect.map(HttpClient.HttpClient, (client) => {
    const key = apiKey.trim()
    // The portal also shows whole request URLs, with the path and the api-version of an older API.
    const { origin, pathname } = new URL(url)
    const base = `${origin}${pathname.replace(/\/openai(\/.*)?$|\/+$/, "")}/openai/v1`
    const models = Object.entries(deployments).flatMap(([deployment, id]) =>
      openAiModels
        .filter((model) => model.id === id)
        .map((model) => ({ ...model, id: `azure/${deployment}`, apiName: deployment }))
    )
    const endpoint = { ...endpointOf(client, "azure", base), headers: { "api-key": key }, secrets: [key] }
    return OpenAi.adapterOf({ endpoint, missing: key === "" ? "set models.azure.apiKey" : undefined }, models)
  })

/** Both clouds charge a tenth more for a request that stays in one region. */
const regional = ({ long, ...rates }: Price): Price => ({
  ...(Object.fromEntries(
    Object.entries(rates).map(([name, rate = 0]) => [name, Math.round(rate * 1.1e6) / 1e6])
  ) as typeof rates),
  ...(long && { long: { ...regional(long), above: long.above } })
})

const claudeAt = (cloud: string, prefix: string, capabilities: Capabilities, isRegional: boolean) =>
  Claude.models.map(
    (model): Blueprint => ({
      ...model,
      id: `${cloud}/${model.id}`,
      apiName: prefix + model.id,
      capabilities: { ...model.capabilities, supportsWebSearch: capabilities.supportsWebSearch },
      price: isRegional ? model.price && regional(model.price) : model.price
    })
  )

const cloudImages = { ...Claude.imageLimits, each: 5 * 2 ** 20, together: 18 * 2 ** 20 }

/** Signature Version 4, made anew for each attempt. The library loads on first use. */
const signer =
  (region: string, keys: { accessKeyId: string; secretAccessKey: string; sessionToken?: string }): Endpoint["sign"] =>
  (request) =>
    Effect.promise(async () => {
      const { AwsV4Signer } = await import("aws4fetch")
      const { headers } = await new AwsV4Signer({ ...request, ...keys, region, service: "bedrock-mantle" }).sign()
      return Object.fromEntries(headers)
    })

const bedrockAccess = Effect.fnUntraced(function* ({ apiKey, region }: BedrockOptions) {
  const token = apiKey?.trim() || (yield* variable("AWS_BEARER_TOKEN_BEDROCK"))
  if (token !== undefined) return { headers: bearer(token), secrets: [token] }
  const accessKeyId = yield* variable("AWS_ACCESS_KEY_ID")
  const secretAccessKey = yield* variable("AWS_SECRET_ACCESS_KEY")
  const sessionToken = yield* variable("AWS_SESSION_TOKEN")
  if (accessKeyId === undefined || secretAccessKey === undefined) return undefined
  return {
    headers: {},
    secrets: [accessKeyId, secretAccessKey, sessionToken ?? ""],
    sign: signer(region, { accessKeyId, secretAccessKey, ...(sessionToken && { sessionToken }) })
  }
})

export const bedrock = (options: BedrockOptions): Made =>
  Effect.gen(function* () {
    const url = options.url ?? `https://bedrock-mantle.${options.region}.api.aws/anthropic`
    const access = yield* bedrockAccess(options)
    const endpoint: Endpoint = {
      ...endpointOf(yield* HttpClient.HttpClient, "bedrock", url),
      ...access,
      headers: { ...versionHeaders, ...access?.headers },
      settings: { key: "your AWS credentials and their access to the model", url: "models.bedrock" }
    }
    const capabilities = { ...Claude.capabilities, supportsWebSearch: false }
    return {
      ...Anthropic.adapterOf("bedrock", {
        endpoint: Effect.succeed(endpoint),
        request: (body) => ({ path: "/v1/messages", body }),
        enforcesSchemas: false,
        cachesByBlock: true
      }),
      capabilities,
      models: claudeAt("bedrock", "anthropic.", capabilities, true),
      imageLimits: cloudImages,
      missing: access?.secrets.every(isHeaderValue)
        ? undefined
        : "set AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, each to one line of ASCII"
    }
  })

export const vertex = ({ location = "global", project, url = hostOf(location) }: VertexOptions): Made =>
  Effect.gen(function* () {
    const { "anthropic-version": _, ...headers } = versionHeaders
    const endpoint: Endpoint = {
      ...endpointOf(yield* HttpClient.HttpClient, "vertex", url),
      headers,
      settings: { key: "models.vertex.project and the roles of your Google credentials", url: "models.vertex" }
    }
    const authorize = makeAuthorizer("vertex", project, yield* variable("GOOGLE_APPLICATION_CREDENTIALS"))
    const models = `/v1/projects/${encodeURIComponent(project)}/locations/${location}/publishers/anthropic/models`
    return {
      ...Anthropic.adapterOf("vertex", {
        endpoint: Effect.map(authorize, (token) => withToken(endpoint, token)),
        request: ({ model, ...body }) => ({
          path: `${models}/${encodeURIComponent(String(model)).replaceAll("%40", "@")}:streamRawPredict`,
          body: { ...body, anthropic_version: VERSION }
        }),
        enforcesSchemas: true,
        cachesByBlock: true
      }),
      models: claudeAt("vertex", "", Claude.capabilities, location !== "global"),
      imageLimits: cloudImages
    }
  })
