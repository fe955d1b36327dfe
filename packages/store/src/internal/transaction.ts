import * as SqlClient from "@effect/sql/SqlClient"
import type { Connection } from "@effect/sql/SqlConnection"
import type { SqlError } from "@effect/sql/SqlError"
import type { StoreError } from "@signalbox/core/StoreError"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Scope from "effect/Scope"
import type * as Database from "../Database.js"
import * as Patience from "../Patience.js"

/** The open transaction, and work that waits for its end. */
export class Transaction extends Context.Tag("signalbox/Transaction")<
  Transaction,
  {
    readonly beforeCommit: Array<Effect.Effect<unknown, StoreError>>
    readonly afterCommit: Array<() => void>
  }
>() {}

export interface Driver {
  /** A connection that nobody else can touch until the scope closes. */
  readonly reserve: Effect.Effect<Connection, SqlError | StoreError, Scope.Scope>
  readonly begin: string
  readonly lock: (name: string) => Effect.Effect<unknown, SqlError>
  readonly explain: (cause: unknown) => StoreError
  /** How long to keep trying while the database is busy or away. */
  readonly patienceMillis: number
}

const isSqlError = (error: unknown): error is SqlError => Predicate.isTagged(error, "SqlError")

/**
 * Replaces @effect/sql's `withTransaction`, which begins deferred, so fails at once under a second writer,
 * and turns a failed commit into a defect.
 */
export const make = (driver: Driver): Pick<Database.Service, "read" | "write"> => {
  const retry = Patience.make(driver.patienceMillis)
  const explained = <A, E, R>(effect: Effect.Effect<A, E, R>) =>
    Effect.mapError(effect, (error) => (isSqlError(error) ? driver.explain(error.cause) : error) as Database.Failure<E>)

  /** A reserved connection, on which `first` has run. */
  const reserve = (first: string | undefined) =>
    Effect.flatMap(Scope.make(), (scope) =>
      Scope.extend(driver.reserve, scope).pipe(
        Effect.tap((connection) => (first === undefined ? Effect.void : connection.executeRaw(first, []))),
        Effect.map((connection) => ({ connection, release: Scope.close(scope, Exit.void) })),
        Effect.onError(() => Scope.close(scope, Exit.void)),
        explained
      )
    )

  const readAlone = <A, E, R>(statements: Effect.Effect<A, E, R>) =>
    Effect.acquireUseRelease(
      reserve(undefined),
      ({ connection }) =>
        explained(Effect.provideService(statements, SqlClient.TransactionConnection, [connection, 0])),
      ({ release }) => release
    )

  // Only the start is retried: nothing has run yet, so nothing can run twice.
  const transact = <A, E, R>(statements: Effect.Effect<A, E, R>) =>
    Effect.uninterruptibleMask((restore) => {
      const interruptibly = Effect.zipRight(restore(Effect.void), reserve(driver.begin))
      return Effect.flatMap(retry("write", interruptibly), ({ connection, release }) => {
        const transaction: Transaction["Type"] = { beforeCommit: [], afterCommit: [] }
        return restore(statements).pipe(
          Effect.tap(() => Effect.all(transaction.beforeCommit, { discard: true })),
          Effect.provideService(Transaction, transaction),
          Effect.provideService(SqlClient.TransactionConnection, [connection, 0]),
          Effect.tap(() => connection.executeRaw("COMMIT", [])),
          // The database may have rolled back already, as SQLite does when the disk is full.
          Effect.onError(() => Effect.ignore(connection.executeRaw("ROLLBACK", []))),
          Effect.ensuring(release),
          Effect.tap(() => {
            for (const run of transaction.afterCommit) run()
          }),
          explained
        )
      })
    })

  const read: Database.Service["read"] = (statements) =>
    Effect.withFiberRuntime((fiber) =>
      holds(fiber.currentContext, SqlClient.TransactionConnection)
        ? explained(statements)
        : Effect.withTracerEnabled(retry("read", readAlone(statements)), false)
    )

  const write = <A, E, R>(lock: string | null, statements: Effect.Effect<A, E, R>) =>
    Effect.withFiberRuntime<A, Database.Failure<E>, R>((fiber) => {
      const locked = lock === null ? statements : Effect.zipRight(explained(driver.lock(lock)), statements)
      if (holds(fiber.currentContext, Transaction)) return explained(locked) as Effect.Effect<A, Database.Failure<E>, R>
      if (holds(fiber.currentContext, SqlClient.TransactionConnection)) {
        return Effect.dieMessage("Database.write was called inside Database.read")
      }
      return Effect.withTracerEnabled(transact(locked), false) as Effect.Effect<A, Database.Failure<E>, R>
    })

  return { read, write }
}

const holds = <I, S>(context: Context.Context<never>, tag: Context.Tag<I, S>): boolean =>
  Option.isSome(Context.getOption(context, tag))
