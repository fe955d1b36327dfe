/** A line on the terminal that says what a command is waiting for, and for how long. A pipe gets none. */
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Output from "./Output.js"

const CLEAR = "\r\u001b[K"

export const isShown = (): boolean => process.stderr.isTTY === true && process.env.TERM !== "dumb"

/** Work that ends within half a second shows nothing. The work itself should print nothing. */
export const during =
  (status: () => string) =>
  <A, E, R>(work: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
    Effect.gen(function* () {
      if (!isShown()) return yield* work
      const started = yield* Clock.currentTimeMillis
      const draw = Effect.map(Clock.currentTimeMillis, (now) => {
        const line = `${Math.floor((now - started) / 1000)}s ${Output.oneLine(status())}`
        // The cursor goes back to the start, so that a line of the log writes over this one.
        process.stderr.write(`${CLEAR}${line.slice(0, (process.stderr.columns || 80) - 1)}\r`)
      })
      const drawing = Effect.interruptible(Effect.forever(Effect.delay(draw, "500 millis")))
      return yield* Effect.ensuring(
        Effect.raceFirst(work, drawing),
        Effect.sync(() => process.stderr.write(CLEAR))
      )
    })
