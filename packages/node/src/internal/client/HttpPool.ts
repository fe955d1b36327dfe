import type { IncomingMessage } from "node:http"
import { ClientError } from "@signalbox/core/ClientError"
import * as Limits from "@signalbox/core/Limits"
import { locationOf, maxRedirects, mayFollow, ordinaryHeaders } from "@signalbox/shared/Http"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import { type Connector, connectorFor, onTunnelRefused } from "./agent.js"
import { authorized, denialIn, describe, parseUrl, type RemoteOptions, unreachable } from "./remote.js"

export interface HttpRequest {
  readonly method: "GET" | "POST" | "DELETE"
  /** On the server's own origin. By default the server's URL. */
  readonly url?: URL | undefined
  readonly headers: Readonly<Record<string, string>>
  readonly body?: string | undefined
  /** Sending it twice does no harm, so it is sent again if a pooled socket turns out to be dead. */
  readonly isRepeatable?: boolean | undefined
  /** Nobody is waiting for it. */
  readonly isBackground?: boolean | undefined
}

type Reply = Effect.Effect<IncomingMessage, ClientError>

/** Lets go of a response whose body is not needed. If it ends soon, its socket returns to the pool. */
export const discard = (response: IncomingMessage): void => {
  response.resume()
  if (response.complete) return
  const timer = setTimeout(() => response.destroy(), 1000).unref()
  response.once("close", () => clearTimeout(timer))
}

const denial = (response: IncomingMessage) => {
  const denied = denialIn(response)
  if (denied !== undefined) discard(response)
  return denied
}

/** Requests to one server, over sockets that are kept alive. */
export class HttpPool {
  readonly maxBytes: number

  private constructor(
    readonly url: URL,
    private readonly options: RemoteOptions,
    private readonly connector: Connector,
    /** For an `http:` URL that redirects to `https:`. */
    private readonly upgraded: Effect.Effect<Connector, ClientError>
  ) {
    this.maxBytes = options.maxMessageBytes ?? Limits.defaults.maxMessageBytes
  }

  static make(options: RemoteOptions): Effect.Effect<HttpPool, ClientError, Scope.Scope> {
    return Effect.gen(function* () {
      const url = yield* parseUrl(options, ["http:", "https:"])
      const secure = new URL(url.href.replace(/^http:/, "https:"))
      const upgraded = yield* Effect.cached(Scope.extend(connectorFor(secure), yield* Effect.scope))
      return new HttpPool(url, options, yield* connectorFor(url), Effect.uninterruptible(upgraded))
    })
  }

  /** Returns when the response's headers have come. The caller reads or discards its body. */
  send(request: HttpRequest): Reply {
    const attempt = (credentials: Record<string, string>) =>
      this.following(
        { ...request, headers: { ...ordinaryHeaders, ...this.options.headers, ...credentials, ...request.headers } },
        0
      )
    return authorized(this.options.auth, { url: this.url, mayPrompt: request.isBackground !== true }, attempt, denial)
  }

  /** Only to the same server, which alone is trusted with the headers. */
  private following(request: HttpRequest, redirects: number): Reply {
    const from = request.url ?? this.url
    const sent =
      from.protocol === this.url.protocol
        ? this.once(request, this.connector)
        : Effect.flatMap(this.upgraded, (connector) => this.once(request, connector))
    return Effect.flatMap(sent, (response) => {
      const status = response.statusCode ?? 0
      const url = locationOf(from, status, response.headers.location)
      if (url === undefined) return Effect.succeed(response)
      discard(response)
      if (mayFollow(request.method, status, from, url) && redirects < maxRedirects) {
        return this.following({ ...request, url }, redirects + 1)
      }
      const message = `It redirects to ${url.origin + url.pathname}. If you trust that URL, use it instead.`
      return new ClientError({ reason: "Refused", message, status })
    })
  }

  private once(request: HttpRequest, connector: Connector): Reply {
    return Effect.async((resume) => {
      const { method, url = this.url, headers, body, isRepeatable } = request
      const { open, agent, proxy } = connector
      let [isConnected, isWaiting] = [false, true]
      const fail = (error: unknown) => {
        isWaiting = false
        resume(
          isConnected
            ? new ClientError({ reason: "Lost", message: describe(error as Error) })
            : unreachable(error, proxy)
        )
      }
      try {
        const outgoing = open(url, { method, headers, agent }, (response) => {
          if (!isWaiting) return discard(response)
          isWaiting = false
          // Whoever reads the body learns of a broken one from its "close".
          resume(Effect.succeed(response.on("error", () => {})))
        })
        outgoing.once("socket", (socket) => {
          const isPlain = url.protocol === "http:"
          isConnected = outgoing.reusedSocket || (isPlain && !socket.connecting)
          if (!isConnected) socket.once(isPlain ? "connect" : "secureConnect", () => (isConnected = true))
        })
        onTunnelRefused(outgoing, fail)
        outgoing.on("error", (error) => {
          if (!isWaiting) return
          if (!outgoing.reusedSocket || !isRepeatable) return fail(error)
          isWaiting = false
          resume(this.once(request, connector))
        })
        outgoing.end(body)
        return Effect.sync(() => {
          isWaiting = false
          outgoing.destroy()
        })
      } catch (error) {
        // A header that HTTP cannot carry. Node's message names it without its value.
        return resume(unreachable(error))
      }
    })
  }
}
