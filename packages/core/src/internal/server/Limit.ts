import * as McpError from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"

/** One of the Server's limits: a semaphore that refuses, in the limit's name, rather than queue. */
export class Limit {
  readonly semaphore: Effect.Semaphore
  private permits: number

  constructor(
    private readonly name: string,
    private readonly max: number
  ) {
    this.permits = max
    this.semaphore = Effect.unsafeMakeSemaphore(max)
  }

  /** How much of it is in use. */
  get used(): Effect.Effect<number> {
    return Effect.map(this.semaphore.release(0), (free) => this.max - free)
  }

  get isReached(): boolean {
    return Effect.runSync(this.used) >= this.max
  }

  /** Takes a permit until the scope closes, with no fiber to hold it. */
  get hold(): Effect.Effect<void, McpError.McpError, Scope.Scope> {
    const take = Effect.flatMap(
      this.semaphore.withPermitsIfAvailable(1)(this.adjust(-1)),
      Option.match({ onSome: Effect.succeed, onNone: () => this.refusal() })
    )
    return Effect.acquireRelease(take, () => this.adjust(1))
  }

  /** Adds permits or takes them away. A holder that adds one has in effect given up its own. */
  adjust(by: number): Effect.Effect<void> {
    return Effect.suspend(() => {
      this.permits += by
      return this.semaphore.resize(this.permits)
    })
  }

  refusal(): McpError.McpError {
    return McpError.unavailable(
      `The server is at its limit (${this.name} is ${this.max}). Try again shortly, or raise the limit.`
    )
  }
}
