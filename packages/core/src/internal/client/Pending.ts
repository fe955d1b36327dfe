import type { Id } from "@signalbox/protocol/JsonRpc"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as Effect from "effect/Effect"
import { Callbacks } from "../../Background.js"
import type { CallOptions, Failure } from "./types.js"

export type Outcome = Effect.Effect<Mcp.Result, Failure>

const noOptions: CallOptions = {}

/** A request that awaits its answer. The fiber that sent it runs its callbacks, so a slow one delays no other call. */
export class Pending {
  deadline = 0
  private queued: Callbacks | undefined
  private outcome: Outcome | undefined
  private resume: ((next: Outcome) => void) | undefined

  constructor(
    readonly id: Id,
    readonly method: string,
    readonly timeoutMillis: number,
    public options: CallOptions,
    private readonly abandon: (pending: Pending) => void
  ) {}

  enqueue(callback: () => Effect.Effect<void>): void {
    this.queued ??= new Callbacks()
    this.queued.push(Effect.suspend(callback))
    this.wake()
  }

  finish(outcome: Outcome): void {
    this.outcome = outcome
    // The Map that held this request may keep it until a full garbage collection, and the callbacks reach the whole call.
    this.options = noOptions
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
    const next = queued !== undefined && resume !== undefined ? this.runQueued(queued) : outcome
    if (resume === undefined || next === undefined) return
    this.resume = undefined
    resume(next)
  }

  private runQueued(queued: Callbacks): Outcome {
    this.queued = undefined
    return queued.run().pipe(
      Effect.onError(() => Effect.sync(() => this.abandon(this))),
      Effect.zipRight(Effect.async<Mcp.Result, Failure>((resume) => this.wait(resume)))
    )
  }
}
