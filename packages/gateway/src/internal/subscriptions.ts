/** Keeps a client's subscriptions to resources and tasks alive across restarts and reloads. */

import { backoff } from "@signalbox/core/Background"
import type { Caller } from "@signalbox/core/Call"
import type { Deliver } from "@signalbox/core/Handler"
import type * as Mcp from "@signalbox/protocol/Mcp"
import type * as McpError from "@signalbox/protocol/McpError"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import type { Pool } from "./Pool.js"
import type { Router } from "./Router.js"

const maxTasks = 1000

interface Source {
  readonly pool: Pool
  readonly filter: Mcp.SubscriptionFilter
  readonly deliver: Deliver
}

/** Returns once the first attempt has been made, and fails if the server refuses that one. */
const keep = Effect.fnUntraced(function* (caller: Caller, locate: Effect.Effect<Source | undefined>) {
  const begun = yield* Deferred.make<void, McpError.McpError>()
  const delays = yield* Schedule.driver(backoff)
  const listen = ({ pool, filter, deliver }: Source) =>
    pool.use(caller, (instance, client) =>
      client.listen(filter, deliver).pipe(
        Effect.tapErrorTag("McpError", (refusal) => Deferred.fail(begun, refusal)),
        Effect.andThen(delays.reset),
        Effect.andThen(Deferred.succeed(begun, undefined)),
        Effect.andThen(instance.outlived(client)),
        Effect.scoped
      )
    )
  yield* Effect.flatMap(locate, (source) => (source === undefined ? Effect.void : Effect.ignore(listen(source)))).pipe(
    Effect.andThen(Deferred.succeed(begun, undefined)),
    Effect.andThen(Effect.ignore(delays.next(undefined))),
    Effect.forever,
    Effect.interruptible,
    Effect.forkScoped
  )
  yield* Deferred.await(begun)
})

export const subscribe = (
  router: Router,
  filter: Mcp.SubscriptionFilter & JsonObject,
  caller: Caller,
  deliver: Deliver
): Effect.Effect<void, McpError.McpError, Scope.Scope> => {
  const resource = (uri: string) =>
    Effect.map(
      Effect.suspend(() => router.resourceOwner(caller, uri)),
      (pool) => pool && { pool, filter: { resourceSubscriptions: [uri] }, deliver }
    )
  const task = (taskId: unknown) =>
    Effect.sync((): Source | undefined => {
      const owner = router.taskOwner(caller, taskId)
      if (owner === undefined) return undefined
      const renamed: Deliver = ({ method, params }) =>
        params.taskId === owner.own ? deliver({ method, params: { ...params, taskId } }) : Effect.void
      return { pool: owner.pool, filter: { taskIds: [owner.own] } as Mcp.SubscriptionFilter, deliver: renamed }
    })
  const taskIds = Array.isArray(filter.taskIds) ? filter.taskIds.slice(0, maxTasks) : []
  const sources = [...(filter.resourceSubscriptions ?? []).map(resource), ...taskIds.map(task)]
  return Effect.forEach(sources, (locate) => keep(caller, locate), { concurrency: 16, discard: true })
}
