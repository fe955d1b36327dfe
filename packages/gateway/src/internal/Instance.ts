/** One process of an upstream, or one connection to it, kept running until it is stopped. */
import type * as Client from "@signalbox/core/Client"
import * as McpError from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as FiberId from "effect/FiberId"
import type * as Scope from "effect/Scope"
import type { Upstream } from "../Upstream.js"
import { Audience } from "./Audience.js"
import type { Capacity } from "./Capacity.js"
import { ChangeSignal } from "./ChangeSignal.js"
import type { HealthLog } from "./HealthLog.js"
import type { Surroundings } from "./Surroundings.js"
import type { Tenancy } from "./Tenancy.js"

const firstBackoffMillis = 250
const maxBackoffMillis = 30_000
/** A server that has run for this long starts its backoff afresh. */
const steadyMillis = 10_000
/** A call cuts a longer backoff short. Trying a URL costs less than starting a program. */
const impatienceMillis = { program: 5000, remote: 250 }

/** What an instance needs of the pool that it belongs to. */
export interface Owner {
  readonly surroundings: Surroundings
  readonly upstream: Upstream
  readonly healthLog: HealthLog
  readonly capacity: Capacity
  connect(instance: Instance): Effect.Effect<Client.Service, Client.Failure, Scope.Scope>
  connected(instance: Instance, client: Client.Service): void
  ended(instance: Instance): void
}

export type Work<A, E, R> = (instance: Instance, client: Client.Service) => Effect.Effect<A, E, R>

export class Instance {
  state: "waiting" | "starting" | "ready" | "down" | "stopped" = "waiting"
  client: Client.Service | undefined
  pid: number | undefined
  readonly audience = new Audience()
  /** Calls, lists and subscriptions that need it now. */
  users = 0
  /** When it was last needed. A task that it runs puts this in the future. */
  neededAt: number
  /** It gets no new work, and stops after the last of what it has. */
  isRetired = false
  /** Its last request found nobody there, though it counts as connected. */
  isAway = false
  private failure = ""
  private failedAt = 0
  private readonly changed = new ChangeSignal()
  private readonly wanted = new ChangeSignal()
  private fiber: Fiber.RuntimeFiber<unknown, unknown> | undefined

  constructor(
    private readonly owner: Owner,
    public tenancy: Tenancy
  ) {
    this.neededAt = this.now()
  }

  start(): void {
    const life = Effect.matchEffect(this.owner.capacity.admit(this), {
      onFailure: ({ message }) => Effect.sync(() => this.goDown(message)),
      onSuccess: () => this.supervise(0)
    })
    this.fiber = this.owner.surroundings.fork(
      Effect.ensuring(
        life,
        Effect.sync(() => this.end())
      )
    )
  }

  /** Waits while it starts. If it is down, this fails at once and says why. */
  private readonly ready: Effect.Effect<Client.Service, McpError.McpError> = Effect.suspend(() => {
    if (this.client !== undefined) return Effect.succeed(this.client)
    const patience = impatienceMillis["command" in this.owner.upstream.target ? "program" : "remote"]
    if (this.state === "stopped" || (this.state === "down" && this.now() - this.failedAt < patience)) {
      return McpError.unavailable(this.failure || `Server '${this.owner.upstream.name}' has been stopped`)
    }
    const next = this.changed.next()
    this.wanted.fire()
    return Effect.andThen(next, this.ready)
  })

  /** Returns when this connection is no longer the instance's. */
  outlived(client: Client.Service): Effect.Effect<void> {
    return Effect.suspend(() =>
      this.client === client && !this.isRetired
        ? Effect.andThen(this.changed.next(), this.outlived(client))
        : Effect.void
    )
  }

  /** Keeps it running while `work` lasts. */
  use<A, E, R>(work: Work<A, E, R>): Effect.Effect<A, E | McpError.McpError, R> {
    return Effect.acquireUseRelease(
      Effect.sync(() => this.users++),
      () => Effect.flatMap(this.ready, (client) => work(this, client)),
      () =>
        Effect.sync(() => {
          this.neededAt = Math.max(this.neededAt, this.now())
          if (--this.users === 0 && this.isRetired) this.retire()
        })
    )
  }

  retire(): void {
    this.isRetired = true
    if (this.users === 0) this.fiber?.unsafeInterruptAsFork(FiberId.none)
    this.changed.fire()
  }

  /** Notes a request that got no answer, and says why. HTTP has no connection whose end would tell of a dead server. */
  unanswered(failure: Client.ClientError): string {
    const message = this.explain(failure)
    if (this.client?.transport === "http" && (failure.reason === "Unreachable" || failure.reason === "Unauthorized")) {
      this.isAway = true
      this.owner.healthLog.failed(message)
    }
    return message
  }

  answered(): void {
    if (!this.isAway) return
    this.isAway = false
    this.owner.healthLog.note({ error: undefined })
  }

  /** The Client's errors name the server already. */
  private explain(failure: Client.Failure): string {
    const { healthLog, upstream } = this.owner
    const named = failure._tag === "ClientError" ? "" : `Server '${upstream.name}' refused: `
    return healthLog.conceal(named + failure.message)
  }

  private supervise(failures: number): Effect.Effect<never> {
    return Effect.suspend(() => {
      let readyAt = Number.POSITIVE_INFINITY
      this.enter("starting")
      const served = Effect.flatMap(this.owner.connect(this), (client) => {
        readyAt = this.now()
        this.client = client
        this.owner.connected(this, client)
        this.enter("ready")
        return client.closed
      })
      return Effect.merge(served).pipe(
        Effect.map((failure) => this.goDown(this.explain(failure))),
        Effect.scoped,
        Effect.flatMap(() => {
          const count = this.now() - readyAt > steadyMillis ? 0 : failures
          const backoff = Effect.sleep(Math.min(maxBackoffMillis, firstBackoffMillis * 2 ** count))
          return Effect.raceFirst(backoff, this.wanted.next()).pipe(
            Effect.map(() => this.owner.healthLog.restarted()),
            Effect.andThen(this.supervise(count + 1))
          )
        })
      )
    })
  }

  private goDown(failure: string): void {
    this.failure = failure
    this.failedAt = this.now()
    this.client = undefined
    this.owner.healthLog.failed(failure)
    this.enter("down")
  }

  private end(): void {
    this.client = undefined
    this.isRetired = true
    this.owner.ended(this)
    this.enter("stopped")
  }

  private enter(state: Instance["state"]): void {
    this.state = state
    this.owner.healthLog.changed()
    this.changed.fire()
  }

  private now(): number {
    return this.owner.surroundings.now()
  }
}
