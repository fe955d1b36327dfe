import type { SqlError } from "@effect/sql/SqlError"
import { StoreError } from "@signalbox/core/StoreError"
import * as Effect from "effect/Effect"
import type * as Database from "../Database.js"
import * as Patience from "../Patience.js"
import { type Tables, types } from "./tables/Tables.js"
import { versions } from "./tables/versions.js"

/** Where a database keeps its format version. An empty database has version 0. */
export interface Version {
  readonly get: Effect.Effect<number, SqlError | StoreError>
  /** Runs before the first statement of an upgrade. */
  readonly prepare?: Effect.Effect<unknown, SqlError>
  readonly set: (version: number) => Effect.Effect<unknown, SqlError>
  /** Runs after an upgrade that had to be put off. */
  readonly afterDelay?: Effect.Effect<void>
}

export const refuseNewer = (
  location: string,
  found: number,
  known = versions.length
): Effect.Effect<void, StoreError> =>
  found <= known
    ? Effect.void
    : new StoreError({
        reason: "NewerVersion",
        message: `The store at ${location} has format version ${found}, and this Signalbox knows only up to ${known}. Upgrade Signalbox, or use another store. Nothing was changed.`
      })

/** Brings the database to the newest format, all or nothing. One that is already there costs a single read. */
export const migrate = (
  database: Database.Service,
  version: Version,
  steps: ReadonlyArray<ReadonlyArray<Tables>> = versions
): Effect.Effect<void, StoreError> => {
  const current = Effect.tap(version.get, (found) => refuseNewer(database.location, found, steps.length))
  const upgrade = Effect.gen(function* () {
    if (version.prepare !== undefined) yield* version.prepare
    // Read again under the lock: another process may have been first.
    for (const tables of steps.slice(yield* current).flat()) {
      for (const statement of tables(types[database.dialect])) yield* database.sql.unsafe(statement)
    }
    yield* version.set(steps.length)
  })
  return Effect.flatMap(database.read(current), (found) =>
    found === steps.length ? Effect.void : database.write("migrations", upgrade)
  )
}

/** Enough for another process that starts at the same moment to finish its own upgrade. */
const startMillis = 2000

/**
 * The database in the newest format. A lock or a full disk does not stop the start: each write then tries the upgrade
 * first, and reads see what there is.
 */
export const upgraded = (database: Database.Service, version: Version): Effect.Effect<Database.Service, StoreError> =>
  Effect.catchIf(
    Effect.as(Patience.within(startMillis, migrate(database, version)), database),
    Patience.isBlocked,
    (obstacle) => {
      let isBehind = true
      const catchUp = Effect.zipRight(migrate(database, version), version.afterDelay ?? Effect.void).pipe(
        Effect.tap(() => {
          isBehind = false
        })
      )
      const lacksTable = (error: unknown) => isBehind && error instanceof StoreError && error.reason === "Failed"
      return Effect.succeed<Database.Service>({
        ...database,
        read: (statements) =>
          Effect.mapError(database.read(statements), (error) => (lacksTable(error) ? obstacle : error)),
        write: (lock, statements) =>
          Effect.zipRight(
            Effect.suspend(() => (isBehind ? catchUp : Effect.void)),
            database.write(lock, statements)
          )
      })
    }
  )
