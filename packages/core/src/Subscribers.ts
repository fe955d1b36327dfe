import type * as Mcp from "@signalbox/protocol/Mcp"
import { isWanted } from "@signalbox/protocol/Method"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Deliver } from "./Handler.js"

/** Who listens to a Handler's changes. A subscriber is an entry in a set, so an idle one costs no fiber. */
export class Subscribers<Who = void> {
  private readonly entries = new Set<{
    readonly filter: Mcp.SubscriptionFilter
    readonly deliver: Deliver
    readonly who: Who
  }>()

  add(filter: Mcp.SubscriptionFilter, deliver: Deliver, who: Who): Effect.Effect<void, never, Scope.Scope> {
    const entry = { filter, deliver, who }
    return Effect.asVoid(
      Effect.acquireRelease(
        Effect.sync(() => this.entries.add(entry)),
        () => Effect.sync(() => this.entries.delete(entry))
      )
    )
  }

  publish(notification: Mcp.Notification, concerns: (who: Who) => boolean = () => true): Effect.Effect<void> {
    return Effect.suspend(() =>
      Effect.forEach(
        [...this.entries].filter(({ filter, who }) => isWanted(filter, notification) && concerns(who)),
        ({ deliver }) => deliver(notification),
        { discard: true }
      )
    )
  }
}
