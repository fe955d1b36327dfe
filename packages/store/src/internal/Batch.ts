/** Collects what the per-message path wants stored, and writes it a moment later in one transaction. */

import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Patience from "../Patience.js"
import { breathe, pause } from "./realTime.js"

export interface Options<A> {
  /** What the items are, in the plural, for log lines. */
  readonly name: string
  /** Writes all of up to 500 items, or none: use one `Database.write`. */
  readonly write: (items: ReadonlyArray<A>) => Effect.Effect<unknown, StoreError>
  /** How much may wait, in units of `sizeOf`. 10,000 by default. */
  readonly capacity?: number
  /** 1 by default. */
  readonly sizeOf?: (item: A) => number
  /** How long the first item waits for company. 100 by default. */
  readonly delayMillis?: number
  /** Keeps each write this small, though never empty, and lets the event loop run between two. */
  readonly slice?: { readonly items: number; readonly size: number }
}

export interface Batch<A> {
  /** Returns at once while there is room. Otherwise it writes first, and fails, without the item, if that does. */
  readonly add: (item: A) => Effect.Effect<void, StoreError>
  /** Adds the item only if there is room, and says whether there was. */
  readonly unsafeOffer: (item: A) => boolean
  readonly isEmpty: () => boolean
  /** Writes everything added so far. Do not call it inside a `Database.write` or `read`. */
  readonly flush: Effect.Effect<void, StoreError>
}

const perWrite = 500
const retryMillis = 1000
/** How long a shutdown waits for a store that is locked or away. */
const closingMillis = 2000

/** Items are written in order, kept and retried while the store is failing, and flushed when the scope closes. */
export const make = <A>(options: Options<A>): Effect.Effect<Batch<A>, never, Scope.Scope> =>
  Effect.gen(function* () {
    const { name, slice, capacity = 10_000, sizeOf = () => 1, delayMillis = 100 } = options
    const waiting: Array<A> = []
    const wanted = Effect.unsafeMakeLatch(false)
    const oneWriter = Effect.unsafeMakeSemaphore(1)
    let size = 0

    const forget = (count: number) => {
      for (const item of waiting.splice(0, count)) size -= sizeOf(item)
    }

    // An item that the database rejects would otherwise block all behind it, so it is found by halving and dropped.
    const writeFirst = (count: number): Effect.Effect<void, StoreError> =>
      Effect.suspend(() => options.write(waiting.slice(0, count))).pipe(
        Effect.map(() => forget(count)),
        Effect.uninterruptible,
        Effect.catchIf(
          (error) => error.reason === "Failed",
          (error) =>
            count > 1
              ? Effect.zipRight(writeFirst(count >> 1), writeFirst(count - (count >> 1)))
              : Effect.map(Effect.logError(`One of the ${name} was not stored. ${error.message}`), () => forget(1))
        )
      )

    const nextCount = (left: number): number => {
      if (slice === undefined) return Math.min(left, perWrite)
      let count = 0
      for (let taken = 0; count < Math.min(left, slice.items) && taken < slice.size; count++) {
        taken += sizeOf(waiting[count] as A)
      }
      return count
    }

    const flush = oneWriter.withPermits(1)(
      Effect.gen(function* () {
        for (let left = waiting.length; left > 0; ) {
          const count = nextCount(left)
          yield* writeFirst(count)
          left -= count
          if (left > 0 && slice !== undefined) yield* breathe
        }
      })
    )

    const unsafeOffer = (item: A) => {
      const added = sizeOf(item)
      if (waiting.length > 0 && size + added > capacity) return false
      waiting.push(item)
      size += added
      wanted.unsafeOpen()
      return true
    }
    const add = (item: A): Effect.Effect<void, StoreError> =>
      Effect.suspend(() => (unsafeOffer(item) ? Effect.void : Effect.zipRight(flush, add(item))))

    let failing = false
    // A write cannot be interrupted, so a shutdown would have to sit out all of its patience.
    const flushBriefly = Patience.within(closingMillis, flush)
    const flushSoon = Effect.all([wanted.await, pause(delayMillis), wanted.close, flushBriefly]).pipe(
      Effect.tap(() => {
        failing = false
      }),
      Effect.catchAll((error) => {
        const warn = failing ? Effect.void : Effect.logWarning(`The ${name} are waiting to be stored. ${error.message}`)
        failing = true
        return Effect.all([warn, pause(retryMillis), wanted.open])
      })
    )

    yield* Effect.addFinalizer(() =>
      Effect.catchAll(flushBriefly, (error) =>
        Effect.logError(`${waiting.length} ${name} were not stored. ${error.message}`)
      )
    )
    yield* Effect.forkScoped(Effect.interruptible(Effect.forever(flushSoon)))
    return { add, unsafeOffer, flush, isEmpty: () => waiting.length === 0 }
  })
