import { isNumber, type JsonObject } from "@signalbox/protocol/internal/Json"
import type * as Mcp from "@signalbox/protocol/Mcp"
import type * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { Caller } from "../../Call.js"
import type { Link } from "./Link.js"

const progressMethod = "notifications/progress"

/** What a request shares with all its inner calls: one caller, one run of progress values and one permit. */
export class Thread {
  private lastProgress = Number.NEGATIVE_INFINITY
  private pauses = 0
  private pausedSince = 0
  private pausedBefore = 0

  constructor(
    readonly caller: Caller,
    readonly link: Link,
    private readonly clock: Clock.Clock
  ) {}

  send(notification: Mcp.Notification): Effect.Effect<void> {
    if (notification.method !== progressMethod) return this.link.notify(notification)
    return Effect.suspend(() => this.link.notify({ method: progressMethod, params: this.rising(notification.params) }))
  }

  /** Shows the caller that the call is alive. It skips the chain, where a rule could pause it in turn. */
  heartbeat(message: string): Effect.Effect<void> {
    if (!this.link.wantsProgress) return Effect.void
    return this.send({ method: progressMethod, params: { progress: 0, message } })
  }

  /** Waits for a person, holding no permit, and off the call's own clock. */
  whilePaused<A, E, R>(wait: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> {
    return Effect.acquireUseRelease(
      Effect.sync(() => {
        if (this.pauses++ === 0) this.pausedSince = this.clock.unsafeCurrentTimeMillis()
      }),
      () => this.link.withoutPermit(wait),
      () =>
        Effect.sync(() => {
          if (this.pauses === 1) this.pausedBefore = this.pausedMillis()
          this.pauses--
        })
    )
  }

  pausedMillis(): number {
    return this.pausedBefore + (this.pauses === 0 ? 0 : this.clock.unsafeCurrentTimeMillis() - this.pausedSince)
  }

  /** Progress must rise, also across pauses, inner calls and rounds that each count from the start. */
  private rising(params: JsonObject): JsonObject {
    const wanted = isNumber(params.progress) ? Number(params.progress) : 0
    if (wanted > this.lastProgress) {
      this.lastProgress = wanted
      return params
    }
    this.lastProgress = Math.round(this.lastProgress * 1000 + 1) / 1000
    const { total, ...rest } = params
    const stillFits = isNumber(total) && Number(total) >= this.lastProgress
    return { ...(stillFits ? params : rest), progress: this.lastProgress }
  }
}
