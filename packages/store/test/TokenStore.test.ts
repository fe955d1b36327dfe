import { describe, expect, it } from "@effect/vitest"
import type { StoreError } from "@signalbox/core/StoreError"
import { type Grant, layerMemory, TokenStore } from "@signalbox/core/TokenStore"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as SqlTokenStore from "../src/SqlTokenStore.js"
import { backends } from "./support/backends.js"

const server = "https://mcp.example/mcp"

const grantOf = (token: string): Grant => ({
  issuer: "https://login.example",
  tokenEndpoint: "https://login.example/token",
  resource: server,
  client: { id: "c", authMethod: "none" },
  scopes: ["read"],
  accessToken: Redacted.make(token)
})

const tokenAt = (url: string) =>
  Effect.map(
    Effect.flatMap(TokenStore, (store) => store.get(url)),
    (grant) => grant && Redacted.value(grant.accessToken)
  )

/** Reads, waits and writes, as a renewal does. Two that overlapped would lose a mark. */
const mark = Effect.gen(function* () {
  const store = yield* TokenStore
  const renewal = Effect.flatMap(tokenAt(server), (token) => Effect.delay(store.set(server, grantOf(`${token}+`)), 1))
  yield* store.exclusively(server, Effect.provideService(renewal, TokenStore, store))
})

const layers: ReadonlyArray<{ name: string; layer: Layer.Layer<TokenStore, StoreError> }> = [
  { name: "memory", layer: layerMemory },
  ...backends.map(({ name, layer }) => ({ name, layer: Layer.provide(SqlTokenStore.layer, layer) }))
]

describe.each(layers)("TokenStore on $name", ({ layer }) => {
  it.live("keeps the last grant of each server until it is removed", () =>
    Effect.gen(function* () {
      const store = yield* TokenStore
      yield* Effect.forEach(["old", "new"], (token) => store.set(server, grantOf(token)))
      expect([yield* tokenAt(server), yield* tokenAt(`${server}2`)]).toEqual(["new", undefined])
      expect(JSON.stringify(yield* store.get(server))).not.toContain("new")
      yield* store.remove(server)
      expect(yield* store.get(server)).toBeUndefined()
    }).pipe(Effect.provide(layer))
  )

  it.live("runs renewals one at a time, also after one has failed", () =>
    Effect.gen(function* () {
      const store = yield* TokenStore
      yield* store.set(server, grantOf("t"))
      expect(yield* Effect.flip(store.exclusively(server, Effect.fail("no")))).toBe("no")
      yield* Effect.replicateEffect(mark, 3, { concurrency: 3 })
      expect(yield* tokenAt(server)).toBe("t+++")
    }).pipe(Effect.provide(layer))
  )
})

describe.each(backends)("TokenStore shared through $name", ({ create }) => {
  it.scopedLive("runs the renewals of several processes one at a time", () =>
    Effect.gen(function* () {
      const inNewProcess = Effect.provide(Layer.provide(SqlTokenStore.layer, yield* create))
      yield* inNewProcess(Effect.flatMap(TokenStore, (store) => store.set(server, grantOf("t"))))
      yield* Effect.replicateEffect(inNewProcess(mark), 3, { concurrency: 3 })
      expect(yield* inNewProcess(tokenAt(server))).toBe("t+++")
    })
  )
})
