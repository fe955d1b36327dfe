/** Runs the adapter, under the model's time-out, and prices what it used. */
import { createHash } from "node:crypto"
import * as Effect from "effect/Effect"
import type { CallContext, Reply } from "../Adapter.js"
import { nameOf } from "../internal/keeping.js"
import { forProviders } from "../internal/toolNames.js"
import type { AdapterError, ModelTimeout } from "../ModelError.js"
import * as ToolDispatcher from "../ToolDispatcher.js"
import * as Usage from "../Usage.js"
import { type Draft, promptOf, type Request, type Spend } from "./Consultation.js"
import { withDeadline } from "./deadline.js"
import type { Status } from "./status.js"

export interface Generated extends Reply, Spend {}

export const generate = Effect.fnUntraced(function* (
  request: Request,
  draft: Draft,
  status: Status
): Effect.fn.Return<Generated, AdapterError | ModelTimeout> {
  const { adapter, blueprint } = request.model
  const bills: Array<Usage.Usage> = []
  const context: CallContext = {
    model: blueprint,
    cacheKey: createHash("sha256").update(nameOf(request.key)).digest("hex").slice(0, 32),
    session: request.session,
    progress: status,
    billed: (usage) => Effect.sync(() => void bills.push(usage)),
    background: request.background
  }
  const dispatcher = yield* ToolDispatcher.make(forProviders(draft.tools), {
    maxRounds: request.options.maxToolRounds,
    concurrency: request.options.maxParallelTools
  })
  yield* status(`Asking ${blueprint.id}`)
  const reply = yield* withDeadline(blueprint, dispatcher, (timed) =>
    adapter.generate(promptOf(draft), request.params, context, timed)
  )
  const { price } = blueprint
  const millionths = price && (bills.length > 0 ? bills : [reply.usage]).map((bill) => Usage.cost(bill, price) * 1e6)
  return { ...reply, cost: millionths && Math.round(millionths.reduce((total, part) => total + part)) / 1e6 }
})
