import type { Fragment } from "@effect/sql/Statement"
import { anyObject, Transport } from "@signalbox/core/RecordSchemas"
import { type Session, SessionManager } from "@signalbox/core/SessionManager"
import type { StoreError } from "@signalbox/core/StoreError"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { Database } from "./Database.js"
import * as Backlog from "./internal/Backlog.js"
import * as Batch from "./internal/Batch.js"
import { Lease } from "./internal/Lease.js"
import * as Rows from "./internal/Rows.js"
import { json, number, text } from "./internal/Rows.js"
import { pause } from "./internal/realTime.js"
import { Signals } from "./internal/Signals.js"
import * as Patience from "./Patience.js"
import type { Store } from "./Store.js"

/** What a session has besides its columns. */
const Details = Schema.Struct({
  transport: Transport,
  revision: text,
  client: Schema.optional(anyObject<Mcp.Implementation>()),
  server: Schema.optional(text),
  capabilities: anyObject<Mcp.ClientCapabilities>(),
  subscriptions: Schema.Array(text)
})
const sessions = Rows.of("sessions", {
  id: text,
  principal: text,
  createdAt: number,
  lastActiveAt: number,
  expiresAt: number,
  details: json(Details)
})
const ids = Rows.of("sessions", { id: text })
const decodeRelay = Schema.decodeUnknown(json(Schema.Struct({ from: text, session: text, text })))

const toRow = ({ id, principal, createdAt, lastActiveAt, expiresAt, ...details }: Session) => ({
  id,
  principal,
  createdAt,
  lastActiveAt,
  expiresAt,
  details: JSON.stringify(details)
})

interface Touch {
  readonly ids: ReadonlyArray<string>
  readonly now: number
  readonly expiresAt: number
}

const relayTopic = "sessions"
const idsPerStatement = 500

const make = Effect.gen(function* () {
  const { sql, read, write } = yield* Database
  const signals = yield* Signals
  const { id: self, living } = yield* Lease
  const clock = yield* Effect.clock

  const touch = ({ ids, now, expiresAt }: Touch) => sql`
    UPDATE sessions SET last_active_at = ${now},
      expires_at = CASE WHEN expires_at < ${expiresAt} THEN ${expiresAt} ELSE expires_at END
    WHERE id IN ${sql.in(ids)}`
  const touches = yield* Batch.make<Touch>({
    name: "times of activity",
    capacity: 100_000,
    sizeOf: ({ ids }) => ids.length,
    // Statements that change many sessions share a lock, or two could each hold rows that the other wants.
    write: (all) => write("sessions", Effect.forEach(all, touch))
  })

  /** Judges by the time now, with this process's touches counted. A full disk or a lock does not stop sessions being read. */
  const at = <A, E>(use: (now: number) => Effect.Effect<A, E>) =>
    Effect.flatMap(Effect.ignore(Patience.within(1000, touches.flush)), () => use(clock.unsafeCurrentTimeMillis()))
  const columns = sql.literal("id, principal, details, created_at, last_active_at, expires_at")
  const select = (which: Fragment) =>
    Effect.map(
      read(sessions(sql`SELECT ${columns} FROM sessions WHERE ${which}`)),
      Arr.map(({ details, ...rest }): Session => ({ ...details, ...rest }))
    )

  const onRelay: SessionManager["Type"]["onRelay"] = (listener) => {
    const listen = signals.listen(relayTopic, (payload) =>
      Effect.matchEffect(decodeRelay(payload), {
        onSuccess: ({ from, ...message }) => (from === self ? Effect.void : listener(message)),
        onFailure: () => Effect.logError("A message from another process is damaged, and was dropped.")
      })
    )
    return Effect.catchAll(listen, (error) =>
      Effect.logWarning(`Other processes cannot be heard yet. ${error.message}`).pipe(
        Effect.zipRight(Effect.forkScoped(Effect.interruptible(Effect.zipRight(pause(5000), onRelay(listener))))),
        Effect.asVoid
      )
    )
  }

  // Only an HTTP session can outlive its connection, and so its process. The others are stored to be listed, and are
  // served although the store fails.
  const connected = new Set<string>()
  const eventually = yield* Backlog.make("sessions")
  const change = (id: string, statements: Effect.Effect<unknown, StoreError>) =>
    Effect.suspend(() => Effect.asVoid(connected.has(id) ? eventually(statements) : statements))

  return SessionManager.of({
    create: (session) =>
      Effect.suspend(() => {
        const owner = session.transport === "http" ? null : self
        if (owner !== null) connected.add(session.id)
        const values = sql.insert({ ...toRow(session), owner })
        return change(session.id, write(null, sql`INSERT INTO sessions ${values} ON CONFLICT DO NOTHING`))
      }),
    get: (id) =>
      Effect.map(
        at((now) => select(sql`id = ${id} AND expires_at > ${now}`)),
        ([session]) => session
      ),
    update: (id, settings) =>
      change(
        id,
        write(
          `session:${id}`,
          Effect.gen(function* () {
            const [row] = yield* sessions(sql`SELECT ${columns} FROM sessions WHERE id = ${id}`)
            if (row === undefined) return
            const details = JSON.stringify({ ...row.details, ...settings })
            yield* sql`UPDATE sessions SET details = ${details} WHERE id = ${id}`
          })
        )
      ),
    touch: (all, expiresAt) =>
      Effect.forEach(
        Arr.chunksOf(all, idsPerStatement),
        (ids) => touches.add({ ids, now: clock.unsafeCurrentTimeMillis(), expiresAt }),
        { discard: true }
      ),
    remove: (id) =>
      Effect.map(change(id, write(null, sql`DELETE FROM sessions WHERE id = ${id}`)), () => void connected.delete(id)),
    list: ({ principal } = {}) =>
      at((now) =>
        Effect.flatMap(living, (owners) =>
          select(sql`expires_at > ${now} AND principal = coalesce(${principal ?? null}, principal)
            AND (owner IS NULL OR owner IN ${sql.in([...owners])}) ORDER BY position`)
        )
      ),
    expire: at((now) => write("sessions", ids(sql`DELETE FROM sessions WHERE expires_at <= ${now} RETURNING id`))).pipe(
      Effect.map(Arr.map((row) => row.id))
    ),
    relay: (message) => signals.publish(relayTopic, JSON.stringify({ ...message, from: self })),
    onRelay
  })
})

/**
 * Sessions that outlive the process, and that any process on the store can serve.
 *
 * @example
 * import { Layer } from "effect"
 * import { SqlSessionManager, Sqlite } from "signalbox/store"
 *
 * const sessions = Layer.provide(SqlSessionManager.layer, Sqlite.layer({ file: "state.db" }))
 */
export const layer: Layer.Layer<SessionManager, never, Store> = Layer.scoped(SessionManager, make)
