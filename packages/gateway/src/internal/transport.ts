import type { ClientTransport } from "@signalbox/core/ClientTransport"
import * as Effect from "effect/Effect"
import type { Upstream } from "../Upstream.js"

export interface Observer {
  conceal(line: string): string
  onSpawn(pid: number): void
  onStderr(line: string): void
  onExit(code: number | null, signal: string | null): void
}

export const transportOf = (
  target: Upstream["target"],
  observer: Observer,
  maxMessageBytes: number | undefined
): Effect.Effect<ClientTransport> =>
  "open" in target
    ? Effect.succeed(target)
    : Effect.promise(async () => {
        const NodeClient = await import("@signalbox/node/NodeClient")
        if ("command" in target) return NodeClient.stdio({ ...target, ...observer, maxMessageBytes })
        return (target.sse ? NodeClient.sse : NodeClient.url)({ ...target, maxMessageBytes })
      })
