/** The exchanges with an authorization server. This module is loaded when the first one is needed. */
import type { ClientError } from "@signalbox/core/ClientError"
import type { Grant } from "@signalbox/core/TokenStore"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as oauth from "oauth4webapi"
import { type Discovered, discover } from "./discovery.js"
import { checked, guardedFetch } from "./guardedFetch.js"
import { type Browser, type Options, unauthorized } from "./types.js"

export interface SignIn {
  readonly server: URL
  readonly metadataUrl: string | undefined
  /** Those that the server's challenge named. Without any, its metadata names them. */
  readonly challenged: ReadonlyArray<string>
  readonly previous: Grant | undefined
  readonly options: Options
}

type Registration = Grant["client"]
type Terms = Omit<Grant, "accessToken" | "renewAt">

const wordsOf = (error: unknown): string => {
  const isRefusal = error instanceof oauth.ResponseBodyError || error instanceof oauth.AuthorizationResponseError
  const text = isRefusal ? [error.error, error.error_description].filter(Boolean).join(": ") : (error as Error).message
  return text.slice(0, 300)
}

const step = <A>(run: () => Promise<A>): Effect.Effect<A, ClientError> =>
  Effect.tryPromise({ try: run, catch: (error) => unauthorized(`Cannot sign in: ${wordsOf(error)}`) })

/** `guardedFetch` decides where plain HTTP is allowed. */
const via = (server: URL) => ({ [oauth.customFetch]: guardedFetch(server), [oauth.allowInsecureRequests]: true })

/** oauth4webapi also escapes `-`, `_` and `.`, which servers that never unescape these credentials then refuse. */
const basic =
  (secret: string): oauth.ClientAuth =>
  (_, { client_id }, __, headers) =>
    headers.set("authorization", `Basic ${btoa(`${encodeURIComponent(client_id)}:${encodeURIComponent(secret)}`)}`)

const proofOf = ({ secret, authMethod }: Registration): oauth.ClientAuth => {
  if (secret === undefined || authMethod === "none") return oauth.None()
  return (authMethod === "client_secret_post" ? oauth.ClientSecretPost : basic)(Redacted.value(secret))
}

const firstSupported = (authority: oauth.AuthorizationServer, methods: ReadonlyArray<string>): string =>
  methods.find((method) => authority.token_endpoint_auth_methods_supported?.includes(method)) ?? (methods[0] as string)

const withSecret = ["client_secret_basic", "client_secret_post"]

const secretOf = (text: unknown) => (typeof text === "string" ? Redacted.make(text) : undefined)

const register = async (
  signIn: SignIn,
  { authority }: Discovered,
  redirectUri: string | undefined
): Promise<Registration> => {
  const { server, previous, options } = signIn
  const { clientId, clientSecret, clientMetadataUrl } = options
  if (clientId !== undefined) {
    const home = options.issuer ?? (previous?.client.id === clientId ? previous.issuer : authority.issuer)
    if (home !== authority.issuer)
      throw new Error(`the client id belongs to ${home}, but the server now uses ${authority.issuer}`)
    return { id: clientId, secret: secretOf(clientSecret), authMethod: firstSupported(authority, withSecret) }
  }
  if (clientMetadataUrl !== undefined && authority.client_id_metadata_document_supported === true) {
    return { id: clientMetadataUrl, authMethod: "none" }
  }
  if (redirectUri === undefined || authority.registration_endpoint === undefined) {
    throw new Error(`${authority.issuer} needs a client that is registered with it. Give its clientId.`)
  }
  if (previous?.issuer === authority.issuer && previous.client.redirectUri === redirectUri) return previous.client
  const authMethod = firstSupported(authority, ["none", ...withSecret])
  const metadata = {
    client_name: options.clientName ?? "Signalbox",
    application_type: /^https:/.test(redirectUri) ? "web" : "native",
    redirect_uris: [redirectUri],
    grant_types: ["authorization_code", "refresh_token"],
    response_types: ["code"],
    token_endpoint_auth_method: authMethod
  }
  const response = await oauth.dynamicClientRegistrationRequest(authority, metadata, via(server))
  // Read leniently: many servers answer 200, or leave out when the secret expires.
  const body = (await response.json().catch(() => undefined)) as Record<string, unknown> | undefined
  if (!response.ok || typeof body?.client_id !== "string") {
    const why = body?.error_description ?? body?.error ?? `HTTP status ${response.status}`
    throw new Error(
      `${authority.issuer} did not register us (${String(why)}). Give a clientId, or a token in the headers.`
    )
  }
  const method = String(body.token_endpoint_auth_method ?? authMethod)
  return { id: body.client_id, secret: secretOf(body.client_secret), authMethod: method, redirectUri }
}

