/** One call at a time for each instance, where a server's question could not otherwise be traced to its caller. */
import type * as McpError from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import { ChangeSignal } from "./ChangeSignal.js"
import type { Instance, Work } from "./Instance.js"
import type { Pool } from "./Pool.js"

/** How long a call waits for its turn before it takes another instance. Short calls so keep to one, and its state. */
const turnMillis = 500

export class Turns {
  /** Fired when an instance may have become free. */
  readonly freed = new ChangeSignal()
  private readonly taken = new Set<Instance>()

  constructor(private readonly pool: Pick<Pool, "surroundings" | "capacity" | "occupy" | "isRetired" | "gone">) {}

  /** Works alone with `first`, or with another instance for the same callers if that stays busy. */
  take<A, E, R>(
    first: Instance,
    work: Work<A, E, R>,
    until = this.pool.surroundings.now() + turnMillis
  ): Effect.Effect<A, E | McpError.McpError, R> {
    return Effect.uninterruptibleMask((restore) => {
      if (this.pool.isRetired) return this.pool.gone()
      const left = until - this.pool.surroundings.now()
      const instance = this.taken.has(first) || first.isRetired ? (left > 0 ? undefined : this.besides(first)) : first
      if (instance === undefined) {
        const wait = Effect.raceFirst(this.freed.next(), Effect.sleep(left > 0 ? left : turnMillis))
        return restore(Effect.andThen(wait, this.take(first, work, until)))
      }
      this.taken.add(instance)
      const done = Effect.sync(() => {
        this.taken.delete(instance)
        this.freed.fire()
      })
      return Effect.ensuring(restore(instance.use(work)), done)
    })
  }

  /** Another free instance for the same callers, if the limit allows one. */
  private besides({ tenancy, isRetired }: Instance): Instance | undefined {
    for (let lane = isRetired ? 0 : 1; lane < this.pool.capacity.limit; lane++) {
      const instance = this.pool.occupy(lane === 0 ? tenancy : { ...tenancy, key: `${tenancy.key}\n${lane}` })
      if (!this.taken.has(instance)) return instance
    }
    return undefined
  }
}
