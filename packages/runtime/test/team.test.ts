import { mkdtempSync, rmSync } from "node:fs"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { afterAll, describe, expect, it } from "@effect/vitest"
import { Authenticator } from "@signalbox/core/Authenticator"
import { StoreError } from "@signalbox/core/StoreError"
import * as NodeServer from "@signalbox/node/NodeServer"
import * as ApiTokens from "@signalbox/store/ApiTokens"
import { Database } from "@signalbox/store/Database"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import * as Redacted from "effect/Redacted"
import * as Jose from "jose"
import { vi } from "vitest"
import type { Input } from "../src/Config.js"
import { compose } from "../src/compose.js"
import * as Settings from "../src/Settings.js"
import * as Signalbox from "../src/Signalbox.js"
import * as Store from "../src/Store.js"
import { checkExposure, layerSignIn } from "../src/Team.js"

const home = mkdtempSync(join(tmpdir(), "signalbox-team-"))
afterAll(() => rmSync(home, { recursive: true, force: true }))
// The composed server reads these, and none of the developer's may count.
for (const name of Object.keys(process.env)) {
  if (/^(OTEL|OPENAI|GEMINI|GOOGLE|XAI|ANTHROPIC|OLLAMA)_/.test(name)) vi.stubEnv(name, undefined)
}
const settings = (config: Input) => Settings.layer(config, { home })
const quietly = Logger.withMinimumLogLevel(LogLevel.None)
const statusAt = (url: string | URL, init?: RequestInit) => Effect.promise(async () => (await fetch(url, init)).status)

describe("listening beyond loopback", () => {
  const oauth = { issuer: "https://id.example.com", resource: "https://example.com/mcp" }
  const isAllowed = (host: string, config: Input) =>
    quietly(Effect.provide(Effect.isSuccess(checkExposure(host)), settings(config)))

  it.effect.each(["0.0.0.0", "::", "", "127.0.0.1.example.com"])("on '%s' needs sign-in of either kind", (host) =>
    Effect.gen(function* () {
      expect(yield* isAllowed(host, {})).toBe(false)
      expect(yield* isAllowed(host, { auth: { tokens: true } })).toBe(true)
      expect(yield* isAllowed(host, { auth: { oauth } })).toBe(true)
    })
  )

  it.effect.each<readonly [NonNullable<Input["auth"]>, string]>([
    [{}, 'needs "tokens": true'],
    [{ tokens: false }, 'needs "tokens": true'],
    [{ oauth: { ...oauth, issuer: "http://id.example.com" } }, "must be an https:// URL"],
    [{ oauth: { ...oauth, scopes: ["a b"] } }, "must be one scope"],
    [{ tokens: true, roles: { admin: ["alice"] } }, "must be token:NAME"]
  ])("is not opened by %j", ([auth, words]) =>
    Effect.map(Effect.flip(isAllowed("0.0.0.0", { auth })), ({ message }) => expect(message).toContain(words))
  )
})

it.scopedLive("a program that serves Signalbox.layer gets the sign-in of its config", () =>
  Effect.gen(function* () {
    expect(yield* statusAt((yield* NodeServer.listen({ port: 0 })).url)).toBe(401)
  }).pipe(Effect.scoped, Effect.provide(Signalbox.layer({ auth: { tokens: true } }, { home })), quietly)
)

it.scopedLive("while the store fails, nobody is let in and the server is not ready", () =>
  Effect.gen(function* () {
    const config = settings({ auth: { tokens: true } })
    const store = yield* Layer.build(Layer.provide(Store.layer, config))
    const working = Context.get(store, Database)
    let isDown = false
    const read: typeof working.read = (statements) =>
      Effect.suspend(() => (isDown ? new StoreError({ message: "Down" }) : working.read(statements)))
    const services = yield* Layer.build(
      Layer.provideMerge(compose(Context.add(store, Database, { ...working, read })), config)
    )
    const { url } = yield* Effect.provide(NodeServer.listen({ port: 0 }), services)
    isDown = true
    expect(yield* statusAt(url, { headers: { authorization: `Bearer sbx_${"a".repeat(43)}` } })).toBe(503)
    expect([yield* statusAt(new URL("/readyz", url)), yield* statusAt(new URL("/healthz", url))]).toEqual([503, 200])
  }).pipe(quietly)
)

it.scopedLive("roles come from the token, the config and a claim", () =>
  Effect.gen(function* () {
    const { privateKey, publicKey } = yield* Effect.promise(() => Jose.generateKeyPair("ES256"))
    const keys = JSON.stringify({ keys: [yield* Effect.promise(() => Jose.exportJWK(publicKey))] })
    const listener = createServer((_, response) => response.end(keys))
    yield* Effect.async((resume) => void listener.listen(0, "127.0.0.1", () => resume(Effect.void)))
    yield* Effect.addFinalizer(() => Effect.sync(() => listener.close().closeAllConnections()))
    const issuer = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`
    const names = { principalClaim: "email", groupsClaim: "realm.roles" }
    const oauth = { issuer, jwksUri: issuer, resource: `${issuer}/mcp`, audience: "api", ...names }
    const roles = { viewer: ["token:ci"], approver: ["group:leads"], admin: ["user:ann@example.com"] }
    const services = yield* Layer.merge(layerSignIn, ApiTokens.layer).pipe(
      Layer.provide(Store.layer),
      Layer.provide(settings({ auth: { tokens: true, oauth, roles } })),
      Layer.build
    )
    const { authenticate } = Context.unsafeGet(services, Authenticator)
    const identify = (claims: Jose.JWTPayload) => {
      const token = new Jose.SignJWT({ iss: issuer, aud: "api", ...claims }).setProtectedHeader({ alg: "ES256" })
      return Effect.flatMap(
        Effect.promise(() => token.setExpirationTime("1h").sign(privateKey)),
        authenticate
      )
    }
    const tokens = yield* Effect.provide(ApiTokens.ApiTokens, services)
    const { secret } = yield* tokens.create({ principal: "token:ci", roles: ["approver"], expiresAt: null })

    expect(yield* authenticate(Redacted.value(secret))).toEqual({
      principal: "token:ci",
      roles: ["viewer", "approver"]
    })
    expect(yield* identify({ email: "ann@example.com" })).toEqual({
      principal: "user:ann@example.com",
      roles: ["admin"],
      claims: expect.objectContaining({ email: "ann@example.com", aud: "api" })
    })
    expect((yield* identify({ email: "ben@example.com", realm: { roles: ["leads"] } })).roles).toEqual(["approver"])
    expect(
      yield* identify({ email: "local", roles: ["admin"], realm: { roles: ["admin", "token:ci"] } })
    ).toMatchObject({
      principal: "user:local",
      roles: []
    })
    expect((yield* Effect.flip(identify({ email: "ann@example.com", email_verified: false }))).reason).toBe("Invalid")
  })
)
