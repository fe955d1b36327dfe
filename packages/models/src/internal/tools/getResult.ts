import { Call } from "@signalbox/core/Call"
import * as Tool from "@signalbox/core/Tool"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Needs, Runner } from "../jobs/Runner.js"
import { resultOf } from "../jobs/reply.js"

export const getResult = (runner: Runner): Tool.Tool<Needs> =>
  Tool.make({
    name: "get_result",
    description: "Wait for a consultation that returned a job_id, read a page of its answer, or cancel it.",
    parameters: Schema.Struct({
      job_id: Schema.String,
      page: Schema.optional(Schema.Int.pipe(Schema.greaterThanOrEqualTo(1, { description: "Default 1" }))),
      wait: Schema.optional(Schema.Boolean.annotations({ description: "false returns at once" })),
      cancel: Schema.optional(Schema.Boolean)
    }),
    run: Effect.fnUntraced(function* ({ cancel = false, job_id, page, wait = true }) {
      const job = yield* runner.find(job_id.trim(), (yield* Call).caller.principal)
      if (job === undefined) {
        return Mcp.toolError(
          `There is no job '${job_id.slice(0, 100)}'. Give the job_id that a consultation returned, to the get_result of the same server. If it has expired, its answer is still in the conversation: see list_conversations.`
        )
      }
      const read = () => (wait ? runner.wait(job) : runner.look(job))
      const seen = yield* cancel ? runner.cancel(job) : read()
      if (cancel && seen.status === "cancelled") {
        return {
          ...Mcp.textResult(`Job ${job.id} is cancelled.`),
          structuredContent: { status: "cancelled", job_id: job.id }
        }
      }
      yield* runner.collect(seen)
      return yield* resultOf(seen, page)
    })
  })
