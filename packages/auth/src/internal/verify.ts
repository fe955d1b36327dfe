/** What the two kinds of token have in common, and the check of an API token. */
import { type Identity, SignInError } from "@signalbox/core/Authenticator"
import { Recent } from "@signalbox/shared/Recent"
import type * as ApiTokens from "@signalbox/store/ApiTokens"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Fiber from "effect/Fiber"
import * as FiberMap from "effect/FiberMap"
import * as Runtime from "effect/Runtime"
import type * as Scope from "effect/Scope"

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

const maxRemembered = 10_000

interface Lookup<A> {
  readonly fiber: Fiber.RuntimeFiber<A, SignInError>
  staleAt: number
}

/**
 * Callers share one look-up, which runs to its end even if the first of them leaves. A failure is not kept. Effect's
 * Cache would let one caller's leaving interrupt the rest.
 */
export const remember = Effect.fnUntraced(function* <A>(
  timeToLive: Duration.DurationInput,
  lookup: (key: string) => Effect.Effect<A, SignInError>
): Effect.fn.Return<(key: string) => Effect.Effect<A, SignInError>> {
  const clock = yield* Effect.clock
  const runFork = Runtime.runFork(yield* Effect.interruptible(Effect.runtime()))
  const lookups = new Recent<string, Lookup<A>>(maxRemembered)
  const start = (key: string): Lookup<A> => {
    const started = { fiber: runFork(lookup(key)), staleAt: Number.POSITIVE_INFINITY }
    lookups.set(key, started)
    started.fiber.addObserver((exit) => {
      if (Exit.isSuccess(exit)) started.staleAt = clock.unsafeCurrentTimeMillis() + Duration.toMillis(timeToLive)
      else lookups.delete(key)
    })
    return started
  }
  return (key) =>
    Effect.suspend(() => {
      const known = lookups.get(key)
      const { fiber } = known !== undefined && known.staleAt > clock.unsafeCurrentTimeMillis() ? known : start(key)
      return fiber.unsafePoll() ?? Effect.flatten(fiber.await)
    })
})

const lastUsedStepMillis = 60_000

export const verifyApiTokens = Effect.fnUntraced(function* (
  tokens: ApiTokens.Service
): Effect.fn.Return<Verify, never, Scope.Scope> {
  const marking = yield* FiberMap.make<string>()
  return yield* remember(
    freshFor,
    Effect.fnUntraced(function* (secret) {
      const token = yield* Effect.catchAll(tokens.find(secret), unavailable)
      if (token === undefined) return yield* invalid("The token is unknown.")
      if (token.revokedAt !== null) return yield* invalid("The token was revoked.")
      if ((yield* Clock.currentTimeMillis) - (token.lastUsedAt ?? 0) > lastUsedStepMillis) {
        yield* FiberMap.run(marking, token.id, Effect.ignoreLogged(tokens.markUsed(token.id)), { onlyIfMissing: true })
      }
      return { ...token, groups: [] }
    })
  )
})
