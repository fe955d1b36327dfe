/** Jobs as tasks of the tasks extension. Ids of any other shape are left to the gateway. */

import { Call, type Caller } from "@signalbox/core/Call"
import * as Handler from "@signalbox/core/Handler"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { tasksExtension } from "@signalbox/protocol/Method"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { Job } from "../../Jobs.js"
import type { Failure } from "./legs.js"
import type { Needs, Runner } from "./Runner.js"
import { isJobId } from "./records.js"
import { takesTasks, taskOf } from "./reply.js"

const MAX_WATCHED = 256
const extensions = { [tasksExtension]: {} }

const asMcpError = (error: Failure) => (error instanceof McpError.McpError ? error : McpError.internal(error.message))

const declared = (caller: Caller) => (takesTasks(caller) ? Effect.void : McpError.missingCapability({ extensions }))

export const make = (runner: Runner): Effect.Effect<Handler.Service, never, Exclude<Needs, Call>> =>
  Effect.map(Effect.context<Exclude<Needs, Call>>(), (captured) => {
    const services = Context.omit(Call)(captured)
    const methods = new Map<string, (job: Job) => Effect.Effect<Mcp.Result, Failure, Needs>>([
      [
        "tasks/get",
        (job) =>
          runner.look(job).pipe(
            Effect.tap((seen) => runner.collect(seen)),
            Effect.map(taskOf)
          )
      ],
      // A job never asks for input, and answers to what was not asked are ignored.
      ["tasks/update", () => Effect.succeed({})],
      ["tasks/cancel", (job) => Effect.as(runner.cancel(job), {})]
    ])

    const known = (id: string, caller: Caller) =>
      Effect.filterOrFail(
        Effect.zipRight(declared(caller), runner.find(id, caller.principal)),
        (job) => job !== undefined,
        () => McpError.invalidParams('"taskId" names no task. It may have expired.')
      )

    const watch = (id: string, caller: Caller, deliver: Handler.Deliver) =>
      Effect.flatMap(runner.find(id, caller.principal), (job) => {
        if (job === undefined) return Effect.void
        const ended = runner.follow(job, Number.POSITIVE_INFINITY, (stored) => runner.see(stored))
        const tell = Effect.flatMap(ended, (seen) => deliver({ method: "notifications/tasks", params: taskOf(seen) }))
        return Effect.forkScoped(Effect.interruptible(tell))
      })

    return Handler.make({
      describe: () => Effect.succeed({ capabilities: { extensions } }),
      route: (request, caller) =>
        Effect.sync(() => {
          const [serve, { taskId }] = [methods.get(request.method), request.params]
          if (serve === undefined || !isJobId(taskId)) return undefined
          const run = Effect.mapError(Effect.flatMap(known(taskId, caller), serve), asMcpError)
          return { request, run: Effect.provide(run, services) }
        }),
      listen: (filter, caller, deliver) =>
        Effect.gen(function* () {
          const { taskIds }: JsonObject = filter
          const ids = new Set(Array.isArray(taskIds) ? taskIds.filter(isJobId) : [])
          if (ids.size > 0) yield* declared(caller)
          if (ids.size > MAX_WATCHED)
            return yield* McpError.invalidParams(`"taskIds" may name ${MAX_WATCHED} jobs at most`)
          for (const id of ids) yield* watch(id, caller, deliver)
        }).pipe(Effect.mapError(asMcpError))
    })
  })
