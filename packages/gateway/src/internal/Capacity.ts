/** How many instances of one upstream may run, and which of them stop to keep it so. */
import * as McpError from "@signalbox/protocol/McpError"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { Instance } from "./Instance.js"
import type { Pool } from "./Pool.js"

const defaultMaxInstances = { program: 16, remote: 256 }
const defaultIdleTimeout = "10 minutes"
const roomTimeoutSeconds = 30
const roomPollMillis = 100

export class Capacity {
  readonly running = new Set<Instance>()
  /** The instance that was started for nobody, until a client uses it. */
  spare: Instance | undefined

  constructor(private readonly pool: Pick<Pool, "upstream" | "surroundings">) {}

  get limit(): number {
    const { maxInstances, target } = this.pool.upstream
    return maxInstances ?? defaultMaxInstances["command" in target ? "program" : "remote"]
  }

  /** Waits until the limit allows one more to run. */
  admit(instance: Instance): Effect.Effect<void, McpError.McpError> {
    const attempt = (left: number): Effect.Effect<void, McpError.McpError> =>
      Effect.suspend(() => {
        if (this.tryAdmit(instance)) return Effect.void
        return left > 0 ? Effect.andThen(Effect.sleep(roomPollMillis), attempt(left - 1)) : this.full()
      })
    return attempt((roomTimeoutSeconds * 1000) / roomPollMillis)
  }

  release(instance: Instance): void {
    this.running.delete(instance)
    if (this.spare === instance) this.spare = undefined
  }

  /** Stops the instances that have been idle for too long. */
  sweep(): void {
    const { upstream, surroundings } = this.pool
    const oldest = surroundings.now() - Duration.toMillis(upstream.idleTimeout ?? defaultIdleTimeout)
    for (const instance of this.unusedSince(oldest)) instance.retire()
  }

  /** Takes a place if there is one, and otherwise begins to make one. */
  private tryAdmit(instance: Instance): boolean {
    // The spare goes first, for the sake of servers that cannot run twice.
    if (this.spare !== undefined && this.spare !== instance) this.spare.retire()
    else if (this.running.size >= this.limit) this.evict()
    else this.running.add(instance)
    return this.running.has(instance)
  }

  /** Stops the instance that has been idle longest, unless one is stopping already. */
  private evict(): void {
    const { upstream, surroundings } = this.pool
    const unused = this.unusedSince(surroundings.now())
    const [idlest] = unused.sort((a, b) => a.neededAt - b.neededAt)
    if (idlest === undefined || unused.some(({ isRetired }) => isRetired)) return
    surroundings.fork(
      Effect.logInfo(`Server '${upstream.name}' has ${this.limit} instances, so the idlest is being stopped.`)
    )
    idlest.retire()
  }

  private unusedSince(time: number): Array<Instance> {
    return [...this.running].filter(({ users, neededAt }) => users === 0 && neededAt <= time)
  }

  private full(): McpError.McpError {
    return McpError.unavailable(
      `Server '${this.pool.upstream.name}' may run ${this.limit} instances, and all were busy for ` +
        `${roomTimeoutSeconds} seconds. Try again, or raise its "maxInstances".`
    )
  }
}
