/** Recent traffic, with its secrets taken out, bounded by age and size. */
import type { Condition } from "@signalbox/core/Condition"
import { weigh } from "@signalbox/core/internal/tape/weigh"
import * as Redaction from "@signalbox/core/Redaction"
import type { StoreError } from "@signalbox/core/StoreError"
import type * as TapeRecorder from "@signalbox/core/TapeRecorder"
import type { Entry } from "@signalbox/core/TapeRecorder"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Stream from "effect/Stream"
import { type Found, pack, type Scan } from "./internal/history/Storage.js"
import { make } from "./internal/history/service.js"

type Light = "id" | "parent" | "kind" | "at" | "durationMs" | "principal" | "client" | "origin" | "outcome"

/** An entry without its parameters and its answer. */
export interface Row extends Pick<Entry, Light | "method" | "server" | "tool"> {
  /** Rises with every entry stored, by any process, though not by one. */
  readonly cursor: number
  /** The rules and interceptors that acted. */
  readonly rules: ReadonlyArray<string>
}

export interface Filter {
  readonly principal?: string | undefined
  /** From `Condition.onEntry`. An entry for which it has no answer does not match. */
  readonly where?: Condition<Entry> | undefined
  /** When an entry began, at the earliest and at the latest, in milliseconds since the epoch. */
  readonly since?: number | undefined
  readonly until?: number | undefined
}

export interface PageQuery extends Filter {
  /** Rows older than this cursor. */
  readonly before?: number | undefined
  /** Rows newer than this cursor, which then come oldest first. */
  readonly after?: number | undefined
  /** 100 by default, and 1,000 at most. */
  readonly limit?: number | undefined
}

export interface Page {
  readonly rows: ReadonlyArray<Row>
  /** The last cursor looked at: pass it as `before` or `after` to go on. */
  readonly next: number | undefined
  /** Whether rows are left to look at. A page with `where` looks at 20,000, so it can be short or empty before the end. */
  readonly more: boolean
}

export interface Selection extends Filter {
  readonly ids?: ReadonlyArray<string> | undefined
}

export interface Service extends TapeRecorder.Service {
  /** Newest first, unless `after` is given. */
  page(query: PageQuery): Effect.Effect<Page, StoreError>
  /** One whole entry, with the first 1,000 of its direct parts. Another principal's is not found. */
  get(
    id: string,
    options?: { readonly principal?: string | undefined }
  ): Effect.Effect<{ readonly entry: Entry; readonly children: ReadonlyArray<Entry> } | undefined, StoreError>
  /** Whole entries, oldest first. A call's parts come before it, whether or not they match. */
  entries(selection?: Selection): Stream.Stream<Entry, StoreError>
  /** The last few entries of one method whose ids begin alike, and so are of one process. Newest first. */
  latest(method: string, idPrefix: string, principal?: string): Effect.Effect<ReadonlyArray<Entry>, StoreError>
}

export class History extends Context.Tag("signalbox/History")<History, Service>() {}

export interface Options {
  /** Seven days by default. */
  readonly keep?: Duration.DurationInput | undefined
  /** 256 MiB by default. */
  readonly maxBytes?: number | undefined
  /** By default it knows no secret, and goes by keys and shapes alone. */
  readonly redaction?: Redaction.Redaction | undefined
}

/** @internal */
export const withDefaults = (options: Options) => ({
  keepMillis: Duration.toMillis(options.keep ?? "7 days"),
  maxBytes: options.maxBytes ?? 256 * 1024 * 1024,
  redaction: options.redaction ?? Redaction.make()
})

interface Kept extends Found, Pick<Entry, "id" | "parent" | "principal" | "method" | "at"> {}

const matches = (scan: Scan, kept: Kept): boolean =>
  kept.position > (scan.after ?? 0) &&
  kept.position < (scan.before ?? Number.POSITIVE_INFINITY) &&
  kept.at >= (scan.since ?? 0) &&
  kept.at <= (scan.until ?? kept.at) &&
  kept.principal === (scan.principal ?? kept.principal) &&
  kept.method === (scan.method ?? kept.method) &&
  kept.id.startsWith(scan.idPrefix ?? "") &&
  (scan.ids?.includes(kept.id) ?? true) &&
  (scan.parents?.some((parent) => parent === kept.parent) ?? true)

export const layerMemory = (options: Options = {}): Layer.Layer<History> =>
  Layer.effect(
    History,
    Effect.map(Effect.clock, (clock) => {
      const { keepMillis, maxBytes, redaction } = withDefaults(options)
      const all: Array<Kept> = []
      let end = 0
      return make({
        flush: Effect.void,
        record: (entry) =>
          Effect.sync(() => {
            const { id, parent, principal, method, at } = entry
            const packed = pack(entry, weigh(entry), redaction)
            end += packed.size
            all.push({ id, parent, principal, method, at, position: end, ...packed })
            while ((all[0]?.position ?? end) <= end - maxBytes) all.shift()
          }),
        scan: (scan) =>
          Effect.sync(() => {
            const oldest = clock.unsafeCurrentTimeMillis() - keepMillis
            const found = all.filter((kept) => kept.at >= oldest && matches(scan, kept))
            return (scan.newestFirst ? found.reverse() : found).slice(0, scan.limit)
          })
      })
    })
  )
