/** Writes that must happen although their caller cannot wait, such as giving back what a call held. */
import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Patience from "../Patience.js"
import * as Batch from "./Batch.js"

type Write = Effect.Effect<unknown, StoreError>

/**
 * Runs `write` now, and gives true. If the store is failing it gives false, and tries again, in order, until the write
 * succeeds or the scope closes. A failed write may have been committed, so it must be safe to repeat.
 */
export type Eventually = (write: Write) => Effect.Effect<boolean>

const patienceMillis = 1000

/** `name` says what the writes are, in the plural, for log lines. */
export const make = (name: string): Effect.Effect<Eventually, never, Scope.Scope> =>
  Effect.map(
    Batch.make<Write>({ name, slice: { items: 1, size: 1 }, write: (writes) => Effect.all(writes) }),
    (batch) => {
      const postpone = (write: Write) =>
        Effect.suspend(() =>
          batch.unsafeOffer(write) ? Effect.void : Effect.logError(`One of the ${name} was not stored: too many wait.`)
        )
      const attempt = (write: Write) =>
        Effect.matchEffect(Patience.within(patienceMillis, write), {
          onSuccess: () => Effect.succeed(true),
          onFailure: () => Effect.as(postpone(write), false)
        })
      return (write) =>
        Effect.uninterruptible(
          Effect.suspend(() => (batch.isEmpty() ? attempt(write) : Effect.as(postpone(write), false)))
        )
    }
  )
