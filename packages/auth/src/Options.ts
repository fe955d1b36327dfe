/** The options of sign-in, which are also the config's `auth`. */

import { optional } from "@signalbox/shared/Fields"
import { isLoopback } from "@signalbox/shared/Hosts"
import * as Schema from "effect/Schema"

const SafeUrl = Schema.String.pipe(
  Schema.filter((text) => {
    const url = URL.canParse(text) ? new URL(text) : undefined
    const isSafe = url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback(url.hostname))
    if (!isSafe) return "must be an https:// URL, or an http:// one on loopback"
    return !(text.includes("#") || url.username || url.password) || "cannot hold a fragment, a user or a password"
  })
)

const Scope = Schema.String.pipe(
  Schema.filter((scope) => /^[!#-[\]-~]+$/.test(scope) || "must be one scope, without spaces or quotes")
)

const OAuth = Schema.Struct({
  issuer: Schema.propertySignature(SafeUrl).annotations({
    description: "The authorization server, exactly as in its tokens' iss claim"
  }),
  resource: Schema.propertySignature(SafeUrl).annotations({
    description: "The URL that clients connect to, such as https://mcp.example.com/mcp"
  }),
  audience: optional(Schema.NonEmptyString, "What a token's aud claim must hold. Default: the resource"),
  jwksUri: optional(SafeUrl, "The issuer's keys. Default: the jwks_uri of its metadata"),
  scopes: optional(Schema.Array(Scope), "The scopes that every token must have"),
  principalClaim: optional(Schema.NonEmptyString, "The claim that names a user, as user:VALUE. Default: sub"),
  groupsClaim: optional(Schema.NonEmptyString, "The claim whose values `roles` knows as group:VALUE. Default: groups")
})

export type OAuth = typeof OAuth.Type

const Holders = Schema.Array(
  Schema.String.pipe(
    Schema.filter((holder) => /^(token|user|group):./.test(holder) || "must be token:NAME, user:NAME or group:NAME")
  )
)

const Roles = Schema.Struct({
  viewer: optional(Holders, "Who may see everybody's traffic"),
  approver: optional(Holders, "Who may see and decide other people's pauses"),
  admin: optional(Holders, "Who may do both, and decide their own pauses")
})

export const Auth = Schema.Struct({
  tokens: optional(Schema.Boolean, "Accept the API tokens made by `signalbox tokens create`"),
  oauth: optional(OAuth, "Accept the JWT access tokens of an OAuth or OpenID Connect issuer"),
  roles: optional(Roles, "For each role, who has it: token:NAME, user:NAME or group:NAME")
}).pipe(
  Schema.filter(({ tokens, oauth }) => tokens === true || oauth !== undefined || 'needs "tokens": true, or "oauth"')
)

export type Auth = typeof Auth.Type
