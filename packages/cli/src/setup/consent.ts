/** Shows plans, asks, and carries them out. One file's failure does not stop the rest. */
import { createInterface } from "node:readline"
import { CommandError, UsageError } from "@signalbox/runtime/Failure"
import * as Effect from "effect/Effect"
import * as Output from "../Output.js"
import * as Files from "./files.js"
import type { Plan } from "./plan.js"
import { preview } from "./preview.js"

export interface Consent {
  readonly yes: boolean
  readonly dryRun: boolean
}

export const canAsk = ({ yes, dryRun }: Consent): boolean =>
  !yes && !dryRun && [process.stdin, process.stdout, process.stderr].every((stream) => stream.isTTY)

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

export interface Job extends Plan {
  readonly carryOut: Effect.Effect<void, Files.FileError>
}

export const changes = ({ before, after }: Plan): boolean => !Files.sameBytes(before.bytes, after.bytes)

const files = (count: number): string => Output.counted(count, "file")

const agreed = Effect.fnUntraced(function* (count: number, consent: Consent) {
  if (consent.dryRun) return yield* Effect.as(Output.note(`Dry run: ${files(count)} would change.`), false)
  if (consent.yes || count === 0) return true
  if (!canAsk(consent)) {
    const message = "Nothing was changed, because there is no terminal to ask on. Add --yes to make these changes."
    return yield* new UsageError({ message })
  }
  return (yield* confirm(`Change ${files(count)}?`)) || (yield* Effect.as(Output.note("Nothing was changed."), false))
})

/** `broken` are the files for which there is no plan. `advice` follows a change. */
export const propose = Effect.fnUntraced(function* (
  jobs: ReadonlyArray<Job>,
  broken: ReadonlyArray<Files.FileError>,
  consent: Consent,
  advice: string
) {
  const tell = (errors: ReadonlyArray<Files.FileError>) =>
    Effect.forEach(errors, ({ message }) => Output.note(`Skipped ${message}`))
  yield* Effect.forEach(jobs.flatMap(preview), (line) => Output.printStyled(line))
  yield* tell(broken)
  const proceed = yield* agreed(jobs.filter(changes).length, consent)
  const [failed, done] = yield* Effect.partition(proceed ? jobs : [], (job) =>
    Effect.uninterruptible(Effect.as(job.carryOut, job))
  )
  yield* tell(failed)
  const changed = done.filter(changes).length
  if (proceed) yield* Output.note(changed === 0 ? "Nothing was changed." : `Changed ${files(changed)}. ${advice}`)
  const skipped = broken.length + failed.length
  if (skipped > 0) return yield* new CommandError({ message: `Skipped ${files(skipped)}; see above.` })
})
