/** Starts or reaches an upstream for one instance, and has it tell when its lists change. */
import * as Client from "@signalbox/core/Client"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Revision from "@signalbox/protocol/Revision"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Upstream } from "../Upstream.js"
import type { HealthLog } from "./HealthLog.js"
import type { Instance } from "./Instance.js"
import { answer, hear } from "./incoming.js"
import type { Pool } from "./Pool.js"
import { type ProcessWatcher, transportOf } from "./transport.js"

/** A server that has just been told its roots does not say when it has applied them. */
const rootsSettleMillis = 250

export const startupTimeoutOf = (upstream: Upstream): Duration.DurationInput => upstream.startupTimeout ?? "1 minute"

const listChanges = ({ revision, server: { capabilities } }: Client.Service): Mcp.SubscriptionFilter => {
  const wanted = (family?: { readonly listChanged?: boolean | undefined }) =>
    revision !== Revision.modern || family?.listChanged === true || undefined
  return {
    toolsListChanged: wanted(capabilities.tools),
    promptsListChanged: wanted(capabilities.prompts),
    resourcesListChanged: wanted(capabilities.resources)
  }
}

const watcherOf = (instance: Instance, healthLog: HealthLog): ProcessWatcher => ({
  conceal: healthLog.conceal,
  onSpawn: (pid) => {
    instance.pid = pid
    healthLog.changed()
  },
  onStderr: (line) => healthLog.wrote(line),
  onExit: (code, signal) => {
    instance.pid = undefined
    if (!instance.isRetired) healthLog.note({ exitCode: code ?? undefined, signal: signal ?? undefined })
  }
})

export const connect = (pool: Pool, instance: Instance): Effect.Effect<Client.Service, Client.Failure, Scope.Scope> =>
  Effect.gen(function* () {
    const { upstream, healthLog, era, surroundings } = pool
    const onNotification = (notification: Mcp.Notification) => hear(pool, instance, notification)
    const transport = yield* transportOf(upstream.target, watcherOf(instance, healthLog), surroundings)
    const client = yield* Client.connect(transport, {
      name: `Server '${upstream.name}'`,
      clientInfo: instance.tenancy.client,
      capabilities: instance.tenancy.profile.capabilities,
      // Some servers take seconds to ignore the probe for a newer revision, so it is sent once.
      revision: era === "handshake" && (upstream.revision ?? "auto") === "auto" ? era : upstream.revision,
      timeout: Duration.infinity,
      connectTimeout: startupTimeoutOf(upstream),
      onRequest: (question) => answer(pool, instance, question, instance.audience),
      onNotification
    })
    const filter = listChanges(client)
    if (Object.values(filter).includes(true)) {
      yield* client.listen(filter, onNotification).pipe(
        Effect.timeout(startupTimeoutOf(upstream)),
        Effect.catchAll(() => Effect.logWarning(`Server '${upstream.name}' will not tell when its lists change.`))
      )
    }
    if (instance.tenancy.roots !== undefined) yield* Effect.sleep(rootsSettleMillis)
    return client
  })
