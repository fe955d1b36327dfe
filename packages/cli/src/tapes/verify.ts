/** `signalbox tape verify`. */
import type * as Tape from "@signalbox/core/Tape"
import { CommandError, Reported } from "@signalbox/runtime/Failure"
import * as TapeVerification from "@signalbox/runtime/TapeVerification"
import * as Effect from "effect/Effect"
import * as Log from "../Log.js"
import * as Output from "../Output.js"
import { headline } from "./timeline.js"

/** A nightly job must not pass because its filter or its server has changed under it. */
const NOTHING_COMPARED =
  "Nothing was compared, so nothing is verified. Widen --where, or see why each call was skipped."

export const verify = Effect.fnUntraced(function* (tape: string, options: TapeVerification.Options, json: boolean) {
  const counts = { same: 0, differs: 0, skipped: 0 }
  const report: Array<unknown> = []
  const show = ({ status, entry, reason, details: found }: Tape.Finding) => {
    counts[status]++
    const details = reason === "NotReadOnly" ? [`${found[0]}. --writes repeats it`] : found
    const { frame: line, server, method, tool } = entry
    if (!json) return Output.print([`${status.padEnd(8)} line ${line}: ${headline(entry)}`, ...details].join("\n  "))
    report.push({ line, server, method, tool, status, details })
    return Effect.void
  }
  yield* Log.quietly(TapeVerification.verify(tape, options, show))

  const summary = `${counts.same} same, ${counts.differs} different, ${counts.skipped} skipped.`
  yield* json ? Output.json(report) : Output.print(summary)
  if (counts.differs > 0) return yield* new Reported()
  if (counts.same === 0) return yield* new CommandError({ message: NOTHING_COMPARED })
})
