/** The health of each process's upstream servers, so that one process can show them all. */

import { anyObject } from "@signalbox/core/RecordSchemas"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Database } from "./Database.js"
import { Lease } from "./internal/Lease.js"
import * as Rows from "./internal/Rows.js"
import { json, number, text } from "./internal/Rows.js"

/** `Server` is the gateway's `Health`, of which the store needs to know only that it is JSON. */
export interface Report<Server> {
  /** The lease of the Signalbox process. */
  readonly owner: string
  readonly pid: number
  readonly updatedAt: number
  readonly servers: ReadonlyArray<Server>
}

/** Replaces this process's report, and clears away those of processes that have ended. */
export const publish = (servers: ReadonlyArray<object>): Effect.Effect<void, StoreError, Database | Lease> =>
  Effect.gen(function* () {
    const { sql, write } = yield* Database
    const { id: owner } = yield* Lease
    const row = { owner, pid: process.pid, servers: JSON.stringify(servers), updatedAt: yield* Clock.currentTimeMillis }
    const clear = sql`DELETE FROM upstreams WHERE owner = ${owner} OR owner NOT IN (SELECT id FROM leases)`
    yield* write("upstreams", Effect.zipRight(clear, sql`INSERT INTO upstreams ${sql.insert(row)}`))
  })

/** The reports of the processes that are alive. */
export const list = <Server extends object>(): Effect.Effect<
  ReadonlyArray<Report<Server>>,
  StoreError,
  Database | Lease
> =>
  Effect.gen(function* () {
    const { sql, read } = yield* Database
    const living = yield* (yield* Lease).living
    const servers = json(Schema.Array(anyObject<Server>()))
    const reports = Rows.of("upstreams", { owner: text, pid: number, servers, updatedAt: number })
    const rows = yield* read(reports(sql`SELECT owner, pid, servers, updated_at FROM upstreams ORDER BY pid, owner`))
    return rows.filter(({ owner }) => living.has(owner))
  })
