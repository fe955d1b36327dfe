import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as FiberId from "effect/FiberId"

/** Wakes everyone who waits for something to change. */
export class Bell {
  private waiting: Deferred.Deferred<void> | undefined

  /** Returns at the first ring after this is called, however late it is run. */
  next(): Effect.Effect<void> {
    this.waiting ??= Deferred.unsafeMake<void>(FiberId.none)
    return Deferred.await(this.waiting)
  }

  ring(): void {
    const waiting = this.waiting
    this.waiting = undefined
    if (waiting !== undefined) Deferred.unsafeDone(waiting, Effect.void)
  }
}
