import type { Revision } from "@signalbox/protocol/Revision"
import type * as Clock from "effect/Clock"
import type * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import type * as Handler from "../../Handler.js"
import type { Limits } from "../../Limits.js"
import type { Pipeline } from "../pipeline/Pipeline.js"
import type { Calls } from "./Calls.js"
import type { Identities } from "./describe.js"
import type { Limit } from "./Limit.js"

/** What all parts of one Server share. */
export interface Host {
  readonly identities: Identities
  /** Whether any interceptor is registered now. */
  hasRules(): boolean
  readonly revisions: ReadonlyArray<Revision>
  readonly limits: Limits
  readonly handler: Handler.Service
  readonly pipeline: Pipeline
  readonly clock: Clock.Clock
  readonly clients: Limit
  readonly calls: Calls
  /** Starts background work that ends with the Server. A failure is logged. */
  fork(work: Effect.Effect<unknown, unknown>): Fiber.RuntimeFiber<unknown, unknown>
}
