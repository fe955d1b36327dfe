/**
 * Calls in flight. A call costs one place in a list. While the list has any, it is looked at twice a second, and
 * only a call that is found there twice is stored. A process without calls has no timer and writes nothing.
 */

import { anyObject } from "@signalbox/core/RecordSchemas"
import type { Redaction } from "@signalbox/core/Redaction"
import type { StoreError } from "@signalbox/core/StoreError"
import { weigh } from "@signalbox/core/TapeFormat"
import type { Entry, InFlight } from "@signalbox/core/TapeRecorder"
import { isNumber, type JsonObject } from "@signalbox/shared/Json"
import { type Link, LinkedList } from "@signalbox/shared/LinkedList"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Database } from "../../Database.js"
import * as Patience from "../../Patience.js"
import { Lease } from "../Lease.js"
import * as Rows from "../Rows.js"
import { json, number, text } from "../Rows.js"
import { pause } from "../realTime.js"
import { admits, type Filter } from "./filters.js"
import { asKey, type Payload, pack, Summary } from "./rows.js"

const lock = "running_calls"
const lookEveryMillis = 500
const patienceMillis = 1000
const maxPerProcess = 200
const maxLost = 200
const maxListed = 1000
const maxBytes = 32 * 1024

const Status = Schema.Struct({
  isPaused: Schema.Boolean,
  /** Why its parameters are left out: the rules have yet to let them through, or they are too large. */
  withheld: Schema.optional(Schema.Literal("unjudged", "large")),
  progress: Schema.optional(number),
  total: Schema.optional(number),
  message: Schema.optional(text)
})
type Status = typeof Status.Type

/** A call that is not in the history: it is running, or was when its process died. */
export interface Unfinished extends Omit<Entry, "outcome">, Status {
  readonly outcome: "running" | "lost"
  readonly subject?: string | undefined
}

export interface UnfinishedQuery extends Filter {
  /** Only this call, with its parameters. */
  readonly id?: string | undefined
}

const rows = Rows.of("running_calls", {
  owner: text,
  status: json(Status),
  summary: json(Summary),
  payload: json(anyObject<Payload>())
})

const finite = (value: unknown): number | undefined =>
  isNumber(value) && Number.isFinite(Number(value)) ? Number(value) : undefined

const progressOf = ({ progress, total, message }: JsonObject, redaction: Redaction) => ({
  progress: finite(progress),
  total: finite(total),
  message: typeof message === "string" ? asKey(redaction.value(message.slice(0, maxBytes))) : undefined
})

/** A call as it is now. It has no answer, since rules may have yet to see one. */
const snapshot = (call: InFlight, redaction: Redaction) => {
  const whole = call.entry("call")
  const entry: Entry = {
    ...whole,
    method: asKey(whole.method),
    tool: whole.tool && asKey(whole.tool),
    client: whole.client && asKey(whole.client),
    result: undefined,
    error: undefined,
    originalAnswer: undefined
  }
  const status: Status = { isPaused: call.isPaused, ...progressOf(call.progress ?? {}, redaction) }
  const version = JSON.stringify([status, call.isJudged, entry.server, entry.tool, entry.decisions.length])
  const toRow = () => {
    const tooLarge = weigh(entry) > maxBytes ? "large" : undefined
    const withheld = call.isJudged ? tooLarge : "unjudged"
    const kept = withheld === undefined ? entry : { ...entry, params: { name: entry.tool }, modifiedParams: undefined }
    const { summary, payload } = pack(kept, 0, redaction)
    const key = { id: entry.id, principal: asKey(entry.principal), beganAt: Math.trunc(entry.at) }
    return { ...key, status: JSON.stringify({ ...status, withheld }), summary, payload }
  }
  return { id: entry.id, version, toRow }
}

interface Options {
  /** When the oldest lost call that is still kept may have begun. */
  readonly oldest: () => number
  readonly redaction: Redaction
  /** Stores the entries of the calls that have ended. */
  readonly flush: Effect.Effect<void, StoreError>
}

