/** Conversations in the store. A running turn holds its conversation by a row with its process's lease. */

import type { Fragment } from "@effect/sql/Statement"
import { StoreError } from "@signalbox/core/StoreError"
import { changed, cutoff, nameOf, searchText, summarize, wordsOf } from "@signalbox/models/ConversationRecords"
import { Conversations, type Filter, type Key, type Options, Turn } from "@signalbox/models/Conversations"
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
                   VALUES ((SELECT ref FROM conversations WHERE ${is(key)}), ${position}, ${searchText(turn)}, ${printJson(turn)})`
      })
    )

  const having = (word: string) => sql`search LIKE ${`%${word.replace(/[!%_]/g, "!$&")}%`} ESCAPE '!'`

  const list = Effect.fnUntraced(function* (filter: Filter) {
    const words = wordsOf(filter.search).map(having)
    const conditions = [
      sql`updated_at >= ${yield* cutoff(options)}`,
      ...(["principal", "project", "id"] as const).flatMap((field) =>
        filter[field] === undefined ? [] : [sql`${sql(field)} = ${filter[field]}`]
      ),
      ...(words.length === 0
        ? []
        : [sql`EXISTS (SELECT 1 FROM conversation_turns WHERE conversation = ref AND ${sql.and(words)})`])
    ]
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

export const layerWith = (options: Options): Layer.Layer<Conversations, never, Store> =>
  Layer.scoped(Conversations, make(options))

export const layer: Layer.Layer<Conversations, never, Store> = layerWith({})
