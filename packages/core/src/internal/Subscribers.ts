import type * as Mcp from "@signalbox/protocol/Mcp"
import { isWanted } from "@signalbox/protocol/Method"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Deliver } from "../Handler.js"

/** Who listens to a Handler's changes. A subscriber is an entry in a set, so an idle one costs no fiber. */
export class Subscribers {
  private readonly entries = new Set<{ readonly filter: Mcp.SubscriptionFilter; readonly deliver: Deliver }>()

  add(filter: Mcp.SubscriptionFilter, deliver: Deliver): Effect.Effect<void, never, Scope.Scope> {
    const entry = { filter, deliver }
    return Effect.asVoid(
      Effect.acquireRelease(
        Effect.sync(() => this.entries.add(entry)),
        () => Effect.sync(() => this.entries.delete(entry))
      )
    )
  }

  publish(notification: Mcp.Notification): Effect.Effect<void> {
    return Effect.suspend(() =>
      Effect.forEach(
        [...this.entries].filter(({ filter }) => isWanted(filter, notification)),
        ({ deliver }) => deliver(notification),
        { discard: true }
      )
    )
  }
}
