/** The SQL behind SqlPauseController. A message can take megabytes, so only `whole` reads several at once. */

import type { Fragment } from "@effect/sql/Statement"
import type { Decision } from "@signalbox/core/PauseController"
import type { Course, Row, State } from "@signalbox/core/PauseStorage"
import { inBrief } from "@signalbox/core/PauseStorage"
import { anyObject } from "@signalbox/core/RecordSchemas"
import { printJson } from "@signalbox/shared/Json"
import { Recent } from "@signalbox/shared/Recent"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Database } from "../Database.js"
import * as Rows from "./Rows.js"
import { json, number, numberOrNull, text, textOrAbsent, textOrNull } from "./Rows.js"

/** In `details` and in `brief`. */
const Details = Schema.Struct({
  rule: text,
  reason: textOrAbsent,
  project: Schema.optional(text),
  target: Schema.optional(text),
  inputSchema: Schema.optional(anyObject()),
  outputSchema: Schema.optional(anyObject()),
  context: anyObject<Row["context"]>().pipe(
    Schema.filter(Schema.is(Schema.Struct({ principal: text, message: anyObject() })))
  )
})
type Details = typeof Details.Type

/** In `decision`. */
const Verdict = Schema.Struct({ decision: anyObject<Decision>(), decidedBy: textOrAbsent })

const course = {
  id: text,
  status: Schema.Literal("waiting", "resumed", "rejected", "mocked", "expired", "cancelled", "lost"),
  owner: textOrNull,
  rejoinKey: textOrNull,
  createdAt: number,
  expiresAt: number,
  endedAt: numberOrNull
}
type Columns = Schema.Struct.Type<typeof course>

const decision = Schema.NullOr(json(Verdict))
const courseRows = Rows.of("pauses", course)
const wholeRows = Rows.of("pauses", { ...course, details: json(Details), decision })
/** `isLarge` says that the decision was too large to be read with the list. */
const briefRows = Rows.of("pauses", { ...course, brief: Schema.NullOr(json(Details)), decision, isLarge: number })
const ids = Rows.of("pauses", { id: textOrNull })

/** A text up to this size is read with the rest of a list. */
const smallBytes = 16 * 1024
const maxRemembered = 2000

const courseOf = ({ id, status, owner, rejoinKey, createdAt, expiresAt, endedAt }: Columns): Course => ({
  id,
  status,
  createdAt,
  expiresAt,
  owner: owner ?? undefined,
  key: rejoinKey ?? undefined,
  endedAt: endedAt ?? undefined
})

const columnsOf = ({ status, owner, key, endedAt }: Course) => ({
  status,
  owner: owner ?? null,
  rejoinKey: key ?? null,
  endedAt: endedAt ?? null
})

const toRow = (
  columns: Columns,
  details: Details,
  verdict: Partial<Pick<State, "decision" | "decidedBy">> | null
): Row => ({
  ...details,
  reason: details.reason,
  decision: verdict?.decision,
  decidedBy: verdict?.decidedBy,
  ...courseOf(columns)
})

const detailsOf = ({ rule, reason, project, target, inputSchema, outputSchema, context }: Row): Details => ({
  rule,
  reason,
  project,
  target,
  inputSchema,
  outputSchema,
  context
})

const briefOf = ({ context: { message, ...context }, ...rest }: Details): Details => ({
  ...inBrief({ ...rest, inputSchema: undefined, outputSchema: undefined }),
  context: { ...inBrief(context), message: inBrief(message) }
})

