/** One request on its way through an upstream, and its way back to whoever waits for it now. */
import type * as Call from "@signalbox/core/Call"
import type * as Client from "@signalbox/core/Client"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Revision from "@signalbox/protocol/Revision"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type { Answer, Listener } from "./Audience.js"
import type { Instance } from "./Instance.js"
import { answer, hear } from "./incoming.js"
import type { Pool } from "./Pool.js"
import { profileOf } from "./Profile.js"
import { identityOf } from "./Tenancy.js"

/** The server gave no answer, for a reason that the message tells. */
export class NoAnswer {
  readonly _tag = "NoAnswer"
  constructor(readonly message: string) {}
}

export type Outcome = Effect.Effect<Mcp.Result, McpError.McpError | NoAnswer>

const maxTaskMillis = 24 * 3600_000

export class UpstreamCall implements Listener {
  readonly owner: unknown
  private openQuestions = 0
  /** When the server was last heard from, on a clock that stops while the call is paused. */
  private heardAt = 0

  constructor(
    private readonly pool: Pool,
    /** The round that waits for the answer. A parked call gets a new one with each retry. */
    public call: Call.Service,
    private readonly askCaller: (question: Mcp.Request) => Answer
  ) {
    this.owner = identityOf(call.caller) ?? this
  }

  ask(question: Mcp.Request): Answer {
    return Effect.acquireUseRelease(
      Effect.sync(() => this.openQuestions++),
      () => this.askCaller(question),
      () =>
        Effect.sync(() => {
          this.openQuestions--
          this.touch()
        })
    )
  }

  hear(notification: Mcp.Notification): Effect.Effect<void> {
    return this.call.notify(notification)
  }

  run(request: Mcp.Request, roots?: Mcp.Result): Outcome {
    let wasSent = false
    const sent = this.pool.serve(
      this.call.caller,
      (instance, client) => {
        wasSent = true
        const send = (traced: Mcp.Request) => this.send(instance, client, traced)
        return this.call.observation?.forward(request, this.pool.upstream.name, send) ?? send(request)
      },
      roots
    )
    return Effect.mapError(sent, (error) => (wasSent ? error : new NoAnswer(error.message)))
  }

  private send(instance: Instance, client: Client.Service, request: Mcp.Request): Outcome {
    const { audience } = instance
    const { timeout } = this.pool.upstream
    const answered = Effect.mapError(
      client.send(client.revision === Revision.modern ? request : withoutTask(request), this.options(instance)),
      (failure) => (failure._tag === "McpError" ? failure : new NoAnswer(instance.unanswered(failure)))
    )
    return Effect.acquireUseRelease(
      Effect.sync(() => {
        audience.calls.add(this)
        audience.hasStrangers ||= this.call.caller.peer === undefined
      }),
      () => (timeout === undefined ? answered : Effect.raceFirst(answered, this.deadline(Duration.decode(timeout)))),
      (_, exit) => Effect.sync(() => this.leave(instance, exit))
    )
  }

  private leave(instance: Instance, exit: Exit.Exit<Mcp.Result, McpError.McpError | NoAnswer>): void {
    instance.audience.calls.delete(this)
    if (Exit.isSuccess(exit)) {
      instance.answered()
      const { resultType, ttlMs } = exit.value
      if (resultType !== "task") return
      const lasts = Math.min(typeof ttlMs === "number" ? ttlMs : maxTaskMillis, maxTaskMillis)
      instance.neededAt = Math.max(instance.neededAt, this.pool.surroundings.now() + lasts)
    } else if (instance.tenancy.takesTurns && instance.client !== undefined && !isRefusal(exit)) {
      // The server may go on with a call that was given up, and its next question would reach the next caller.
      instance.retire()
    }
  }

  private options(instance: Instance): Client.CallOptions {
    const { caller, headers, logLevel, wantsProgress } = this.call
    const followsProgress = wantsProgress || this.pool.upstream.timeout !== undefined
    return {
      headers,
      logLevel,
      capabilities: profileOf(caller).capabilities,
      clientInfo: caller.client,
      keepErrors: caller.peer !== undefined,
      onProgress: followsProgress ? (update) => this.progress(update) : undefined,
      onRequest: (question) => answer(this.pool, instance, question, this),
      onNotification: (notification) =>
        notification.method.endsWith("/list_changed")
          ? hear(this.pool, instance, notification)
          : this.hear(notification)
    }
  }

  private progress(update: Mcp.Progress): Effect.Effect<void> {
    this.touch()
    return this.call.progress(update)
  }

  private deadline(limit: Duration.Duration): Effect.Effect<never, NoAnswer> {
    const watch: Effect.Effect<never, NoAnswer> = Effect.suspend(() => {
      if (this.openQuestions > 0) this.touch()
      const left = this.heardAt + Duration.toMillis(limit) - this.now()
      if (left > 0) return Effect.andThen(Effect.sleep(left), watch)
      const silence = `Server '${this.pool.upstream.name}' was silent for ${Duration.format(limit)}`
      return Effect.fail(new NoAnswer(`${silence}, so the call was cancelled. It may have run.`))
    })
    this.touch()
    return watch
  }

  private touch(): void {
    this.heardAt = this.now()
  }

  private now(): number {
    return this.pool.surroundings.now() - this.call.pausedMillis()
  }
}

const isRefusal = ({ cause }: Exit.Failure<unknown, unknown>): boolean =>
  cause._tag === "Fail" && cause.error instanceof McpError.McpError

/** The tasks of 2025-11-25 are not advertised, and a server that lacks them runs such a call as a plain one. */
const withoutTask = (request: Mcp.Request): Mcp.Request => {
  if (request.params.task === undefined) return request
  const { task: _, ...params } = request.params
  return { method: request.method, params }
}
