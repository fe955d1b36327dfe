import * as JsonRpc from "@signalbox/protocol/internal/JsonRpc"
import * as Meta from "@signalbox/protocol/internal/Meta"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as FiberId from "effect/FiberId"
import type { Route } from "../../Handler.js"
import type { Link } from "../pipeline/Link.js"
import type { Outlet } from "./Outlet.js"
import type { Permits } from "./Permits.js"

/** What the dialects add to an exchange. */
export interface Dialect {
  readonly logLevel: Mcp.LogLevel | undefined
  readonly headers?: Readonly<Record<string, string>> | undefined
  ask?(request: Mcp.Request, push: (text: string) => Effect.Effect<void>): Effect.Effect<Mcp.Result, McpError.McpError>
  check?(route: Route): McpError.McpError | undefined
  /** The HTTP status for an error. 200 by default. */
  statusOf?(error: McpError.McpError): number
}

/** One request of a client, from its admission to its answer. */
export class Exchange implements Link {
  readonly id: JsonRpc.PeerId
  fiber: Fiber.RuntimeFiber<Mcp.Result, McpError.McpError> | undefined
  /** Once set, only the answer may still go out. */
  isOver = false
  /** The answer for a call that is interrupted. A cancelled call gets none. */
  lastWord: string | undefined
  /** For a call that never ends by itself, the result that ends it in good order. */
  farewell: Mcp.Result | undefined
  private permits: Permits | undefined
  /** Pauses under way: a model's parallel calls can each have one. */
  private pauses = 0
  /** Where the permit that a pause gave up is taken from again. */
  private returnedTo: Permits | undefined
  private stopLatch: Effect.Latch | undefined
  private readonly progressToken: unknown

  constructor(
    request: JsonRpc.Request,
    readonly outlet: Outlet,
    readonly dialect: Dialect
  ) {
    this.id = request.id
    this.progressToken = Meta.of(request.params).progressToken
  }

  get logLevel(): Mcp.LogLevel | undefined {
    return this.dialect.logLevel
  }
  get headers(): Readonly<Record<string, string>> | undefined {
    return this.dialect.headers
  }
  get wantsProgress(): boolean {
    return this.progressToken !== undefined && !this.isOver
  }

  notify({ method, params }: Mcp.Notification): Effect.Effect<void> {
    const addressed = method === "notifications/progress" ? { ...params, progressToken: this.progressToken } : params
    return this.isOver ? Effect.void : this.outlet.send(JsonRpc.encodeNotification(method, addressed))
  }

  ask(request: Mcp.Request): Effect.Effect<Mcp.Result, McpError.McpError> {
    if (this.dialect.ask === undefined || this.isOver) {
      return McpError.internal(`The client cannot be sent ${request.method} from this call`)
    }
    return this.dialect.ask(request, (text) => this.outlet.push(text))
  }

  closeStream(): Effect.Effect<void> {
    return this.isOver ? Effect.void : this.outlet.closeStream()
  }

  check(route: Route): McpError.McpError | undefined {
    return this.dialect.check?.(route)
  }

  /** Takes charge of a permit that was taken for this call. */
  hold(permits: Permits): void {
    if (this.isOver || this.permits !== undefined || this.pauses > 0) permits.release()
    else this.permits = permits
  }

  releasePermit(): void {
    const permits = this.permits
    this.permits = undefined
    permits?.release()
  }

  /** The call holds no permit until its last pause has ended. */
  withoutPermit<A, E, R>(wait: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> {
    const begin = Effect.sync(() => {
      this.pauses++
      this.returnedTo ??= this.permits
      this.releasePermit()
    })
    const end = Effect.sync(() => this.pauses--)
    const retake = Effect.suspend(() => {
      const permits = this.returnedTo
      if (permits === undefined || this.pauses > 0 || this.isOver) return Effect.void
      return permits.take(() => this.hold(permits))
    })
    return Effect.acquireUseRelease(
      begin,
      () => wait,
      () => end
    ).pipe(Effect.tapBoth({ onSuccess: () => retake, onFailure: () => retake }))
  }

  stopping(): Effect.Effect<void> {
    this.stopLatch ??= Effect.unsafeMakeLatch(false)
    return this.stopLatch.await
  }

  /** Ends the call's wait for a person, now or when it begins one. */
  announceStop(): void {
    this.stopLatch ??= Effect.unsafeMakeLatch(false)
    this.stopLatch.unsafeOpen()
  }

  /** Interrupts the call. Without an error it counts as cancelled. */
  stop(error?: McpError.McpError): void {
    if (this.isOver) return
    this.isOver = true
    if (error !== undefined) {
      this.lastWord = this.farewell ? JsonRpc.encodeResult(this.id, this.farewell) : JsonRpc.encodeError(this.id, error)
    }
    this.fiber?.unsafeInterruptAsFork(FiberId.none)
  }
}
