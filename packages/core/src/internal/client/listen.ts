/** Subscriptions in both eras. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import { isWanted } from "@signalbox/protocol/Method"
import { objectOrEmpty } from "@signalbox/shared/Json"
import * as Deferred from "effect/Deferred"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import { backoff } from "../../Background.js"
import type { Core, Failure, Hear } from "./types.js"
import { listenMethod } from "./Wire.js"

/** After a gap anything may have changed, so a listener is told that everything has. */
const allChanges = (filter: Mcp.SubscriptionFilter): ReadonlyArray<Mcp.Notification> => [
  ...["tools", "prompts", "resources"]
    .map((kind) => ({ method: `notifications/${kind}/list_changed`, params: {} }))
    .filter((change) => isWanted(filter, change)),
  ...(filter.resourceSubscriptions ?? []).map((uri) => ({ method: "notifications/resources/updated", params: { uri } }))
]

/** Keeps a `subscriptions/listen` request open, and sends another when it ends. Returns once it is acknowledged. */
export const listenByRequest: (
  client: Pick<Core, "send" | "closed">,
  filter: Mcp.SubscriptionFilter,
  deliver: Hear
) => Effect.Effect<void, Failure, Scope.Scope> = Effect.fnUntraced(function* (client, filter, deliver) {
  const started = yield* Deferred.make<void, Failure>()
  let isWorthRenewing = false
  const onNotification: Hear = (notification) => {
    if (notification.method !== "notifications/subscriptions/acknowledged") return deliver(notification)
    const granted = objectOrEmpty(notification.params.notifications)
    isWorthRenewing = Object.keys(granted).length > 0
    return Effect.flatMap(Deferred.succeed(started, undefined), (isFirst) =>
      Effect.forEach(isFirst ? [] : allChanges(filter), deliver, { discard: true })
    )
  }
  const request = { method: listenMethod, params: { notifications: filter } }
  yield* client
    .send(request, { onNotification, timeout: Duration.infinity })
    .pipe(
      Effect.asVoid,
      Effect.intoDeferred(started),
      Effect.repeat({ schedule: Schedule.resetAfter(backoff, "2 minutes"), while: () => isWorthRenewing }),
      Effect.raceFirst(Effect.flatMap(client.closed, (reason) => Deferred.fail(started, reason))),
      Effect.interruptible,
      Effect.forkScoped
    )
  yield* started
})

interface Listener {
  readonly filter: Mcp.SubscriptionFilter
  readonly deliver: Hear
}

/** With a handshake, a session has one set of subscriptions, which its listeners share. */
export class SessionListeners {
  private readonly listeners = new Set<Listener>()
  private readonly subscribed = new Set<string>()
  private readonly turn = Effect.unsafeMakeSemaphore(1)

  constructor(private readonly client: Pick<Core, "send" | "server">) {}

  wanting(notification: Mcp.Notification): ReadonlyArray<Listener> {
    return [...this.listeners].filter(({ filter }) => isWanted(filter, notification))
  }

  add(listener: Listener): Effect.Effect<void, Failure, Scope.Scope> {
    const remove = Effect.suspend(() => {
      this.listeners.delete(listener)
      return this.reconcile().pipe(Effect.interruptible, Effect.timeout("2 seconds"), Effect.ignore)
    })
    return Effect.acquireRelease(
      Effect.sync(() => this.listeners.add(listener)),
      () => remove
    ).pipe(Effect.zipRight(Effect.tapError(this.reconcile(), () => remove)))
  }

  /** Subscribes again in a new session, and returns what the listeners may have missed. */
  renew(): Effect.Effect<ReadonlyArray<Mcp.Notification>> {
    return Effect.suspend(() => {
      this.subscribed.clear()
      const missed = [...this.listeners].flatMap(({ filter }) => allChanges(filter))
      const distinct = new Map(missed.map((change) => [JSON.stringify(change), change]))
      return Effect.as(Effect.ignore(this.reconcile()), [...distinct.values()])
    })
  }

  private reconcile(): Effect.Effect<void, Failure> {
    return Effect.gen(this, function* () {
      if (this.client.server.capabilities.resources?.subscribe !== true) return
      const wanted = new Set([...this.listeners].flatMap(({ filter }) => filter.resourceSubscriptions ?? []))
      for (const uri of this.subscribed) {
        if (wanted.has(uri)) continue
        this.subscribed.delete(uri)
        yield* Effect.ignore(this.client.send({ method: "resources/unsubscribe", params: { uri } }))
      }
      for (const uri of wanted) {
        if (this.subscribed.has(uri)) continue
        yield* this.client.send({ method: "resources/subscribe", params: { uri } })
        this.subscribed.add(uri)
      }
    }).pipe(this.turn.withPermits(1))
  }
}
