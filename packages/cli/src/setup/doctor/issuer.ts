/** The check of `auth.oauth`, which contacts the issuer. */

import { Settings } from "@signalbox/runtime/Settings"
import { findKeys } from "@signalbox/runtime/team/accessTokens"
import type { OAuth } from "@signalbox/runtime/team/config"
import { messageOf } from "@signalbox/shared/Errors"
import * as Effect from "effect/Effect"
import { counted } from "../../Output.js"
import { type Finding, fault, ok } from "./Finding.js"

const countKeys = async (oauth: OAuth): Promise<number> => {
  const remote = await findKeys(oauth)
  await remote.reload()
  return remote.jwks()?.keys.length ?? 0
}

export const askIssuer: Effect.Effect<ReadonlyArray<Finding>, never, Settings> = Effect.gen(function* () {
  const { current, reject } = yield* Settings
  const oauth = (yield* current).auth?.oauth
  if (oauth === undefined) return []
  return yield* Effect.tryPromise({ try: () => countKeys(oauth), catch: messageOf }).pipe(
    Effect.filterOrFail(
      (count) => count > 0,
      () => "it publishes none"
    ),
    Effect.match({
      onSuccess: (count) => [ok("auth", `The issuer publishes ${counted(count, "key")}`)],
      onFailure: (why) => {
        const { message } = reject({ path: ["auth", "oauth", "issuer"], message: `Its keys are out of reach: ${why}.` })
        return [fault("auth", message, "Correct it, or the way to the issuer. Until then its users get 503.")]
      }
    })
  )
})
