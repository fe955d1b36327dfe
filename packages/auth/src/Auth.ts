/** Sign-in with API tokens, with the JWT access tokens of an OAuth issuer, or with both. */
import * as Authenticator from "@signalbox/core/Authenticator"
import * as Principals from "@signalbox/core/Principals"
import * as ApiTokens from "@signalbox/store/ApiTokens"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import { type Holder, invalid, type Verify, verifyApiTokens } from "./internal/verify.js"
import { Auth, type OAuth } from "./Options.js"

/** The same as `auth` in the config: `tokens`, `oauth` and `roles`. */
export type Options = Auth

export interface OAuthOptions extends OAuth, Pick<Options, "roles"> {}

export class InvalidOptions extends Data.TaggedError("InvalidAuthOptions")<{ readonly message: string }> {}

export interface Service extends Authenticator.Service {
  /** Replaces `tokens` and `roles`, from the next request on. */
  update(options: Omit<Options, "oauth">): Effect.Effect<void, InvalidOptions>
}

const check = (options: Options): Effect.Effect<Options, InvalidOptions> =>
  Effect.mapError(Schema.decode(Auth, { onExcessProperty: "error" })(options), (error) => {
    const [issue] = ParseResult.ArrayFormatter.formatErrorSync(error)
    return new InvalidOptions({ message: `${["auth", ...(issue?.path ?? [])].join(".")} ${issue?.message}` })
  })

const identify = ({ principal, roles, groups, claims }: Holder, options: Options): Authenticator.Identity => {
  const names = [principal, ...groups.map(Principals.ofGroup)]
  const has = (role: Authenticator.Role) =>
    roles.includes(role) || options.roles?.[role]?.some((name) => names.includes(name))
  return { principal, roles: Authenticator.roles.filter(has), claims }
}

const refuseApiTokens: Verify = () => invalid("This server does not accept API tokens.")

const refuseAccessTokens: Verify = () => invalid("The token is not an API token of Signalbox.")

const makeWith = Effect.fnUntraced(function* (
  given: Options,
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
    if (!ApiTokens.isSecret(token)) return verifyAccessToken(token)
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

/** The Authenticator of `layer`, with `update`, for a server whose roles change while it runs. */
export const make = (options: Options): Effect.Effect<Service, InvalidOptions, ApiTokens.ApiTokens | Scope.Scope> =>
  Effect.flatMap(ApiTokens.ApiTokens, (store) => makeWith(options, store))

/**
 * Provided to `Server.layer`, it makes every HTTP and WebSocket caller sign in. `ApiTokens` keeps the API tokens, and
 * the revocations of OAuth users.
 *
 * @example
 * Auth.layer({ tokens: true, roles: { admin: ["token:ops"] } }).pipe(Layer.provide(ApiTokens.layer))
 */
export const layer = (
  options: Options
): Layer.Layer<Authenticator.Authenticator, InvalidOptions, ApiTokens.ApiTokens> =>
  Layer.scoped(Authenticator.Authenticator, make(options))

/**
 * OAuth alone, which needs no store. A token is good until it expires.
 *
 * @example
 * Auth.layerOAuth({ issuer: "https://id.example.com", resource: "https://mcp.example.com/mcp" })
 */
export const layerOAuth = ({
  roles,
  ...oauth
}: OAuthOptions): Layer.Layer<Authenticator.Authenticator, InvalidOptions> =>
  Layer.scoped(Authenticator.Authenticator, makeWith({ oauth, roles }, undefined))
