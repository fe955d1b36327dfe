/** Sign-in with API tokens, with the JWT access tokens of an OAuth issuer, or with both. */
import * as Authenticator from "@signalbox/core/Authenticator"
import * as ApiTokens from "@signalbox/store/ApiTokens"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Auth, OAuth } from "./Options.js"
import { type InvalidOptions, make } from "./SignIn.js"

export { InvalidOptions } from "./SignIn.js"

/** The same as `auth` in the config: `tokens`, `oauth` and `roles`. */
export type Options = Auth

export interface OAuthOptions extends OAuth, Pick<Options, "roles"> {}

/**
 * Provided to `Server.layer`, it makes every HTTP and WebSocket caller sign in. `ApiTokens` keeps the API tokens, and
 * the revocations of OAuth users.
 *
 * @example
 * import { Layer } from "effect"
 * import { Auth } from "signalbox/auth"
 * import { Server } from "signalbox/core"
 * import { ApiTokens } from "signalbox/store"
 *
 * const signIn = Auth.layer({ tokens: true, roles: { admin: ["token:ops"] } }).pipe(Layer.provide(ApiTokens.layer))
 * const server = Server.layer({ name: "notes", version: "1.0.0" }).pipe(Layer.provide(signIn))
 */
export const layer = (
  options: Options
): Layer.Layer<Authenticator.Authenticator, InvalidOptions, ApiTokens.ApiTokens> =>
  Layer.scoped(
    Authenticator.Authenticator,
    Effect.flatMap(ApiTokens.ApiTokens, (store) => make(options, store))
  )

/**
 * OAuth alone, which needs no store. A token is good until it expires.
 *
 * @example
 * import { Layer } from "effect"
 * import { Auth } from "signalbox/auth"
 * import { Server } from "signalbox/core"
 *
 * const signIn = Auth.layerOAuth({ issuer: "https://id.example.com", resource: "https://mcp.example.com/mcp" })
 * const server = Server.layer({ name: "notes", version: "1.0.0" }).pipe(Layer.provide(signIn))
 */
export const layerOAuth = ({
  roles,
  ...oauth
}: OAuthOptions): Layer.Layer<Authenticator.Authenticator, InvalidOptions> =>
  Layer.scoped(Authenticator.Authenticator, make({ oauth, roles }, undefined))
