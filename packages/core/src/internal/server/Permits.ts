import * as McpError from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"

/** A semaphore that can also refuse without running an Effect, which Effect's own cannot. */
export class Permits {
  taken = 0
  private readonly waiters = new Set<() => void>()

  constructor(
    private readonly limit: number,
    private readonly limitName: string
  ) {}

  get isExhausted(): boolean {
    return this.taken >= this.limit
  }

  tryTake(): boolean {
    if (this.isExhausted) return false
    this.taken++
    return true
  }

  /** Waits for a permit. `granted` runs in the same step as the taking, so that an interruption cannot lose it. */
  take(granted: () => void): Effect.Effect<void> {
    return Effect.async((resume) => {
      const grant = () => {
        granted()
        resume(Effect.void)
      }
      if (this.tryTake()) return grant()
      this.waiters.add(grant)
      return Effect.sync(() => this.waiters.delete(grant))
    })
  }

  release(): void {
    if (this.waiters.size === 0) this.taken--
    else {
      const [next] = this.waiters
      this.waiters.delete(next as () => void)
      next?.()
    }
  }

  refusal(): McpError.McpError {
    return McpError.unavailable(
      `The server is at its limit (${this.limitName} is ${this.limit}). Try again shortly, or raise the limit.`
    )
  }
}
