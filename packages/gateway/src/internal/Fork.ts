import type * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"

/** Starts work that belongs to the gateway and not to the call at hand. It ends with the gateway. */
export type Fork = <A, E>(work: Effect.Effect<A, E>) => Fiber.RuntimeFiber<A, E>
