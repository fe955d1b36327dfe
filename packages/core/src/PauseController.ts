/** Holds messages until a person decides, and keeps what was decided. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type * as Stream from "effect/Stream"
import type * as Interceptor from "./Interceptor.js"
import { makeController } from "./internal/pauses/controller.js"
import type { CannotPause, InvalidDecision, NotWaiting } from "./internal/pauses/errors.js"
import { makeMemoryStorage } from "./internal/pauses/memory.js"
import type { StoreError } from "./StoreError.js"

export { MaxWaiting } from "./internal/pauses/controller.js"
export { CannotPause, InvalidDecision, NotWaiting } from "./internal/pauses/errors.js"

export type Decision =
  /** `args` replace those of a paused tool call or prompt, and `result` replaces a paused response. */
  | { readonly _tag: "Resume"; readonly args?: JsonObject | undefined; readonly result?: Mcp.Result | undefined }
  | { readonly _tag: "Reject"; readonly reason?: string | undefined }
  | { readonly _tag: "Mock"; readonly result: Mcp.Result }

/** "cancelled" is by the caller, and "lost" is with the process that held the call. */
export type Status = "waiting" | "resumed" | "rejected" | "mocked" | "expired" | "cancelled" | "lost"

/** A paused message as it was held, and what became of it. Times are in milliseconds since the epoch. */
export interface Pause extends Interceptor.Context {
  readonly id: string
  /** The interceptor that paused it. */
  readonly rule: string
  readonly reason: string | undefined
  /** The project of the process that holds it. */
  readonly project?: string | undefined
  /** What `server` stands for there: its command and folder, or its URL, without their secrets. */
  readonly target?: string | undefined
  /** The schemas of the paused tool, which edits and mocks must fit. A listing in brief may leave them out. */
  readonly inputSchema?: JsonObject | undefined
  readonly outputSchema?: JsonObject | undefined
  readonly createdAt: number
  readonly expiresAt: number
  readonly status: Status
  /** No call is waiting on it. What is decided takes effect when the same call is sent again. */
  readonly detached: boolean
  readonly endedAt: number | undefined
  readonly decision: Decision | undefined
  readonly decidedBy: string | undefined
}

export interface Request extends Pick<Pause, "project" | "target" | "inputSchema" | "outputSchema"> {
  readonly context: Interceptor.Context
  readonly rule: string
  readonly reason?: string | undefined
  readonly timeout: Duration.DurationInput
  /** Lets the pause outlive its call and its process. The principal's next request with this key takes it over. */
  readonly key?: string | undefined
}

export interface Held {
  readonly id: string
  readonly expiresAt: number
  readonly rejoined: boolean
  /**
   * Waits until the pause ends, and gives its ending to this one caller. If `leave` completes first, a pause with a key
   * comes back detached and still waiting, and one without is lost.
   */
  wait(leave?: Effect.Effect<unknown>): Effect.Effect<Pause, StoreError>
}

/** With a `principal`, other principals' pauses do not exist. */
export interface Filter {
  readonly principal?: string | undefined
  /** @internal Lets a list cut long arguments and results short, marked with "…", so that no large message is read. */
  readonly brief?: boolean | undefined
}

export interface Service {
  /** Opens or rejoins a pause. Closing the scope before `wait` has returned cancels it. */
  hold(request: Request): Effect.Effect<Held, CannotPause | StoreError, Scope.Scope>
  /** The pauses that can be decided, oldest first. */
  waiting(filter?: Filter): Effect.Effect<ReadonlyArray<Pause>, StoreError>
  /** The pauses that have ended, newest first: 100 unless `limit` says otherwise. */
  ended(filter?: Filter & { readonly limit?: number | undefined }): Effect.Effect<ReadonlyArray<Pause>, StoreError>
  get(id: string, filter?: Filter): Effect.Effect<Pause | undefined, StoreError>
  /**
   * The first decision wins, in any process. `by` names the person, and is kept. An edit or a mock that does not fit
   * the tool's schemas is an `InvalidDecision`, unless `force` is set.
   */
  decide(
    id: string,
    decision: Decision,
    options: Filter & { readonly by: string; readonly force?: boolean | undefined }
  ): Effect.Effect<Pause, NotWaiting | InvalidDecision | StoreError>
  /** Emits at once, after each change, and every five seconds, as a process that dies tells nobody. */
  readonly changes: Stream.Stream<void, StoreError>
  /** True the first time only. A `requestState` is spent through this, so that it continues its call once. */
  redeem(nonce: string, expiresAt: number): Effect.Effect<boolean, StoreError>
}

export class PauseController extends Context.Tag("signalbox/PauseController")<PauseController, Service>() {}

/**
 * Pauses that only this process can decide. It keeps the last 1,000 that have ended.
 *
 * @example
 * import { Effect } from "effect"
 * import { PauseController } from "signalbox/core"
 *
 * const waiting = Effect.flatMap(PauseController.PauseController, (pauses) => pauses.waiting()).pipe(
 *   Effect.provide(PauseController.layerMemory)
 * )
 */
export const layerMemory: Layer.Layer<PauseController> = Layer.effect(
  PauseController,
  Effect.flatMap(makeMemoryStorage, makeController)
)
