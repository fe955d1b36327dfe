/** How entries are chosen from the history, and listed. */
import type { Condition } from "@signalbox/core/Condition"
import type { Entry } from "@signalbox/core/TapeRecorder"
import * as Either from "effect/Either"
import { processOf } from "./rows.js"

type Light = "id" | "parent" | "kind" | "at" | "durationMs" | "principal" | "client" | "origin" | "outcome"

/** An entry without its parameters and its answer. */
export interface Row extends Pick<Entry, Light | "method" | "server" | "tool"> {
  /** Rises with every entry stored, by any process, though not by one. */
  readonly cursor: number
  /** The start of a tool call's first text argument, such as a command, a path or a query. */
  readonly subject?: string | undefined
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
  /** @internal Only the entries of these, as `folders` names them. */
  readonly processes?: ReadonlySet<string> | undefined
}

/** @internal Whether an entry passes a filter. */
export const admits = ({ where, since, until, principal, processes }: Selection, entry: Entry): boolean =>
  entry.at >= (since ?? entry.at) &&
  entry.at <= (until ?? entry.at) &&
  entry.principal === (principal ?? entry.principal) &&
  (processes?.has(processOf(entry)) ?? true) &&
  (where === undefined || Either.getOrElse(where(entry), () => false))
