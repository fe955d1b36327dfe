/** The checks of Node, the store, the rules and the OAuth issuer. */

import { findKeys } from "@signalbox/auth/AccessTokens"
import type { OAuth } from "@signalbox/auth/Options"
import * as Services from "@signalbox/core/Services"
import * as Interception from "@signalbox/runtime/Interception"
import { Settings } from "@signalbox/runtime/Settings"
import * as Store from "@signalbox/runtime/Store"
import { messageOf } from "@signalbox/shared/Errors"
import { counted } from "@signalbox/shared/Wording"
import { Database } from "@signalbox/store/Database"
import * as Patience from "@signalbox/store/Patience"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { type Finding, fault, ok } from "./Finding.js"

export const checkNode = (version: string): Finding => {
  const [major = 0, minor = 0] = version.split(".").map(Number)
  return major > 20 || (major === 20 && minor >= 19)
    ? ok("node", version)
    : fault("node", `${version} is too old.`, "Install Node 20.19 or later, then run 'signalbox init' with it.")
}

const inspect = Effect.gen(function* () {
  const { dialect, location, read, sql, write } = yield* Database
  // A store that is locked or full still opens.
  yield* Patience.within(2000, write(null, Effect.void))
  if (dialect === "pg") return ok("store", `PostgreSQL at ${location}`)
  const [row] = yield* read(sql<{ quickCheck: string }>`PRAGMA quick_check(1)`)
  return row?.quickCheck === "ok"
    ? ok("store", `SQLite at ${location}`)
    : fault("store", `${location} is damaged: ${row?.quickCheck}`, "Restore a backup, or move the file aside.")
})

export const checkStore: Effect.Effect<Finding, never, Settings> = Effect.catchAll(
  Effect.provide(inspect, Store.layer),
  ({ message }) =>
    Effect.succeed(fault("store", message, 'Mend that, or choose another store with SIGNALBOX_HOME or "store".'))
)

/** Loads the interceptors' modules too, as `serve` would. */
export const checkRules: Effect.Effect<Finding, never, Settings> = Effect.gen(function* () {
  const { rules = [], interceptors = [] } = yield* (yield* Settings).current
  yield* Layer.build(Layer.provide(Interception.layer, Services.layerMemory))
  return ok("rules", `${counted(rules.length, "rule")}, ${counted(interceptors.length, "interceptor module")}`)
}).pipe(
  Effect.scoped,
  Effect.catchAll(({ message }) =>
    Effect.succeed(fault("rules", message, "Correct it there. Until then Signalbox does not start."))
  )
)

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
