/** What the two kinds of token have in common. */
import { type Identity, SignInError } from "@signalbox/core/Authenticator"
import * as Cache from "effect/Cache"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"

export interface Holder extends Identity {
  readonly groups: ReadonlyArray<string>
  readonly expiresAt: number | null
}

/** Checks all but a token's expiry. */
export type Verify = (token: string) => Effect.Effect<Holder, SignInError>

export const invalid = (message: string): SignInError => new SignInError({ reason: "Invalid", message })

/** The cause names hosts and files, so it goes to the log and not to somebody who has not signed in. */
export const unavailable = (cause: { readonly message: string }): Effect.Effect<never, SignInError> =>
  Effect.andThen(
    Effect.logWarning(`Tokens cannot be checked, so callers are refused. ${cause.message}`),
    new SignInError({ reason: "Unavailable", message: "Tokens cannot be checked now. The server's log says why." })
  )

/** How long an instance trusts what it read from the store, and so how late it can learn of a revocation. */
export const freshFor = "1 second"

/** Callers share one look-up. It runs to its end even if the first of them leaves, and a failure is not kept. */
export const remember = <A>(
  timeToLive: Duration.DurationInput,
  lookup: (key: string) => Effect.Effect<A, SignInError>
): Effect.Effect<(key: string) => Effect.Effect<A, SignInError>> =>
  Effect.map(
    Cache.makeWith({ capacity: 10_000, lookup, timeToLive: (exit) => (Exit.isSuccess(exit) ? timeToLive : 0) }),
    (cache) => (key) => Effect.flatMap(Effect.forkDaemon(cache.get(key)), Fiber.join)
  )
