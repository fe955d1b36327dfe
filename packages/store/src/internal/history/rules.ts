/** What the history can tell of rules: how often they acted, and the entries to try a new one on. */
import type { StoreError } from "@signalbox/core/StoreError"
import type { Entry } from "@signalbox/core/TapeRecorder"
import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { breathe } from "../realTime.js"
import type { Scan, Scanner } from "./scan.js"

/** Counts of messages. A rule that acted on a request and on its response counts once. */
export interface Tally {
  readonly rule: string
  acted: number
  /** Its condition had no answer, or it broke, and so it refused the message. */
  failed: number
  lastAt: number
}

/** The tallies of one stretch of the history. Pass `next` as `after` for the following one, and add them up. */
export interface Tallies {
  readonly tallies: ReadonlyArray<Tally>
  readonly next: number
  readonly more: boolean
}

export interface RuleQueries {
  tallies(query: Pick<Scan, "after" | "principal">): Effect.Effect<Tallies, StoreError>
  /** The newest `count` entries, in the order in which they ended. */
  latest(count: number, query: Pick<Scan, "principal">): Stream.Stream<Entry, StoreError>
}

const stretchBytes = 8 * 1024 * 1024
const maxLight = 2000
const maxWhole = 200

const tally = (entries: ReadonlyArray<Entry>): ReadonlyArray<Tally> => {
  const byRule = new Map<string, Tally>()
  for (const { decisions, at } of entries) {
    for (const [rule, action] of new Map(decisions.map((decision) => [decision.rule, decision.action]))) {
      const sum = byRule.get(rule) ?? { rule, acted: 0, failed: 0, lastAt: at }
      sum[action === "fail" ? "failed" : "acted"]++
      sum.lastAt = Math.max(sum.lastAt, at)
      byRule.set(rule, sum)
    }
  }
  return [...byRule.values()]
}

export const makeRuleQueries = (scan: Scanner, flush: Effect.Effect<void>): RuleQueries => {
  const light = { withPayload: false, newestFirst: false, limit: maxLight }

  const tallies = Effect.fnUntraced(function* ({ after = 0, principal }: Pick<Scan, "after" | "principal">) {
    yield* flush
    const [first] = yield* scan({ ...light, after, principal, limit: 1 })
    const [last] = yield* scan({ ...light, after, principal, limit: 1, newestFirst: true })
    if (first === undefined || last === undefined) return { tallies: [], next: after, more: false }
    const end = Math.min(first.position + stretchBytes, last.position)
    const found = yield* scan({ ...light, after, before: end + 1, principal, withDecisions: true })
    const next = found[maxLight - 1]?.position ?? end
    return { tallies: tally(found.map(({ entry }) => entry)), next, more: next < last.position }
  })

  /** The positions that lie just outside the newest `count` entries. */
  const rangeOf = Effect.fnUntraced(function* (count: number, principal: string | undefined) {
    yield* flush
    const positions: Array<number> = []
    while (positions.length < count) {
      const limit = Math.min(maxLight, count - positions.length)
      const found = yield* scan({ ...light, newestFirst: true, before: positions.at(-1), principal, limit })
      positions.push(...found.map(({ position }) => position))
      if (found.length < limit) break
      yield* breathe
    }
    return { after: (positions.at(-1) ?? 0) - 1, before: (positions[0] ?? 0) + 1 }
  })

  const between = (range: Pick<Scan, "after" | "before" | "principal">) =>
    Stream.paginateChunkEffect(
      range.after,
      Effect.fnUntraced(function* (after) {
        yield* breathe
        const found = yield* scan({ ...range, after, withPayload: true, newestFirst: false, limit: maxWhole })
        const entries = Chunk.unsafeFromArray(found.map(({ entry }) => entry))
        return [entries, Option.fromNullable(found[maxWhole - 1]?.position)] as const
      })
    )

  return {
    tallies,
    latest: (count, { principal }) =>
      Stream.unwrap(Effect.map(rangeOf(count, principal), (range) => between({ ...range, principal })))
  }
}
