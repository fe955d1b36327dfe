import type { JsonObject } from "@signalbox/protocol/Json"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import type * as Interceptor from "./Interceptor.js"
import type { StoreError } from "./StoreError.js"

export type Decision =
  /** `args` replace those of a paused request, and `result` replaces a paused response. */
  | { readonly _tag: "Resume"; readonly args?: JsonObject | undefined; readonly result?: Mcp.Result | undefined }
  | { readonly _tag: "Reject"; readonly reason?: string | undefined }
  | { readonly _tag: "Mock"; readonly result: Mcp.Result }

export interface Paused extends Interceptor.Context {
  readonly id: string
  /** The interceptor that paused it. */
  readonly rule: string
  readonly reason: string | undefined
  readonly expiresAt: number
}

export type Outcome =
  { readonly _tag: "Decided"; readonly decision: Decision; readonly by: string } | { _tag: "Expired" }

export class NotWaiting extends Schema.TaggedError<NotWaiting>()("NotWaiting", { message: Schema.String }) {}

export interface Service {
  /** Waits for the first decision or for `expiresAt`. Interrupting it withdraws the pause. */
  hold(pause: Paused): Effect.Effect<Outcome, StoreError>
  readonly waiting: Effect.Effect<ReadonlyArray<Paused>, StoreError>
  decide(id: string, decision: Decision, by: string): Effect.Effect<void, NotWaiting | StoreError>
  /** True the first time only. An approval that travels in `requestState` is spent through this. */
  redeem(nonce: string, expiresAt: number): Effect.Effect<boolean, StoreError>
}

export class PauseController extends Context.Tag("signalbox/PauseController")<PauseController, Service>() {}

export const layerMemory: Layer.Layer<PauseController> = Layer.sync(PauseController, () => {
  const held = new Map<string, { readonly pause: Paused; readonly outcome: Deferred.Deferred<Outcome> }>()
  const redeemed = new Map<string, number>()
  return {
    hold: Effect.fnUntraced(
      function* (pause) {
        const outcome = yield* Deferred.make<Outcome>()
        held.set(pause.id, { pause, outcome })
        const left = pause.expiresAt - (yield* Clock.currentTimeMillis)
        yield* Effect.forkScoped(Effect.delay(Deferred.succeed(outcome, { _tag: "Expired" }), left))
        yield* Effect.addFinalizer(() => Effect.sync(() => held.delete(pause.id)))
        return yield* outcome
      },
      (waiting) => Effect.scoped(waiting)
    ),
    waiting: Effect.sync(() => [...held.values()].map(({ pause }) => pause)),
    decide: Effect.fnUntraced(function* (id, decision, by) {
      const entry = held.get(id)
      if (entry !== undefined && (yield* Deferred.succeed(entry.outcome, { _tag: "Decided", decision, by }))) return
      return yield* new NotWaiting({ message: `Pause ${id} is not waiting` })
    }),
    redeem: (nonce, expiresAt) =>
      Effect.map(Clock.currentTimeMillis, (now) => {
        for (const [old, until] of redeemed) if (until < now) redeemed.delete(old)
        return redeemed.size < redeemed.set(nonce, expiresAt).size
      })
  }
})
