/** Logs what users' code and libraries throw, which may quote a key. */
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Redaction from "./Redaction.js"

export const redact = <A>(value: A): A => Redaction.make().value(value)

/** A URL's query can hold a key under any name. */
export const withoutQueries = (text: string): string =>
  text.replace(/(\b(?:https?|wss?):\/\/[^\s?"']{1,2000}\?)[^\s"')\\]+/g, `$1${Redaction.placeholder}`)

export const redactText = (text: string): string => redact(withoutQueries(text))

/** Logs a cause with its stack and its inner causes, without the secrets that they show. */
export const logRedacted = (heading: string, cause: Cause.Cause<unknown>): Effect.Effect<void> =>
  Effect.logError(`${heading}\n${redactText(Cause.pretty(cause, { renderErrorCause: true }))}`)

export const logCrash = (heading: string, thrown: unknown): Effect.Effect<void> =>
  logRedacted(heading, Cause.die(thrown))
