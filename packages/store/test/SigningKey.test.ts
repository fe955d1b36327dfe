import { describe, expect, it } from "@effect/vitest"
import { layerMemory, SigningKey } from "@signalbox/core/SigningKey"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as SqlSigningKey from "../src/SqlSigningKey.js"
import { backends } from "./support/backends.js"

const bytes = Effect.flatMap(SigningKey, (key) => Effect.map(key.bytes, Redacted.value))

const layers: ReadonlyArray<{ name: string; layer: Layer.Layer<SigningKey, StoreError> }> = [
  { name: "memory", layer: layerMemory },
  ...backends.map(({ name, layer }) => ({ name, layer: Layer.provide(SqlSigningKey.layer, layer) }))
]

describe.each(layers)("SigningKey on $name", ({ layer }) => {
  it.effect("is 32 bytes that stay the same, and differ from another store's", () =>
    Effect.gen(function* () {
      const [first, again] = yield* Effect.provide(Effect.all([bytes, bytes]), layer)
      expect(first).toHaveLength(32)
      expect(again).toEqual(first)
      expect(yield* Effect.provide(bytes, layer)).not.toEqual(first)
    })
  )
})

describe.each(backends)("SigningKey shared through $name", ({ create }) => {
  it.scoped("is the same for processes that start together", () =>
    Effect.gen(function* () {
      const inNewProcess = Effect.provide(bytes, Layer.provide(SqlSigningKey.layer, yield* create))
      const keys = yield* Effect.replicateEffect(inNewProcess, 4, { concurrency: 4 })
      expect(new Set(keys.map(String)).size).toBe(1)
    })
  )
})
