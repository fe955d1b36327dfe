/** The Authenticator behind `Auth.layer`, whose roles can change while it runs. */
import * as Authenticator from "@signalbox/core/Authenticator"
import * as Principals from "@signalbox/core/Principals"
import type * as ApiTokens from "@signalbox/store/ApiTokens"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import { type Holder, invalid, type Verify, verifyApiTokens } from "./internal/verify.js"
import { Auth } from "./Options.js"

export class InvalidOptions extends Data.TaggedError("InvalidAuthOptions")<{ readonly message: string }> {}

export interface Service extends Authenticator.Service {
  /** Replaces `tokens` and `roles`, from the next request on. */
  update(options: Omit<Auth, "oauth">): Effect.Effect<void, InvalidOptions>
}

const check = (options: Auth): Effect.Effect<Auth, InvalidOptions> =>
  Effect.mapError(Schema.decode(Auth, { onExcessProperty: "error" })(options), (error) => {
    const [issue] = ParseResult.ArrayFormatter.formatErrorSync(error)
    return new InvalidOptions({ message: `${["auth", ...(issue?.path ?? [])].join(".")} ${issue?.message}` })
  })

const identify = ({ principal, roles, groups, claims }: Holder, options: Auth): Authenticator.Identity => {
  const names = [principal, ...groups.map(Principals.ofGroup)]
  const has = (role: Authenticator.Role) =>
    roles.includes(role) || options.roles?.[role]?.some((name) => names.includes(name))
  return { principal, roles: Authenticator.roles.filter(has), claims }
}

const refuseApiTokens: Verify = () => invalid("This server does not accept API tokens.")

const refuseAccessTokens: Verify = () => invalid("The token is not an API token of Signalbox.")

/** Without `store`, API tokens are refused and no user can be revoked. */
export const make = Effect.fnUntraced(function* (
  given: Auth,
  store: ApiTokens.Service | undefined
): Effect.fn.Return<Service, InvalidOptions, Scope.Scope> {
  let options = yield* check(given)
  const { oauth } = options
  const clock = yield* Effect.clock
  const verifyApiToken = store === undefined ? refuseApiTokens : yield* verifyApiTokens(store)
  let verifyAccessToken = refuseAccessTokens
  if (oauth !== undefined) {
    const { verifyAccessTokens } = yield* Effect.promise(() => import("./AccessTokens.js"))
    verifyAccessToken = yield* verifyAccessTokens(oauth, store)
  }
  const verify: Verify = (token) => {
    if (!Principals.isApiToken(token)) return verifyAccessToken(token)
    return options.tokens ? verifyApiToken(token) : refuseApiTokens(token)
  }
  return {
    resource: oauth && { url: oauth.resource, issuer: oauth.issuer, scopes: oauth.scopes ?? [] },
    authenticate: (token, { graceMillis = 0 } = {}) =>
      Effect.flatMap(verify(token), (holder) =>
        holder.expiresAt !== null && holder.expiresAt + graceMillis <= clock.unsafeCurrentTimeMillis()
          ? invalid("The token has expired.")
          : Effect.succeed(identify(holder, options))
      ),
    update: (next) =>
      Effect.map(check({ ...next, oauth }), (checked) => {
        options = checked
      })
  }
})
