/** What a caller is told about a job: its answer, a handle, or a task. */

import { hash } from "node:crypto"
import { Call, type Caller } from "@signalbox/core/Call"
import { toObject } from "@signalbox/protocol/errorObject"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Meta from "@signalbox/protocol/Meta"
import { tasksExtension } from "@signalbox/protocol/Method"
import { canonical, type JsonObject } from "@signalbox/shared/Json"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { FileAccess } from "../../FileAccess.js"
import { NESTING } from "../consult/gatewayTools.js"
import { mayRead } from "../context/access.js"
import { type Failure, LOST } from "./legs.js"
import type { Needs, Order, Runner, Seen } from "./Runner.js"
import { pageOf, SAME_PREFIX, withNotice } from "./report.js"

const POLL_MILLIS = 2000

export const takesTasks = (caller: Caller): boolean => caller.capabilities.extensions?.[tasksExtension] !== undefined

const lost = ({ id }: Seen): string => `Job ${id} ${LOST}. Ask again to start anew.`

const handle = (job: Seen, now: number): Mcp.CallToolResult => {
  const seconds = Math.round((now - job.createdAt) / 1000)
  const next = `Call get_result with ${JSON.stringify({ job_id: job.id })} to wait for the answer, or add "cancel": true to stop it. ${SAME_PREFIX}`
  return {
    ...Mcp.textResult(
      `No answer from ${job.label} yet, after ${seconds} s (${job.progress}). The job goes on. ${next}`
    ),
    structuredContent: { status: "running", job_id: job.id, progress: job.progress, next }
  }
}

export const resultOf = (job: Seen, page = 1): Effect.Effect<Mcp.CallToolResult> =>
  Effect.map(Clock.currentTimeMillis, (now) => {
    if (job.report !== undefined) return pageOf(job.id, job.report, page)
    if (job.status === "running") return handle(job, now)
    return Mcp.toolError(job.status === "lost" ? lost(job) : `Job ${job.id} was cancelled.`)
  })

const taskState = (job: Seen): JsonObject => {
  if (job.report !== undefined)
    return { status: "completed", result: { ...pageOf(job.id, job.report, 1), resultType: "complete" } }
  if (job.status === "running") return { status: "working", statusMessage: job.progress, pollIntervalMs: POLL_MILLIS }
  if (job.status !== "lost") return { status: "cancelled" }
  return { status: "failed", statusMessage: lost(job), error: toObject(McpError.internal(lost(job))) }
}

export const taskOf = (job: Seen): JsonObject => ({
  taskId: job.id,
  createdAt: new Date(job.createdAt).toISOString(),
  lastUpdatedAt: new Date(job.updatedAt).toISOString(),
  ttlMs: job.expiresAt - job.createdAt,
  ...taskState(job)
})

const told = (job: Seen): Seen => {
  const notice = `This is the answer to the same call of ${new Date(job.createdAt).toISOString()}, and was not billed again. Files are as they were then: if one has changed since, repeat the call to ask anew.`
  return job.report === undefined || job.report.failed ? job : { ...job, report: withNotice(job.report, notice) }
}

/** The folders and worktrees of a repository are one project, but a path names another file in each. */
const configuredRoots = Effect.fnUntraced(function* ({ principal }: Caller) {
  const service = yield* Effect.serviceOption(FileAccess)
  const access = Option.isSome(service) ? yield* service.value.current : undefined
  return access !== undefined && mayRead(access, principal) ? access.roots : []
})

/** Runs an order as a job. Calls for which `asked` is the same share one. */
export const answer = Effect.fnUntraced(function* (
  runner: Runner,
  asked: JsonObject,
  order: Omit<Order, "key">
): Effect.fn.Return<Mcp.Result, Failure, Needs> {
  const call = yield* Call
  // A model that asks its own question again, through another Signalbox, must not wait for itself.
  const nesting = [call.depth, Meta.of(call.request.params)[NESTING]]
  const roots = order.plan.clientRoots ?? (yield* configuredRoots(call.caller))
  const key = hash("sha256", canonical([order.plan.tool, order.plan.project, asked, nesting, ...roots]))
  const { job, joined } = yield* runner.submit({ ...order, key })
  if (job.status === "running" && call.depth === 0 && takesTasks(call.caller))
    return { resultType: "task", ...taskOf(job) }
  return yield* resultOf(joined ? told(job) : job)
})
