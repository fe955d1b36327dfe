import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import type { StoreError } from "./StoreError.js"

const Secret = Schema.Redacted(Schema.String)

/** What a sign-in to one server left us with: its tokens, and all that is needed to renew them. */
export const Grant = Schema.Struct({
  issuer: Schema.String,
  tokenEndpoint: Schema.String,
  resource: Schema.String,
  client: Schema.Struct({
    id: Schema.String,
    secret: Schema.optional(Secret),
    authMethod: Schema.String,
    redirectUri: Schema.optional(Schema.String)
  }),
  /** The scopes that were asked for. */
  scopes: Schema.Array(Schema.String),
  accessToken: Secret,
  refreshToken: Schema.optional(Secret),
  /** Shortly before the access token expires, in milliseconds since the epoch. */
  renewAt: Schema.optional(Schema.Number)
})
export type Grant = typeof Grant.Type

/** Grants by the URL of their server. */
export interface Service {
  get(server: string): Effect.Effect<Grant | undefined, StoreError>
  set(server: string, grant: Grant): Effect.Effect<void, StoreError>
  remove(server: string): Effect.Effect<void, StoreError>
  /** Runs while no other process renews this grant. A refresh token that is used twice can revoke it. */
  exclusively<A, E>(server: string, renewal: Effect.Effect<A, E>): Effect.Effect<A, E | StoreError>
}

export class TokenStore extends Context.Tag("signalbox/TokenStore")<TokenStore, Service>() {}

/**
 * Sign-ins that end with the process.
 *
 * @example
 * import { Effect } from "effect"
 * import { TokenStore } from "signalbox/core"
 * import { OAuth } from "signalbox/node"
 *
 * const auth = OAuth.make({ grant: "client_credentials", clientId: "ci", clientSecret: process.env.SECRET }).pipe(
 *   Effect.provide(TokenStore.layerMemory)
 * )
 */
export const layerMemory: Layer.Layer<TokenStore> = Layer.sync(TokenStore, () => {
  const grants = new Map<string, Grant>()
  const turn = Effect.unsafeMakeSemaphore(1)
  return {
    get: (server) => Effect.sync(() => grants.get(server)),
    set: (server, grant) => Effect.sync(() => void grants.set(server, grant)),
    remove: (server) => Effect.sync(() => void grants.delete(server)),
    exclusively: (_, renewal) => turn.withPermits(1)(renewal)
  }
})
