import type { Agent, IncomingMessage, request as nodeRequest } from "node:http"
import { ClientError } from "@signalbox/core/ClientError"
import * as Limits from "@signalbox/core/Limits"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { authorized, denialIn, describe, parseUrl, type RemoteOptions } from "./remote.js"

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

/** Below the five seconds after which most servers close an idle socket. */
const idleMillis = 4000
const maxRedirects = 3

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
    private readonly agent: Agent,
    private readonly open: typeof nodeRequest
  ) {
    this.maxBytes = options.maxMessageBytes ?? Limits.defaults.maxMessageBytes
  }

  static make(options: RemoteOptions): Effect.Effect<HttpPool, ClientError, Scope.Scope> {
    return Effect.gen(function* () {
      const url = yield* parseUrl(options, ["http:", "https:"])
      const { Agent, request } = yield* Effect.promise(async () =>
        url.protocol === "https:" ? await import("node:https") : await import("node:http")
      )
      const agent = new Agent({ keepAlive: true, timeout: idleMillis })
      yield* Effect.addFinalizer(() => Effect.sync(() => agent.destroy()))
      return new HttpPool(url, options, agent, request)
    })
  }

  /** Returns when the response's headers have come. The caller reads or discards its body. */
  send(request: HttpRequest): Reply {
    const attempt = (credentials: Record<string, string>) =>
      this.following({ ...request, headers: { ...this.options.headers, ...credentials, ...request.headers } }, 0)
    return authorized(this.options.auth, { url: this.url, mayPrompt: request.isBackground !== true }, attempt, denial)
  }

  /** Only within the origin, which alone is trusted with the headers. */
  private following(request: HttpRequest, redirects: number): Reply {
    return Effect.flatMap(this.once(request), (response) => {
      const { statusCode: status = 0, headers } = response
      if (status < 300 || status > 399 || headers.location === undefined) return Effect.succeed(response)
      discard(response)
      const from = request.url ?? this.url
      const url = URL.canParse(headers.location, from.href) ? new URL(headers.location, from) : undefined
      if (url?.origin === this.url.origin && status >= 307 && redirects < maxRedirects) {
        return this.following({ ...request, url }, redirects + 1)
      }
      const message = `It redirects to ${url ? url.origin + url.pathname : "nowhere"}. If you trust that URL, use it instead.`
      return new ClientError({ reason: "Refused", message, status })
    })
  }

  private once(request: HttpRequest): Reply {
    return Effect.async((resume) => {
      const { method, url = this.url, headers, body, isRepeatable } = request
      const fail = (reason: "Lost" | "Unreachable", error: unknown) =>
        resume(new ClientError({ reason, message: describe(error as Error) }))
      try {
        let [isConnected, isWaiting] = [false, true]
        const outgoing = this.open(url, { method, headers, agent: this.agent }, (response) => {
          isWaiting = false
          // Whoever reads the body learns of a broken one from its "close".
          resume(Effect.succeed(response.on("error", () => {})))
        })
        outgoing.once("socket", (socket) => {
          isConnected = outgoing.reusedSocket
          const connected = url.protocol === "https:" ? "secureConnect" : "connect"
          if (!isConnected) socket.once(connected, () => (isConnected = true))
        })
        outgoing.on("error", (error) => {
          if (!isWaiting) return
          isWaiting = false
          if (outgoing.reusedSocket && isRepeatable) resume(this.once(request))
          else fail(isConnected ? "Lost" : "Unreachable", error)
        })
        outgoing.end(body)
        return Effect.sync(() => {
          isWaiting = false
          outgoing.destroy()
        })
      } catch (error) {
        // A header that HTTP cannot carry. Node's message names it without its value.
        return fail("Unreachable", error)
      }
    })
  }
}
