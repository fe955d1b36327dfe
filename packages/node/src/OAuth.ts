/** Signing in to a server as the MCP specification describes. Give the result of `make` to a transport as `auth`. */
import type { ClientError } from "@signalbox/core/ClientError"
import type { StoreError } from "@signalbox/core/StoreError"
import { type Grant, TokenStore } from "@signalbox/core/TokenStore"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { type Authorizer, type Challenge, refusal } from "./internal/client/remote.js"
import { bearerParameters } from "./internal/oauth/discovery.js"
import { type Options, unauthorized, words } from "./internal/oauth/types.js"

export { type LoopbackOptions, loopback } from "./internal/oauth/loopback.js"
export type { Browser, Options } from "./internal/oauth/types.js"

/** How soon a sign-in or sign-out in another process is noticed, where no refusal prompts a look. */
const rereadMillis = 5000
/** A request may need a renewal, then a sign-in. If it is still refused, more would not help. */
const maxAttempts = 2

const flow = Effect.promise(() => import("./internal/oauth/flow.js"))

const tokenOf = (grant: Grant | undefined): string | undefined => grant && Redacted.value(grant.accessToken)

const explained = <A>(effect: Effect.Effect<A, ClientError | StoreError>): Effect.Effect<A, ClientError> =>
  Effect.catchTag(effect, "StoreError", ({ message }) => unauthorized(`Cannot keep the sign-in: ${message}`))

/**
 * Signs in when a server asks for it, keeps the tokens in the TokenStore, and renews them.
 *
 * @example
 * import { Effect } from "effect"
 * import { Client } from "signalbox/core"
 * import { NodeClient, OAuth } from "signalbox/node"
 *
 * const client = Effect.gen(function* () {
 *   const auth = yield* OAuth.make({ grant: "client_credentials", clientId: "ci", clientSecret: process.env.SECRET })
 *   return yield* Client.connect(NodeClient.http({ url: "https://mcp.example.com/mcp", auth }))
 * })
 */
export const make = (options: Options = {}): Effect.Effect<Authorizer, never, TokenStore> =>
  Effect.map(TokenStore, (store) => {
    const seen = new Map<string, { readonly grant: Grant | undefined; readonly at: number }>()
    const turn = Effect.unsafeMakeSemaphore(1)

    const remember = (url: URL, grant: Grant | undefined) =>
      Effect.map(Clock.currentTimeMillis, (at) => seen.set(url.href, { grant, at }).get(url.href)?.grant)
    const load = (url: URL) => Effect.flatMap(store.get(url.href), (grant) => remember(url, grant))
    const save = (url: URL, grant: Grant | undefined) =>
      Effect.zipRight(grant === undefined ? store.remove(url.href) : store.set(url.href, grant), remember(url, grant))

    /** Not to be interrupted: the old refresh token is spent as soon as the request leaves. */
    const renew = (url: URL, stale: Grant) =>
      Effect.gen(function* () {
        const current = yield* load(url)
        if (current?.refreshToken === undefined || tokenOf(current) !== tokenOf(stale)) return current
        return yield* save(url, yield* (yield* flow).refresh(url, current, current.refreshToken))
      }).pipe(Effect.uninterruptible, (renewal) => store.exclusively(url.href, renewal))

    const token = Effect.fnUntraced(function* (url: URL) {
      const now = yield* Clock.currentTimeMillis
      const last = seen.get(url.href)
      // A store or an authorization server that is down must not stop a request that may succeed without it.
      const grant =
        last && now - last.at < rereadMillis
          ? last.grant
          : yield* Effect.orElse(load(url), () => remember(url, last?.grant))
      if (grant?.refreshToken === undefined || now < (grant.renewAt ?? Number.POSITIVE_INFINITY)) return tokenOf(grant)
      return tokenOf(yield* Effect.orElse(renew(url, grant), () => remember(url, { ...grant, renewAt: undefined })))
    })

    const refused = Effect.fnUntraced(function* ({ url, status, header, token, attempt, mayPrompt }: Challenge) {
      const parameters = bearerParameters(header)
      const challenged = words(parameters.get("scope"))
      const wantsScope = parameters.get("error") === "insufficient_scope"
      if ((status === 403 && !wantsScope) || attempt >= maxAttempts)
        return yield* refusal(status, "it refuses our sign-in")
      const previous = yield* load(url)
      if (previous !== undefined && tokenOf(previous) !== token) return
      if (!wantsScope && attempt === 0 && previous?.refreshToken && (yield* renew(url, previous))) return
      const canSignIn = options.grant === "client_credentials" || (options.browser !== undefined && mayPrompt)
      if (!canSignIn) {
        const scopes = wantsScope ? [...new Set([...(previous?.scopes ?? []), ...challenged])] : []
        const need = wantsScope ? "It needs a sign-in with more scopes." : "It needs a sign-in."
        return yield* unauthorized(`${need} ${options.advice?.(scopes) ?? ""}`.trim())
      }
      const metadataUrl = parameters.get("resource_metadata")
      yield* save(url, yield* (yield* flow).signIn({ server: url, metadataUrl, challenged, previous, options }))
    })

    return { token, refused: (challenge) => explained(turn.withPermits(1)(refused(challenge))) }
  })
