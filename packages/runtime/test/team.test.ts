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
import * as Either from "effect/Either"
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
import * as SignIn from "../src/team/authenticator.js"
import { checkExposure } from "../src/team/exposure.js"
import { openRoutes } from "../src/team/routes.js"
import { Counter, Histogram, maxSeries } from "../src/team/telemetry/Registry.js"
import { tracingOf } from "../src/team/telemetry/variables.js"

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
    const listening = Effect.flatMap(openRoutes, (routes) => NodeServer.listen({ port: 0, openRoutes: routes }))
    const { url } = yield* Effect.provide(listening, services)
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
    const services = yield* Layer.merge(SignIn.layer, ApiTokens.layer).pipe(
      Layer.provide(Store.layer),
      Layer.provide(settings({ auth: { tokens: true, oauth, roles } })),
      Layer.build
    )
    const { authenticate } = yield* Effect.provide(Authenticator, services)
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
      roles: ["admin"]
    })
    expect((yield* identify({ email: "ben@example.com", realm: { roles: ["leads"] } })).roles).toEqual(["approver"])
    expect(yield* identify({ email: "local", roles: ["admin"], realm: { roles: ["admin", "token:ci"] } })).toEqual({
      principal: "user:local",
      roles: []
    })
    expect((yield* Effect.flip(identify({ email: "ann@example.com", email_verified: false }))).reason).toBe("Invalid")
  })
)

describe("metrics", () => {
  it("count what is past the cap in one series", () => {
    const counter = new Counter("a_total", "A.")
    for (let index = 0; index < maxSeries + 5; index++) counter.add({ name: `"${index}\n\\` })
    counter.add({ name: '"0\n\\' })
    const lines = String(counter).trim().split("\n")
    expect(lines).toHaveLength(2 + maxSeries + 1)
    expect([lines[2], lines.at(-1)]).toEqual([String.raw`a_total{name="\"0\n\\"} 2`, 'a_total{overflow="true"} 5'])
  })

  it("add up a histogram's buckets", () => {
    const histogram = new Histogram("h", "H.", [1, 2])
    for (const value of [1, 3, 0.5]) histogram.observe({}, value)
    expect(String(histogram)).toContain(
      'h_bucket{le="1"} 2\nh_bucket{le="2"} 2\nh_bucket{le="+Inf"} 3\nh_sum 4.5\nh_count 3\n'
    )
  })
})

it.each<readonly [Record<string, string>, unknown]>([
  [
    { TRACES_EXPORTER: "otlp" },
    { url: "http://localhost:4318/v1/traces", protocol: "http/protobuf", serviceName: "signalbox" }
  ],
  [{ EXPORTER_OTLP_ENDPOINT: "https://a/b/" }, { url: "https://a/b/v1/traces" }],
  [{ EXPORTER_OTLP_ENDPOINT: "https://a", EXPORTER_OTLP_TRACES_ENDPOINT: "https://b/c" }, { url: "https://b/c" }],
  [
    { RESOURCE_ATTRIBUTES: "service.name=x, a = b%2Cc,odd,d=%" },
    { serviceName: "x", attributes: { a: "b,c", d: "%" } }
  ],
  [{ TRACES_SAMPLER: "traceidratio", TRACES_SAMPLER_ARG: "0.25" }, { sampler: { ratio: 0.25, followsParent: false } }],
  [{ TRACES_SAMPLER: "parentbased_always_off" }, { sampler: { ratio: 0, followsParent: true } }],
  [{ BSP_SCHEDULE_DELAY: "soon", EXPORTER_OTLP_PROTOCOL: "" }, { intervalMillis: 5000 }],
  [{ SDK_DISABLED: "TRUE" }, undefined],
  [{ TRACES_EXPORTER: "none" }, undefined],
  [{ TRACES_EXPORTER: "zipkin" }, expect.stringContaining("OTEL_TRACES_EXPORTER")],
  [{ EXPORTER_OTLP_ENDPOINT: "collector:4318" }, expect.stringContaining("OTEL_EXPORTER_OTLP_ENDPOINT")],
  [{ TRACES_SAMPLER: "traceidratio", TRACES_SAMPLER_ARG: "5" }, expect.stringContaining("OTEL_TRACES_SAMPLER")]
])("reads the OTEL_ variables %j", (variables, expected) => {
  const env = Object.fromEntries(Object.entries(variables).map(([name, value]) => [`OTEL_${name}`, value]))
  expect({ read: Either.merge(tracingOf(env)) }).toMatchObject({ read: expected })
})