export const make = Effect.gen(function* () {
  const { sql, read, write } = yield* Database
  const columns = sql.literal("id, status, owner, rejoin_key, created_at, expires_at, ended_at")

  const whole = (which: Fragment) =>
    Effect.map(
      read(
        wholeRows(sql`
        SELECT ${columns}, details, decision FROM pauses WHERE ${which}`)
      ),
      Arr.map((found) => toRow(found, found.details, found.decision))
    )

  const courses = (which: Fragment) =>
    Effect.map(read(courseRows(sql`SELECT ${columns} FROM pauses WHERE ${which}`)), Arr.map(courseOf))

  /** For a large decision, and for a pause of format version 1, which has no brief. Each is read once, and alone. */
  const remembered = new Recent<string, Row>(maxRemembered)
  const shorten = Effect.fnUntraced(function* (id: string, isDecided: boolean) {
    const known = remembered.get(id)
    if (known !== undefined && (known.decision !== undefined || !isDecided)) return known
    const [row] = yield* whole(sql`id = ${id}`)
    if (row === undefined) return undefined
    const short = { ...row, ...briefOf(detailsOf(row)), decision: row.decision && inBrief(row.decision) }
    remembered.set(id, short)
    return short
  })

  const isLarge = sql`octet_length(decision) > ${smallBytes}`
  const listed = (brief: Fragment, which: Fragment) =>
    read(
      briefRows(sql`
      SELECT ${columns}, ${brief} AS brief, CASE WHEN ${isLarge} THEN 1 ELSE 0 END AS is_large,
        CASE WHEN NOT ${isLarge} THEN decision END AS decision
      FROM pauses WHERE ${which}`)
    )

  const brief = Effect.fnUntraced(function* (which: Fragment) {
    // A store whose upgrade is blocked has no table of briefs.
    const found = yield* Effect.catchIf(
      listed(sql`(SELECT brief FROM pause_briefs WHERE pause = pauses.id)`, which),
      (error) => error.reason === "Busy" || error.reason === "Full",
      () => listed(sql`NULL`, which)
    )
    const rows: Array<Row> = []
    for (const each of found) {
      const short = each.brief === null || each.isLarge ? yield* shorten(each.id, each.isLarge === 1) : undefined
      const details = short === undefined ? each.brief : detailsOf(short)
      if (details !== null) rows.push(toRow(each, details, each.isLarge && short ? short : each.decision))
    }
    return rows
  })

  /** Gives about how many bytes it stored. */
  const insert = (row: Row) => {
    const { id, context, createdAt, expiresAt } = row
    const details = printJson(detailsOf(row))
    const values = sql.insert({ id, principal: context.principal, createdAt, expiresAt, ...columnsOf(row), details })
    const statements = [
      sql`INSERT INTO pauses ${values}`,
      sql`INSERT INTO pause_briefs (pause, brief) VALUES (${id}, ${printJson(briefOf(detailsOf(row)))})`
    ]
    return Effect.as(write(null, Effect.all(statements)), details.length)
  }

  /** A decision is written once, so a row that was read in brief cannot shorten it. */
  const update = (row: Course & Partial<State>) => {
    const { decision, decidedBy } = row
    const verdict = decision === undefined ? null : printJson({ decision, decidedBy })
    return write(
      null,
      sql`UPDATE pauses SET ${sql.update(columnsOf(row))}, decision = coalesce(decision, ${verdict}) WHERE id = ${row.id}`
    )
  }

  /**
   * Keeps the pauses that `areOver` within `maxBytes`. Past three quarters of that, the older ones keep only their
   * brief, so that a few large messages do not push the record of who decided what out of the store.
   */
  const bound = Effect.fnUntraced(function* (areOver: Fragment, maxBytes: number) {
    const past = (bytes: number) => sql`(
      SELECT id, message_bytes FROM (
        SELECT id, octet_length(details) AS message_bytes,
          sum(octet_length(details) + coalesce(octet_length(decision), 0) + coalesce(octet_length(brief), 0))
            OVER (ORDER BY ended_at DESC, position DESC) AS bytes
        FROM pauses LEFT JOIN pause_briefs ON pause = id WHERE ${areOver}
      ) AS weighed WHERE bytes > ${bytes}) AS older`
    const older = yield* read(
      ids(sql`
      SELECT DISTINCT CASE WHEN message_bytes > ${smallBytes} THEN id END AS id FROM ${past(Math.ceil(maxBytes * 0.75))}`)
    )
    if (older.length === 0) return
    for (const { id } of older) {
      const [row] = id === null ? [] : yield* brief(sql`id = ${id}`)
      if (row === undefined) continue
      yield* write("pauses", sql`UPDATE pauses SET details = ${printJson(detailsOf(row))} WHERE id = ${id}`)
    }
    yield* write("pauses", sql`DELETE FROM pauses WHERE id IN (SELECT id FROM ${past(maxBytes)})`)
  })

  return { whole, brief, courses, insert, update, bound }
})
