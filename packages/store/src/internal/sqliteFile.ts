/** This process's connection to the SQLite file. It is opened on demand, and given up if the file is taken away. */
import * as Fs from "node:fs"
import * as Path from "node:path"
import * as Reactivity from "@effect/experimental/Reactivity"
import type { SqlClient } from "@effect/sql/SqlClient"
import type { Connection } from "@effect/sql/SqlConnection"
import type { SqlError } from "@effect/sql/SqlError"
import * as SqliteClient from "@effect/sql-sqlite-node/SqliteClient"
import { StoreError } from "@signalbox/core/StoreError"
import Driver from "better-sqlite3"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import * as Explain from "./explain.js"

export interface SqliteFile {
  /** The connection, for the caller alone until the scope closes. */
  readonly reserve: Effect.Effect<Connection, StoreError, Scope.Scope>
  /** Has the next `reserve` open a new connection. */
  readonly reopen: Effect.Effect<void>
  /** Calls `wake` after each commit of any process, until the scope closes. */
  readonly watch: (wake: () => void) => Effect.Effect<void, never, Scope.Scope>
}

/** Refuses a file that is not ours to use, before anything is written to it. */
type Check = (sql: SqlClient) => Effect.Effect<unknown, SqlError | StoreError>

const pollMillis = 50
const pollWhileFailingMillis = 1000

/** SQLite gives the -wal and -shm files the mode of the main one. */
const createPrivately = (file: string): void => {
  Fs.mkdirSync(Path.dirname(file), { recursive: true, mode: 0o700 })
  // Closing any descriptor of an open database drops this process's locks on it, so an existing file is not opened.
  if (!Fs.existsSync(file)) Fs.closeSync(Fs.openSync(file, "a", 0o600))
  // SQLite would quietly open it for reading only.
  Fs.accessSync(file, Fs.constants.W_OK)
}

const connect = (file: string, check: Check, lockingMode: "NORMAL" | "EXCLUSIVE") =>
  Effect.gen(function* () {
    createPrivately(file)
    const sql = yield* SqliteClient.make({ filename: file, disableWAL: true })
    // SQLite waits for a lock by blocking the event loop, so it waits briefly and the operation retries.
    yield* sql`PRAGMA busy_timeout = 5`
    yield* sql.unsafe(`PRAGMA locking_mode = ${lockingMode}`)
    yield* check(sql)
    yield* sql`PRAGMA journal_mode = WAL`
    yield* sql`PRAGMA synchronous = NORMAL`
    yield* sql`PRAGMA foreign_keys = ON`
    yield* sql`PRAGMA journal_size_limit = 16777216`
    // The first read makes the -wal and -shm files.
    yield* sql`PRAGMA user_version`
    return yield* sql.reserve
  }).pipe(
    Effect.provideServiceEffect(Reactivity.Reactivity, Reactivity.make),
    Effect.catchTag("SqlError", (error) => Explain.sqlite(file, error.cause)),
    Effect.catchAllDefect((cause) => Explain.sqlite(file, cause))
  )

/** Which files the store's three names lead to. An open file keeps its number, so no other can take it meanwhile. */
const identify = (file: string): string | undefined => {
  try {
    const target = Fs.realpathSync.native(file)
    return ["", "-wal", "-shm"].map((end) => Fs.statSync(target + end, { throwIfNoEntry: false })?.ino).join()
  } catch (error) {
    // Any other failure says nothing about the file.
    return /^(ENOENT|ENOTDIR)$/.test(String((error as NodeJS.ErrnoException).code)) ? "" : undefined
  }
}

export const make = (file: string, check: Check): Effect.Effect<SqliteFile, never, Scope.Scope> =>
  Effect.gen(function* () {
    const turn = yield* Effect.makeSemaphore(1)
    let open: { readonly connection: Connection; readonly scope: Scope.CloseableScope } | undefined
    let identity: string | undefined
    let isDeleted = false
    let isStale = false
    let isClosed = false

    // SQLite would go on with a deleted file, which no other process can see.
    const noticeDeletion = (): boolean => {
      if (!isDeleted && open !== undefined) isDeleted = (identify(file) ?? identity) !== identity
      return isDeleted
    }
    const deleted = () =>
      new StoreError({
        reason: "Corrupt",
        message: `The store at ${file} was deleted, moved or replaced while Signalbox was using it. Restart Signalbox, or the agent that starts it, to use the store that is there now.`
      })

    const close = Effect.suspend(() => {
      const closing = open === undefined ? Effect.void : Scope.close(open.scope, Exit.void)
      open = undefined
      isStale = false
      return closing
    })
    yield* Effect.addFinalizer(() => {
      isClosed = true
      return close
    })

    const openShared = Effect.gen(function* () {
      const scope = yield* Scope.make()
      const connecting = Scope.extend(connect(file, check, "NORMAL"), scope)
      const connection = yield* Effect.onError(connecting, () => Scope.close(scope, Exit.void))
      open = { connection, scope }
      identity = identify(file)
      return connection
    })

    // Sharing the file takes a -shm file, for which a full disk has no room. A connection that has the file to itself
    // needs none, and so lasts for one operation.
    const openSomehow = Effect.catchIf(
      openShared,
      (error) => error.reason === "Full",
      () => connect(file, check, "EXCLUSIVE")
    )

    const current = Effect.suspend((): SqliteFile["reserve"] => {
      if (isClosed) return new StoreError({ reason: "Failed", message: `The store at ${file} has been closed.` })
      if (noticeDeletion()) return Effect.zipRight(close, deleted())
      return open === undefined || isStale ? Effect.zipRight(close, openSomehow) : Effect.succeed(open.connection)
    })

    /** Polls on a connection of its own, whose `data_version` changes with every commit. Asking for it runs no fiber. */
    const poll = (wake: () => void) => {
      let connection: Driver.Database | undefined
      let seen: unknown
      let restUntil = 0
      const hangUp = () => {
        connection?.close()
        connection = undefined
      }
      const hasChanged = () => {
        if (noticeDeletion()) {
          hangUp()
          return false
        }
        if (performance.now() < restUntil) return false
        const before = seen
        try {
          connection ??= new Driver(file, { fileMustExist: true, timeout: 0 })
          seen = connection.pragma("data_version", { simple: true })
          return seen !== before
        } catch {
          hangUp()
          seen = undefined
          restUntil = performance.now() + pollWhileFailingMillis
          // Whoever is woken reads, and reports what is wrong.
          return true
        }
      }
      const timer = setInterval(() => hasChanged() && wake(), pollMillis)
      return () => {
        clearInterval(timer)
        hangUp()
      }
    }

    return {
      reserve: Effect.zipRight(
        Effect.acquireRelease(turn.take(1), () => turn.release(1)),
        Effect.uninterruptible(current)
      ),
      reopen: Effect.sync(() => {
        isStale = true
      }),
      watch: (wake) =>
        Effect.asVoid(
          Effect.acquireRelease(
            Effect.sync(() => poll(wake)),
            (stop) => Effect.sync(stop)
          )
        )
    }
  })
