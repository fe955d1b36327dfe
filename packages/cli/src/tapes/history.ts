/** `signalbox history`. */

import { CommandError } from "@signalbox/runtime/Failure"
import type { Filter, Row } from "@signalbox/store/HistoryRows"
import { History } from "@signalbox/store/SqlHistory"
import * as Effect from "effect/Effect"
import * as Output from "../Output.js"
import { linesFor, took, withTimes } from "./timeline.js"

/** The last `wanted` rows that match, newest first, and whether there may be older ones. */
export const newest = Effect.fnUntraced(function* (filter: Filter, wanted: number, from?: number) {
  const rows: Array<Row> = []
  let [before, more] = [from, true]
  while (more && rows.length < wanted) {
    const page = yield* (yield* History).page({ ...filter, before, limit: wanted - rows.length })
    rows.push(...page.rows)
    ;[before, more] = [page.next, page.more]
  }
  return { rows, more }
})

export const list = Effect.fnUntraced(function* (filter: Filter, json: boolean, wanted: number) {
  const { rows, more } = yield* newest(filter, wanted)
  yield* Output.list(
    rows.map(({ cursor: _, ...row }) => withTimes(row)),
    {
      json,
      empty: "Nothing in the history matches.",
      columns: {
        id: (row) => row.id,
        time: (row) => row.at,
        ...Output.principalColumn(rows),
        client: (row) => row.client,
        server: (row) => row.server,
        message: (row) => `${row.parent === undefined ? "" : "↳ "}${row.tool ?? row.method}`,
        outcome: (row) => row.outcome,
        took: (row) => took(row.durationMs ?? 0),
        rules: (row) => row.rules.join(", ") || undefined,
        subject: (row) => row.subject && Output.visible(row.subject)
      }
    }
  )
  if (more && !json) yield* Output.note("There are older entries. --limit shows more.")
})

export const showOne = Effect.fnUntraced(function* (id: string, json: boolean) {
  const found = yield* (yield* History).get(id)
  if (found === undefined) return yield* new CommandError({ message: `The history has no entry '${id}'.` })
  const lines = [found.entry, ...found.children].map((entry) => linesFor(entry, Number.POSITIVE_INFINITY, "↳"))
  yield* json
    ? Output.json({ ...withTimes(found.entry), children: found.children.map(withTimes) })
    : Output.print(lines.join("\n"))
})
