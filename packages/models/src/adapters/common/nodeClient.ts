import * as HttpClient from "@effect/platform/HttpClient"
import { type HttpClientError, RequestError } from "@effect/platform/HttpClientError"
import * as HttpClientRequest from "@effect/platform/HttpClientRequest"
import * as HttpClientResponse from "@effect/platform/HttpClientResponse"
import * as UrlParams from "@effect/platform/UrlParams"
import type { Dispatcher } from "@effect/platform-node/Undici"
import * as Http from "@signalbox/shared/Http"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { variable } from "./settings.js"

type Request = HttpClientRequest.HttpClientRequest
type Reply = Effect.Effect<HttpClientResponse.HttpClientResponse, HttpClientError>

interface Connection {
  readonly agent: Dispatcher
  readonly client: HttpClient.HttpClient
}

const connect = async (proxy: URL | undefined): Promise<Connection> => {
  const [{ makeUndici }, undici] = await Promise.all([
    import("@effect/platform-node/NodeHttpClient"),
    import("@effect/platform-node/Undici")
  ])
  // undici is CommonJS, so a bundle keeps only its default export.
  const { Agent, ProxyAgent } = undici.default as unknown as typeof undici
  const agent = proxy === undefined ? new Agent() : new ProxyAgent(proxy.href)
  return { agent, client: makeUndici(agent) }
}

const decompressed = (response: HttpClientResponse.HttpClientResponse): HttpClientResponse.HttpClientResponse => {
  const { "content-encoding": encoding, "content-length": _, ...headers } = response.headers
  const { request, status } = response
  if ((encoding !== "gzip" && encoding !== "deflate") || [204, 205, 304].includes(status)) return response
  const compressed = Stream.toReadableStream(response.stream) as ReadableStream<Uint8Array<ArrayBuffer>>
  const body = compressed.pipeThrough(new DecompressionStream(encoding))
  return HttpClientResponse.fromWeb(request, new Response(body, { status, headers }))
}

const withOrdinaryHeaders = (request: Request): Request =>
  HttpClientRequest.setHeaders(request, { ...Http.ordinaryHeaders, ...request.headers })

/**
 * The client to reach providers with. Node's `fetch` gives up on a model that thinks silently for five minutes,
 * follows redirects to other hosts with the key in hand, and ignores HTTPS_PROXY. This one loads on the first request.
 *
 * @example
 * import { Layer } from "effect"
 * import { Providers } from "signalbox/models"
 *
 * const providers = Layer.provide(Providers.layer(), Providers.layerHttpClient)
 */
export const layerHttpClient: Layer.Layer<HttpClient.HttpClient> = Layer.scoped(
  HttpClient.HttpClient,
  Effect.gen(function* () {
    const env = yield* Effect.all(Object.fromEntries(Http.proxyVariables.map((name) => [name, variable(name)])))
    const connections = new Map<string | undefined, Promise<Connection>>()
    const close = (connection: Promise<Connection>) => Effect.tryPromise(async () => (await connection).agent.destroy())
    yield* Effect.addFinalizer(() => Effect.forEach(connections.values(), (each) => Effect.ignore(close(each))))

    const once = (request: Request, url: URL): Reply => {
      // Plain HTTP is for servers of one's own, and never goes through a proxy, which could read the key.
      const proxy = url.protocol === "https:" ? Http.proxyFor(url, env) : undefined
      if (proxy !== undefined && proxy.url === undefined) {
        return new RequestError({ request, reason: "Transport", cause: { code: "HTTPS_PROXY is not a valid URL" } })
      }
      const connection = connections.get(proxy?.variable) ?? connect(proxy?.url)
      connections.set(proxy?.variable, connection)
      return Effect.flatMap(
        Effect.promise(() => connection),
        ({ client }) => client.execute(request)
      )
    }

    const following = (request: Request, redirects: number): Reply => {
      const url = UrlParams.makeUrl(request.url, request.urlParams, request.hash)
      if (Either.isLeft(url)) return new RequestError({ request, reason: "InvalidUrl", cause: url.left })
      return Effect.flatMap(once(request, url.right), (response) => {
        const { status, headers } = response
        const next = redirects < Http.maxRedirects ? Http.locationOf(url.right, status, headers.location) : undefined
        if (next === undefined || !Http.mayFollow(request.method, status, url.right, next)) {
          return Effect.succeed(decompressed(response))
        }
        const redirected = HttpClientRequest.make(request.method)(next.href, { headers: request.headers })
        return following(HttpClientRequest.setBody(redirected, request.body), redirects + 1)
      })
    }

    return HttpClient.makeWith<never, never, HttpClientError, never>(
      Effect.flatMap((request) => following(withOrdinaryHeaders(request), 0)),
      Effect.succeed
    )
  })
)
