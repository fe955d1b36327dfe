/** One request on its way through an upstream, and its way back to whoever waits for it now. */

import type * as Call from "@signalbox/core/Call"
import type * as Client from "@signalbox/core/Client"
import type * as Mcp from "@signalbox/protocol/Mcp"
import type * as McpError from "@signalbox/protocol/McpError"
import * as Revision from "@signalbox/protocol/Revision"
import { isNumber } from "@signalbox/shared/Json"
import * as TimeSpan from "@signalbox/shared/TimeSpan"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { ActiveCall, Answer } from "./Callers.js"
import type { Instance } from "./Instance.js"
import type { CallRoots, Pool } from "./Pool.js"
import { identityOf, profileOf } from "./sharing.js"

/** The server gave no answer, for a reason that the message tells. */
export class NoAnswer {
  readonly _tag = "NoAnswer"
  constructor(readonly message: string) {}
}

export type Outcome = Effect.Effect<Mcp.Result, McpError.McpError | NoAnswer>

const maxTaskMillis = 24 * 3600_000

export class UpstreamCall implements ActiveCall {
  readonly identity: string | undefined
  readonly hasSession: boolean
  private openQuestions = 0
  /** When the server was last heard from, on a clock that stops while the call is paused. */
  private heardAt = 0

  constructor(
    private readonly pool: Pool,
    /** The round that waits for the answer. A parked call gets a new one with each retry. */
    public call: Call.Service,
    private readonly askCaller: (question: Mcp.Request) => Answer
  ) {
    this.identity = identityOf(call.caller)
    this.hasSession = call.caller.peer !== undefined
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

  /** `instead` is asked when the call's turn has come. If it gives a result, nothing is sent. */
  run(request: Mcp.Request, roots?: CallRoots, instead?: () => Mcp.Result | undefined): Outcome {
    let wasSent = false
    const forward = (instance: Instance, client: Client.Service): Outcome => {
      const result = instead?.()
      if (result !== undefined) return Effect.succeed(result)
      wasSent = true
      const send = (traced: Mcp.Request) => this.send(instance, client, traced)
      return this.call.observation?.forward?.(request, this.pool.upstream.name, send) ?? send(request)
    }
    const sent = this.pool.use(
      this.call.caller,
      (instance, client) => instance.serve(this, () => forward(instance, client)),
      roots
    )
    return Effect.mapError(sent, (error) => (wasSent ? error : new NoAnswer(error.message)))
  }

  private send(instance: Instance, client: Client.Service, request: Mcp.Request): Outcome {
    const { timeout } = this.pool.upstream
    const sent = client.send(
      client.revision === Revision.modern ? request : withoutTask(request),
      this.options(instance)
    )
    const answered = Effect.matchEffect(instance.roots?.without(sent) ?? sent, {
      onFailure: (failure) =>
        Effect.fail(failure._tag === "McpError" ? failure : new NoAnswer(instance.unanswered(client, failure))),
      onSuccess: (result) => {
        instance.answered()
        if (result.resultType === "task") instance.keepFor(lifetimeOf(result))
        return Effect.succeed(result)
      }
    })
    return timeout === undefined ? answered : Effect.raceFirst(answered, this.deadline(TimeSpan.decode(timeout)))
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
      onRequest: (question) => instance.answer(question, this),
      onNotification: (notification) => instance.hear(notification, this)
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
    return this.pool.gateway.now() - this.call.pausedMillis()
  }
}

const lifetimeOf = ({ ttlMs }: Mcp.Result): number =>
  Math.min(isNumber(ttlMs) ? Number(ttlMs) : maxTaskMillis, maxTaskMillis)

/** The tasks of 2025-11-25 are not advertised, and a server that lacks them runs such a call as a plain one. */
const withoutTask = (request: Mcp.Request): Mcp.Request => {
  if (request.params.task === undefined) return request
  const { task: _, ...params } = request.params
  return { method: request.method, params }
}