/** Asks the token endpoint. An ID token is of no use to us, so it is not looked at. */
const requestTokens = async (server: URL, terms: Terms, type: string, parameters: Record<string, string>) => {
  const authority = { issuer: terms.issuer, token_endpoint: terms.tokenEndpoint }
  const client = { client_id: terms.client.id }
  const body = { ...parameters, resource: terms.resource }
  const response = await oauth.genericTokenEndpointRequest(
    authority,
    client,
    proofOf(terms.client),
    type,
    body,
    via(server)
  )
  const json: unknown = await response.json().catch(() => undefined)
  const plain = Response.json({ ...(json as object), id_token: undefined }, { status: response.status })
  const tokens = await oauth.processGenericTokenEndpointResponse(authority, client, plain)
  if (tokens.token_type !== "bearer") throw new Error(`tokens of type ${tokens.token_type} are not supported`)
  return tokens
}

const toGrant = (terms: Terms, tokens: oauth.TokenEndpointResponse): Effect.Effect<Grant> =>
  Effect.map(Clock.currentTimeMillis, (now) => {
    const lifetime = tokens.expires_in && tokens.expires_in * 1000
    return {
      ...terms,
      accessToken: Redacted.make(tokens.access_token),
      refreshToken: secretOf(tokens.refresh_token) ?? terms.refreshToken,
      renewAt: lifetime ? now + lifetime - Math.min(lifetime / 10, 60_000) : undefined
    }
  })

/** Sends the person to the authorization server, and returns the parameters that redeem their consent. */
const consent = Effect.fnUntraced(function* (server: URL, { authority }: Discovered, terms: Terms, browser: Browser) {
  const [state, verifier] = [oauth.generateRandomState(), oauth.generateRandomCodeVerifier()]
  const isOffline = terms.scopes.length > 0 && authority.scopes_supported?.includes("offline_access") === true
  const scope = [...new Set([...terms.scopes, ...(isOffline ? ["offline_access"] : [])])].join(" ")
  const url = yield* step(async () => {
    if (!authority.code_challenge_methods_supported?.includes("S256"))
      throw new Error(`${terms.issuer} does not offer PKCE`)
    const page = checked(authority.authorization_endpoint, server)
    const query = {
      response_type: "code",
      client_id: terms.client.id,
      redirect_uri: browser.redirectUri,
      resource: terms.resource,
      state,
      code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
      ...(scope !== "" && { scope }),
      // OpenID Connect grants offline access only with this.
      ...(isOffline && { prompt: "consent" })
    }
    for (const [name, value] of Object.entries(query)) page.searchParams.set(name, value)
    return page
  })
  const back = yield* browser.visit(url)
  const answer = yield* step(async () =>
    oauth.validateAuthResponse(authority, { client_id: terms.client.id }, back, state)
  )
  return { code: answer.get("code") ?? "", code_verifier: verifier, redirect_uri: browser.redirectUri }
})

export const signIn = (request: SignIn): Effect.Effect<Grant, ClientError> =>
  Effect.gen(function* () {
    const { server, metadataUrl, challenged, previous, options } = request
    const found = yield* step(async () => discover(checked(server, server), metadataUrl))
    const { issuer, token_endpoint: tokenEndpoint = "" } = found.authority
    const browser = options.grant === "client_credentials" || !options.browser ? undefined : yield* options.browser
    const client = yield* step(() => register(request, found, browser?.redirectUri))
    const held = previous?.issuer === issuer ? previous.scopes : []
    const scopes = [
      ...new Set([...held, ...(challenged.length > 0 ? challenged : found.scopes), ...(options.scopes ?? [])])
    ]
    const terms = { issuer, tokenEndpoint, resource: found.resource, client, scopes }
    const [type, parameters]: [string, Record<string, string>] =
      browser === undefined
        ? ["client_credentials", scopes.length > 0 ? { scope: scopes.join(" ") } : {}]
        : ["authorization_code", yield* consent(server, found, terms, browser)]
    return yield* toGrant(terms, yield* step(() => requestTokens(server, terms, type, parameters)))
  }).pipe(Effect.scoped)

const isRevoked = (error: unknown): boolean =>
  error instanceof oauth.ResponseBodyError &&
  ["invalid_grant", "invalid_client", "unauthorized_client"].includes(error.error)

/** `undefined` if the authorization server no longer honours the grant. */
export const refresh = (
  server: URL,
  grant: Grant,
  token: Redacted.Redacted
): Effect.Effect<Grant | undefined, ClientError> =>
  Effect.tryPromise({
    try: () =>
      requestTokens(server, grant, "refresh_token", { refresh_token: Redacted.value(token) }).catch((error) =>
        isRevoked(error) ? undefined : Promise.reject(error)
      ),
    catch: (error) => unauthorized(`Cannot renew the sign-in: ${wordsOf(error)}`)
  }).pipe(Effect.flatMap((tokens) => (tokens === undefined ? Effect.succeed(undefined) : toGrant(grant, tokens))))
