import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as FiberRef from "effect/FiberRef"
import * as FiberRefs from "effect/FiberRefs"
import * as Runtime from "effect/Runtime"

export type RunFork = <A, E>(work: Effect.Effect<A, E>) => Fiber.RuntimeFiber<A, E>

/** A new fiber gets its context and flags from the Runtime itself, and reads a missing FiberRef as its initial value. */
const isRedundant = (ref: FiberRef.FiberRef<unknown>, value: unknown): boolean =>
  Object.is(ref, FiberRef.currentContext) ||
  Object.is(ref, FiberRef.currentRuntimeFlags) ||
  value === FiberRefs.getOrDefault(FiberRefs.empty(), ref)

/**
 * Starts interruptible fibers on the current Runtime, even one that is building a Layer. Each copies the FiberRefs, at
 * its start and again when its context changes, so it is given only those that it needs.
 */
export const makeRunFork: Effect.Effect<RunFork> = Effect.map(
  Effect.interruptible(Effect.runtime()),
  ({ context, runtimeFlags, fiberRefs: all }) => {
    let fiberRefs = all
    for (const ref of FiberRefs.fiberRefs(all)) {
      if (isRedundant(ref, FiberRefs.getOrDefault(all, ref))) fiberRefs = FiberRefs.delete(fiberRefs, ref)
    }
    return Runtime.runFork(Runtime.make({ context, runtimeFlags, fiberRefs }))
  }
)
