import type { IncomingMessage } from "node:http"
import { ClientError } from "@signalbox/core/ClientError"
import { type ClientTransport, fromConnection } from "@signalbox/core/ClientTransport"
import type { Connection } from "@signalbox/core/Connection"
import * as Limits from "@signalbox/core/Limits"
import * as Effect from "effect/Effect"
import { socketConnection } from "../socketConnection.js"
import { authorized, denialIn, describe, labelOf, parseUrl, type RemoteOptions, refusal, signInUrl } from "./remote.js"

/** An open socket, or the response by which the server refused to upgrade. */
type Upgrade = Connection | IncomingMessage

const upgrade = Effect.fnUntraced(function* (url: URL, options: RemoteOptions, credentials: Record<string, string>) {
  const { WebSocket } = yield* Effect.promise(() => import("ws"))
  const unreachable = (error: unknown) => new ClientError({ reason: "Unreachable", message: describe(error as Error) })
  const settings = {
    headers: { ...options.headers, ...credentials },
    maxPayload: options.maxMessageBytes ?? Limits.defaults.maxMessageBytes,
    closeTimeout: 1000
  }
  const socket = yield* Effect.try({ try: () => new WebSocket(url, "mcp", settings), catch: unreachable })
  return yield* Effect.async<Upgrade, ClientError>((resume) => {
    socket.on("error", (error) => resume(unreachable(error)))
    socket.once("open", () => resume(Effect.succeed(socketConnection(socket))))
    socket.once("unexpected-response", (_, response) => {
      resume(Effect.succeed(response))
      socket.terminate()
    })
    return Effect.sync(() => socket.terminate())
  })
})

export const webSocket = (options: RemoteOptions): ClientTransport =>
  fromConnection(
    labelOf(options),
    Effect.gen(function* () {
      const url = yield* parseUrl(options, ["ws:", "wss:", "http:", "https:"])
      const opened = yield* authorized(
        options.auth,
        { url: signInUrl(url), mayPrompt: true },
        (credentials) => upgrade(url, options, credentials),
        (reply) => ("transport" in reply ? undefined : denialIn(reply))
      )
      if (!("transport" in opened)) return yield* refusal(opened.statusCode ?? 0)
      yield* Effect.addFinalizer(() => Effect.sync(opened.end))
      return opened
    })
  )
