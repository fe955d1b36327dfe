/** Asks the person at the terminal a question of yes or no. */
import { createInterface } from "node:readline"
import * as Effect from "effect/Effect"
import * as Output from "./Output.js"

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
