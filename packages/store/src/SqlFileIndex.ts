/** The file index in the store. */

import type { StoreError } from "@signalbox/core/StoreError"
import { ContextError } from "@signalbox/models/Errors"
import { type Entry, FileIndex } from "@signalbox/models/FileIndex"
import * as IndexCache from "@signalbox/models/IndexCache"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { Database } from "./Database.js"
import * as Rows from "./internal/Rows.js"
import { number, text, textOrNull } from "./internal/Rows.js"
import * as Sweep from "./internal/Sweep.js"

/** Entries of files that are gone must not pile up. One that is still in use is simply made again. */
const KEPT = Duration.days(30)
const SWEPT_AT_ONCE = 200

const profiles = Rows.of("file_profiles", {
  path: text,
  stamp: text,
  tokens: number,
  withheld: textOrNull,
  profile: Schema.Uint8ArrayFromSelf
})
const scales = Rows.of("token_scales", { scale: number })

const explained = <A>(effect: Effect.Effect<A, StoreError>): Effect.Effect<A, ContextError> =>
  Effect.mapError(effect, ({ message }) => new ContextError({ message: `The file index failed. ${message}` }))

/**
 * An index that outlives the process, so that an unchanged file is not read again to be ranked.
 *
 * @example
 * import { Layer } from "effect"
 * import { SqlFileIndex, Sqlite } from "signalbox/store"
 *
 * const index = Layer.provide(SqlFileIndex.layer, Sqlite.layer({ file: "state.db" }))
 */
export const layer: Layer.Layer<FileIndex, never, Database> = Layer.scoped(
  FileIndex,
  Effect.gen(function* () {
    const { sql, read, write } = yield* Database

    const entries = (paths: ReadonlyArray<string>) =>
      read(
        profiles(sql`SELECT path, stamp, tokens, withheld, profile FROM file_profiles WHERE ${sql.in("path", paths)}`)
      )

    const put = Effect.fnUntraced(function* (batch: ReadonlyArray<Entry>) {
      if (batch.length === 0) return
      const indexedAt = yield* Clock.currentTimeMillis
      yield* write(
        "file-index",
        sql`INSERT INTO file_profiles ${sql.insert(batch.map((entry) => ({ ...entry, indexedAt })))}
          ON CONFLICT (path) DO UPDATE SET indexed_at = excluded.indexed_at, stamp = excluded.stamp,
            tokens = excluded.tokens, withheld = excluded.withheld, profile = excluded.profile`
      )
    })

    const sweep = Effect.fnUntraced(function* (table: string) {
      const cutoff = (yield* Clock.currentTimeMillis) - Duration.toMillis(KEPT)
      const some = sql`DELETE FROM ${sql(table)} WHERE path IN (
        SELECT path FROM ${sql(table)} WHERE indexed_at < ${cutoff} LIMIT ${SWEPT_AT_ONCE}
      ) RETURNING path`
      yield* Effect.repeat(write("file-index", some), { while: (rows) => rows.length === SWEPT_AT_ONCE })
    })
    // The second is the index of store version 1.
    yield* Sweep.every("6 hours", Effect.forEach(["file_profiles", "indexed_files"], sweep))

    return FileIndex.of({
      building: yield* Effect.makeSemaphore(1),
      cache: yield* IndexCache.makeShared,
      entries: (paths) => explained(entries(paths)),
      put: (batch) => explained(put(batch)),
      tokenScale: (model) =>
        explained(read(scales(sql`SELECT scale FROM token_scales WHERE model = ${model}`))).pipe(
          Effect.map(([row]) => row?.scale)
        ),
      setTokenScale: (model, scale) => {
        const upsert = sql`INSERT INTO token_scales ${sql.insert({ model, scale })}
          ON CONFLICT (model) DO UPDATE SET scale = excluded.scale`
        return Effect.asVoid(explained(write(null, upsert)))
      }
    })
  })
)
