import type { ClientRequest, IncomingMessage } from "node:http"
import type { ClientError } from "@signalbox/core/ClientError"
import { type ClientTransport, fromConnection } from "@signalbox/core/ClientTransport"
import type { Connection } from "@signalbox/core/Connection"
import * as Limits from "@signalbox/core/Limits"
import { ordinaryHeaders } from "@signalbox/shared/Http"
import * as Effect from "effect/Effect"
import { socketConnection } from "../socketConnection.js"
import { type Connector, connectorFor, onTunnelRefused } from "./agent.js"
import {
  authorized,
  denialIn,
  labelOf,
  parseUrl,
  type RemoteOptions,
  refusalIn,
  signInUrl,
  unreachable
} from "./remote.js"

/** A frame can only be read whole. One that is over the limit by less than this fails its call, and not the socket. */
const maxExcessBytes = 64 * 1024 * 1024

/** An open socket, or the response by which the server refused to upgrade. */
type Upgrade = Connection | IncomingMessage

const upgrade = Effect.fnUntraced(function* (
  url: URL,
  options: RemoteOptions,
  { agent, proxy }: Connector,
  credentials: Record<string, string>
) {
  const { WebSocket } = yield* Effect.promise(() => import("ws"))
  const limit = options.maxMessageBytes ?? Limits.defaults.maxMessageBytes
  let refusedTunnel: Error | undefined
  const settings = {
    agent,
    headers: { ...ordinaryHeaders, ...options.headers, ...credentials },
    maxPayload: limit + maxExcessBytes,
    closeTimeout: 1000,
    finishRequest: (outgoing: ClientRequest) => {
      onTunnelRefused(outgoing, (error) => (refusedTunnel = error))
      outgoing.end()
    }
  }
  const socket = yield* Effect.try({ try: () => new WebSocket(url, "mcp", settings), catch: unreachable })
  return yield* Effect.async<Upgrade, ClientError>((resume) => {
    socket.on("error", (error) => resume(unreachable(refusedTunnel ?? error, proxy)))
    socket.once("open", () => resume(Effect.succeed(socketConnection(socket, limit))))
    socket.once("unexpected-response", (_, response) => {
      resume(refusedTunnel === undefined ? Effect.succeed(response) : unreachable(refusedTunnel, proxy))
      socket.terminate()
    })
    return Effect.sync(() => socket.terminate())
  })
})

/**
 * One WebSocket, with a message in each frame.
 *
 * @example
 * import { Client } from "signalbox/core"
 * import { NodeClient } from "signalbox/node"
 *
 * const client = Client.connect(NodeClient.webSocket({ url: "wss://mcp.example.com/mcp" }))
 */
export const webSocket = (options: RemoteOptions): ClientTransport =>
  fromConnection(
    labelOf(options),
    Effect.gen(function* () {
      const url = yield* parseUrl(options, ["ws:", "wss:", "http:", "https:"])
      const connector = yield* connectorFor(new URL(url.href.replace(/^http/, "ws")))
      const opened = yield* authorized(
        options.auth,
        { url: signInUrl(url), mayPrompt: true },
        (credentials) => upgrade(url, options, connector, credentials),
        (reply) => ("transport" in reply ? undefined : denialIn(reply))
      )
      if (!("transport" in opened)) return yield* refusalIn(opened)
      yield* Effect.addFinalizer(() => Effect.sync(opened.end))
      return opened
    })
  )
