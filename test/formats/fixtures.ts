/** Where the fixtures of each format version are, and what the writer and the tests agree on. */
import { join } from "node:path"
import { types } from "@signalbox/store/internal/tables/Tables"
import { versions } from "@signalbox/store/internal/tables/versions"
import { type Env, root } from "../support/index.js"

const folder = join(root, "test/formats")

export const storeFile = (version: number): string => join(folder, "fixtures", `store-${version}.db`)
export const notesFile = (version: number): string => join(folder, "fixtures", `store-${version}.json`)
/** The same work done on PostgreSQL, as pg_dump prints it. */
export const dumpFile = (version: number): string => join(folder, "fixtures", `postgres-${version}.sql`)
export const dumpNotesFile = (version: number): string => join(folder, "fixtures", `postgres-${version}.json`)
export const tapeFile = (version: number): string => join(folder, "fixtures", `tape-${version}.jsonl`)

/** What a test cannot learn from the database itself. */
export interface Notes {
  readonly writtenAt: number
  /** The secrets of an API token that is valid and of one that was revoked. They open only this database. */
  readonly token: string
  readonly revokedToken: string
  /** The URL that a sign-in is stored for. */
  readonly signedInTo: string
  /** The id of a finished job whose answer has several pages. */
  readonly job: string
}

export interface SqliteNotes extends Notes {
  /** The statements that make the same version on PostgreSQL. */
  readonly postgres: ReadonlyArray<string>
}

export const pretending = (now?: number): Env => ({
  NODE_OPTIONS: `--require ${JSON.stringify(join(folder, "pretend.cjs"))}`,
  ...(now !== undefined && { PRETEND_NOW: String(now) })
})

export const oneLine = (sql: string): string => sql.replace(/\s+/g, " ")

/** What today's code runs to reach a version from nothing. */
export const statementsUpTo = (version: number, dialect: keyof typeof types): ReadonlyArray<string> =>
  versions
    .slice(0, version)
    .flat()
    .flatMap((tables) => tables(types[dialect]))

export const signedIn = (token: string): Env => ({ authorization: `Bearer ${token}` })
