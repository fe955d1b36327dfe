/** The way to a server: straight, or through the proxy that the environment names. */
import type { Agent, ClientRequest, request } from "node:http"
import { ClientError } from "@signalbox/core/ClientError"
import { proxyFor } from "@signalbox/shared/Http"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

export interface Connector {
  readonly open: typeof request
  readonly agent: Agent
  /** The variable that names the proxy, if there is one. */
  readonly proxy: string | undefined
}

/** The time-out is below the five seconds after which most servers close an idle socket. */
const pooling = { keepAlive: true, timeout: 4000 }

const proxyAgent = async ({ protocol }: URL, proxy: URL): Promise<Agent> => {
  if (proxy.protocol.startsWith("socks")) {
    const { SocksProxyAgent } = await import("socks-proxy-agent")
    // With "socks5h" the proxy looks the host up, which this machine may be unable to do.
    return new SocksProxyAgent(proxy.href.replace(/^\w+/, "socks5h"), { keepAlive: true })
  }
  if (protocol === "http:") return new (await import("http-proxy-agent")).HttpProxyAgent(proxy)
  return new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, pooling)
}

/** Its sockets close with the scope. */
export const connectorFor = (url: URL): Effect.Effect<Connector, ClientError, Scope.Scope> =>
  Effect.gen(function* () {
    const proxy = proxyFor(url, process.env)
    if (proxy !== undefined && proxy.url === undefined) {
      return yield* new ClientError({ reason: "Unreachable", message: `${proxy.variable} is not a valid URL` })
    }
    const http = yield* Effect.promise(async () =>
      /^(https|wss):/.test(url.protocol) ? await import("node:https") : await import("node:http")
    )
    const agent = yield* Effect.acquireRelease(
      Effect.promise(async () => (proxy?.url === undefined ? new http.Agent(pooling) : proxyAgent(url, proxy.url))),
      (opened) => Effect.sync(() => opened.destroy())
    )
    return { open: http.request, agent, proxy: proxy?.variable }
  })

/** The agent hands on a proxy's refusal as if it were the server's answer. This is called before it does. */
export const onTunnelRefused = (outgoing: ClientRequest, refused: (error: Error) => void): void => {
  outgoing.once("proxyConnect", ({ statusCode }: { readonly statusCode: number }) => {
    if (statusCode !== 200) refused(new Error(`The proxy refused the connection with HTTP status ${statusCode}`))
  })
}
