/** What a server says and asks of its own accord. */
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Effect from "effect/Effect"
import type { Answer, Listener } from "./Audience.js"
import type { Instance } from "./Instance.js"
import type { Pool } from "./Pool.js"
import { changeOf, kinds } from "./PublishedList.js"

/** Takes a change of a list, or whatever else comes outside any call's own stream. */
export const hear = (pool: Pool, instance: Instance, notification: Mcp.Notification): Effect.Effect<void> => {
  const changed = kinds.filter((kind) => changeOf(kind) === notification.method)
  if (changed.length > 0) {
    pool.catalogue.invalidate(instance, changed)
    return pool.surroundings.announce(notification, (caller) => pool.find(caller) === instance)
  }
  const { healthLog, upstream } = pool
  return (
    instance.audience.hear(notification) ??
    Effect.logDebug(`[${upstream.name}] For no one client: ${healthLog.conceal(JSON.stringify(notification))}`)
  )
}

/** Answers a question by way of `client`, unless the answer is known. */
export const answer = (
  pool: Pool,
  { tenancy }: Instance,
  question: Mcp.Request,
  client: Pick<Listener, "ask">
): Answer => {
  if (question.method !== "roots/list") return client.ask(question)
  pool.asksForRoots = true
  return tenancy.roots === undefined ? client.ask(question) : Effect.succeed(tenancy.roots)
}
