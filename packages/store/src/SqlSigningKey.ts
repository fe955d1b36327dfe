import { SigningKey } from "@signalbox/core/SigningKey"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import * as Schema from "effect/Schema"
import { Database } from "./Database.js"
import * as Rows from "./internal/Rows.js"
import * as Patience from "./Patience.js"
import type { Store } from "./Store.js"

const secrets = Rows.of("secrets", { value: Schema.Uint8ArrayFromSelf })

const make = Effect.map(Database, ({ sql, read, write }) => {
  const offered = crypto.getRandomValues(new Uint8Array(32))
  let key: Redacted.Redacted<Uint8Array> | undefined
  const load = Effect.gen(function* () {
    const find = secrets(sql`SELECT value FROM secrets WHERE name = 'signing key'`)
    // The first process to offer a key wins.
    const offer = sql`INSERT INTO secrets (name, value) VALUES ('signing key', ${offered}) ON CONFLICT DO NOTHING`
    const stored = (yield* read(find))[0] ?? (yield* write(null, Effect.zipRight(offer, find)))[0]
    key = Redacted.make(new Uint8Array(stored?.value ?? offered))
    return key
  })
  // Until a key can be stored, this process continues its own calls with the one that it will offer.
  const loadOrOwn = Effect.catchIf(
    Patience.within(1000, load),
    (error) => error.reason !== "Unreachable",
    () => Effect.succeed(Redacted.make(offered))
  )
  // Effect.cached would also remember a failure.
  return SigningKey.of({ bytes: Effect.suspend(() => (key === undefined ? loadOrOwn : Effect.succeed(key))) })
})

/**
 * One key for all processes on the store, so that any of them can continue a call that another began.
 *
 * @example
 * import { Layer } from "effect"
 * import { SqlSigningKey, Sqlite } from "signalbox/store"
 *
 * const key = Layer.provide(SqlSigningKey.layer, Sqlite.layer({ file: "state.db" }))
 */
export const layer: Layer.Layer<SigningKey, never, Store> = Layer.effect(SigningKey, make)
