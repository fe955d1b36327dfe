/** What was spent on models: one entry for each request to a provider, whether or not its answer was kept. */
import type { StoreError } from "@signalbox/core/StoreError"
import * as Arr from "effect/Array"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { admit, isLimited, sum, today } from "./Accounting.js"
import { nameOf } from "./ConversationRecords.js"
import type { Key } from "./Conversations.js"
import { OverBudget } from "./Errors.js"

/** US dollars a day. Days begin at midnight UTC. */
export interface Budget {
  /** For everybody together. */
  readonly daily?: number | undefined
  /** For each principal. */
  readonly dailyPerPrincipal?: number | undefined
  /** For the principals named, in place of `dailyPerPrincipal`. */
  readonly principals?: Readonly<Record<string, number>> | undefined
}

/** @internal A request that is about to be sent. */
export interface Reservation {
  readonly id: string
  readonly conversation: Key
  readonly model: string
  /** The most that it can cost, in US dollars. */
  readonly cost: number
}

export interface Bill {
  readonly inputTokens: number
  readonly outputTokens: number
  /** US dollars. */
  readonly cost: number
  /** @internal The provider did not report all of it. */
  readonly isEstimate?: boolean | undefined
}

/** What one principal spent on one model in one day. */
export interface Total extends Bill {
  /** `2026-07-28`, in UTC. A request counts on the day it was sent. */
  readonly day: string
  readonly model: string
  readonly principal: string
  /** Those that were billed. */
  readonly requests: number
  /** How many of them were booked at an estimate, because the provider did not report their usage. Absent if none. */
  readonly estimated?: number | undefined
  /** US dollars held for requests that have no bill yet. They are not part of `cost`. */
  readonly reserved: number
}

/** What is left out matches everything. */
export interface Filter {
  readonly principal?: string | undefined
  readonly project?: string | undefined
  /** The first day, as `2026-07-28`. */
  readonly since?: string | undefined
}

/** Users choose one of its Layers and read from it, and do not implement it. */
export interface Service {
  /** By day, then model, then principal. */
  totals(filter: Filter): Effect.Effect<ReadonlyArray<Total>, StoreError>
  /** US dollars, for each of these conversations in turn. */
  spentOn(conversations: ReadonlyArray<Key>): Effect.Effect<ReadonlyArray<number>, StoreError>
  /** @internal Holds the cost against today's budget, in every process at once. A known id changes nothing. */
  reserve(reservation: Reservation, budget: Budget): Effect.Effect<void, OverBudget | StoreError>
  /** @internal Replaces a reservation with what the request did cost. The first bill for an id stands. */
  settle(id: string, bill: Bill): Effect.Effect<void, StoreError>
  /** @internal Drops a reservation whose request cost nothing. */
  release(id: string): Effect.Effect<void, StoreError>
  /** Takes a deleted conversation's name off its entries. They still count. */
  disown(conversation: Key): Effect.Effect<void, StoreError>
}

export class Ledger extends Context.Tag("signalbox/Ledger")<Ledger, Service>() {}

interface Entry extends Reservation {
  readonly day: string
  readonly bill?: Bill
}

const totalOf = (entries: Arr.NonEmptyReadonlyArray<Entry>): Total => {
  const [{ day, model, conversation }] = entries
  const bills = entries.flatMap(({ bill }) => bill ?? [])
  const estimated = bills.filter((bill) => bill.isEstimate).length
  return {
    day,
    model,
    principal: conversation.principal,
    requests: bills.length,
    ...(estimated > 0 && { estimated }),
    inputTokens: sum(bills.map((bill) => bill.inputTokens)),
    outputTokens: sum(bills.map((bill) => bill.outputTokens)),
    cost: sum(bills.map((bill) => bill.cost)),
    reserved: sum(entries.map(({ bill, cost }) => (bill ? 0 : cost)))
  }
}

const makeMemory = (): Service => {
  const entries = new Map<string, Entry>()
  const totals = ({ principal, project, since = "" }: Filter) => {
    const chosen = [...entries.values()].filter(
      ({ conversation: key, day }) =>
        day >= since && (principal ?? key.principal) === key.principal && (project ?? key.project) === key.project
    )
    const groups = Arr.groupBy(chosen, (entry) => [entry.day, entry.model, entry.conversation.principal].join("\0"))
    return Object.entries(groups)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([, group]) => totalOf(group))
  }
  const of = (key: Key) => [...entries.values()].filter(({ conversation }) => nameOf(conversation) === nameOf(key))
  return {
    totals: (filter) => Effect.sync(() => totals(filter)),
    spentOn: (keys) => Effect.sync(() => keys.map((key) => sum(of(key).map(({ bill }) => bill?.cost ?? 0)))),
    reserve: (reservation, budget) =>
      Effect.flatMap(today, (day) => {
        if (entries.has(reservation.id)) return Effect.void
        const isBound = isLimited(budget, reservation.conversation.principal)
        const refusal = isBound ? admit(reservation, budget, totals({ since: day })) : undefined
        if (refusal === undefined) entries.set(reservation.id, { ...reservation, day })
        return refusal === undefined ? Effect.void : new OverBudget(refusal)
      }),
    settle: (id, bill) =>
      Effect.sync(() => {
        const entry = entries.get(id)
        if (entry !== undefined) entries.set(id, { bill, ...entry })
      }),
    release: (id) => Effect.sync(() => void (entries.get(id)?.bill ?? entries.delete(id))),
    disown: (key) =>
      Effect.sync(() => {
        for (const entry of of(key)) entries.set(entry.id, { ...entry, conversation: { ...key, id: "" } })
      })
  }
}

/**
 * A ledger that ends with the process.
 *
 * @example
 * import { Layer } from "effect"
 * import { Ledger, ModelTools } from "signalbox/models"
 *
 * const tools = Layer.provide(ModelTools.layer({ project: "shop", budget: { daily: 5 } }), Ledger.layerMemory)
 */
export const layerMemory: Layer.Layer<Ledger> = Layer.sync(Ledger, makeMemory)
