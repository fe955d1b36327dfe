import * as JsonRpc from "@signalbox/protocol/JsonRpc"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { isSameJson, sizeOf } from "@signalbox/shared/Json"
import { type LargeText, largeSize } from "@signalbox/shared/LargeJson"
import { LinkedList } from "@signalbox/shared/LinkedList"
import * as Cause from "effect/Cause"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Option from "effect/Option"
import { logCrash } from "../../CrashLog.js"
import { crash } from "../pipeline/Message.js"
import type { Exchange } from "./Exchange.js"
import { stopping } from "./Host.js"
import type { Limit } from "./Limit.js"
import { refuse } from "./ResponseWriter.js"
import type { RunFork } from "./runFork.js"

type Work = Effect.Effect<Mcp.Result, McpError.McpError>

const interrupted = () => McpError.internal("The server stopped before this call finished. It may have run in part.")

const encode = (id: JsonRpc.PeerId, result: Mcp.Result): Effect.Effect<string | LargeText> =>
  sizeOf(result, largeSize) > largeSize
    ? JsonRpc.encodeLargeResult(id, result)
    : Effect.succeed(JsonRpc.encodeResult(id, result))

const joinAll = (exchanges: Iterable<Exchange>): Effect.Effect<unknown> =>
  Effect.suspend(() => Fiber.awaitAll([...exchanges].flatMap((exchange) => exchange.fiber ?? [])))

/** The calls in flight: one fiber and one permit each, and exactly one ending. */
export class Calls {
  isStopping = false
  readonly all = new LinkedList<Exchange>()

  constructor(
    private readonly limit: Limit,
    private readonly fork: RunFork,
    private readonly grace: Duration.DurationInput
  ) {}

  /** `group` holds the calls of one session or connection. */
  start(exchange: Exchange, work: Work, group?: LinkedList<Exchange>): void {
    if (this.isStopping) {
      refuse(exchange.writer, exchange.id, stopping(), 503)
      return
    }
    exchange.limit = this.limit
    const inAll = this.all.add(exchange)
    const inGroup = group?.add(exchange)
    const encoded = Effect.flatMap(work, (result) => encode(exchange.id, result))
    const fiber = this.fork(this.limit.semaphore.withPermitsIfAvailable(1)(encoded))
    exchange.fiber = fiber
    fiber.addObserver((exit) => {
      const wasStopped = exchange.isOver
      exchange.isOver = true
      if (exchange.isLending) this.fork(this.limit.adjust(-1))
      exchange.isLending = false
      inAll.remove()
      inGroup?.remove()
      if (wasStopped) exchange.writer.finish(exchange.lastWord, 200)
      else this.answer(exchange, exit)
      exchange.detach()
    })
  }

  private answer(
    { id, writer, dialect }: Exchange,
    exit: Exit.Exit<Option.Option<string | LargeText>, McpError.McpError>
  ): void {
    try {
      if (Exit.isFailure(exit)) {
        const error = Option.getOrThrowWith(Cause.failureOption(exit.cause), () => Cause.squash(exit.cause))
        refuse(writer, id, error, dialect.statusOf?.(error) ?? 200)
      } else if (Option.isNone(exit.value)) refuse(writer, id, this.limit.refusal(), 503)
      else if (typeof exit.value.value === "string") writer.finish(exit.value.value, 200)
      else writer.finish(exit.value.value.text, 200, exit.value.value.bytes)
    } catch (defect) {
      this.fork(logCrash("A call could not be answered", defect))
      refuse(writer, id, crash, 200)
    }
  }

  /** Runs work that has no answer, such as a notification, within the same limit. */
  admit(work: Effect.Effect<void>): Effect.Effect<void> {
    return Effect.flatMap(this.limit.semaphore.withPermitsIfAvailable(1)(work), (ran) =>
      Option.isSome(ran)
        ? Effect.void
        : Effect.logWarning(`A notification was dropped. ${this.limit.refusal().message}`)
    )
  }

  /** Lets these calls finish for the grace period, then interrupts the rest with an error as their answer. */
  drain(exchanges: Iterable<Exchange>): Effect.Effect<void> {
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
export const cancel = (group: Iterable<Exchange>, requestId: unknown): boolean => {
  const found = [...group].filter((exchange) => isSameJson(exchange.id, requestId))
  for (const exchange of found) exchange.stop()
  return found.length > 0
}
