/** The history's queries, built from scans. */
import type { StoreError } from "@signalbox/core/StoreError"
import type { Entry } from "@signalbox/core/TapeRecorder"
import * as Arr from "effect/Array"
import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { breathe } from "../realTime.js"
import { admits, type Page, type PageQuery, type Row, type Selection } from "./filters.js"
import type { Found } from "./rows.js"
import type { Scan, Scanner } from "./scan.js"

export interface Queries {
  /** Newest first, unless `after` is given. */
  page(query: PageQuery): Effect.Effect<Page, StoreError>
  /** One whole entry, with the first 1,000 of its direct parts. Another principal's is not found. */
  get(
    id: string,
    options?: { readonly principal?: string | undefined }
  ): Effect.Effect<{ readonly entry: Entry; readonly children: ReadonlyArray<Entry> } | undefined, StoreError>
  /** Whole entries, oldest first. A call's parts come before it, whether or not they match. */
  entries(selection?: Selection): Stream.Stream<Entry, StoreError>
}

const perScan = 200
const maxPage = 1000
const maxSearched = 20_000
const maxChildren = 1000

const entryOf = ({ entry }: Found): Entry => entry

const rowOf = ({ position: cursor, subject, entry }: Found): Row => {
  const { id, parent, kind, at, durationMs, principal, client, origin, method, server, tool, outcome } = entry
  const rules = [...new Set(entry.decisions.map(({ rule }) => rule))]
  return {
    cursor,
    id,
    parent,
    kind,
    at,
    durationMs,
    principal,
    client,
    origin,
    method,
    server,
    tool,
    subject,
    outcome,
    rules
  }
}

/** `flush` stores what this process has yet to, so that it reads its own entries. */
export const makeQueries = (scanOnce: Scanner, flush: Effect.Effect<void>): Queries => {
  const page = Effect.fnUntraced(function* (query: PageQuery) {
    yield* flush
    const wanted = Math.max(1, Math.min(Math.trunc(query.limit ?? 100), maxPage))
    const newestFirst = query.after === undefined
    const isSearch = query.where !== undefined
    const limit = isSearch ? perScan : wanted + 1
    const rows: Array<Row> = []
    let next: number | undefined
    for (let searched = 0; searched < maxSearched; searched += limit) {
      const from = next !== undefined && (newestFirst ? { before: next } : { after: next })
      const found = yield* scanOnce({ ...query, ...from, newestFirst, limit, withPayload: isSearch })
      for (const each of found) {
        if (rows.length === wanted) return { rows, next, more: true } satisfies Page
        if (admits(query, each.entry)) rows.push(rowOf(each))
        next = each.position
      }
      if (found.length < limit) return { rows, next: next ?? query.after, more: false }
      yield* breathe
    }
    return { rows, next, more: true }
  })

  /** All that a scan finds, oldest first, a part at a time. */
  const scanAll = (scan: Partial<Scan>): Stream.Stream<ReadonlyArray<Found>, StoreError> =>
    Stream.paginateChunkEffect(scan.after, (after) =>
      Effect.map(
        Effect.zipRight(breathe, scanOnce({ withPayload: true, ...scan, after, newestFirst: false, limit: perScan })),
        (found) => [Chunk.of(found), found.length < perScan ? Option.none() : Option.some(found.at(-1)?.position)]
      )
    )

  /** The parts of these calls at every depth, in the order in which they ended. */
  const partsOf = (ids: ReadonlyArray<string>): Effect.Effect<ReadonlyArray<Found>, StoreError> =>
    Effect.gen(function* () {
      let parts: ReadonlyArray<Found> = []
      for (const parents of Arr.chunksOf(ids, perScan)) {
        const direct = [...(yield* Stream.runCollect(scanAll({ parents })))].flat()
        const calls = direct.map(entryOf).filter(({ kind }) => kind === "call")
        parts = parts.concat(direct, yield* partsOf(calls.map(({ id }) => id)))
      }
      return parts.toSorted((a, b) => a.position - b.position)
    })

  /** The calls that are chosen, each after its parts. A part that is chosen alone comes alone. */
  const withParts = (chosen: Stream.Stream<ReadonlyArray<Found>, StoreError>, selection: Selection) => {
    const isChosen = (entry: Entry) => admits(selection, entry) && (selection.ids?.includes(entry.id) ?? true)
    const comesWithParent = (entry: Entry): Effect.Effect<boolean, StoreError> =>
      entry.parent === undefined
        ? Effect.succeed(false)
        : Effect.flatMap(find(entry.parent), (parent) => {
            if (parent === undefined) return Effect.succeed(false)
            return isChosen(parent) ? Effect.succeed(true) : comesWithParent(parent)
          })
    return Stream.mapConcatEffect(chosen, (found) =>
      Effect.gen(function* () {
        const matching = found.map(entryOf).filter((entry) => admits(selection, entry))
        const heads = yield* Effect.filter(matching, comesWithParent, { negate: true })
        const parts = (yield* partsOf(heads.map(({ id }) => id))).map(entryOf)
        const byParent = Arr.groupBy(parts, ({ parent }) => `#${parent}`)
        const family = (entry: Entry): ReadonlyArray<Entry> => [
          ...(byParent[`#${entry.id}`] ?? []).flatMap(family),
          entry
        ]
        return heads.flatMap(family)
      })
    )
  }

  const find = (id: string, principal?: string) =>
    Effect.map(
      scanOnce({ ids: [id], principal, limit: 1, newestFirst: true, withPayload: true }),
      ([found]) => found?.entry
    )

  /** Positions first, so that any number of ids comes out in order. */
  const byIds = (ids: ReadonlyArray<string>, selection: Selection) => {
    const scan = (some: ReadonlyArray<string>, withPayload: boolean) =>
      scanOnce({ ...selection, ids: some, limit: perScan, newestFirst: false, withPayload })
    return Effect.forEach(Arr.chunksOf(new Set(ids), perScan), (some) => scan(some, false)).pipe(
      Effect.map((found) => found.flat().sort((a, b) => a.position - b.position)),
      Effect.map((found) =>
        Arr.chunksOf(
          found.map(({ entry }) => entry.id),
          perScan
        )
      ),
      Stream.fromIterableEffect,
      Stream.mapEffect((some) => scan(some, true))
    )
  }

  return {
    page,
    get: Effect.fnUntraced(function* (id, options) {
      yield* flush
      const entry = yield* find(id, options?.principal)
      if (entry === undefined) return undefined
      const children = yield* scanOnce({ parents: [id], limit: maxChildren, newestFirst: false, withPayload: true })
      return { entry, children: children.map(entryOf) }
    }),
    entries: (selection = {}) =>
      Stream.unwrap(
        Effect.as(
          flush,
          withParts(selection.ids === undefined ? scanAll(selection) : byIds(selection.ids, selection), selection)
        )
      )
  }
}
