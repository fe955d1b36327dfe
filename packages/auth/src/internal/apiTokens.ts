import type * as ApiTokens from "@signalbox/store/ApiTokens"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as FiberMap from "effect/FiberMap"
import type * as Scope from "effect/Scope"
import { freshFor, invalid, remember, unavailable, type Verify } from "./verify.js"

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
