import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as FiberId from "effect/FiberId"

/** Wakes everyone who waits for something to change. */
export class ChangeSignal {
  private waiting: Deferred.Deferred<void> | undefined

  /** Returns when it is first fired after this call, however late the Effect is run. */
  next(): Effect.Effect<void> {
    this.waiting ??= Deferred.unsafeMake<void>(FiberId.none)
    return Deferred.await(this.waiting)
  }

  fire(): void {
    const waiting = this.waiting
    this.waiting = undefined
    if (waiting !== undefined) Deferred.unsafeDone(waiting, Effect.void)
  }
}
