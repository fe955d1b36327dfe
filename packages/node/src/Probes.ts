/** `/healthz` and `/readyz`, for a load balancer or an orchestrator. They need no token, and take any Host. */
import { fixed, mount, text } from "@signalbox/core/HttpRoutes"
import { PauseController } from "@signalbox/core/PauseController"
import { Server } from "@signalbox/core/Server"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"

export interface Options<R> {
  /** A check of your own, such as a query of your database. While it fails, the server is not ready. */
  readonly ready?: Effect.Effect<unknown, unknown, R> | undefined
}

const passes = <R>(check: Effect.Effect<unknown, unknown, R>) =>
  Effect.disconnect(check).pipe(Effect.timeout("2 seconds"), Effect.sandbox, Effect.isSuccess)

/**
 * Mounts the probes on the Server. It is ready while it is not stopping, and its store and `ready` answer in 2 s.
 *
 * @example
 * import { access } from "node:fs/promises"
 * import { Effect } from "effect"
 * import { NodeServer, Probes } from "signalbox/node"
 *
 * const probes = Probes.layer({ ready: Effect.tryPromise(() => access("/data")) })
 * const serving = NodeServer.serve({ port: 3000 }).pipe(Effect.provide(probes))
 */
export const layer = <R = never>({
  ready
}: Options<R> = {}): Layer.Layer<never, never, Server | PauseController | NoInfer<R>> =>
  Layer.scopedDiscard(
    Effect.gen(function* () {
      const server = yield* Server
      const pauses = yield* PauseController
      const services = yield* Effect.context<R>()
      const check = Effect.gen(function* () {
        // Looking for a pause is a read of whichever store the Server has.
        if (!(yield* passes(pauses.get("readyz")))) return text(503, "the store does not answer\n")
        if (ready !== undefined && !(yield* passes(ready))) return text(503, "the readiness check fails\n")
        return text(200, "ready\n")
      })
      // Anybody may ask, so the checks run once a second at most.
      const checked = yield* Effect.cachedWithTTL(Effect.provide(check, services), "1 second")
      const readiness = Effect.flatMap(server.load, ({ isStopping }) =>
        isStopping ? Effect.succeed(text(503, "stopping\n")) : checked
      )
      yield* mount(server, "/healthz", { ...fixed(text(200, "ok\n")), anyHost: true })
      yield* mount(server, "/readyz", { answer: () => readiness, anyHost: true })
    })
  )
