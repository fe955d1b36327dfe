import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { isNumber, type JsonObject } from "@signalbox/shared/Json"
import type * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { Caller } from "../../Call.js"
import type { Route } from "../../Handler.js"

const progressMethod = "notifications/progress"

/**
 * Whoever sent a request, and the way back to them. A request shares it with all its inner calls, so they have one
 * caller, one run of progress values and one permit.
 *
 * This one hears nothing but the answer. The Server and the Client extend it with their transports.
 */
export class Requestor {
  /** When the sender would give up, in milliseconds since the epoch. A pause of its request detaches by then. */
  answerBy: number | undefined
  private lastProgress = Number.NEGATIVE_INFINITY
  /** The pauses under way. A model's parallel calls can each have one. */
  private paused: { count: number; readonly since: number; readonly clock: Clock.Clock } | undefined
  private pausedBefore = 0

  constructor(readonly caller: Caller) {}

  get logLevel(): Mcp.LogLevel | undefined {
    return undefined
  }

  get wantsProgress(): boolean {
    return false
  }

  get headers(): Readonly<Record<string, string>> | undefined {
    return undefined
  }

  ask({ method }: Mcp.Request): Effect.Effect<Mcp.Result, McpError.McpError> {
    return McpError.internal(`This call cannot send ${method} to its caller`)
  }

  closeStream(): Effect.Effect<void> {
    return Effect.void
  }

  /** Refuses a request for what only its route reveals. */
  check(_route: Route): McpError.McpError | undefined {
    return undefined
  }

  /** Completes when the server begins to stop. */
  stopping(): Effect.Effect<void> {
    return Effect.never
  }

  /** Progress comes without a token, which the transport adds. */
  notify({ method, params }: Mcp.Notification): Effect.Effect<void> {
    return Effect.suspend(() =>
      this.write({ method, params: method === progressMethod ? this.rising(params) : params })
    )
  }

  /** Shows the caller that the call is alive. It skips the chain, where a rule could pause it in turn. */
  heartbeat(message: string): Effect.Effect<void> {
    return this.wantsProgress ? this.notify({ method: progressMethod, params: { progress: 0, message } }) : Effect.void
  }

  /** Waits for a person. Until its last pause has ended, a call holds no permit and its clock stands still. */
  whilePaused<A, E, R>(wait: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> {
    const begin = Effect.clockWith((clock) => {
      this.paused ??= { count: 0, since: clock.unsafeCurrentTimeMillis(), clock }
      this.paused.count++
      return this.releasePermit()
    })
    const end = Effect.sync(() => {
      if (this.paused === undefined || --this.paused.count > 0) return
      this.pausedBefore = this.pausedMillis()
      this.paused = undefined
    })
    const goOn = Effect.suspend(() => (this.isPaused ? Effect.void : this.retakePermit()))
    return Effect.acquireUseRelease(
      begin,
      () => wait,
      () => end
    ).pipe(Effect.tapBoth({ onSuccess: () => goOn, onFailure: () => goOn }))
  }

  pausedMillis(): number {
    const { paused, pausedBefore } = this
    return paused === undefined ? pausedBefore : pausedBefore + paused.clock.unsafeCurrentTimeMillis() - paused.since
  }

  protected get isPaused(): boolean {
    return this.paused !== undefined
  }

  protected write(_notification: Mcp.Notification): Effect.Effect<void> {
    return Effect.void
  }

  protected releasePermit(): Effect.Effect<void> {
    return Effect.void
  }

  protected retakePermit(): Effect.Effect<void> {
    return Effect.void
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
