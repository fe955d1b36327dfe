/** Errors of any kind, as words and as log entries. */
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import { isObject } from "./Json.js"

/** The words of an error of any kind, without its stack. */
export const messageOf = (error: unknown): string => {
  if (!isObject(error)) return String(error)
  // Effect.tryPromise wraps what was thrown in an error that says nothing itself.
  if (error._tag === "UnknownException") return messageOf(error.error)
  if (typeof error.message === "string" && error.message !== "") {
    // A Schema.TaggedError without a message prints its fields, but not what it is.
    const isFields = typeof error._tag === "string" && !Object.hasOwn(error, "message") && error.message.startsWith("{")
    return isFields ? `${error._tag} ${error.message}` : error.message
  }
  // So does Node, when it has tried several addresses of a host.
  if (error instanceof AggregateError && error.errors.length > 0) return error.errors.map(messageOf).join("; ")
  return typeof error._tag === "string" ? error._tag : "Unknown error"
}

/** An interruption is how work is meant to end, and is not logged. */
export const logFailure = (cause: Cause.Cause<unknown>): Effect.Effect<void> =>
  Cause.isInterruptedOnly(cause) ? Effect.void : Effect.logError(cause)
