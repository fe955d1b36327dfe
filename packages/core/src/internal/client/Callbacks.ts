import * as Effect from "effect/Effect"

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
