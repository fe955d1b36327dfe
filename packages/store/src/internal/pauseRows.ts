/** The SQL behind SqlPauseController. A message can take megabytes, so only `whole` reads several at once. */
import type { Fragment } from "@effect/sql/Statement"
import type { Status } from "@signalbox/core/PauseController"
import type { Course, Row, State } from "@signalbox/core/PauseStorage"
import { inBrief } from "@signalbox/core/PauseStorage"
import { parseJson, printJson } from "@signalbox/shared/Json"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { Database } from "../Database.js"

/** Stored as JSON, in `details` and in `brief`. */
type Details = Omit<Row, keyof State | keyof Course>
/** Stored as JSON, in `decision`. */
type Verdict = Pick<State, "decision" | "decidedBy">

interface Columns {
  readonly id: string
  readonly status: Status
  readonly owner: string | null
  readonly rejoinKey: string | null
  readonly createdAt: number
  readonly expiresAt: number
  readonly endedAt: number | null
}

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

const toRow = (columns: Columns, details: string, verdict: string | null): Row => ({
  ...{ reason: undefined, decision: undefined, decidedBy: undefined },
  ...(parseJson(details) as Omit<Details, "reason">),
  ...(parseJson(verdict ?? "{}") as Partial<Verdict>),
  ...courseOf(columns)
})

const detailsOf = ({ rule, reason, project, target, context }: Row): Details => ({
  rule,
  reason,
  project,
  target,
  context
})

const briefOf = ({ context: { message, ...context }, ...rest }: Details): string =>
  printJson({ ...inBrief(rest), context: { ...inBrief(context), message: inBrief(message) } })

/** How each column of JSON is made brief. */
const shorteners = {
  details: (text: string) => briefOf(parseJson(text) as Details),
  decision: (text: string) => {
    const { decision = {}, decidedBy } = parseJson(text) as Verdict
    return printJson({ decision: inBrief(decision), decidedBy })
  }
}

export const make = Effect.gen(function* () {
  const { sql, read, write } = yield* Database
  const columns = sql.literal("id, status, owner, rejoin_key, created_at, expires_at, ended_at")

  const whole = (which: Fragment) =>
    Effect.map(
      read(sql<Columns & { details: string; decision: string | null }>`
        SELECT ${columns}, details, decision FROM pauses WHERE ${which}`),
      Arr.map((found) => toRow(found, found.details, found.decision))
    )

  const courses = (which: Fragment) =>
    Effect.map(read(sql<Columns>`SELECT ${columns} FROM pauses WHERE ${which}`), Arr.map(courseOf))

  /** For a large decision, and for a pause of format version 1, which has no brief. Each is read once, and alone. */
  const remembered = new Map<string, string>()
  const shorten = Effect.fnUntraced(function* (id: string, column: keyof typeof shorteners) {
    const known = remembered.get(id + column)
    if (known !== undefined) return known
    const [found] = yield* read(sql<{ text: string }>`SELECT ${sql(column)} AS text FROM pauses WHERE id = ${id}`)
    if (found === undefined) return undefined
    const short = shorteners[column](found.text)
    if (remembered.size >= maxRemembered) remembered.clear()
    remembered.set(id + column, short)
    return short
  })

  const listed = (brief: Fragment, which: Fragment) =>
    read(sql<Columns & { brief: string | null; decision: string | null }>`
      SELECT ${columns}, ${brief} AS brief,
        CASE WHEN octet_length(decision) > ${smallBytes} THEN '' ELSE decision END AS decision
      FROM pauses WHERE ${which}`)

  const brief = Effect.fnUntraced(function* (which: Fragment) {
    // A store whose upgrade is blocked has no table of briefs.
    const found = yield* Effect.catchIf(
      listed(sql`(SELECT brief FROM pause_briefs WHERE pause = pauses.id)`, which),
      (error) => error.reason === "Busy" || error.reason === "Full",
      () => listed(sql`NULL`, which)
    )
    const rows: Array<Row> = []
    for (const each of found) {
      const details = each.brief ?? (yield* shorten(each.id, "details"))
      const verdict = each.decision === "" ? yield* shorten(each.id, "decision") : each.decision
      if (details !== undefined && verdict !== undefined) rows.push(toRow(each, details, verdict))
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
      sql`INSERT INTO pause_briefs (pause, brief) VALUES (${id}, ${briefOf(detailsOf(row))})`
    ]
    return Effect.as(write(null, Effect.all(statements)), details.length)
  }

  /** A decision is written once, so a row that was read in brief cannot shorten it. */
  const update = (row: Course & Partial<Verdict>) => {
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
    const older = yield* read(sql<{ id: string | null }>`
      SELECT DISTINCT CASE WHEN message_bytes > ${smallBytes} THEN id END AS id FROM ${past(Math.ceil(maxBytes * 0.75))}`)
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
