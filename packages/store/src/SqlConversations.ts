/** Conversations in the store. A running turn holds its conversation by a row with its process's lease. */

import type { Fragment } from "@effect/sql/Statement"
import { StoreError } from "@signalbox/core/StoreError"
import { changed, cutoff, nameOf, summarize } from "@signalbox/models/ConversationRecords"
import { Conversations, type Filter, type Key, type Options, Turn } from "@signalbox/models/Conversations"
import { formsOf, searchText, wordsOf } from "@signalbox/models/ConversationWords"
import { printJson } from "@signalbox/shared/Json"
import * as KeyedSemaphore from "@signalbox/shared/KeyedSemaphore"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { Database } from "./Database.js"
import * as Backlog from "./internal/Backlog.js"
import { Lease } from "./internal/Lease.js"
import * as Rows from "./internal/Rows.js"
import { json, number, text } from "./internal/Rows.js"
import { Signals } from "./internal/Signals.js"
import * as Sweep from "./internal/Sweep.js"
import type { Store } from "./Store.js"

const summaries = Rows.of("conversations", {
  principal: text,
  project: text,
  id: text,
  title: text,
  model: text,
  turns: number,
  inputTokens: number,
  outputTokens: number,
  cost: number,
  createdAt: number,
  updatedAt: number
})
const erased = Rows.of("conversations", { updatedAt: number })
const turns = Rows.of("conversation_turns", { turn: Schema.compose(json(Schema.Unknown), Turn) })
const holds = Rows.of("conversation_holds", { owner: text })

const searched = Rows.of("conversation_turns", { conversation: number, position: number, search: text, turn: text })

/** Begins the `search` of a turn if that has the names of its files. Format version 1 wrote it without them. */
const WITH_FILES = "\n"

const UPGRADED_AT_ONCE = 20

const lockOf = (key: Key): string => `conversation:${nameOf(key)}`

const makeHolds = Effect.gen(function* () {
  const { sql, write } = yield* Database
  const lease = yield* Lease
  const signals = yield* Signals
  const mutexOf = yield* KeyedSemaphore.make(1)
  const eventually = yield* Backlog.make("releases of conversations")
  /** The conversations that a turn in this process holds or is claiming. */
  const inUse = new Set<string>()

  // This runs under the mutex, so a row of our own is left over from a release that failed.
  const claim = (name: string) =>
    write(
      name,
      Effect.gen(function* () {
        const [row] = yield* holds(sql`SELECT owner FROM conversation_holds WHERE name = ${name}`)
        if (row !== undefined && row.owner !== lease.id && (yield* lease.isAlive(row.owner))) return Option.none()
        yield* sql`INSERT INTO conversation_holds (name, owner) VALUES (${name}, ${lease.id})
                   ON CONFLICT (name) DO UPDATE SET owner = excluded.owner`
        return Option.some(name)
      })
    )

  // A release that comes late must not free the conversation under a later turn.
  const release = (name: string) =>
    write(
      name,
      Effect.unless(
        Effect.zipRight(
          sql`DELETE FROM conversation_holds WHERE name = ${name} AND owner = ${lease.id}`,
          signals.publish(name)
        ),
        () => inUse.has(name)
      )
    )

  return <A, E, R>(key: Key, work: Effect.Effect<A, E, R>) => {
    const name = lockOf(key)
    const acquire = Effect.flatMap(claim(name), (held) =>
      Option.isSome(held) ? Effect.void : signals.until(name, claim(name))
    )
    const holding = Effect.acquireUseRelease(
      Effect.sync(() => inUse.add(name)),
      () => Effect.zipRight(acquire, work),
      () => {
        inUse.delete(name)
        return eventually(release(name))
      }
    )
    return mutexOf(name, (mutex) => mutex.withPermits(1)(holding))
  }
})

