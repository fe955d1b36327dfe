import { expect, it } from "@effect/vitest"
import { Context, Effect, Fiber, FiberRef, RuntimeFlags } from "effect"
import { makeRunFork } from "../../src/internal/server/runFork.js"

class Name extends Context.Tag("test/Name")<Name, string>() {}

it.effect("starts interruptible fibers with the services and FiberRefs of the place where it was made", () =>
  Effect.gen(function* () {
    const [changed, unchanged] = [FiberRef.unsafeMake("initial"), FiberRef.unsafeMake("initial")]
    const runFork = yield* makeRunFork.pipe(
      Effect.locally(changed, "changed"),
      Effect.locally(unchanged, "initial"),
      Effect.provideService(Name, "ada"),
      Effect.uninterruptible
    )
    const seen = Effect.all([
      Effect.flatten(Effect.serviceOption(Name)),
      FiberRef.get(changed),
      FiberRef.get(unchanged),
      Effect.map(Effect.getRuntimeFlags, RuntimeFlags.interruptible)
    ])
    expect(yield* Fiber.join(runFork(seen))).toEqual(["ada", "changed", "initial", true])
  })
)
