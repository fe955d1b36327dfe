/** Where pauses are kept. It holds no logic, so that pauses behave alike in memory and in a database. */
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Context } from "../../Interceptor.js"
import type { Decision, Filter, Pause, Service, Status } from "../../PauseController.js"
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

/** All that it takes to say how a pause stands. */
export interface Course extends Omit<State, "decision" | "decidedBy"> {
  readonly id: string
  readonly createdAt: number
  readonly expiresAt: number
}

export interface Row extends State, Course, Pick<Pause, "project" | "target" | "inputSchema" | "outputSchema"> {
  readonly rule: string
  readonly reason: string | undefined
  readonly context: Context
}

type Stored<A> = Effect.Effect<A, StoreError>

export interface Storage extends Pick<Service, "redeem"> {
  /** This process. */
  readonly self: string
  readonly living: Stored<ReadonlySet<string>>
  /** The pauses whose call has gone, by the word of a process that could not write that down. */
  readonly abandoned: Stored<ReadonlySet<string>>
  /** Runs `cancel`, until it succeeds. Meanwhile the pause is among the `abandoned`. */
  abandon(id: string, cancel: Stored<unknown>): Effect.Effect<void>
  /** Runs alone among all processes. */
  atomically<A, E>(work: Effect.Effect<A, E>): Effect.Effect<A, E | StoreError>
  insert(row: Row): Stored<void>
  /** Writes the row's `State`. */
  update(row: Row): Stored<void>
  get(id: string): Stored<Row | undefined>
  /** Oldest first, and perhaps in brief. */
  withKey(principal: string, key: string): Stored<ReadonlyArray<Row>>
  /** The rows that say "waiting", oldest first. */
  open(listing: Filter): Stored<ReadonlyArray<Row>>
  /** The other rows, the last to end first. */
  closed(listing: Filter, limit: number): Stored<ReadonlyArray<Row>>
  /** How many of a principal's rows say "waiting" and have not expired. */
  count(principal: string, now: number): Stored<number>
  /** Runs `wake` after each write to one row, or to any, and when the one row can no longer be read. */
  listen(id: string | undefined, wake: Effect.Effect<void>): Effect.Effect<void, StoreError, Scope.Scope>
}
