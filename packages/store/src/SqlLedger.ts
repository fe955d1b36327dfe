import { admit, dayOf, isLimited, sum, today } from "@signalbox/models/Accounting"
import { nameOf } from "@signalbox/models/ConversationRecords"
import type { Key } from "@signalbox/models/Conversations"
import { OverBudget } from "@signalbox/models/Errors"
import { type Filter, Ledger } from "@signalbox/models/Ledger"
import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Database } from "./Database.js"
import * as Backlog from "./internal/Backlog.js"
import * as Rows from "./internal/Rows.js"
import { number, text } from "./internal/Rows.js"
import * as Sweep from "./internal/Sweep.js"
import type { Store } from "./Store.js"

const keepMillis = 400 * 24 * 3600_000
const namesPerQuery = 500

const totalRows = Rows.of("spend", {
  day: text,
  model: text,
  principal: text,
  requests: number,
  estimated: number,
  inputTokens: number,
  outputTokens: number,
  cost: number,
  reserved: number
})
const costRows = Rows.of("spend", { principal: text, project: text, id: text, cost: number })

const make = Effect.gen(function* () {
  const { sql, read, write } = yield* Database
  const eventually = yield* Backlog.make("costs of requests")

  // Under the lock, it comes after a reservation whose commit is still under way.
  const release = (id: string) =>
    Effect.asVoid(eventually(write("spend", sql`DELETE FROM spend WHERE id = ${id} AND cost IS NULL`)))

  const totals = ({ principal, project, since = "" }: Filter) =>
    Effect.map(
      read(
        totalRows(sql`
        SELECT day, model, principal, count(cost) AS requests, sum(estimated) AS estimated,
          sum(input_tokens) AS input_tokens,
          sum(output_tokens) AS output_tokens, coalesce(sum(cost), 0) AS cost, sum(reserved) AS reserved
        FROM spend
        WHERE day >= ${since} AND principal = coalesce(${principal ?? null}, principal)
          AND project = coalesce(${project ?? null}, project)
        GROUP BY day, model, principal ORDER BY day, model, principal`)
      ),
      Arr.map(({ estimated, ...total }) => ({
        ...total,
        ...(estimated > 0 && { estimated }),
        cost: sum([total.cost]),
        reserved: sum([total.reserved])
      }))
    )

  const costsOf = (keys: ReadonlyArray<Key>) =>
    read(
      costRows(sql`
      SELECT principal, project, conversation AS id, coalesce(sum(cost), 0) AS cost FROM spend
      WHERE conversation IN ${sql.in(keys.map(({ id }) => id))} GROUP BY conversation, principal, project`)
    )

  yield* Sweep.every(
    "6 hours",
    Effect.flatMap(Clock.currentTimeMillis, (now) =>
      write(null, sql`DELETE FROM spend WHERE day < ${dayOf(now - keepMillis)}`)
    )
  )

  return Ledger.of({
    totals,
    spentOn: (keys) =>
      Effect.map(Effect.forEach(Arr.chunksOf(keys, namesPerQuery), costsOf), (pages) => {
        const costs = new Map(pages.flat().map((row) => [nameOf(row), row.cost]))
        return keys.map((key) => sum([costs.get(nameOf(key)) ?? 0]))
      }),
    reserve: (reservation, budget) =>
      write(
        "spend",
        Effect.gen(function* () {
          const { id, model, cost: reserved } = reservation
          const { principal, project, id: conversation } = reservation.conversation
          if ((yield* sql`SELECT 1 FROM spend WHERE id = ${id}`).length > 0) return
          const day = yield* today
          const refusal = isLimited(budget, principal) && admit(reservation, budget, yield* totals({ since: day }))
          if (refusal) return yield* new OverBudget(refusal)
          yield* sql`INSERT INTO spend ${sql.insert({ id, day, principal, project, conversation, model, reserved })}`
        })
      ).pipe(
        // The caller takes it for refused, but a connection can break after its commit.
        Effect.tapError((error) =>
          error._tag === "StoreError" && error.reason === "Unreachable" ? release(reservation.id) : Effect.void
        )
      ),
    settle: (id, { inputTokens, outputTokens, cost, isEstimate }) => {
      const bill = sql.update({ inputTokens, outputTokens, cost, reserved: 0, estimated: isEstimate ? 1 : 0 })
      return Effect.asVoid(eventually(write(null, sql`UPDATE spend SET ${bill} WHERE id = ${id} AND cost IS NULL`)))
    },
    release,
    disown: ({ id, principal, project }) =>
      Effect.asVoid(
        write(
          null,
          sql`UPDATE spend SET conversation = '' WHERE conversation = ${id} AND principal = ${principal} AND project = ${project}`
        )
      )
  })
})

/**
 * A ledger that all processes on the store share. Entries are kept for 400 days.
 *
 * @example
 * import { Effect, Layer } from "effect"
 * import { Ledger } from "signalbox/models"
 * import { SqlLedger, Sqlite } from "signalbox/store"
 *
 * const spend = Effect.flatMap(Ledger.Ledger, (ledger) => ledger.totals({ since: "2027-01-01" })).pipe(
 *   Effect.provide(Layer.provide(SqlLedger.layer, Sqlite.layer({ file: "state.db" })))
 * )
 */
export const layer: Layer.Layer<Ledger, never, Store> = Layer.scoped(Ledger, make)
