/** The changes that one call reads from git. Its models share them, and so does each attempt to pack its prompt. */
import type { JsonObject } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import type { ContextError } from "../../Errors.js"
import type { Change } from "../context/change/Change.js"

type Reading = Effect.Effect<Change, ContextError>

/** Runs `read` unless an earlier one of this name has succeeded. */
export type Changes = (name: string, read: Reading) => Reading

export const make = (): Changes => {
  const known = new Map<string, Change>()
  const inTurn = Effect.unsafeMakeSemaphore(1).withPermits(1)
  return (name, read) =>
    inTurn(
      Effect.suspend(() => {
        const change = known.get(name)
        return change === undefined ? Effect.tap(read, (fresh) => known.set(name, fresh)) : Effect.succeed(change)
      })
    )
}

/** Calls share a job only while their change is the same. */
export const identity = (change: Change | undefined): JsonObject =>
  change === undefined ? {} : { change: change.digest }
