import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Meta from "@signalbox/protocol/Meta"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as FiberId from "effect/FiberId"
import type { Caller } from "../../Call.js"
import type { Route } from "../../Handler.js"
import { Requestor } from "../pipeline/Requestor.js"
import type { Limit } from "./Limit.js"
import { type ResponseWriter, silent } from "./ResponseWriter.js"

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
export class Exchange extends Requestor {
  readonly id: JsonRpc.PeerId
  fiber: Fiber.RuntimeFiber<unknown, unknown> | undefined
  /** Once set, only the answer may still go out. */
  isOver = false
  /** The answer for a call that is interrupted. A cancelled call gets none. */
  lastWord: string | undefined
  /** For a call that never ends by itself, the result that ends it in good order. */
  farewell: Mcp.Result | undefined
  /** The limit whose permit it holds, once it has been admitted. */
  limit: Limit | undefined
  /** It has added a permit to the limit, in place of the one that it holds and does not need. */
  isLending = false
  private stopLatch: Effect.Latch | undefined
  private readonly progressToken: unknown

  constructor(
    request: JsonRpc.Request,
    caller: Caller,
    public writer: ResponseWriter,
    readonly dialect: Dialect
  ) {
    super(caller)
    this.id = request.id
    this.progressToken = Meta.of(request.params).progressToken
  }

  override get logLevel(): Mcp.LogLevel | undefined {
    return this.dialect.logLevel
  }
  override get headers(): Readonly<Record<string, string>> | undefined {
    return this.dialect.headers
  }
  override get wantsProgress(): boolean {
    return this.progressToken !== undefined && !this.isOver
  }

  protected override write({ method, params }: Mcp.Notification): Effect.Effect<void> {
    const addressed = method === "notifications/progress" ? { ...params, progressToken: this.progressToken } : params
    return this.isOver ? Effect.void : this.writer.send(JsonRpc.encodeNotification(method, addressed))
  }

  override ask(request: Mcp.Request): Effect.Effect<Mcp.Result, McpError.McpError> {
    if (this.dialect.ask === undefined || this.isOver) {
      return McpError.internal(`The client cannot be sent ${request.method} from this call`)
    }
    const { writer } = this
    return this.dialect.ask(request, (text) => writer.push(text))
  }

  override closeStream(): Effect.Effect<void> {
    return this.isOver ? Effect.void : this.writer.closeStream()
  }

  override check(route: Route): McpError.McpError | undefined {
    return this.dialect.check?.(route)
  }

  override releasePermit(): Effect.Effect<void> {
    if (this.isLending || this.isOver || this.limit === undefined) return Effect.void
    this.isLending = true
    return this.limit.adjust(1)
  }

  protected override retakePermit(): Effect.Effect<void> {
    const { limit } = this
    if (!this.isLending || this.isOver || limit === undefined) return Effect.void
    const retake = Effect.suspend(() => {
      // Another of its calls may have been paused during the wait for a permit.
      if (!this.isLending || this.isPaused) return Effect.void
      this.isLending = false
      return limit.adjust(-1)
    })
    return limit.semaphore.withPermits(1)(Effect.uninterruptible(retake))
  }

  override stopping(): Effect.Effect<void> {
    this.stopLatch ??= Effect.unsafeMakeLatch(false)
    return this.stopLatch.await
  }

  /** Ends the call's wait for a person, now or when it begins one. */
  announceStop(): void {
    this.stopLatch ??= Effect.unsafeMakeLatch(false)
    this.stopLatch.unsafeOpen()
  }

  /**
   * Lets go of the fiber and the transport's objects, once the call is answered. Until V8 has optimised Effect, it keeps
   * finished calls until a full garbage collection, and from then on allocates whatever they held as long-lived.
   */
  detach(): void {
    this.fiber = undefined
    this.writer = silent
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
