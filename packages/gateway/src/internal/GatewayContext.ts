import type { Caller } from "@signalbox/core/Call"
import type { TokenStore } from "@signalbox/core/TokenStore"
import type * as Mcp from "@signalbox/protocol/Mcp"
import type * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import type { Pins } from "../Gateway.js"

/** What a gateway gives to all its upstreams alike. */
export interface GatewayContext {
  /** Whether the gateway passes for its one upstream. */
  readonly fronts: boolean
  readonly maxMessageBytes: number | undefined
  readonly tokens: TokenStore["Type"] | undefined
  /** Present while tools are pinned. */
  pins(): Pins | undefined
  /** Starts work that belongs to the gateway and not to the call at hand. It ends with the gateway. */
  fork<A, E>(work: Effect.Effect<A, E>): Fiber.RuntimeFiber<A, E>
  now(): number
  healthChanged(): void
  /** Tells the clients that listen, or those among them that `concerns` picks. */
  announce(notification: Mcp.Notification, concerns?: (caller: Caller) => boolean): Effect.Effect<void>
}
