/** The Authenticator that the config's `auth` describes. */
import * as Authenticator from "@signalbox/core/Authenticator"
import * as ApiTokens from "@signalbox/store/ApiTokens"
import type { Database } from "@signalbox/store/Database"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { ConfigError } from "../Failure.js"
import { InvalidSetting, Settings } from "../Settings.js"
import { verifyApiTokens } from "./apiTokens.js"
import type { Auth, OAuth } from "./config.js"
import * as Principals from "./principals.js"
import { type Holder, invalid, type Verify } from "./verify.js"

const identify = ({ principal, roles, groups }: Holder, { roles: holders = {} }: Auth): Authenticator.Identity => {
  const names = [principal, ...groups.map(Principals.ofGroup)]
  const has = (role: Authenticator.Role) => roles.includes(role) || holders[role]?.some((name) => names.includes(name))
  return { principal, roles: Authenticator.roles.filter(has) }
}

const refuseAll =
  (message: string): Verify =>
  () =>
    Effect.fail(invalid(message))

const verifyFor = (oauth: OAuth | undefined) =>
  oauth === undefined
    ? Effect.succeed(refuseAll("The token is not an API token of Signalbox."))
    : Effect.flatMap(
        Effect.promise(() => import("./accessTokens.js")),
        ({ verifyAccessTokens }) => verifyAccessTokens(oauth)
      )

const make = Effect.gen(function* () {
  const settings = yield* Settings
  const clock = yield* Effect.clock
  const apiTokens = yield* verifyApiTokens
  const { oauth } = (yield* settings.current).auth ?? {}
  const accessTokens = yield* verifyFor(oauth)
  let auth: Auth = {}
  // Sign-in cannot be switched off under a listener that was let beyond loopback because of it.
  yield* settings.follow(["auth"], ({ auth: next }) =>
    next === undefined || JSON.stringify(next.oauth) !== JSON.stringify(oauth)
      ? new InvalidSetting({ path: ["auth"], message: "Restart Signalbox to remove this, or to change its oauth." })
      : Effect.succeed(
          Effect.sync(() => {
            auth = next
          })
        )
  )
  const noApiTokens = refuseAll("This server does not accept API tokens.")
  return Authenticator.Authenticator.of({
    resource: oauth && { url: oauth.resource, issuer: oauth.issuer, scopes: oauth.scopes ?? [] },
    authenticate: (token, { graceMillis = 0 } = {}) => {
      const verify = ApiTokens.isSecret(token) ? (auth.tokens ? apiTokens : noApiTokens) : accessTokens
      return Effect.flatMap(verify(token), (holder) =>
        holder.expiresAt !== null && holder.expiresAt + graceMillis <= clock.unsafeCurrentTimeMillis()
          ? invalid("The token has expired.")
          : Effect.succeed(identify(holder, auth))
      )
    }
  })
})

export const layer: Layer.Layer<Authenticator.Authenticator, ConfigError, Settings | Database> = Layer.provide(
  Layer.scoped(Authenticator.Authenticator, make),
  ApiTokens.layer
)
