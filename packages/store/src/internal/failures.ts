/** A store's failures name its user, host or file. On a shared server those go to the log, and callers get the cause. */
import { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import type * as Database from "../Database.js"

class Concealed extends StoreError {}

const causes: Partial<Record<NonNullable<StoreError["reason"]>, string>> = {
  Unreachable: "The store cannot be reached. Try again in a moment.",
  Busy: "The store is busy. Try again in a moment.",
  Full: "The store is full.",
  ReadOnly: "The store cannot be written."
}

/** An outage fails every call in the same words, which are logged this often. */
const logEveryMillis = 10_000

/** A failure with no `reason` is a feature's own, such as a deleted conversation, and is worded for the caller. */
const isRevealing = (error: unknown): error is StoreError =>
  error instanceof StoreError && error.reason !== undefined && !(error instanceof Concealed)

export const concealing = (database: Database.Service): Database.Service => {
  let logged = { message: "", at: 0 }

  const conceal = ({ reason, message }: StoreError) => {
    const cause = causes[reason ?? "Failed"] ?? "The store failed."
    const concealed = Effect.fail(new Concealed({ reason, message: `${cause} The server's log has the details.` }))
    const at = performance.now()
    if (message === logged.message && at - logged.at < logEveryMillis) return concealed
    logged = { message, at }
    return Effect.zipRight(Effect.logWarning(message), concealed)
  }

  const guarded = <A, E, R>(work: Effect.Effect<A, E | StoreError, R>): Effect.Effect<A, E | StoreError, R> =>
    Effect.catchAll(
      work,
      (error): Effect.Effect<never, E | StoreError> => (isRevealing(error) ? conceal(error) : Effect.fail(error))
    )

  return {
    ...database,
    read: (...given) => guarded(database.read(...given)),
    write: (...given) => guarded(database.write(...given))
  }
}
