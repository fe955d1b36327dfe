/** Recent traffic, with its secrets taken out, bounded by age and size. */
import type { Condition } from "@signalbox/core/Condition"
import type { StoreError } from "@signalbox/core/StoreError"
import type * as TapeRecorder from "@signalbox/core/TapeRecorder"
import type { Entry } from "@signalbox/core/TapeRecorder"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"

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
