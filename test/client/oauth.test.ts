import { afterAll, expect, it } from "@effect/vitest"
import * as TokenStore from "@signalbox/core/TokenStore"
import { checked } from "@signalbox/node/internal/oauth/guardedFetch"
import * as OAuth from "@signalbox/node/OAuth"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as TestClock from "effect/TestClock"
import { sandbox } from "../support/index.js"
import { consent, protectedServer } from "./protected.js"

const box = sandbox()
afterAll(box.close)

const browser = Effect.succeed<OAuth.Browser>({
  redirectUri: "http://127.0.0.1:1/callback",
  visit: (page) => Effect.promise(async () => new URL(await consent(page.href)))
})

it.effect("renews a token shortly before it expires, and forgets a grant that was revoked", () =>
  Effect.gen(function* () {
    const { grants, provider, ...upstream } = yield* Effect.promise(() => protectedServer(box))
    const url = new URL(upstream.url)
    const auth = yield* OAuth.make({ browser })
    yield* auth.refused({ url, status: 401, header: undefined, token: undefined, attempt: 0, mayPrompt: true })
    const first = yield* auth.token(url)
    yield* TestClock.adjust("58 minutes")
    expect(yield* auth.token(url)).toBe(first)
    yield* TestClock.adjust("1 minute")
    const renewed = yield* Effect.replicateEffect(auth.token(url), 3, { concurrency: 3 })
    expect(new Set([first, ...renewed]).size).toBe(2)
    expect(grants).toEqual(["authorization_code", "refresh_token"])

    const store = yield* TokenStore.TokenStore
    const refreshToken = yield* Effect.fromNullable((yield* store.get(url.href))?.refreshToken)
    yield* Effect.promise(async () => (await provider.RefreshToken.find(Redacted.value(refreshToken)))?.destroy())
    yield* TestClock.adjust("1 hour")
    expect([yield* auth.token(url), yield* store.get(url.href)]).toEqual([undefined, undefined])
  }).pipe(Effect.provide(TokenStore.layerMemory))
)

// These only compare URLs. Nothing is contacted.
it.each([
  ["https://login.example/a", "https://mcp.example", true],
  ["http://localhost:9/a", "http://127.0.0.1:8", true],
  ["https://192.0.2.1/a", "https://192.0.2.1", true],
  ["http://login.example/a", "https://mcp.example", false],
  ["http://127.0.0.1:9/a", "https://mcp.example", false],
  ["https://[::1]/a", "https://mcp.example", false],
  ["https://app.localhost/a", "https://mcp.example", false],
  ["http://app.localhost/a", "http://127.0.0.1:8", false],
  ["https://192.0.2.1/a", "https://mcp.example", false],
  ["file:///a", "http://127.0.0.1:8", false]
])("lets a sign-in go to %s from %s: %s", (target, server, isAllowed) => {
  const check = () => checked(target, new URL(server)).href
  if (isAllowed) expect(check()).toBe(target)
  else expect(check).toThrow(/neither HTTPS|may not send us/)
})
