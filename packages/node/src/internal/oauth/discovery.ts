/** Finds a server's authorization server (RFC 9728), and that one's endpoints (RFC 8414, OpenID Connect). */
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type { AuthorizationServer } from "oauth4webapi"
import { type Fetch, guardedFetch } from "./guardedFetch.js"

export interface Discovered {
  readonly authority: AuthorizationServer
  readonly resource: string
  readonly scopes: ReadonlyArray<string>
}

const Texts = Schema.optional(Schema.Array(Schema.String))

const ResourceMetadata = Schema.Struct({
  resource: Schema.String,
  authorization_servers: Schema.NonEmptyArray(Schema.String),
  scopes_supported: Texts
})

const AuthorityMetadata = Schema.Struct({
  issuer: Schema.String,
  token_endpoint: Schema.String,
  scopes_supported: Texts,
  code_challenge_methods_supported: Texts,
  token_endpoint_auth_methods_supported: Texts
})

const KeyMetadata = Schema.Struct({ issuer: Schema.String, jwks_uri: Schema.String })

const pathOf = ({ pathname }: URL): string => pathname.replace(/\/$/, "")

const firstDocument = async <A, I>(get: Fetch, urls: ReadonlyArray<string>, schema: Schema.Schema<A, I>) => {
  for (const url of new Set(urls)) {
    const response = await get(url, { headers: { accept: "application/json" } })
    const body: unknown = await response.json().catch(() => undefined)
    const document = Schema.decodeUnknownOption(schema)(body, { onExcessProperty: "preserve" })
    if (response.ok && Option.isSome(document)) return document.value
  }
  return undefined
}

const metadataUrlsOf = (issuer: URL): ReadonlyArray<string> => [
  `${issuer.origin}/.well-known/oauth-authorization-server${pathOf(issuer)}`,
  `${issuer.origin}/.well-known/openid-configuration${pathOf(issuer)}`,
  `${issuer.origin}${pathOf(issuer)}/.well-known/openid-configuration`
]

const findAuthority = async (get: Fetch, issuer: URL) =>
  (await firstDocument(get, metadataUrlsOf(issuer), AuthorityMetadata)) as AuthorizationServer | undefined

/** For whoever only checks tokens. An issuer of workload tokens, such as Kubernetes, has no endpoint to get one at. */
export const findKeyMetadata = (get: Fetch, issuer: URL): Promise<typeof KeyMetadata.Type | undefined> =>
  firstDocument(get, metadataUrlsOf(issuer), KeyMetadata)

const covers = (resource: string, server: URL): boolean => {
  const url = URL.canParse(resource) ? new URL(resource) : undefined
  return url?.origin === server.origin && `${pathOf(server)}/`.startsWith(`${pathOf(url)}/`)
}

/** In revision 2025-03-26 a server was its own authorization server, at fixed paths if it published none. */
const onOwnOrigin = async (get: Fetch, server: URL): Promise<Discovered> => {
  const { origin } = server
  const authority = (await findAuthority(get, new URL(origin))) ?? {
    issuer: origin,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
    code_challenge_methods_supported: ["S256"]
  }
  if (!covers(origin, new URL(authority.issuer))) throw new Error("its metadata names an issuer on another origin")
  return { authority, resource: origin + pathOf(server), scopes: [] }
}

export const discover = async (server: URL, metadataUrl: string | undefined): Promise<Discovered> => {
  const get = guardedFetch(server)
  const wellKnown = `${server.origin}/.well-known/oauth-protected-resource`
  const urls = metadataUrl === undefined ? [wellKnown + pathOf(server), wellKnown] : [metadataUrl]
  const metadata = await firstDocument(get, urls, ResourceMetadata)
  if (metadata === undefined) {
    if (metadataUrl !== undefined) throw new Error("the resource metadata that it names is missing or invalid")
    return onOwnOrigin(get, server)
  }
  const {
    resource,
    authorization_servers: [issuer],
    scopes_supported: scopes = []
  } = metadata
  if (!covers(resource, server)) throw new Error(`its metadata is that of another server, ${resource}`)
  const authority = await findAuthority(get, new URL(issuer))
  if (authority === undefined) throw new Error(`its authorization server ${issuer} publishes no metadata`)
  // The two spellings of an empty path lead to the same document.
  if (new URL(authority.issuer).href !== new URL(issuer).href) {
    throw new Error(`the metadata of ${issuer} is that of another issuer, ${authority.issuer}`)
  }
  return { authority, resource, scopes }
}

const item = /([\w!#$%&'*+.^`|~-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g

/** The parameters of the Bearer challenge in a `WWW-Authenticate` header, which may hold other challenges too. */
export const bearerParameters = (header: string | undefined): ReadonlyMap<string, string> => {
  const parameters = new Map<string, string>()
  let scheme = ""
  for (const [, name = "", quoted, bare] of (header ?? "").matchAll(item)) {
    const value = quoted?.replace(/\\(.)/g, "$1") ?? bare
    if (value === undefined) scheme = name.toLowerCase()
    else if (scheme === "bearer") parameters.set(name.toLowerCase(), value)
  }
  return parameters
}
