import { SigningKey } from "@signalbox/core/SigningKey"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { Database } from "./internal/Database.js"
import type { Store } from "./Store.js"

const make = Effect.map(Database, ({ sql, write }) => {
  let key: Redacted.Redacted<Uint8Array> | undefined
  const load = Effect.gen(function* () {
    const offered = crypto.getRandomValues(new Uint8Array(32))
    // The first process to offer a key wins, and the update only makes the others read it.
    const [stored] = yield* write(
      null,
      sql<{ value: Uint8Array }>`
        INSERT INTO secrets (name, value) VALUES ('signing key', ${offered})
        ON CONFLICT (name) DO UPDATE SET name = excluded.name RETURNING value`
    )
    key = Redacted.make(new Uint8Array(stored?.value ?? offered))
    return key
  })
  // Effect.cached would also remember a failure.
  return SigningKey.of({ bytes: Effect.suspend(() => (key === undefined ? load : Effect.succeed(key))) })
})

/** One key for all processes on the store, so that any of them can continue a call that another began. */
export const layer: Layer.Layer<SigningKey, never, Store> = Layer.effect(SigningKey, make)
