/**
 * Calls to tools that run only as tasks, for a caller that expects a result. The task is started and awaited here, and
 * cancelled if the caller gives up.
 */

import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Meta from "@signalbox/protocol/Meta"
import { tasksExtension } from "@signalbox/protocol/Method"
import { asText, type JsonObject, objectOrEmpty, objectsIn } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import type { Background } from "../../Background.js"
import type { Outcome } from "./Pending.js"
import type { Ask, CallOptions, Failure } from "./types.js"

const relatedTask = "io.modelcontextprotocol/related-task"

/** Sends one request of the task's, with the call's options. */
export type Send = (request: Mcp.Request, options: CallOptions) => Outcome

const pollMillis = (asked: unknown): number => Math.min(Math.max(typeof asked === "number" ? asked : 1000, 20), 10_000)

/** Passes each new status on as progress, which also keeps the caller's time-out from running out. */
const reporter = ({ onProgress }: CallOptions): ((task: JsonObject) => Effect.Effect<void>) => {
  let last: unknown
  let progress = 0
  return ({ statusMessage }) => {
    if (onProgress === undefined || typeof statusMessage !== "string" || statusMessage === last) return Effect.void
    last = statusMessage
    return onProgress({ progress: ++progress, message: statusMessage })
  }
}

export const wantsTasks = (error: Failure): boolean =>
  error._tag === "McpError" &&
  error.code === McpError.Code.MissingCapability &&
  tasksExtension in objectOrEmpty(objectOrEmpty(objectOrEmpty(error.data).requiredCapabilities).extensions)

export class TaskCalls {
  /** Whether the tools have been listed since they last changed. */
  isInformed = false
  private readonly required = new Set<unknown>()
  private readonly running = new Set<unknown>()

  constructor(private readonly background: Background) {}

  learn({ tools }: Mcp.Result): void {
    this.isInformed = true
    for (const { name, execution } of objectsIn(tools)) {
      if (objectOrEmpty(execution).taskSupport === "required") this.required.add(name)
      else this.required.delete(name)
    }
  }

  isRequired({ params }: Mcp.Request): boolean {
    return this.required.has(params.name)
  }

  /** Whether it tells of a task that the caller knows nothing of. */
  conceals({ method, params }: Mcp.Notification): boolean {
    return method === "notifications/tasks/status" && this.running.has(params.taskId)
  }

  /** As revision 2025-11-25 has it: `tasks/result` waits for the end, and carries the task's questions meanwhile. */
  runWithHandshake(send: Send, { method, params }: Mcp.Request, options: CallOptions): Outcome {
    const quiet = { ...options, onProgress: undefined }
    return Effect.gen(this, function* () {
      const created = yield* send({ method, params: { ...params, task: {} } }, quiet)
      const { taskId, pollInterval } = objectOrEmpty(created.task)
      if (typeof taskId !== "string") return created
      const report = reporter(options)
      const watch = send({ method: "tasks/get", params: { taskId } }, quiet).pipe(
        Effect.flatMap(report),
        Effect.ignore,
        Effect.andThen(Effect.sleep(pollMillis(pollInterval))),
        Effect.forever
      )
      const ended = send({ method: "tasks/result", params: { taskId } }, quiet)
      const awaited = options.onProgress === undefined ? ended : Effect.raceFirst(ended, watch)
      const { _meta, ...result } = yield* this.holding(send, taskId, quiet, awaited)
      const { [relatedTask]: _, ...meta } = objectOrEmpty(_meta)
      return Object.keys(meta).length === 0 ? result : Meta.add(result, meta)
    })
  }

  /** As the extension of revision 2026-07-28 has it: `tasks/get` gives the questions, and at last the result. */
  runWithExtension(send: Send, request: Mcp.Request, given: CallOptions, ask: Ask): Outcome {
    const extensions = { ...given.capabilities?.extensions, [tasksExtension]: {} }
    const options = { ...given, capabilities: { ...given.capabilities, extensions } }
    const quiet = { ...options, onProgress: undefined, headers: undefined }
    const report = reporter(options)
    const answered = new Set<string>()
    const follow = Effect.fnUntraced(function* (taskId: string) {
      while (true) {
        const task = yield* send({ method: "tasks/get", params: { taskId } }, quiet)
        if (task.status === "completed") return objectOrEmpty(task.result)
        if (task.status !== "working" && task.status !== "input_required") return yield* failureOf(task)
        yield* report(task)
        for (const [key, question] of Object.entries(objectOrEmpty(task.inputRequests))) {
          if (answered.has(key)) continue
          answered.add(key)
          const { method, params } = objectOrEmpty(question)
          const inputResponses = { [key]: yield* ask({ method: asText(method), params: objectOrEmpty(params) }) }
          yield* send({ method: "tasks/update", params: { taskId, inputResponses } }, quiet)
        }
        yield* Effect.sleep(pollMillis(task.pollIntervalMs))
      }
    })
    return Effect.flatMap(send(request, options), (created) =>
      created.resultType === "task" && typeof created.taskId === "string"
        ? this.holding(send, created.taskId, quiet, follow(created.taskId))
        : Effect.succeed(created)
    )
  }

  /** Cancels the task unless `awaited` gets its result. One that has ended refuses that, which does no harm. */
  private holding(send: Send, taskId: string, options: CallOptions, awaited: Outcome): Outcome {
    const cancel = send({ method: "tasks/cancel", params: { taskId } }, { ...options, timeout: "10 seconds" })
    const forget = Effect.sync(() => this.running.delete(taskId))
    return Effect.sync(() => this.running.add(taskId)).pipe(
      Effect.andThen(awaited),
      Effect.tap(forget),
      Effect.onError(() => Effect.sync(() => this.background.fork(Effect.ensuring(Effect.ignore(cancel), forget))))
    )
  }
}

const failureOf = ({ status, statusMessage, error }: JsonObject): McpError.McpError => {
  const { code, message, data } = objectOrEmpty(error)
  if (typeof code === "number" && typeof message === "string") return new McpError.McpError({ code, message, data })
  const ending = status === "cancelled" ? "The server cancelled the task" : "The task failed"
  return McpError.internal(typeof statusMessage === "string" ? `${ending}: ${statusMessage}` : ending)
}
