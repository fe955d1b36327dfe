import { describe, expect, it } from "@effect/vitest"
import { Effect, Exit, Fiber } from "effect"
import { constVoid } from "effect/Function"
import { tryFinally } from "../src/Effects.js"

const isInterruptible = Effect.checkInterruptible(Effect.succeed)

describe("tryFinally", () => {
  const defect = new Error("broken")
  const endings: ReadonlyArray<readonly [string, () => Effect.Effect<number, string>, Exit.Exit<number, string>]> = [
    ["a success", () => Effect.succeed(1), Exit.succeed(1)],
    ["a failure", () => Effect.fail("no"), Exit.fail("no")],
    [
      "a throw",
      () => {
        throw defect
      },
      Exit.die(defect)
    ]
  ]
  for (const [name, work, expected] of endings) {
    it.effect(`cleans up once after ${name}, and ends the same way`, () =>
      Effect.gen(function* () {
        let cleanUps = 0
        expect(yield* Effect.exit(tryFinally(work, () => cleanUps++))).toEqual(expected)
        expect(cleanUps).toBe(1)
      })
    )
  }

  it.effect("cleans up after an interruption", () =>
    Effect.gen(function* () {
      let cleanUps = 0
      const started = yield* Effect.makeLatch()
      const work = () => Effect.andThen(started.open, Effect.never)
      const fiber = yield* Effect.fork(tryFinally(work, () => cleanUps++))
      yield* started.await
      expect(Exit.isInterrupted(yield* Fiber.interrupt(fiber))).toBe(true)
      expect(cleanUps).toBe(1)
    })
  )

  it.effect("leaves the work as interruptible as its caller", () =>
    Effect.gen(function* () {
      const guarded = tryFinally(() => isInterruptible, constVoid)
      expect(yield* Effect.all([guarded, Effect.uninterruptible(guarded)])).toEqual([true, false])
    })
  )
})
