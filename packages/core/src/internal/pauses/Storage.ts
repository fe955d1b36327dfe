/** Where pauses are kept. It holds no logic, so that pauses behave alike in memory and in a database. */
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Context } from "../../Interceptor.js"
import type { Decision, Service, Status } from "../../PauseController.js"
import type { StoreError } from "../../StoreError.js"

/** The part of a row that changes. */
export interface State {
  /** As last written. A pause that expires or is lost while nobody holds it still says "waiting". */
  readonly status: Status
  /** The process in which a call waits on it. */
  readonly owner: string | undefined
  /** Set for as long as a call may rejoin it. */
  readonly key: string | undefined
  readonly endedAt: number | undefined
  readonly decision: Decision | undefined
  readonly decidedBy: string | undefined
}

export interface Row extends State {
  readonly id: string
  readonly rule: string
  readonly reason: string | undefined
  readonly createdAt: number
  readonly expiresAt: number
  readonly context: Context
}

type Stored<A> = Effect.Effect<A, StoreError>

export interface Storage extends Pick<Service, "redeem"> {
  /** This process. */
  readonly self: string
  readonly living: Stored<ReadonlySet<string>>
  /** Runs alone among all processes. */
  atomically<A, E>(work: Effect.Effect<A, E>): Effect.Effect<A, E | StoreError>
  insert(row: Row): Stored<void>
  /** Writes the row's `State`. */
  update(row: Row): Stored<void>
  get(id: string): Stored<Row | undefined>
  /** Oldest first. */
  withKey(principal: string, key: string): Stored<ReadonlyArray<Row>>
  /** The rows that say "waiting", oldest first. */
  open(principal: string | undefined): Stored<ReadonlyArray<Row>>
  /** The other rows, the last to end first. */
  closed(principal: string | undefined, limit: number): Stored<ReadonlyArray<Row>>
  /** How many of a principal's rows say "waiting" and have not expired. */
  count(principal: string, now: number): Stored<number>
  /** Runs `wake` after each write to one row, or to any. */
  listen(id: string | undefined, wake: Effect.Effect<void>): Effect.Effect<void, StoreError, Scope.Scope>
}