const make = Effect.fnUntraced(function* (options: Options) {
  const { sql, read, write } = yield* Database
  const holding = yield* makeHolds

  const is = (key: Key) => sql`principal = ${key.principal} AND project = ${key.project} AND id = ${key.id}`
  const columns = sql`principal, project, id, title, model, turns, input_tokens, output_tokens, cost, created_at, updated_at`

  const erase = (which: Fragment) =>
    Effect.zipRight(
      sql`DELETE FROM conversation_turns WHERE conversation IN (SELECT ref FROM conversations WHERE ${which})`,
      erased(sql`DELETE FROM conversations WHERE ${which} RETURNING updated_at`)
    )

  const turnsOf = Effect.fnUntraced(function* (key: Key) {
    const rows = yield* read(sql`
      SELECT turn FROM conversation_turns JOIN conversations ON ref = conversation
      WHERE ${is(key)} AND updated_at >= ${yield* cutoff(options)} ORDER BY position`)
    const message = `Conversation '${key.id}' is damaged. Use another session_id, or remove it with 'signalbox conversations delete'.`
    const decoded = yield* Effect.mapError(
      turns(Effect.succeed(rows)),
      () => new StoreError({ reason: "Corrupt", message })
    )
    return decoded.map(({ turn }) => turn)
  })

  // The count is checked again because a lease can lapse, as when a laptop sleeps, while its turn is still running.
  const append = (key: Key, position: number, turn: Turn) =>
    write(
      lockOf(key),
      Effect.gen(function* () {
        if (position === 0) yield* erase(sql`${is(key)} AND updated_at < ${yield* cutoff(options)}`)
        const [before] = yield* summaries(sql`SELECT ${columns} FROM conversations WHERE ${is(key)}`)
        if ((before?.turns ?? 0) !== position) return yield* changed(key)
        const row = { ...summarize(key, before, turn) }
        yield* before === undefined
          ? sql`INSERT INTO conversations ${sql.insert(row)}`
          : sql`UPDATE conversations SET ${sql.update(row)} WHERE ${is(key)}`
        yield* sql`INSERT INTO conversation_turns (conversation, position, search, turn)
                   VALUES ((SELECT ref FROM conversations WHERE ${is(key)}), ${position}, ${WITH_FILES + searchText(turn)}, ${printJson(turn)})`
      })
    )

  // Each search does this, and not the migration, since a process of version 1 may go on adding turns.
  const addFileNames = Effect.fnUntraced(function* (which: Fragment) {
    const next = read(
      searched(sql`
        SELECT conversation, position, search, turn FROM conversation_turns JOIN conversations ON ref = conversation
        WHERE ${which} AND substr(search, 1, 1) <> ${WITH_FILES} LIMIT ${UPGRADED_AT_ONCE}`)
    )
    for (let rows = yield* next; rows.length > 0; rows = yield* next) {
      const updates = []
      for (const row of rows) {
        // A damaged turn keeps the text that it has.
        const [whole] = yield* Effect.orElseSucceed(turns(Effect.succeed([row])), () => [])
        const search = WITH_FILES + (whole === undefined ? row.search : searchText(whole.turn))
        updates.push(sql`UPDATE conversation_turns SET search = ${search}
                         WHERE conversation = ${row.conversation} AND position = ${row.position}`)
      }
      yield* write("conversation search", Effect.all(updates))
    }
  })

  const containing = (form: string) => sql`search LIKE ${`%${form.replace(/[!%_]/g, "!$&")}%`} ESCAPE '!'`

  const list = Effect.fnUntraced(function* (filter: Filter) {
    const conditions: Array<Fragment> = [
      sql`updated_at >= ${yield* cutoff(options)}`,
      ...(["principal", "project", "id"] as const).flatMap((field) =>
        filter[field] === undefined ? [] : [sql`${sql(field)} = ${filter[field]}`]
      )
    ]
    const words = wordsOf(filter.search).map((word) => sql.or(formsOf(word).map(containing)))
    if (words.length > 0) {
      yield* Effect.catchAll(addFileNames(sql.and(conditions)), ({ message }) =>
        Effect.logWarning(`Older conversations are searched without the names of their files. ${message}`)
      )
      conditions.push(sql`EXISTS (SELECT 1 FROM conversation_turns WHERE conversation = ref AND ${sql.and(words)})`)
    }
    return yield* read(
      summaries(sql`
      SELECT ${columns} FROM conversations WHERE ${sql.and(conditions)}
      ORDER BY updated_at DESC, ref DESC LIMIT ${filter.limit ?? 2 ** 31 - 1}`)
    )
  })

  const expire = Effect.flatMap(cutoff(options), (oldest) => write(null, erase(sql`updated_at < ${oldest}`)))
  const dropHolds = write(null, sql`DELETE FROM conversation_holds WHERE owner NOT IN (SELECT id FROM leases)`)
  yield* Sweep.every("6 hours", Effect.zipRight(expire, dropHolds))

  return Conversations.of({
    list,
    read: turnsOf,
    exclusive: (key, use) =>
      holding(
        key,
        Effect.flatMap(turnsOf(key), (turns) => {
          let position = turns.length
          const add = (turn: Turn) => Effect.map(append(key, position, turn), () => void position++)
          return use({ turns, append: (turn) => Effect.suspend(() => add(turn)) })
        })
      ),
    remove: (key) =>
      Effect.zipWith(write(lockOf(key), erase(is(key))), cutoff(options), (rows, oldest) =>
        rows.some((row) => row.updatedAt >= oldest)
      )
  })
})

/**
 * `layer`, keeping conversations for another length of time.
 *
 * @example
 * import { Layer } from "effect"
 * import { SqlConversations, Sqlite } from "signalbox/store"
 *
 * const conversations = Layer.provide(SqlConversations.layerWith({ keep: "30d" }), Sqlite.layer({ file: "state.db" }))
 */
export const layerWith = (options: Options): Layer.Layer<Conversations, never, Store> =>
  Layer.scoped(Conversations, make(options))

/**
 * Conversations that any process on the store can continue.
 *
 * @example
 * import { Layer } from "effect"
 * import { SqlConversations, Sqlite } from "signalbox/store"
 *
 * const conversations = Layer.provide(SqlConversations.layer, Sqlite.layer({ file: "state.db" }))
 */
export const layer: Layer.Layer<Conversations, never, Store> = layerWith({})
