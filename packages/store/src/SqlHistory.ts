/** Recent traffic, with its secrets taken out, bounded by age and size. */

import type { Recorder } from "@signalbox/core/ExternalCall"
import * as Redaction from "@signalbox/core/Redaction"
import type { StoreError } from "@signalbox/core/StoreError"
import * as TapeRecorder from "@signalbox/core/TapeRecorder"
import * as TimeSpan from "@signalbox/shared/TimeSpan"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { Database } from "./Database.js"
import type { Selection } from "./internal/history/filters.js"
import { makeQueries, type Queries } from "./internal/history/queries.js"
import { makeRecorder } from "./internal/history/recorder.js"
import { makeRuleQueries, type RuleQueries } from "./internal/history/rules.js"
import type { Unfinished, UnfinishedQuery } from "./internal/history/running.js"
import { scanner } from "./internal/history/scan.js"
import { preamble } from "./internal/history/tape.js"
import * as Rows from "./internal/Rows.js"
import { text } from "./internal/Rows.js"
import type { Store } from "./Store.js"

export type { Filter, Page, PageQuery, Row, Selection } from "./internal/history/filters.js"

export interface Service extends TapeRecorder.Service, Queries {
  /** @internal What a tape needs: `entries`, after the servers' descriptions and lists if they lack those. */
  forTape(selection: Selection): Stream.Stream<TapeRecorder.Entry, StoreError>
  /** @internal For calls made in another folder than this process's. An amended entry keeps its place in the order. */
  recorderFor(folder: string): Recorder
  /** @internal The calls that are running in any process, and those that were lost with one. The newest first. */
  unfinished(query: UnfinishedQuery): Effect.Effect<ReadonlyArray<Unfinished>, StoreError>
  /** @internal */
  readonly forRules: RuleQueries
  /** @internal The folder that each recording process was started in. */
  readonly folders: Effect.Effect<ReadonlyMap<string, string>, StoreError>
}

export class History extends Context.Tag("signalbox/History")<History, Service>() {}

export interface Options {
  /** Seven days by default. */
  readonly keep?: TimeSpan.TimeSpan | undefined
  /** 256 MiB by default. */
  readonly maxBytes?: number | undefined
  /** By default it knows no secret, and goes by keys and shapes alone. */
  readonly redaction?: Redaction.Redaction | undefined
  /** @internal The working directory by default. */
  readonly folder?: string | undefined
}

const folders = Rows.of("history_folders", { process: text, folder: text })

const make = Effect.fnUntraced(function* (options: Options) {
  const {
    keep = "7 days",
    maxBytes = 256 * 1024 * 1024,
    redaction = Redaction.make(),
    folder = process.cwd()
  } = options
  const database = yield* Database
  const clock = yield* Effect.clock
  const keepMillis = TimeSpan.toMillis(keep)
  const oldest = () => clock.unsafeCurrentTimeMillis() - keepMillis
  const recorder = yield* makeRecorder({ oldest, maxBytes, redaction, folder })
  const scan = scanner(database, oldest)
  const queries = makeQueries(scan, recorder.flush)
  const noted = folders(database.sql`SELECT process, folder FROM history_folders`)
  return History.of({
    ...recorder,
    ...queries,
    forRules: makeRuleQueries(scan, recorder.flush),
    forTape: (selection) => {
      const chosen = queries.entries(selection)
      return Stream.concat(Stream.fromIterableEffect(preamble(scan, chosen, selection.principal)), chosen)
    },
    folders: Effect.map(
      Effect.zipRight(recorder.flush, database.read(noted)),
      (rows) => new Map(rows.map((row) => [row.process, row.folder]))
    )
  })
})

/**
 * The history, and a TapeRecorder that fills it: provide this to `Server.layer`. Recording only queues. Entries are
 * redacted and stored a moment later, a few at a time.
 *
 * @example
 * import { Layer } from "effect"
 * import { Server } from "signalbox/core"
 * import { SqlHistory, SqlServices, Sqlite } from "signalbox/store"
 *
 * const server = Server.layer({ name: "notes", version: "1.0.0" }).pipe(
 *   Layer.provideMerge(SqlHistory.layer({ keep: "30d" })),
 *   Layer.provide(SqlServices.layer(Sqlite.layer({ file: "state.db" })))
 * )
 */
export const layer = (options: Options = {}): Layer.Layer<History | TapeRecorder.TapeRecorder, never, Store> =>
  Layer.scopedContext(
    Effect.map(make(options), (history) =>
      Context.add(Context.make(History, history), TapeRecorder.TapeRecorder, history)
    )
  )

/**
 * For a process that only reads. It hides and clears nothing, since it may not know the recording process's limits.
 *
 * @example
 * import { Effect, Layer } from "effect"
 * import { SqlHistory, Sqlite } from "signalbox/store"
 *
 * const latest = Effect.flatMap(SqlHistory.History, (history) => history.page({ limit: 20 })).pipe(
 *   Effect.provide(Layer.provide(SqlHistory.layerReader, Sqlite.layer({ file: "state.db" })))
 * )
 */
export const layerReader: Layer.Layer<History, never, Store> = Layer.scoped(
  History,
  make({ keep: "36500 days", maxBytes: Number.MAX_SAFE_INTEGER })
)
