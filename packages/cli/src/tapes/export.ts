/** `signalbox tape export`. */
import * as TapeFile from "@signalbox/node/TapeFile"
import * as Tapes from "@signalbox/runtime/Tapes"
import { counted } from "@signalbox/shared/Wording"
import type { Filter } from "@signalbox/store/HistoryRows"
import * as Effect from "effect/Effect"
import * as Num from "effect/Number"
import * as Stream from "effect/Stream"
import * as Output from "../Output.js"
import { printAll } from "../StreamOutput.js"

export const exportTape = Effect.fnUntraced(function* (
  filter: Filter,
  file: string | undefined,
  options: Tapes.ExportOptions
) {
  const { text, sources } = yield* Tapes.fromHistory(filter, options)
  let where = ""
  if (file === undefined) yield* printAll(Stream.map(text, (line) => line.trimEnd()))
  else {
    const { replaced } = yield* TapeFile.write(file, text)
    where = ` to ${file}${replaced ? ", in place of the tape that was there" : ""}`
  }

  const total = Num.sumAll([...sources.values()].flatMap(({ counts }) => [...counts.values()]))
  const lines = [`Wrote ${counted(total, "entry", "entries")}${where}:`]
  for (const [folder = "an unknown folder", { counts }] of sources) {
    const servers = [...counts].map(([server, count]) => `${server} ${count}`)
    lines.push(Output.oneLine(`  from ${folder}: ${servers.join(", ")}`))
  }
  if ([...sources.values()].some(({ isUnderRoot }) => !isUnderRoot)) lines.push("--here leaves out the other folders.")
  yield* Output.note(lines.join("\n"))
})
