/** What a command does only for a person at a terminal: showing progress, and asking yes or no. */

import { createInterface } from "node:readline"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Output from "./Output.js"

const CLEAR = "\r\u001b[K"

export const showsProgress = (): boolean => process.stderr.isTTY === true && process.env.TERM !== "dumb"

/**
 * Shows on one line what the command waits for, and for how long. A pipe gets no such line, nor does work that ends
 * within half a second. The work itself should print nothing.
 */
export const withProgress =
  (status: () => string) =>
  <A, E, R>(work: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
    Effect.gen(function* () {
      if (!showsProgress()) return yield* work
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

export const hasTerminal = (): boolean =>
  [process.stdin, process.stdout, process.stderr].every((stream) => stream.isTTY)

/** Anything but yes is no. The terminal does the line editing, so Ctrl-C is the usual signal. */
export const confirm = (question: string): Effect.Effect<boolean> =>
  Effect.async((resume) => {
    process.stderr.write(`${Output.harmless(question)} [y/N] `)
    const lines = createInterface({ input: process.stdin, terminal: false })
    let answer = ""
    lines.once("line", (line) => {
      answer = line
      lines.close()
    })
    lines.once("close", () => resume(Effect.succeed(/^y(es)?$/i.test(answer.trim()))))
    return Effect.sync(() => lines.close())
  })
