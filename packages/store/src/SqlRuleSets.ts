/** The rules that each process has in force, so that one process can show them all. */
import type { StoreError } from "@signalbox/core/StoreError"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Database } from "./Database.js"
import { Lease } from "./internal/Lease.js"
import * as Rows from "./internal/Rows.js"
import { json, number, text } from "./internal/Rows.js"

/** Nothing in it may be secret. */
const Report = Schema.Struct({
  /** The config file, unless the config was given in code. */
  file: Schema.optional(text),
  /** In the order in which they run. An interceptor written in code has only a name. */
  rules: Schema.Array(Schema.Struct({ name: text, action: Schema.optional(text), json: Schema.optional(text) })),
  /** Why the file, as it is now, is not in force. */
  refusal: Schema.optional(text)
})
export type Report = typeof Report.Type

export interface RuleSet extends Report {
  /** The lease of the Signalbox process. */
  readonly owner: string
  readonly pid: number
  readonly updatedAt: number
}

const ruleSets = Rows.of("rule_sets", { owner: text, pid: number, updatedAt: number, report: json(Report) })

/** Replaces this process's report, and clears away those of processes that have ended. */
export const publish = (report: Report): Effect.Effect<void, StoreError, Database | Lease> =>
  Effect.gen(function* () {
    const { sql, write } = yield* Database
    const { id: owner } = yield* Lease
    const row = { owner, pid: process.pid, updatedAt: yield* Clock.currentTimeMillis, report: JSON.stringify(report) }
    const clear = sql`DELETE FROM rule_sets WHERE owner = ${owner} OR owner NOT IN (SELECT id FROM leases)`
    yield* write("rule_sets", Effect.zipRight(clear, sql`INSERT INTO rule_sets ${sql.insert(row)}`))
  })

/** The reports of the processes that are alive. */
export const list: Effect.Effect<ReadonlyArray<RuleSet>, StoreError, Database | Lease> = Effect.gen(function* () {
  const { sql, read } = yield* Database
  const living = yield* (yield* Lease).living
  const rows = yield* read(ruleSets(sql`SELECT owner, pid, updated_at, report FROM rule_sets ORDER BY pid, owner`))
  return rows.filter(({ owner }) => living.has(owner)).map(({ report, ...process }) => ({ ...report, ...process }))
})
