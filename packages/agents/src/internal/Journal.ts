/** What `init` has done to each file, for `--undo`. It holds copies of the files, so it is its owner's alone. */
import { hash } from "node:crypto"
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Files from "./files.js"

const Run = Schema.Struct({
  /** The file as it was, in base64. Absent when this run made it. */
  before: Schema.optional(Schema.String),
  /** The digest of what was written. */
  digest: Schema.String,
  edits: Schema.Array(Schema.Struct({ path: Schema.Array(Schema.String), value: Schema.Unknown }))
})
export type Run = typeof Run.Type

export const addsHooks = ({ edits }: Run): boolean => edits.some(({ path }) => path[0] === "hooks")

const Journal = Schema.Struct({
  version: Schema.Literal(1),
  client: Schema.String,
  /** The file, with links followed. */
  path: Schema.String,
  /** Absent in older records, which are all of a client's MCP config. */
  syntax: Schema.optional(Schema.Literal("jsonc", "toml", "text")),
  /** The folder that `init` ran in, for a project's file. */
  project: Schema.optional(Schema.String),
  /** The folders made for the file, innermost first. */
  folders: Schema.Array(Schema.String),
  /** Oldest first. */
  runs: Schema.Array(Run)
})
export type Journal = typeof Journal.Type

/** The runs of `init --hooks`. Only those write a plugin or Signalbox's own config. */
export const hookRuns = ({ runs, syntax, client }: Journal): ReadonlyArray<Run> =>
  syntax === "text" || client === "signalbox" ? runs : runs.filter(addsHooks)

export const digestOf = (content: Buffer | string): string => hash("sha256", content)

const folderOf = (home: string): string => join(home, "init")

const fileOf = (home: string, path: string): string => join(folderOf(home), `${digestOf(path).slice(0, 32)}.json`)

export const load = (file: string): Effect.Effect<Journal, Files.FileError> =>
  Effect.flatMap(
    Files.attempt(file, () => readFileSync(file, "utf8")),
    (text) =>
      Effect.mapError(Schema.decode(Schema.parseJson(Journal))(text), () =>
        Files.refuse(
          file,
          "this record of an earlier init is damaged or from a newer Signalbox. Upgrade, or move it away."
        )
      )
  )

export const find = (home: string, path: string): Effect.Effect<Journal | undefined, Files.FileError> =>
  Effect.suspend(() => (existsSync(fileOf(home, path)) ? load(fileOf(home, path)) : Effect.succeed(undefined)))

export const files = (home: string): ReadonlyArray<string> =>
  (existsSync(folderOf(home)) ? readdirSync(folderOf(home)) : [])
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(folderOf(home), name))

/** A journal without runs is removed. */
export const save = (home: string, journal: Journal): Effect.Effect<void, Files.FileError> => {
  const file = fileOf(home, journal.path)
  return Files.attempt(file, () => {
    if (journal.runs.length === 0) return rmSync(file, { force: true })
    mkdirSync(folderOf(home), { recursive: true, mode: 0o700 })
    Files.writeAtomically(file, Buffer.from(JSON.stringify(journal)))
  })
}
