/** Runs the adapter, under the model's time-out and the budget, and prices what it used. */
import { createHash } from "node:crypto"
import { Call } from "@signalbox/core/Call"
import * as Effect from "effect/Effect"
import type { Background, CallContext, Reply } from "../../Adapter.js"
import type * as Ledger from "../../Ledger.js"
import type { ToolResult } from "../../Message.js"
import type { AdapterError } from "../../ModelError.js"
import * as ToolDispatcher from "../../ToolDispatcher.js"
import * as Usage from "../../Usage.js"
import { sum } from "../accounting.js"
import { type ModelTimeout, ServerStopping } from "../errors.js"
import { nameOf } from "../keeping.js"
import { forProviders } from "../toolNames.js"
import { type Draft, promptOf, type Request, type Spend } from "./Consultation.js"
import { withDeadline } from "./deadline.js"
import { estimate } from "./estimate.js"
import { Meter, type Refusal } from "./meter.js"
import { afterRestart } from "./resume.js"
import { gated } from "./rounds.js"
import type { Status } from "./status.js"

export interface Generated extends Reply, Spend {}

const backgroundOf = ({ job, model }: Request, draft: Draft, meter: Meter): Background | undefined =>
  job && {
    resume: job.checkpoint?.run,
    leaving: job.leaving,
    started: (run) =>
      Effect.suspend(() => {
        const { files, message, notices } = draft
        const sent = { files, message, notices, account: draft.account?.() }
        meter.resumable = meter.charge
        return job.save({ model: model.blueprint.id, run, sent, charge: meter.charge, bills: [...meter.bills] })
      })
  }

/**
 * A server that stops refuses the calls that wait for approval. The model would be paid to read that, and to try again.
 * After calls that worked it may still finish within the grace period.
 */
const unlessStopping = (call: Call["Type"], model: string, results: ReadonlyArray<ToolResult>) => {
  const failed = results.find(({ isError }) => isError)
  if (failed === undefined) return Effect.void
  const message = `The server is stopping and the call of '${failed.name}' did not succeed, so ${model} was not asked again. This turn was not added to the conversation.`
  return Effect.raceFirst(Effect.zipRight(call.stopping, new ServerStopping({ message })), Effect.yieldNow())
}

export const generate = Effect.fnUntraced(function* (
  request: Request,
  draft: Draft,
  status: Status,
  ledger: Ledger.Service
): Effect.fn.Return<Generated, AdapterError | ModelTimeout | Refusal | ServerStopping, Call> {
  const { adapter, blueprint } = request.model
  const meter = new Meter(ledger, request, estimate(request, draft).usage.inputTokens)
  const context: CallContext = {
    model: blueprint,
    cacheKey: createHash("sha256").update(nameOf(request.key)).digest("hex").slice(0, 32),
    session: request.session,
    progress: status,
    billed: (usage) => meter.billed(usage),
    background: backgroundOf(request, draft, meter)
  }
  const dispatcher = yield* ToolDispatcher.make(forProviders(draft.tools), {
    maxRounds: request.options.maxToolRounds,
    concurrency: request.options.maxParallelTools
  })
  yield* status(`Asking ${blueprint.id}`)
  const call = yield* Call
  const gate = (results: ReadonlyArray<ToolResult>) =>
    Effect.zipRight(unlessStopping(call, blueprint.id, results), meter.reserveNext(results))
  const reply = yield* meter.run(
    gated(request.job?.checkpoint ? afterRestart(dispatcher) : dispatcher, gate, (guarded) =>
      withDeadline(blueprint, guarded, (timed) => adapter.generate(promptOf(draft), request.params, context, timed))
    )
  )
  const { price } = blueprint
  return {
    ...reply,
    usage: (request.job?.checkpoint?.bills ?? []).reduce(Usage.add, reply.usage),
    cost: price && sum(meter.bills.map((bill) => Usage.cost(bill, price)))
  }
})
