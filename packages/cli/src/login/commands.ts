import * as Args from "@effect/cli/Args"
import * as Command from "@effect/cli/Command"
import * as Client from "@signalbox/core/Client"
import * as TokenStore from "@signalbox/core/TokenStore"
import type { Remote } from "@signalbox/gateway/Upstream"
import * as NodeClient from "@signalbox/node/NodeClient"
import * as OAuth from "@signalbox/node/OAuth"
import { signInUrl } from "@signalbox/node/OAuthDiscovery"
import { type Entry, isServerUrl, scopesOf } from "@signalbox/runtime/config/Entry"
import { CommandError, UsageError } from "@signalbox/runtime/Failure"
import { Settings, type Source } from "@signalbox/runtime/Settings"
import * as Store from "@signalbox/runtime/Store"
import { toUpstream } from "@signalbox/runtime/Upstreams"
import { didYouMean } from "@signalbox/shared/Suggest"
import * as SqlTokenStore from "@signalbox/store/SqlTokenStore"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Flags from "../Flags.js"
import * as Output from "../Output.js"
import { person } from "./person.js"

const patience = "10 minutes"

const server = Args.text({ name: "SERVER" }).pipe(Args.withDescription("A name in mcpServers, or a URL"))

const find = Effect.fnUntraced(function* (given: string) {
  const settings = yield* Settings
  const entries = new Map(Object.entries((yield* settings.current).mcpServers ?? {}))
  const entry: Entry | undefined = entries.get(given) ?? (isServerUrl(given) ? { url: given } : undefined)
  if (entry === undefined) {
    const hint = didYouMean(given, [...entries.keys()]) || " Give a name from there, or a URL."
    return yield* new UsageError({ message: `mcpServers has no server '${given}'.${hint}` })
  }
  const name = entries.has(given) ? given : new URL(given).host
  const { target } = yield* toUpstream(name, entry, { directory: settings.directory, env: process.env })
  if ("url" in target) return { name, entry, remote: target, url: signInUrl(target.url) }
  return yield* new UsageError({ message: `'${name}' is a program. Only a server with a URL has a sign-in.` })
})

/** Signs in afresh and tries the token, apart from the store, so that a failure leaves the last sign-in as it was. */
const obtain = Effect.fnUntraced(function* (name: string, remote: Remote, options: OAuth.Options) {
  const fresh = yield* TokenStore.TokenStore
  const url = signInUrl(remote.url)
  const auth = yield* OAuth.make(options)
  const transport = (remote.sse ? NodeClient.sse : NodeClient.url)({ ...remote, auth })
  const connect = Effect.scoped(Client.connect(transport, { name: `Server '${name}'`, connectTimeout: "1 day" }))
  yield* connect
  if ((yield* fresh.get(url.href)) === undefined) {
    // Some servers let anybody connect, and ask for a token only later.
    yield* auth
      .refused({ url, status: 401, header: undefined, token: undefined, attempt: 0, mayPrompt: true })
      .pipe(
        Effect.mapError(
          ({ message }) =>
            new CommandError({ message: `'${name}' did not ask for a sign-in, and may need none. ${message}` })
        )
      )
    yield* connect
  }
  return yield* Effect.fromNullable(yield* fresh.get(url.href)).pipe(
    Effect.orElseFail(() => new CommandError({ message: `'${name}' revoked the sign-in at once.` }))
  )
}, Effect.provide(TokenStore.layerMemory))

const withStore =
  (source: Source) =>
  <A, E, R>(effect: Effect.Effect<A, E, R>) =>
    Flags.withSettings(source)(Effect.provide(effect, Layer.provide(SqlTokenStore.layer, Store.layer)))

const scope = Flags.text("scope", "SCOPES", "Further scopes to ask for, separated by spaces")
const noBrowser = Flags.toggle("no-browser", "Only print the address to sign in at")

export const login = Command.make("login", { ...Flags.source, scope, noBrowser, server }, (flags) =>
  Effect.gen(function* () {
    const { name, entry, remote, url } = yield* find(flags.server)
    if (remote.oauth === undefined) {
      return yield* new UsageError({
        message: `'${name}' has an Authorization header or has "oauth" switched off, so it would not use a sign-in.`
      })
    }
    const store = yield* TokenStore.TokenStore
    const previous = yield* store.get(url.href)
    const { clientId, issuer } = remote.oauth
    const grant = yield* obtain(name, remote, {
      ...remote.oauth,
      issuer: issuer ?? (previous?.client.id === clientId ? previous?.issuer : undefined),
      scopes: scopesOf(remote.oauth.scopes, flags.scope),
      browser: person(entry.oauth ? entry.oauth.callbackPort : undefined, !flags.noBrowser && process.stderr.isTTY)
    }).pipe(
      Effect.timeoutFail({
        duration: patience,
        onTimeout: () => new CommandError({ message: `The sign-in was not finished within ${patience}.` })
      })
    )
    yield* store.exclusively(url.href, store.set(url.href, grant))
    yield* Output.print(`Signed in to ${name}.`)
  }).pipe(withStore(flags))
).pipe(Command.withDescription("Sign in to a server that uses OAuth"))

export const logout = Command.make("logout", { ...Flags.source, server }, (flags) =>
  Effect.gen(function* () {
    const { name, url } = yield* find(flags.server)
    const store = yield* TokenStore.TokenStore
    const had = yield* store.get(url.href)
    yield* store.exclusively(url.href, store.remove(url.href))
    yield* Output.print(had === undefined ? `Not signed in to ${name}.` : `Signed out of ${name}.`)
  }).pipe(withStore(flags))
).pipe(Command.withDescription("Forget the sign-in to a server"))
