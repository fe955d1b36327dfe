/** A process that writes to a store and prints what it has committed: `worker FILE NAME COUNT [PADDING]`. */
import * as Fs from "node:fs"
import Driver from "better-sqlite3"
import * as Effect from "effect/Effect"
import { Database } from "../../src/Database.js"
import * as Sqlite from "../../src/Sqlite.js"

const [file = "", name = "", count = "0", padding = "0"] = process.argv.slice(2)
const print = (line: unknown) => Effect.sync(() => Fs.writeSync(1, `${JSON.stringify(line)}\n`))

// File modes do not bind root. The native module is loaded first, as the other user may not be able to read it.
if (process.env.UNPRIVILEGED !== undefined && process.getuid?.() === 0) {
  new Driver(":memory:").close()
  process.setuid?.(65534)
}

const program = Effect.gen(function* () {
  const { sql, write } = yield* Database
  yield* write("entries", sql`CREATE TABLE IF NOT EXISTS entries (position INTEGER, name TEXT, padding TEXT)`)
  // Reading before writing is what fails under a deferred BEGIN, and what loses updates without a lock.
  const append = Effect.gen(function* () {
    const [last] = yield* sql<{ position: number | null }>`SELECT max(position) AS position FROM entries`
    const position = (last?.position ?? 0) + 1
    yield* sql`INSERT INTO entries VALUES (${position}, ${name}, ${"x".repeat(Number(padding))})`
    return { position, name }
  })
  for (let done = 0; done < Number(count); done++) yield* Effect.flatMap(write("entries", append), print)
})

await program.pipe(
  Effect.provide(Sqlite.layer({ file })),
  Effect.catchAll(({ reason, message }) => print({ reason, message })),
  Effect.runPromise
)
