import { makeBackground } from "@signalbox/core/Background"
import { ClientError } from "@signalbox/core/ClientError"
import type { ClientTransport, Outgoing } from "@signalbox/core/ClientTransport"
import type { Frame } from "@signalbox/protocol/Framing"
import { isSameServer } from "@signalbox/shared/Http"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import { isEventStream, isOk, readEvents } from "./bodies.js"
import { discard, HttpPool } from "./HttpPool.js"
import { Posts } from "./Posts.js"
import { labelOf, type RemoteOptions, refusalIn } from "./remote.js"

const invalid = (message: string): ClientError => new ClientError({ reason: "Invalid", message })

/** The headers that go with each message are for this server alone. */
const endpointOf = (data: Frame, base: URL): Effect.Effect<URL, ClientError> => {
  const url = typeof data === "string" && URL.canParse(data, base.href) ? new URL(data, base) : undefined
  return url !== undefined && isSameServer(base, url)
    ? Effect.succeed(url)
    : invalid("It named an endpoint on another origin")
}

/**
 * The HTTP+SSE transport of revision 2024-11-05.
 *
 * @example
 * import { Client } from "signalbox/core"
 * import { NodeClient } from "signalbox/node"
 *
 * const client = Client.connect(NodeClient.sse({ url: "https://mcp.example.com/sse" }))
 */
export const sse = (options: RemoteOptions): ClientTransport => ({
  label: labelOf(options),
  needsHandshake: true,
  open: Effect.fnUntraced(function* (receiver) {
    const pool = yield* HttpPool.make(options)
    const background = yield* makeBackground
    const stream = yield* pool.send({ method: "GET", headers: { accept: "text/event-stream" } })
    if (!isOk(stream)) return yield* refusalIn(stream)
    if (!isEventStream(stream)) return yield* invalid("It answered with something other than an event stream")

    const endpoint = yield* Deferred.make<URL, ClientError>()
    const onEvent = (data: Frame, type: string) => {
      if (type === "endpoint") Deferred.unsafeDone(endpoint, endpointOf(data, pool.url))
      else if (type === "message") receiver.message(data)
    }
    background.fork(
      Effect.map(readEvents(stream, {}, { limit: pool.maxBytes, isShared: true }, onEvent), () => {
        Deferred.unsafeDone(endpoint, invalid("Its event stream ended without naming an endpoint"))
        receiver.closed("Its event stream ended")
      })
    )
    const url = yield* endpoint

    const posts = new Posts(background, receiver)
    const post = ({ text: body }: Outgoing) =>
      Effect.flatMap(
        pool.send({ method: "POST", url, body, headers: { "content-type": "application/json" } }),
        (response) => {
          discard(response)
          return isOk(response) ? Effect.void : refusalIn(response)
        }
      )
    return { transport: "sse", taken: posts.taken, send: (message) => posts.start(message, post(message)) }
  })
})
