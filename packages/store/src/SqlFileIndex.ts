/** The file index in the store: FTS5 on SQLite, text search on PostgreSQL. */
import type { SqlClient } from "@effect/sql/SqlClient"
import type { SqlError } from "@effect/sql/SqlError"
import type { StoreError } from "@signalbox/core/StoreError"
import { type Document, type Entry, FileIndex } from "@signalbox/models/FileIndex"
import { ContextError } from "@signalbox/models/internal/context/ContextError"
import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Database } from "./internal/Database.js"
import * as Sweep from "./internal/Sweep.js"

/** Entries of files that are gone must not pile up. One that is still in use is simply made again. */
const KEPT = Duration.days(30)
const SWEPT_AT_ONCE = 200
/** Ranking gains little from further occurrences of a term, and the index would grow with each. */
const MAX_OCCURRENCES = 8
const TERMS_PER_VECTOR = 3_000

interface TextSearch {
  readonly add: (file: number, terms: Document["terms"]) => Effect.Effect<unknown, SqlError>
  readonly search: (
    prefix: string,
    terms: ReadonlyArray<string>
  ) => Effect.Effect<ReadonlyArray<{ readonly path: string }>, SqlError>
}

/** A range, where LIKE would need escaping and could not use the index. */
const under = (sql: SqlClient, prefix: string) => sql`path >= ${prefix} AND path < ${`${prefix}\u{10ffff}`}`

const fts5 = (sql: SqlClient): TextSearch => ({
  add: (file, terms) => {
    let text = ""
    for (const [term, count] of terms) text += `${term} `.repeat(Math.min(count, MAX_OCCURRENCES))
    return sql`INSERT INTO file_terms (rowid, terms) VALUES (CAST(${file} AS INTEGER), ${text})`
  },
  search: (prefix, terms) => sql`
    SELECT path FROM file_terms CROSS JOIN indexed_files ON id = file_terms.rowid
    WHERE file_terms MATCH ${terms.map((term) => `"${term.replaceAll('"', '""')}"`).join(" OR ")} AND ${under(sql, prefix)}
    ORDER BY bm25(file_terms), path`
})

const lexeme = (term: string): string => `'${term.replace(/['\\]/g, "$&$&")}'`

const positions = Arr.makeBy(MAX_OCCURRENCES + 1, (count) => Arr.range(1, count).join(","))

const textSearch = (sql: SqlClient): TextSearch => ({
  add: (file, terms) => {
    const lexemes = [...terms].map(([term, count]) => `${lexeme(term)}:${positions[Math.min(count, MAX_OCCURRENCES)]}`)
    return Effect.forEach(
      Arr.chunksOf(lexemes, TERMS_PER_VECTOR),
      (part) => sql`INSERT INTO file_terms (file, terms) VALUES (${file}, ${part.join(" ")}::tsvector)`
    )
  },
  // ts_rank weighs a term's count against the file's length, but knows nothing of how rare the term is.
  search: (prefix, terms) => sql`
    WITH files AS (SELECT id, path FROM indexed_files WHERE ${under(sql, prefix)}),
    hits AS (
      SELECT path, ts_rank(terms, term::tsquery, 1) AS weight, count(*) OVER (PARTITION BY term) AS holders
      FROM json_array_elements_text(${JSON.stringify(terms.map(lexeme))}::json) AS term
      JOIN file_terms ON terms @@ term::tsquery
      JOIN files ON id = file
    )
    SELECT path FROM hits GROUP BY path
    ORDER BY sum(weight * ln(1 + ((SELECT count(*) FROM files) - holders + 0.5) / (holders + 0.5))) DESC, path`
})

const explained = <A>(effect: Effect.Effect<A, StoreError>): Effect.Effect<A, ContextError> =>
  Effect.mapError(effect, ({ message }) => new ContextError({ message: `The file index failed. ${message}` }))

export const layer: Layer.Layer<FileIndex, never, Database> = Layer.scoped(
  FileIndex,
  Effect.gen(function* () {
    const { dialect, sql, read, write } = yield* Database
    const text = dialect === "pg" ? textSearch(sql) : fts5(sql)

    const replace = Effect.fnUntraced(function* (documents: ReadonlyArray<Document>) {
      const indexedAt = yield* Clock.currentTimeMillis
      for (const { terms, ...entry } of documents) {
        yield* sql`DELETE FROM indexed_files WHERE path = ${entry.path}`
        const rows = yield* sql<{
          id: number
        }>`INSERT INTO indexed_files ${sql.insert({ ...entry, indexedAt })} RETURNING id`
        for (const { id } of rows) yield* text.add(id, terms)
      }
    })

    const sweepSome = Effect.flatMap(Clock.currentTimeMillis, (now) =>
      write(
        "file-index",
        sql`DELETE FROM indexed_files WHERE id IN (
          SELECT id FROM indexed_files WHERE indexed_at < ${now - Duration.toMillis(KEPT)} LIMIT ${SWEPT_AT_ONCE}
        ) RETURNING id`
      )
    )
    yield* Sweep.every("6 hours", Effect.repeat(sweepSome, { while: (rows) => rows.length === SWEPT_AT_ONCE }))

    return FileIndex.of({
      building: yield* Effect.makeSemaphore(1),
      entries: (prefix) =>
        explained(
          read(sql<Entry>`SELECT path, stamp, tokens, withheld FROM indexed_files WHERE ${under(sql, prefix)}`)
        ),
      put: (documents) => explained(write("file-index", replace(documents))),
      search: (prefix, terms) =>
        terms.length === 0
          ? Effect.succeed([])
          : Effect.map(explained(read(text.search(prefix, terms))), (rows) => rows.map(({ path }) => path))
    })
  })
)
