import { hash } from "node:crypto"
import { Grant, TokenStore } from "@signalbox/core/TokenStore"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { Database } from "./Database.js"
import * as Rows from "./internal/Rows.js"
import { number } from "./internal/Rows.js"
import type { Store } from "./Store.js"

/** Longer than a renewal may take. Only a process that died holds a lock this long. */
const lockMillis = 30_000

const Body = Schema.parseJson(Grant)
const locks = Rows.of("grants", { lockedUntil: number })

const keyOf = (server: string): string => hash("sha256", server)

const make = Effect.map(Database, ({ sql, read, write }) => {
  const tryLock = Effect.fnUntraced(function* (key: string) {
    const now = yield* Clock.currentTimeMillis
    const [row] = yield* locks(sql`SELECT locked_until FROM grants WHERE server = ${key}`)
    if (row !== undefined && row.lockedUntil > now) return false
    yield* sql`UPDATE grants SET locked_until = ${now + lockMillis} WHERE server = ${key}`
    return true
  })

  const whenLocked = <A, E>(key: string, work: Effect.Effect<A, E>) => {
    const unlock = Effect.ignoreLogged(write(null, sql`UPDATE grants SET locked_until = 0 WHERE server = ${key}`))
    return Effect.acquireUseRelease(
      write(`grant:${key}`, tryLock(key)),
      (isOurs) => Effect.when(work, () => isOurs),
      (isOurs) => (isOurs ? unlock : Effect.void)
    )
  }

  return TokenStore.of({
    get: (server) =>
      Effect.map(read(sql`SELECT body FROM grants WHERE server = ${keyOf(server)}`), ([row]) =>
        // A damaged grant is no grant: signing in again replaces it.
        Option.getOrUndefined(Schema.decodeUnknownOption(Body)(row?.body))
      ),
    set: (server, grant) =>
      Effect.asVoid(
        write(
          null,
          sql`INSERT INTO grants (server, body) VALUES (${keyOf(server)}, ${Schema.encodeSync(Body)(grant)})
              ON CONFLICT (server) DO UPDATE SET body = excluded.body`
        )
      ),
    remove: (server) => Effect.asVoid(write(null, sql`DELETE FROM grants WHERE server = ${keyOf(server)}`)),
    exclusively: Effect.fnUntraced(function* (server, renewal) {
      for (;;) {
        const outcome = yield* whenLocked(keyOf(server), renewal)
        if (Option.isSome(outcome)) return outcome.value
        yield* Effect.sleep("50 millis")
      }
    })
  })
})

/**
 * One sign-in serves all processes on the store. Tokens are kept as they are, so guard the store like a key.
 *
 * @example
 * import { Layer } from "effect"
 * import { SqlTokenStore, Sqlite } from "signalbox/store"
 *
 * const signIns = Layer.provide(SqlTokenStore.layer, Sqlite.layer({ file: "state.db" }))
 */
export const layer: Layer.Layer<TokenStore, never, Store> = Layer.effect(TokenStore, make)
