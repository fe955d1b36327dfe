/** The keys of an `mcpServers` entry that say how to sign in to it. */
import type { SignIn } from "@signalbox/gateway/Upstream"
import * as Schema from "effect/Schema"
import { optional } from "../config/Fields.js"

const Scopes = Schema.Union(Schema.String, Schema.Array(Schema.String))

const OAuth = Schema.Struct({
  enabled: optional(Schema.Boolean, "false never uses a sign-in for this server"),
  clientId: optional(Schema.NonEmptyString, "A client that is registered already. Default: one is registered"),
  clientSecret: optional(Schema.NonEmptyString, "Its secret"),
  issuer: optional(Schema.NonEmptyString, "The authorization server that clientId belongs to. No other is given it"),
  clientMetadataUrl: optional(Schema.NonEmptyString, "The URL of your Client ID Metadata Document"),
  callbackPort: optional(
    Schema.Int.pipe(Schema.between(1, 65_535)),
    "The browser returns to http://127.0.0.1:PORT/callback. Default: any free port"
  ),
  scopes: optional(Scopes, "Scopes to ask for beside those that the server names"),
  grant: optional(
    Schema.Literal("authorization_code", "client_credentials"),
    "client_credentials signs in with clientId and clientSecret alone, and needs no signalbox login"
  )
})

export const signIn = {
  oauth: optional(
    Schema.Union(OAuth, Schema.Literal(false)),
    "How to sign in with OAuth. Most servers need nothing here"
  ),
  scopes: optional(Scopes, "Another name for oauth.scopes")
}

type Given = Schema.Struct.Type<typeof signIn>

export const scopesOf = (...lists: ReadonlyArray<typeof Scopes.Type | undefined>): ReadonlyArray<string> =>
  lists.flat().flatMap((scopes) => scopes?.match(/\S+/g) ?? [])

/** Nothing where OAuth is switched off, or the headers carry credentials of their own. */
export const signInOf = (name: string, { oauth = {}, scopes }: Given, headers: object): SignIn | undefined => {
  if (oauth === false || oauth.enabled === false) return undefined
  if (Object.keys(headers).some((header) => header.toLowerCase() === "authorization")) return undefined
  const { enabled: _, callbackPort: __, ...options } = oauth
  const command = `signalbox login ${/^[\w.-]+$/.test(name) ? name : JSON.stringify(name)}`
  return { ...options, scopes: scopesOf(oauth.scopes, scopes), command }
}
