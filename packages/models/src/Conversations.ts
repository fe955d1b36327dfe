/** The stored chats with models. Each belongs to one principal in one project. */

import type { StoreError } from "@signalbox/core/StoreError"
import * as KeyedSemaphore from "@signalbox/shared/KeyedSemaphore"
import type { TimeSpan } from "@signalbox/shared/TimeSpan"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { changed, cutoff, nameOf, summarize } from "./ConversationRecords.js"
import { hasWord, searchText, wordsOf } from "./ConversationWords.js"
import { Finding, Reference } from "./Findings.js"
import { Receipt, Trail } from "./internal/context/Receipt.js"
import { Message } from "./Message.js"
import { Usage } from "./Usage.js"

export interface Key {
  readonly principal: string
  readonly project: string
  /** The `session_id` of the chat tools. */
  readonly id: string
}

/** One question and its answer. Only turns that succeeded are kept. */
export const Turn = Schema.Struct({
  /** Epoch milliseconds. */
  at: Schema.Number,
  provider: Schema.String,
  model: Schema.String,
  /** The user message, any tool rounds, and the answer. */
  messages: Schema.Array(Message),
  /** What became of the attached files. */
  receipt: Schema.optional(Receipt),
  /** The same with longer lists, where `receipt` names folders in place of their files. */
  longReceipt: Schema.optional(Receipt),
  trail: Schema.optional(Trail),
  /** Why the answer is incomplete: `length` is the output limit. Absent when the model finished. */
  stopReason: Schema.optional(Schema.Literal("length", "other")),
  /** Each `path:line` that the answer cites. */
  references: Schema.optional(Schema.Array(Reference)),
  /** Of a review: this model's own, before they are merged with others'. */
  findings: Schema.optional(Schema.Array(Finding)),
  /** Of a panel's member: the conversation that the panel started from, and how many of its turns the model had. */
  basis: Schema.optional(Schema.Struct({ id: Schema.String, turns: Schema.Number })),
  usage: Usage,
  /** US dollars. Absent when the model has no price. */
  cost: Schema.optional(Schema.Number),
  /** The provider did not report all of the usage, so `usage` and `cost` are estimates. */
  estimated: Schema.optional(Schema.Boolean)
})
export type Turn = typeof Turn.Type

export interface Summary extends Key {
  /** The start of the first question. */
  readonly title: string
  /** That of the last turn. */
  readonly model: string
  readonly turns: number
  readonly inputTokens: number
  readonly outputTokens: number
  /** US dollars, over the turns that have a price. */
  readonly cost: number
  readonly createdAt: number
  readonly updatedAt: number
}

/** What is left out matches everything. */
export interface Filter {
  readonly principal?: string | undefined
  readonly project?: string | undefined
  readonly id?: string | undefined
  /** Words that must all be in one turn's question, answer or names of files, in any case and any English form. */
  readonly search?: string | undefined
  readonly limit?: number | undefined
}

/** A conversation that nobody else can add to for now. */
export interface Held {
  /** Empty for a new conversation. */
  readonly turns: ReadonlyArray<Turn>
  /** Durable once it returns. */
  readonly append: (turn: Turn) => Effect.Effect<void, StoreError>
}

export interface Service {
  /** Waits until no other turn of this conversation is running, in any process, and holds it while `use` runs. */
  exclusive<A, E, R>(key: Key, use: (held: Held) => Effect.Effect<A, E, R>): Effect.Effect<A, E | StoreError, R>
  read(key: Key): Effect.Effect<ReadonlyArray<Turn>, StoreError>
  /** Most recently used first. */
  list(filter: Filter): Effect.Effect<ReadonlyArray<Summary>, StoreError>
  /** Whether there was one. */
  remove(key: Key): Effect.Effect<boolean, StoreError>
}

export class Conversations extends Context.Tag("signalbox/Conversations")<Conversations, Service>() {}

export interface Options {
  /** How long a conversation is kept after its last turn. Default: 180 days. */
  readonly keep?: TimeSpan | undefined
}

interface Kept {
  readonly summary: Summary
  readonly turns: ReadonlyArray<Turn>
}

const matches = ({ summary, turns }: Kept, filter: Filter): boolean =>
  (["principal", "project", "id"] as const).every((field) => (filter[field] ?? summary[field]) === summary[field]) &&
  (!filter.search || turns.map(searchText).some((text) => wordsOf(filter.search).every((word) => hasWord(text, word))))

const makeMemory = (options: Options, mutexOf: KeyedSemaphore.KeyedSemaphore): Service => {
  const kept = new Map<string, Kept>()
  const living = Effect.map(cutoff(options), (oldest) => {
    for (const [name, { summary }] of kept) if (summary.updatedAt < oldest) kept.delete(name)
    return kept
  })
  const read = (key: Key) => Effect.map(living, (all) => all.get(nameOf(key))?.turns ?? [])
  const hold = (key: Key, turns: ReadonlyArray<Turn>): Held => {
    let expected = turns.length
    const append = (turn: Turn) =>
      Effect.suspend(() => {
        const before = kept.get(nameOf(key))
        if ((before?.turns.length ?? 0) !== expected) return changed(key)
        const summary = summarize(key, before?.summary, turn)
        kept.set(nameOf(key), { summary, turns: [...(before?.turns ?? []), turn] })
        expected++
        return Effect.void
      })
    return { turns, append }
  }
  return {
    read,
    exclusive: (key, use) =>
      mutexOf(nameOf(key), (mutex) =>
        mutex.withPermits(1)(Effect.flatMap(read(key), (turns) => use(hold(key, turns))))
      ),
    list: (filter) =>
      Effect.map(living, (all) =>
        [...all.values()]
          .filter((one) => matches(one, filter))
          .map(({ summary }) => summary)
          .sort((a, b) => b.updatedAt - a.updatedAt)
          .slice(0, filter.limit)
      ),
    remove: (key) => Effect.map(living, (all) => all.delete(nameOf(key)))
  }
}

/**
 * `layerMemory`, keeping conversations for another length of time.
 *
 * @example
 * import { Layer } from "effect"
 * import { Conversations, ModelTools } from "signalbox/models"
 *
 * const tools = Layer.provide(ModelTools.layer({ project: "shop" }), Conversations.layerMemoryWith({ keep: "1h" }))
 */
export const layerMemoryWith = (options: Options): Layer.Layer<Conversations> =>
  Layer.scoped(
    Conversations,
    Effect.map(KeyedSemaphore.make(1), (mutexOf) => makeMemory(options, mutexOf))
  )

/**
 * Conversations that end with the process.
 *
 * @example
 * import { Layer } from "effect"
 * import { Conversations, ModelTools } from "signalbox/models"
 *
 * const tools = Layer.provide(ModelTools.layer({ project: "shop" }), Conversations.layerMemory)
 */
export const layerMemory: Layer.Layer<Conversations> = layerMemoryWith({})
