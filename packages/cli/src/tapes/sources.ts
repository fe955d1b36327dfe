/** Where the commands get their entries. */
import * as Tape from "@signalbox/core/Tape"
import type { Entry } from "@signalbox/core/TapeRecorder"
import type { Source } from "@signalbox/runtime/Settings"
import { storeNamedIn } from "@signalbox/runtime/Store"
import { linesOf } from "@signalbox/runtime/Tapes"
import { admits, type Filter } from "@signalbox/store/HistoryRows"
import * as SqlHistory from "@signalbox/store/SqlHistory"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"

export const entriesOf = (tape: string, filter: Filter = {}): Stream.Stream<Entry, Tape.TapeError> =>
  Stream.filter(Tape.entries(linesOf(tape)), (entry) => admits(filter, entry))

/** Of the config, only `store` is read. */
export const withHistory =
  (source: Source) =>
  <A, E>(effect: Effect.Effect<A, E, SqlHistory.History>): Effect.Effect<A, unknown> =>
    Effect.provide(effect, Layer.provide(SqlHistory.layerReader, storeNamedIn(source)))
