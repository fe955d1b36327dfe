import type { Id } from "@signalbox/protocol/JsonRpc"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Effect from "effect/Effect"
import type { CallOptions, Failure } from "./types.js"

export type Outcome = Effect.Effect<Mcp.Result, Failure>

/** How many notifications may wait for a slow callback. */
export const maxQueued = 10_000

export const warnOfDropped = (count: number): Effect.Effect<void> =>
  Effect.logWarning(`${count} notifications from a server were dropped, because their callback could not keep up`)

/** A request that awaits its answer. The fiber that sent it runs its callbacks, so a slow one delays no other call. */
export class Pending {
  deadline = 0
  private queued: Array<Effect.Effect<void>> = []
  private dropped = 0
  private outcome: Outcome | undefined
  private resume: ((next: Outcome) => void) | undefined

  constructor(
    readonly id: Id,
    readonly method: string,
    readonly timeoutMillis: number,
    readonly options: CallOptions,
    private readonly abandon: (pending: Pending) => void
  ) {}

  enqueue(callback: () => Effect.Effect<void>): void {
    if (this.queued.length < maxQueued) this.queued.push(Effect.suspend(callback))
    else this.dropped++
    this.wake()
  }

  finish(outcome: Outcome): void {
    this.outcome = outcome
    this.wake()
  }

  /** The body of an `Effect.async` that waits for the outcome. */
  wait(resume: (next: Outcome) => void): Effect.Effect<void> {
    this.resume = resume
    this.wake()
    return Effect.sync(() => this.abandon(this))
  }

  private wake(): void {
    const { resume, queued, outcome } = this
    const next = queued.length > 0 && resume !== undefined ? this.runQueued() : outcome
    if (resume === undefined || next === undefined) return
    this.resume = undefined
    resume(next)
  }

  private runQueued(): Outcome {
    const batch = this.dropped === 0 ? this.queued : [...this.queued, warnOfDropped(this.dropped)]
    this.queued = []
    this.dropped = 0
    return Effect.all(batch, { discard: true }).pipe(
      Effect.onError(() => Effect.sync(() => this.abandon(this))),
      Effect.zipRight(Effect.async<Mcp.Result, Failure>((resume) => this.wait(resume)))
    )
  }
}
