/** The tokens that callers sign in with, and the revocations of those that an OAuth issuer gave out. */

import { hash, randomBytes } from "node:crypto"
import { type Role, roles } from "@signalbox/core/Authenticator"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { Database } from "./Database.js"
import * as Rows from "./internal/Rows.js"
import { json, number, numberOrNull, text } from "./internal/Rows.js"
import type { Store } from "./Store.js"

/** All that is kept of a token, besides its hash. Times are in milliseconds since the epoch. */
export interface ApiToken {
  readonly id: string
  readonly principal: string
  readonly roles: ReadonlyArray<Role>
  readonly createdAt: number
  readonly expiresAt: number | null
  readonly lastUsedAt: number | null
  readonly revokedAt: number | null
}

export interface Issued extends ApiToken {
  readonly secret: Redacted.Redacted
}

/** @internal */
export interface RevokedUser {
  readonly principal: string
  readonly revokedAt: number
}

export interface Service {
  /** The secret is returned once, and only its hash is kept. By default a token has no role and never expires. */
  create(
    token: Pick<ApiToken, "principal"> & Partial<Pick<ApiToken, "roles" | "expiresAt">>
  ): Effect.Effect<Issued, StoreError>
  /** Oldest first, revoked and expired ones included. */
  readonly list: Effect.Effect<ReadonlyArray<ApiToken>, StoreError>
  /** @internal */
  find(secret: string): Effect.Effect<ApiToken | undefined, StoreError>
  /** @internal */
  markUsed(id: string): Effect.Effect<void, StoreError>
  /** Revokes the token with this id, or all tokens of this principal, and returns those that it changed. */
  revoke(idOrPrincipal: string): Effect.Effect<ReadonlyArray<ApiToken>, StoreError>
  /** Voids the access tokens that an issuer has given this principal until now. */
  revokeUser(principal: string): Effect.Effect<void, StoreError>
  /** @internal */
  userRevokedAt(principal: string): Effect.Effect<number | undefined, StoreError>
  /** @internal Oldest first. */
  readonly revokedUsers: Effect.Effect<ReadonlyArray<RevokedUser>, StoreError>
  /** @internal The principals that the store has a call, a session, a pause or spend of. */
  readonly seen: Effect.Effect<ReadonlyArray<string>, StoreError>
}

export class ApiTokens extends Context.Tag("signalbox/ApiTokens")<ApiTokens, Service>() {}

/** A secret is 256 random bits, so a salt or a slow hash would add nothing. */
const hashOf = (secret: string): string => hash("sha256", secret)

const tokens = Rows.of("api_tokens", {
  id: text,
  principal: text,
  roles: json(Schema.Array(Schema.Literal(...roles))),
  createdAt: number,
  expiresAt: numberOrNull,
  lastUsedAt: numberOrNull,
  revokedAt: numberOrNull
})
const revocations = Rows.of("revoked_users", { principal: text, revokedAt: number })
const principals = Rows.of("history, sessions, pauses or spend", { principal: text })

const make = Effect.map(Database, ({ sql, read, write }) => {
  const columns = sql.literal("id, principal, roles, created_at, expires_at, last_used_at, revoked_at")
  const writeNow = <A, E>(statement: (now: number) => Effect.Effect<A, E>) =>
    Effect.flatMap(Clock.currentTimeMillis, (now) => write(null, statement(now)))

  return ApiTokens.of({
    create: ({ principal, roles = [], expiresAt = null }) =>
      writeNow((createdAt) => {
        const secret = `sbx_${randomBytes(32).toString("base64url")}`
        const id = randomBytes(6).toString("hex")
        const token = { id, principal, roles, expiresAt, createdAt, lastUsedAt: null, revokedAt: null }
        const row = { ...token, roles: JSON.stringify(token.roles), hash: hashOf(secret) }
        return Effect.as(sql`INSERT INTO api_tokens ${sql.insert(row)}`, { ...token, secret: Redacted.make(secret) })
      }),
    list: read(tokens(sql`SELECT ${columns} FROM api_tokens ORDER BY created_at, id`)),
    find: (secret) =>
      Effect.map(read(tokens(sql`SELECT ${columns} FROM api_tokens WHERE hash = ${hashOf(secret)}`)), ([row]) => row),
    markUsed: (id) =>
      Effect.asVoid(writeNow((now) => sql`UPDATE api_tokens SET last_used_at = ${now} WHERE id = ${id}`)),
    revoke: (which) =>
      writeNow((now) =>
        tokens(sql`
          UPDATE api_tokens SET revoked_at = ${now}
          WHERE revoked_at IS NULL AND (id = ${which} OR principal = ${which}) RETURNING ${columns}`)
      ),
    revokeUser: (principal) =>
      Effect.asVoid(
        writeNow(
          (now) => sql`
            INSERT INTO revoked_users (principal, revoked_at) VALUES (${principal}, ${now})
            ON CONFLICT (principal) DO UPDATE SET revoked_at = excluded.revoked_at`
        )
      ),
    userRevokedAt: (principal) =>
      Effect.map(
        read(revocations(sql`SELECT principal, revoked_at FROM revoked_users WHERE principal = ${principal}`)),
        ([row]) => row?.revokedAt
      ),
    revokedUsers: read(
      revocations(sql`SELECT principal, revoked_at FROM revoked_users ORDER BY revoked_at, principal`)
    ),
    seen: Effect.map(
      read(
        principals(sql`
        SELECT principal FROM history UNION SELECT principal FROM sessions
        UNION SELECT principal FROM pauses UNION SELECT principal FROM spend`)
      ),
      (rows) => rows.map(({ principal }) => principal)
    )
  })
})

/**
 * API tokens in the store, where every process finds them.
 *
 * @example
 * import { Effect, Layer } from "effect"
 * import { ApiTokens, Sqlite } from "signalbox/store"
 *
 * const issue = Effect.flatMap(ApiTokens.ApiTokens, (tokens) => tokens.create({ principal: "token:ci" })).pipe(
 *   Effect.provide(Layer.provide(ApiTokens.layer, Sqlite.layer({ file: "state.db" })))
 * )
 */
export const layer: Layer.Layer<ApiTokens, never, Store> = Layer.effect(ApiTokens, make)
