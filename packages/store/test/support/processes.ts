import type { StoreError } from "@signalbox/core/StoreError"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as Scope from "effect/Scope"
import type { Store } from "../../src/Store.js"

/** Opens the store as another process would, and gives its service, with a way to stop that process early. */
export const startProcess = <I, S extends object>(
  tag: Context.Tag<I, S>,
  layer: Layer.Layer<I, never, Store>,
  store: Layer.Layer<Store, StoreError>
): Effect.Effect<S & { readonly stop: Effect.Effect<void> }, StoreError, Scope.Scope> =>
  Effect.gen(function* () {
    const scope = yield* Effect.acquireRelease(Scope.make(), Scope.close)
    const context = yield* Layer.buildWithScope(Layer.provide(layer, store), scope)
    return { ...Context.get(context, tag), stop: Scope.close(scope, Exit.void) }
  })
