import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import type { ClientError } from "@signalbox/core/ClientError"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type Browser, unauthorized } from "./types.js"

export interface LoopbackOptions {
  /** Shows the person the page at which they sign in. */
  readonly open: (authorizationUrl: URL) => Effect.Effect<void>
  /** By default any free one. A client that is registered already may need a fixed one. */
  readonly port?: number | undefined
}

const path = "/callback"

/**
 * Has the person's browser come back to `http://127.0.0.1:PORT/callback`.
 *
 * @example
 * import { Effect } from "effect"
 * import { OAuth } from "signalbox/node"
 *
 * const browser = OAuth.loopback({ open: (url) => Effect.log(`Sign in at ${url}`) })
 * const auth = OAuth.make({ browser })
 */
export const loopback = ({ open, port = 0 }: LoopbackOptions): Effect.Effect<Browser, ClientError, Scope.Scope> =>
  Effect.gen(function* () {
    const returned = yield* Deferred.make<URL>()
    let state: string | null | undefined
    const listener = createServer(({ url: target = "" }, response) => {
      const url = URL.canParse(target, "http://127.0.0.1") ? new URL(target, "http://127.0.0.1") : undefined
      // Any page can send a browser here, and must not end the sign-in by doing so.
      const isOurs = url?.pathname === path && url.searchParams.get("state") === state
      response.writeHead(isOurs ? 200 : 404, { "content-type": "text/plain", "cache-control": "no-store" })
      if (!isOurs) return void response.end("No sign-in is waiting for this.\n")
      response.once("close", () => Deferred.unsafeDone(returned, Effect.succeed(url)))
      response.end("You can close this page and return to the program that opened it.\n")
    })
    yield* Effect.addFinalizer(() => Effect.sync(() => listener.close().closeAllConnections()))
    yield* Effect.async<void, ClientError>((resume) => {
      listener.on("error", ({ message }) =>
        resume(unauthorized(`Cannot wait for the sign-in on port ${port}: ${message}`))
      )
      listener.listen(port, "127.0.0.1", () => resume(Effect.void))
    })
    return {
      redirectUri: `http://127.0.0.1:${(listener.address() as AddressInfo).port}${path}`,
      visit: (url) =>
        Effect.suspend(() => {
          state = url.searchParams.get("state")
          return Effect.zipRight(open(url), returned)
        })
    }
  })
