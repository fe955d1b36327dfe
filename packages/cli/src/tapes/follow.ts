/** `signalbox history --follow`. */
import { type Pause, PauseController } from "@signalbox/core/PauseController"
import type { Source } from "@signalbox/runtime/Settings"
import { storeNamedIn } from "@signalbox/runtime/Store"
import { printJson } from "@signalbox/shared/Json"
import type { Filter, Row } from "@signalbox/store/HistoryRows"
import { History, layerReader } from "@signalbox/store/SqlHistory"
import * as SqlPauseController from "@signalbox/store/SqlPauseController"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import * as Output from "../Output.js"
import { untilStopped } from "../Program.js"
import { newest } from "./history.js"
import { took, withTimes } from "./timeline.js"

const interval = "200 millis"

const line = (at: number, outcome: string, ...rest: ReadonlyArray<string | undefined>): string =>
  Output.oneLine([Output.localTime(new Date(at)), outcome.padEnd(9), ...rest.filter(Boolean)].join("  "))

const callOf = ({ principal, client, server }: Row | Pause, name: string): string =>
  [principal === "local" ? undefined : principal, client, server, name].filter(Boolean).join(" › ")

const printRow = (row: Row, json: boolean): Effect.Effect<void> => {
  const { cursor: _, ...entry } = row
  if (json) return Output.print(printJson(withTimes(entry)))
  const call = `${row.parent === undefined ? "" : "↳ "}${callOf(row, row.tool ?? row.method)}`
  const rules = row.rules.length === 0 ? undefined : `rules: ${row.rules.join(", ")}`
  return Output.print(
    line(
      row.at,
      row.outcome,
      call,
      took(row.durationMs ?? 0),
      rules,
      row.id,
      row.subject && Output.visible(row.subject)
    )
  )
}

const printEntries = Effect.fnUntraced(function* (filter: Filter, json: boolean, earlier: number) {
  const history = yield* History
  let after = (yield* history.page({ limit: 1 })).rows[0]?.cursor ?? 0
  const { rows } = yield* newest(filter, earlier, after + 1)
  for (const row of rows.toReversed()) yield* printRow(row, json)
  yield* Output.note("Following the history. Press Ctrl-C to stop.")
  // A write to a pipe whose reader has gone leaves the stream with an error.
  while (process.stdout.writable) {
    const page = yield* history.page({ ...filter, after })
    for (const row of page.rows) yield* printRow(row, json)
    after = page.next ?? after
    if (!page.more) yield* Effect.sleep(interval)
  }
})

/** A call enters the history when it ends, so one that waits for a person would otherwise not show. */
const printPauses = Effect.fnUntraced(function* ({ principal }: Filter) {
  const pauses = yield* PauseController
  let known = new Set<string>()
  const printNew = Effect.fnUntraced(function* () {
    const waiting = yield* pauses.waiting({ principal, brief: true })
    for (const pause of waiting.filter(({ id }) => !known.has(id))) {
      const call = callOf(pause, pause.tool ?? pause.message.method)
      yield* Output.note(line(pause.createdAt, "waiting", call, `rule: ${pause.rule}`, `pause ${pause.id}`))
    }
    known = new Set(waiting.map(({ id }) => id))
  })
  yield* Stream.runForEach(pauses.changes, printNew)
})

/** Prints the last `earlier` entries, oldest first, and then each one as it is stored. */
export const follow = (source: Source, filter: Filter, json: boolean, earlier: number): Effect.Effect<void, unknown> =>
  Effect.raceFirst(printEntries(filter, json, earlier), printPauses(filter)).pipe(
    Effect.provide(Layer.provide(Layer.merge(layerReader, SqlPauseController.layer), storeNamedIn(source))),
    untilStopped
  )