export const makeRunning = Effect.fnUntraced(function* ({ oldest, redaction, flush }: Options) {
  const { sql, read, write } = yield* Database
  const { id: owner, living } = yield* Lease
  const clock = yield* Effect.clock
  const calls = new LinkedList<InFlight>()
  const isBusy = Effect.unsafeMakeLatch(false)
  let seenBefore: ReadonlySet<InFlight> = new Set()
  /** By id, the version of each call that has a row. It is empty while a write may or may not have been committed. */
  const stored = new Map<string, string>()

  const store = Effect.fnUntraced(function* (wanted: ReadonlyArray<InFlight>) {
    const current = wanted.map((call) => snapshot(call, redaction))
    const changed = current.filter(({ id, version }) => stored.get(id) !== version)
    const ended = [...stored.keys()].filter((id) => !current.some((call) => call.id === id))
    if (changed.length === 0 && ended.length === 0) return
    const added = changed.map(({ toRow }) => ({ ...toRow(), owner }))
    // A call enters the history before it leaves this table, so that a reader always finds it in one of them.
    if (ended.length > 0) yield* flush
    for (const { id } of changed) stored.set(id, "")
    const statements = Effect.gen(function* () {
      if (ended.length > 0) yield* sql`DELETE FROM running_calls WHERE owner = ${owner} AND id IN ${sql.in(ended)}`
      if (added.length === 0) return
      yield* sql`
        INSERT INTO running_calls ${sql.insert(added)} ON CONFLICT (id) DO UPDATE
        SET owner = excluded.owner, status = excluded.status, summary = excluded.summary, payload = excluded.payload`
    })
    yield* write(lock, statements)
    for (const id of ended) stored.delete(id)
    for (const { id, version } of changed) stored.set(id, version)
  })

  /** The next look tries again, and the history has already said that the store is failing. */
  const tryToStore = (wanted: ReadonlyArray<InFlight>) =>
    Effect.catchAll(Patience.within(patienceMillis, store(wanted)), ({ message }) => Effect.logDebug(message))

  const look = Effect.gen(function* () {
    yield* isBusy.await
    yield* pause(lookEveryMillis)
    const lasting = [...calls].filter((call) => seenBefore.has(call)).slice(0, maxPerProcess)
    seenBefore = new Set(calls)
    yield* tryToStore(lasting)
    if (!calls.isEmpty || stored.size > 0) return
    seenBefore = new Set()
    isBusy.unsafeClose()
  })
  yield* Effect.addFinalizer(() => tryToStore([]))
  yield* Effect.forkScoped(Effect.interruptible(Effect.forever(look)))

  const isRecorded = sql`EXISTS (SELECT 1 FROM history WHERE history.id = running_calls.id)`

  const unfinished = Effect.fnUntraced(function* (
    query: UnfinishedQuery
  ): Effect.fn.Return<ReadonlyArray<Unfinished>, StoreError> {
    const { id, principal, where } = query
    const conditions = [
      sql`NOT ${isRecorded}`,
      ...(id === undefined ? [] : [sql`id = ${asKey(id)}`]),
      ...(principal === undefined ? [] : [sql`principal = ${asKey(principal)}`])
    ]
    const payload = sql.literal((id ?? where) === undefined ? "'{}'" : "payload")
    const found = yield* read(
      rows(sql`
        SELECT owner, status, summary, ${payload} AS payload FROM running_calls
        WHERE ${sql.and(conditions)} ORDER BY began_at DESC, id DESC LIMIT ${maxListed}`)
    )
    if (found.length === 0) return []
    const alive = yield* living
    const now = clock.unsafeCurrentTimeMillis()
    return found.flatMap((row) => {
      const call = { ...row.summary, ...row.payload, ...row.status }
      const shown: Unfinished = alive.has(row.owner)
        ? { ...call, outcome: "running", durationMs: Math.max(0, now - call.at) }
        : { ...call, outcome: "lost", isPaused: false }
      const isKept = shown.outcome === "running" || shown.at >= oldest()
      // A condition reads `outcome` as text, so it can ask for these two as well.
      return isKept && admits(query, shown as unknown as Entry) ? [shown] : []
    })
  })

  /** Clears away the rows of dead processes that are too old, too many, or in the history after all. */
  const sweep = Effect.gen(function* () {
    const lost = sql`FROM running_calls WHERE owner NOT IN ${sql.in([...(yield* living)])}`
    const newest = sql`SELECT id ${lost} ORDER BY began_at DESC LIMIT ${maxLost}`
    const overdue = sql`${lost} AND (began_at < ${oldest()} OR ${isRecorded} OR id NOT IN (${newest}))`
    if ((yield* read(sql`SELECT 1 ${overdue} LIMIT 1`)).length > 0) yield* write(lock, sql`DELETE ${overdue}`)
  })

  const inFlight = {
    add: (call: InFlight): Link => {
      const link = calls.add(call)
      isBusy.unsafeOpen()
      return link
    }
  }
  return { inFlight, unfinished, sweep }
})
