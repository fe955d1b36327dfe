/** Checks the JWT access tokens of an OAuth issuer. It loads only where one is configured. */
import { SignInError } from "@signalbox/core/Authenticator"
import * as Principals from "@signalbox/core/Principals"
import { checked, findKeyMetadata, guardedFetch } from "@signalbox/node/OAuthDiscovery"
import { objectOrEmpty } from "@signalbox/shared/Json"
import type * as ApiTokens from "@signalbox/store/ApiTokens"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Jose from "jose"
import { freshFor, invalid, remember, unavailable, type Verify } from "./internal/verify.js"
import type { OAuth } from "./Options.js"

const skewSeconds = 30

const algorithms = [
  ...["RS", "PS", "ES"].flatMap((kind) => [`${kind}256`, `${kind}384`, `${kind}512`]),
  "EdDSA",
  "Ed25519"
]

export const findKeys = async ({ issuer, jwksUri }: OAuth): Promise<ReturnType<typeof Jose.createRemoteJWKSet>> => {
  const base = new URL(jwksUri ?? issuer)
  const get = guardedFetch(base)
  const remote = (url: URL) => Jose.createRemoteJWKSet(url, { [Jose.customFetch]: get })
  if (jwksUri !== undefined) return remote(base)
  const metadata = await findKeyMetadata(get, base)
  if (metadata === undefined)
    throw new Error("it publishes no metadata with a jwks_uri. Check the issuer, or set jwksUri")
  if (metadata.issuer !== issuer)
    throw new Error(`it calls itself ${metadata.issuer}. Write exactly that as the issuer`)
  return remote(checked(metadata.jwks_uri, base))
}

/** What is wrong with the token, or nothing if the fault lies with the issuer's keys. */
const faultOf = (error: unknown, audience: string): string | undefined => {
  const { errors } = Jose
  if (error instanceof errors.JWTClaimValidationFailed) {
    if (error.claim === "aud") return `The token is not meant for this server. Its audience must be ${audience}.`
    return error.claim === "iss" ? "The token is from another issuer." : `The token lacks a valid ${error.claim} claim.`
  }
  const unsigned = [errors.JWSSignatureVerificationFailed, errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys]
  if ([...unsigned, errors.JOSEAlgNotAllowed].some((kind) => error instanceof kind)) {
    return "The token is not signed with a key of the issuer."
  }
  const malformed = [errors.JWSInvalid, errors.JWTInvalid, errors.JOSENotSupported]
  return malformed.some((kind) => error instanceof kind) ? "The token is not a signed JWT." : undefined
}

/** A name with dots is taken whole if the token has it, as with URLs, and otherwise as a path. */
const claimOf = (claims: Jose.JWTPayload, name: string): unknown =>
  claims[name] ?? name.split(".").reduce<unknown>((holder, key) => objectOrEmpty(holder)[key], claims)

const textsOf = (claim: unknown): ReadonlyArray<string> => [claim].flat().filter(Predicate.isString)

const checkClaims = Effect.fnUntraced(function* (claims: Jose.JWTPayload, config: OAuth) {
  const { principalClaim = "sub", groupsClaim = "groups", scopes = [] } = config
  const name = claimOf(claims, principalClaim)
  if (typeof name !== "string" || !/^[^\p{Cc}\p{Cs}]{1,255}$/u.test(name)) {
    return yield* invalid(`The token lacks a valid ${principalClaim} claim.`)
  }
  if (principalClaim === "email" && String(claims.email_verified) === "false") {
    return yield* invalid("The token's email address is not verified.")
  }
  if (claims.cnf !== undefined) return yield* invalid("The token is bound to a key. Only bearer tokens are accepted.")
  if (((claims.nbf ?? 0) - skewSeconds) * 1000 > (yield* Clock.currentTimeMillis)) {
    return yield* invalid("The token is not valid yet.")
  }
  const granted = textsOf(claims.scope ?? claims.scp).flatMap((text) => text.split(" "))
  if (!scopes.every((scope) => granted.includes(scope))) {
    const message = `The token needs these scopes: ${scopes.join(" ")}.`
    return yield* new SignInError({ reason: "InsufficientScope", message })
  }
  return {
    principal: Principals.ofUser(name),
    roles: [],
    claims,
    groups: textsOf(claimOf(claims, groupsClaim)),
    issuedAt: (claims.iat ?? 0) * 1000,
    expiresAt: (claims.exp ?? 0) * 1000
  }
})

/** Without `tokens`, no user's tokens can be revoked. */
export const verifyAccessTokens = Effect.fnUntraced(function* (
  config: OAuth,
  tokens: ApiTokens.Service | undefined
): Effect.fn.Return<Verify> {
  const { issuer, resource, audience = resource } = config
  let keys: Promise<Jose.JWTVerifyGetKey> | undefined
  const getKey: Jose.JWTVerifyGetKey = async (...token) => {
    keys ??= findKeys(config).catch((error) => {
      keys = undefined
      throw error
    })
    return (await keys)(...token)
  }
  // A checked signature is remembered, so the times are compared elsewhere: at each use, and by the program's clock.
  const options = { issuer, audience, algorithms, requiredClaims: ["exp"], clockTolerance: Number.MAX_SAFE_INTEGER }
  const signed = yield* remember("1 minute", (token) =>
    Effect.tryPromise({ try: () => Jose.jwtVerify(token, getKey, options), catch: (error) => error as Error }).pipe(
      Effect.catchAll((error) => {
        const fault = faultOf(error, audience)
        return fault
          ? invalid(fault)
          : unavailable({ message: `The keys of ${issuer} are out of reach: ${error.message}` })
      }),
      Effect.flatMap(({ payload }) => checkClaims(payload, config))
    )
  )
  if (tokens === undefined) return signed
  const revokedAt = yield* remember(freshFor, (principal) =>
    Effect.catchAll(tokens.userRevokedAt(principal), unavailable)
  )
  return (token) =>
    Effect.tap(signed(token), ({ principal, issuedAt }) =>
      Effect.flatMap(revokedAt(principal), (at) =>
        at !== undefined && issuedAt <= at ? invalid("The token was revoked.") : Effect.void
      )
    )
})
