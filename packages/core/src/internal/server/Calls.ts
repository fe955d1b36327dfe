import { isSameJson } from "@signalbox/protocol/internal/Json"
import * as JsonRpc from "@signalbox/protocol/internal/JsonRpc"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Cause from "effect/Cause"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Option from "effect/Option"
import { crash } from "../pipeline/answers.js"
import type { Exchange } from "./Exchange.js"
import { refuse } from "./Outlet.js"
import type { Permits } from "./Permits.js"
import { stopping } from "./refusals.js"

type Fork = <A, E>(work: Effect.Effect<A, E>) => Fiber.RuntimeFiber<A, E>
type Work = Effect.Effect<Mcp.Result, McpError.McpError>

const interrupted = () => McpError.internal("The server stopped before this call finished. It may have run in part.")

const joinAll = (exchanges: ReadonlySet<Exchange>): Effect.Effect<unknown> =>
  Effect.suspend(() => Fiber.awaitAll([...exchanges].flatMap((exchange) => exchange.fiber ?? [])))

/** The calls in flight: one fiber and one permit each, and exactly one ending. */
export class Calls {
  isStopping = false
  readonly all = new Set<Exchange>()

  constructor(
    private readonly permits: Permits,
    private readonly fork: Fork,
    private readonly grace: Duration.DurationInput
  ) {}

  /** `group` holds the calls of one session or connection. */
  start(exchange: Exchange, work: Work, group?: Set<Exchange>): void {
    if (this.isStopping || !this.permits.tryTake()) {
      refuse(exchange.outlet, exchange.id, this.isStopping ? stopping() : this.permits.refusal(), 503)
      return
    }
    exchange.hold(this.permits)
    this.all.add(exchange)
    group?.add(exchange)
    exchange.fiber = this.fork(work)
    exchange.fiber.addObserver((exit) => {
      const wasStopped = exchange.isOver
      exchange.isOver = true
      exchange.releasePermit()
      this.all.delete(exchange)
      group?.delete(exchange)
      if (wasStopped) exchange.outlet.finish(exchange.lastWord, 200)
      else this.answer(exchange, exit)
    })
  }

  private answer({ id, outlet, dialect }: Exchange, exit: Exit.Exit<Mcp.Result, McpError.McpError>): void {
    try {
      if (Exit.isSuccess(exit)) outlet.finish(JsonRpc.encodeResult(id, exit.value), 200)
      else {
        const error = Option.getOrThrowWith(Cause.failureOption(exit.cause), () => Cause.squash(exit.cause))
        refuse(outlet, id, error, dialect.statusOf?.(error) ?? 200)
      }
    } catch (defect) {
      this.fork(Effect.logError("A call could not be answered", Cause.die(defect)))
      refuse(outlet, id, crash, 200)
    }
  }

  /** Runs work that has no answer, such as a notification, within the same limit. */
  admit(work: Effect.Effect<void>): Effect.Effect<void> {
    return Effect.suspend(() =>
      this.permits.tryTake()
        ? Effect.ensuring(
            work,
            Effect.sync(() => this.permits.release())
          )
        : Effect.logWarning(`A notification was dropped. ${this.permits.refusal().message}`)
    )
  }

  /** Lets these calls finish for the grace period, then interrupts the rest with an error as their answer. */
  drain(exchanges: ReadonlySet<Exchange>): Effect.Effect<void> {
    const stop = (which: (exchange: Exchange) => boolean) =>
      Effect.sync(() => {
        for (const exchange of [...exchanges].filter(which)) exchange.stop(interrupted())
      })
    const announce = Effect.sync(() => {
      for (const exchange of exchanges) exchange.announceStop()
    })
    const withinGrace = Effect.timeoutOption(Effect.interruptible(joinAll(exchanges)), this.grace)
    return Effect.all(
      [announce, stop((exchange) => exchange.farewell !== undefined), withinGrace, stop(() => true), withinGrace],
      { discard: true }
    )
  }
}

/** Handles `notifications/cancelled`, and says whether the call was found. */
export const cancel = (group: ReadonlySet<Exchange>, requestId: unknown): boolean => {
  const found = [...group].filter((exchange) => isSameJson(exchange.id, requestId))
  for (const exchange of found) exchange.stop()
  return found.length > 0
}
