import * as HttpClient from "@effect/platform/HttpClient"
import { type HttpClientError, RequestError } from "@effect/platform/HttpClientError"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { variable } from "./settings.js"

const either = (name: string): Effect.Effect<string> =>
  Effect.zipWith(variable(name.toLowerCase()), variable(name), (lower, upper) => lower ?? upper ?? "")

/** Plain HTTP is for servers of one's own, and never goes through a proxy, which could read it. */
const proxyOptions = Effect.zipWith(either("HTTPS_PROXY"), either("NO_PROXY"), (proxy, exempt) => ({
  httpProxy: "",
  httpsProxy: proxy === "" || proxy.includes("://") ? proxy : `http://${proxy}`,
  noProxy: exempt === "*" ? exempt : `${exempt},localhost,127.0.0.1,[::1]`
}))

const connect = async (options: Effect.Effect.Success<typeof proxyOptions>) => {
  const [{ makeUndici }, undici] = await Promise.all([
    import("@effect/platform-node/NodeHttpClient"),
    import("@effect/platform-node/Undici")
  ])
  // undici is CommonJS, so a bundle keeps only its default export.
  const agent = new (undici.default as unknown as typeof undici).EnvHttpProxyAgent(options)
  return { agent, client: makeUndici(agent) }
}

/**
 * The client to reach providers with. Node's `fetch` gives up on a model that thinks silently for five minutes,
 * follows redirects with the key in hand, and ignores HTTPS_PROXY. This one loads on the first request.
 */
export const layerHttpClient: Layer.Layer<HttpClient.HttpClient> = Layer.scoped(
  HttpClient.HttpClient,
  Effect.gen(function* () {
    const options = yield* proxyOptions
    const isUsable =
      options.httpsProxy === "" || (URL.canParse(options.httpsProxy) && /^(https?|socks5?):/.test(options.httpsProxy))
    let connection: ReturnType<typeof connect> | undefined
    const connected = Effect.promise(() => {
      connection ??= connect(options)
      return connection
    })
    yield* Effect.addFinalizer(() => Effect.ignore(Effect.tryPromise(async () => (await connection)?.agent.destroy())))
    return HttpClient.makeWith<never, never, HttpClientError, never>(
      Effect.flatMap((request) =>
        isUsable
          ? Effect.flatMap(connected, ({ client }) => client.execute(request))
          : new RequestError({ request, reason: "Transport", cause: { code: "HTTPS_PROXY is not a valid URL" } })
      ),
      Effect.succeed
    )
  })
)
