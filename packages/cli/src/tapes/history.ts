/** `signalbox history`. */
import { type Filter, History, type Row } from "@signalbox/store/internal/History"
import * as Effect from "effect/Effect"
import { CommandError } from "../Failure.js"
import * as Output from "../Output.js"
import { linesFor, took } from "./timeline.js"

export const list = Effect.fnUntraced(function* (filter: Filter, json: boolean, wanted: number) {
  const rows: Array<Row> = []
  let [before, more] = [undefined as number | undefined, true]
  while (more && rows.length < wanted) {
    const page = yield* (yield* History).page({ ...filter, before, limit: wanted - rows.length })
    rows.push(...page.rows)
    ;[before, more] = [page.next, page.more]
  }
  yield* Output.list(
    rows.map(({ cursor: _, ...row }) => ({ ...row, at: Output.isoTime(row.at) })),
    {
      json,
      empty: "Nothing in the history matches.",
      columns: {
        id: (row) => row.id,
        time: (row) => row.at,
        client: (row) => row.client,
        message: (row) => `${row.parent === undefined ? "" : "↳ "}${row.tool ?? row.method}`,
        outcome: (row) => row.outcome,
        took: (row) => took(row.durationMs),
        rules: (row) => row.rules.join(", ") || undefined
      }
    }
  )
  if (more && !json) yield* Output.note("There are older entries. --limit shows more.")
})

export const showOne = Effect.fnUntraced(function* (id: string, json: boolean) {
  const found = yield* (yield* History).get(id)
  if (found === undefined) return yield* new CommandError({ message: `The history has no entry '${id}'.` })
  const lines = [found.entry, ...found.children].map((entry) => linesFor(entry, Number.POSITIVE_INFINITY))
  yield* json ? Output.json({ ...found.entry, children: found.children }) : Output.print(lines.join("\n"))
})
