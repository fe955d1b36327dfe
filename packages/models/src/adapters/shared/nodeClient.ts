import * as HttpClient from "@effect/platform/HttpClient"
import { type HttpClientError, RequestError } from "@effect/platform/HttpClientError"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { variable } from "./settings.js"

const either = (name: string): Effect.Effect<string> =>
  Effect.zipWith(variable(name.toLowerCase()), variable(name), (lower, upper) => lower ?? upper ?? "")

const connect = async (httpsProxy: string, noProxy: string) => {
  const [{ makeUndici }, undici] = await Promise.all([
    import("@effect/platform-node/NodeHttpClient"),
    import("@effect/platform-node/Undici")
  ])
  // Plain HTTP is for servers of one's own, and never goes through a proxy, which could read it.
  const agent = new undici.EnvHttpProxyAgent({
    httpProxy: "",
    httpsProxy: httpsProxy === "" || httpsProxy.includes("://") ? httpsProxy : `http://${httpsProxy}`,
    noProxy: noProxy === "*" ? noProxy : `${noProxy},localhost,127.0.0.1,[::1]`
  })
  return { agent, client: makeUndici(agent) }
}

/**
 * The client to reach providers with. Node's `fetch` gives up on a model that thinks silently for five minutes,
 * follows redirects with the key in hand, and ignores HTTPS_PROXY. This one loads on the first request.
 */
export const layerHttpClient: Layer.Layer<HttpClient.HttpClient> = Layer.scoped(
  HttpClient.HttpClient,
  Effect.gen(function* () {
    const [httpsProxy, noProxy] = yield* Effect.all([either("HTTPS_PROXY"), either("NO_PROXY")])
    let connection: ReturnType<typeof connect> | undefined
    yield* Effect.addFinalizer(() => Effect.ignore(Effect.tryPromise(async () => (await connection)?.agent.destroy())))
    return HttpClient.makeWith<never, never, HttpClientError, never>(
      Effect.flatMap((request) =>
        Effect.tryPromise({
          try: () => {
            connection ??= connect(httpsProxy, noProxy)
            return connection
          },
          catch: () =>
            new RequestError({ request, reason: "Transport", cause: { code: "HTTPS_PROXY is not a valid URL" } })
        }).pipe(Effect.flatMap(({ client }) => client.execute(request)))
      ),
      Effect.succeed
    )
  })
)
