import type * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as FiberId from "effect/FiberId"
import * as FiberSet from "effect/FiberSet"
import * as Schedule from "effect/Schedule"
import type * as Scope from "effect/Scope"
import { logCrash } from "./CrashLog.js"

/** The waits before a connection, a stream or a process that has ended is tried again. */
export const backoff: Schedule.Schedule<unknown> = Schedule.union(
  Schedule.exponential("250 millis"),
  Schedule.spaced("30 seconds")
)

/** Starts work from a callback. The work begins at once, and ends with the Client at the latest. */
export interface Background {
  readonly clock: Clock.Clock
  fork<A, E>(work: Effect.Effect<A, E>): Fiber.RuntimeFiber<A, E>
}

export const makeBackground: Effect.Effect<Background, never, Scope.Scope> = Effect.gen(function* () {
  const run = yield* FiberSet.makeRuntime<never>()
  return { clock: yield* Effect.clock, fork: (work) => run(Effect.interruptible(work)) }
})

export const stop = (fiber: Fiber.RuntimeFiber<unknown, unknown> | undefined): void =>
  fiber?.unsafeInterruptAsFork(FiberId.none)

/** One timer for many deadlines. Setting it for later than it is already set costs a comparison. */
export class Alarm {
  private at = Number.POSITIVE_INFINITY
  private timer: Fiber.RuntimeFiber<void> | undefined

  constructor(
    private readonly background: Background,
    private readonly ring: () => void
  ) {}

  setFor(at: number): void {
    if (at >= this.at) return
    stop(this.timer)
    this.at = at
    const { clock, fork } = this.background
    // A timer cannot run longer than 24 days, and ringing early is harmless.
    const wait = Math.min(at - clock.unsafeCurrentTimeMillis(), 2 ** 30)
    this.timer = fork(
      Effect.map(clock.sleep(Duration.millis(wait)), () => {
        this.at = Number.POSITIVE_INFINITY
        this.timer = undefined
        this.ring()
      })
    )
  }
}

const maxQueued = 10_000

/** The notifications that wait for a slow callback. Past the limit they are dropped, and the log says how many. */
export class Callbacks {
  private readonly queued: Array<Effect.Effect<void>> = []
  private dropped = 0

  push(callback: Effect.Effect<void>): void {
    if (this.queued.length < maxQueued) this.queued.push(callback)
    else this.dropped++
  }

  /** Runs them in order. */
  run(): Effect.Effect<void> {
    const all = Effect.all(this.queued, { discard: true })
    if (this.dropped === 0) return all
    const warning = `${this.dropped} notifications from a server were dropped, because their callback could not keep up`
    return Effect.zipRight(all, Effect.logWarning(warning))
  }
}

/** Runs callbacks one at a time, in order, on a fiber that exists only while there are any. */
export class Serial {
  private queued: Callbacks | undefined
  private isRunning = false

  constructor(private readonly background: Background) {}

  push(callback: () => Effect.Effect<void>): void {
    const logged = Effect.catchAllDefect(Effect.suspend(callback), (defect) =>
      logCrash("A Client's callback crashed", defect)
    )
    this.queued ??= new Callbacks()
    this.queued.push(logged)
    if (!this.isRunning) this.drain()
  }

  private drain(): void {
    const { queued } = this
    this.queued = undefined
    this.isRunning = queued !== undefined
    if (queued !== undefined) this.background.fork(queued.run()).addObserver(() => this.drain())
  }
}
