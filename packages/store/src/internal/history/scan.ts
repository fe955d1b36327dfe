/** The one statement that reads the history. */

import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import type { Database } from "../../Database.js"
import * as Rows from "../Rows.js"
import { numberOrNull } from "../Rows.js"
import { asKey, type Found, unpack } from "./rows.js"

export interface Scan {
  readonly newestFirst: boolean
  readonly limit: number
  readonly withPayload: boolean
  readonly after?: number | undefined
  readonly before?: number | undefined
  readonly since?: number | undefined
  readonly until?: number | undefined
  readonly principal?: string | undefined
  /** Only entries on which a rule or an interceptor acted. */
  readonly withDecisions?: true | undefined
  readonly method?: string | undefined
  readonly idPrefix?: string | undefined
  readonly ids?: ReadonlyArray<string> | undefined
  readonly parents?: ReadonlyArray<string> | undefined
}

export type Scanner = (scan: Scan) => Effect.Effect<ReadonlyArray<Found>, StoreError>

const firsts = Rows.of("history", { first: numberOrNull })

/** Entries that began before `oldest` are not found, though the sweep may not have reached them yet. */
export const scanner = ({ sql, read }: Database["Type"], oldest: () => number): Scanner => {
  const conditionsOf = (scan: Scan) => {
    const { after, before, since, until, principal, method, idPrefix, ids, parents } = scan
    const by = <A, B>(value: A | undefined, condition: (value: A) => B) =>
      value === undefined ? [] : [condition(value)]
    return [
      // The sum keeps the planner off the index of times, which is not in the order of the page.
      sql`began_at + 0 >= ${Math.max(since ?? 0, oldest())}`,
      ...by(until, (time) => sql`began_at + 0 <= ${time}`),
      ...by(after, (cursor) => sql`position > ${cursor}`),
      ...by(before, (cursor) => sql`position < ${cursor}`),
      ...by(principal, (name) =>
        ids === undefined ? sql`principal = ${asKey(name)}` : sql`principal || '' = ${asKey(name)}`
      ),
      ...by(method, (name) =>
        name === "tools/call" ? sql`method = ${name}` : sql`method = ${name} AND method <> 'tools/call'`
      ),
      ...by(scan.withDecisions, () => sql`summary LIKE ${'%"decisions":[{%'}`),
      ...by(idPrefix, (prefix) => sql`substr(id, 1, CAST(${prefix.length} AS INTEGER)) = ${prefix}`),
      ...by(ids, (some) => sql`id IN ${sql.in(some.map(asKey))}`),
      ...by(parents, (some) => sql`parent IN ${sql.in(some.map(asKey))}`)
    ]
  }

  /** Spares a scan from some time on the rows that were stored before it. */
  const narrowed = (scan: Scan) =>
    scan.since === undefined || scan.ids !== undefined || (scan.after !== undefined && !scan.newestFirst)
      ? Effect.succeed(scan)
      : Effect.map(
          firsts(sql`SELECT min(position + 0) AS first FROM history WHERE began_at >= ${scan.since}`),
          ([found]): Scan => ({ ...scan, after: (found?.first ?? Number.MAX_SAFE_INTEGER) - 1 })
        )

  return (given) =>
    read(
      Effect.flatMap(narrowed(given), (scan) =>
        unpack(sql`
            SELECT position, summary, ${sql.literal(scan.withPayload ? "payload" : "'{}'")} AS payload FROM history
            WHERE ${sql.and(conditionsOf(scan))}
            ORDER BY position ${sql.literal(scan.newestFirst ? "DESC" : "ASC")} LIMIT ${scan.limit}`)
      )
    )
}
