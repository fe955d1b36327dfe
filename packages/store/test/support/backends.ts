/**
 * The databases that a contract suite runs against: SQLite, and PostgreSQL too if SIGNALBOX_TEST_POSTGRES holds a URL.
 *
 * ```ts
 * describe.each(backends)("notes on $name", ({ layer }) => {
 *   it.scoped("keeps a note", () => Effect.provide(program, Layer.provideMerge(SqlNotes.layer, layer)))
 * })
 * ```
 */
import { execFile } from "node:child_process"
import * as Fs from "node:fs"
import * as Os from "node:os"
import * as Path from "node:path"
import { promisify } from "node:util"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import Pg from "pg"
import * as Postgres from "../../src/Postgres.js"
import * as Sqlite from "../../src/Sqlite.js"
import type { Store } from "../../src/Store.js"

export interface Backend {
  readonly name: string
  /** A new, empty store each time it is built. */
  readonly layer: Layer.Layer<Store, StoreError>
  /** A new, empty store until the scope closes. Each `Layer.build` of the result opens it as another process would. */
  readonly create: Effect.Effect<Layer.Layer<Store, StoreError>, never, Scope.Scope>
}

export const postgresUrl: string | undefined = process.env.SIGNALBOX_TEST_POSTGRES || undefined

const restartProgram = process.env.SIGNALBOX_TEST_POSTGRES_RESTART

/** Crashes the server and starts it again, if a program for that is given. Test files must then run one at a time. */
export const restartPostgres: (() => Promise<unknown>) | undefined =
  postgresUrl && restartProgram ? () => promisify(execFile)(restartProgram) : undefined

/** The path of a file that does not exist yet, in a folder that is removed with the scope. */
export const temporaryFile: Effect.Effect<string, never, Scope.Scope> = Effect.acquireRelease(
  Effect.sync(() => Fs.mkdtempSync(Path.join(Os.tmpdir(), "signalbox-store-"))),
  (folder) => Effect.sync(() => Fs.rmSync(folder, { recursive: true, force: true }))
).pipe(Effect.map((folder) => Path.join(folder, "signalbox.db")))

/** A store URL that names a schema of its own on the server, and the way to remove that. */
export const freshSchema = (server: string): { readonly url: string; readonly drop: () => Promise<void> } => {
  const schema = `test_${crypto.randomUUID().replaceAll("-", "")}`
  const url = new URL(server)
  url.searchParams.set("schema", schema)
  const drop = async () => {
    const client = new Pg.Client(server)
    await client.connect()
    await client.query(`DROP SCHEMA IF EXISTS ${schema} CASCADE`).finally(() => client.end())
  }
  return { url: url.href, drop }
}

const backend = (name: string, create: Backend["create"]): Backend => ({
  name,
  create,
  layer: Layer.unwrapScoped(create)
})

/** The same, until the scope closes. */
export const temporarySchema = (server: string): Effect.Effect<string, never, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.sync(() => freshSchema(server)),
    ({ drop }) => Effect.promise(drop)
  ).pipe(Effect.map(({ url }) => url))

const postgres = (server: string) => Effect.map(temporarySchema(server), (url) => Postgres.layer({ url }))

export const backends: ReadonlyArray<Backend> = [
  backend(
    "SQLite",
    Effect.map(temporaryFile, (file) => Sqlite.layer({ file }))
  ),
  ...(postgresUrl === undefined ? [] : [backend("PostgreSQL", postgres(postgresUrl))])
]
