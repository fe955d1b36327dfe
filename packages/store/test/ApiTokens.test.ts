import { describe, expect, it } from "@effect/vitest"
import { isApiToken } from "@signalbox/core/Principals"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as TestClock from "effect/TestClock"
import * as ApiTokens from "../src/ApiTokens.js"
import { Database } from "../src/Database.js"
import { backends } from "./support/backends.js"

describe.each(backends)("ApiTokens on $name", ({ layer }) => {
  const services = Layer.provideMerge(ApiTokens.layer, layer)

  it.effect("finds a token by a secret that it does not keep", () =>
    Effect.gen(function* () {
      const tokens = yield* ApiTokens.ApiTokens
      const { secret, ...kept } = yield* tokens.create({ principal: "token:a", roles: ["viewer"], expiresAt: 2 ** 41 })
      expect(isApiToken(Redacted.value(secret))).toBe(true)
      expect(yield* tokens.find(Redacted.value(secret))).toEqual(kept)
      expect(yield* tokens.find(kept.id)).toBeUndefined()
      yield* TestClock.adjust(5)
      yield* tokens.markUsed(kept.id)
      expect(yield* tokens.list).toEqual([{ ...kept, lastUsedAt: 5 }])
      const { sql, read } = yield* Database
      expect(JSON.stringify(yield* read(sql`SELECT * FROM api_tokens`))).not.toContain(Redacted.value(secret).slice(4))
    }).pipe(Effect.provide(services))
  )

  it.effect("revokes by id or by principal, once", () =>
    Effect.gen(function* () {
      const tokens = yield* ApiTokens.ApiTokens
      const create = (principal: string) => tokens.create({ principal, roles: [], expiresAt: null })
      const [first, second, other] = yield* Effect.all([create("token:a"), create("token:a"), create("token:b")])
      expect(yield* tokens.revoke(first.id)).toMatchObject([{ id: first.id, revokedAt: 0 }])
      expect(yield* tokens.revoke("token:a")).toMatchObject([{ id: second.id }])
      expect((yield* tokens.list).filter(({ revokedAt }) => revokedAt === null)).toMatchObject([{ id: other.id }])
    }).pipe(Effect.provide(services))
  )

  it.effect("keeps the last time that a user was revoked", () =>
    Effect.gen(function* () {
      const tokens = yield* ApiTokens.ApiTokens
      yield* tokens.revokeUser("user:a")
      yield* TestClock.adjust(7)
      yield* tokens.revokeUser("user:a")
      expect([yield* tokens.userRevokedAt("user:a"), yield* tokens.userRevokedAt("user:b")]).toEqual([7, undefined])
      expect([yield* tokens.revokedUsers, yield* tokens.seen]).toEqual([[{ principal: "user:a", revokedAt: 7 }], []])
    }).pipe(Effect.provide(services))
  )
})
