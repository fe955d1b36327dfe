/** Runs the adapter, under the model's time-out and the budget, and prices what it used. */
import { hash } from "node:crypto"
import { Call } from "@signalbox/core/Call"
import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Deferred from "effect/Deferred"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { sum } from "../../Accounting.js"
import type { Background, CallContext, Reply } from "../../Adapter.js"
import type { Blueprint } from "../../Blueprint.js"
import { nameOf } from "../../ConversationRecords.js"
import { ModelTimeout, ServerStopping } from "../../Errors.js"
import type { Ledger } from "../../Ledger.js"
import { LocalCaller } from "../../LocalCaller.js"
import type { ToolCall, ToolResult } from "../../Message.js"
import type { AdapterError } from "../../ModelError.js"
import * as ToolDispatcher from "../../ToolDispatcher.js"
import * as Usage from "../../Usage.js"
import { forProviders } from "../toolNames.js"
import { type Plan, promptOf, type Spend, type Used } from "./Consultation.js"
import * as Meter from "./meter.js"
import type { Status } from "./status.js"
import * as TokenScale from "./tokenScale.js"

export interface Generated extends Reply, Spend {}

type Stop = Meter.Refusal | ServerStopping

export const generate = Effect.fnUntraced(function* (
  plan: Plan,
  used: Array<Used>,
  status: Status
): Effect.fn.Return<Generated, AdapterError | ModelTimeout | Stop, Call | Ledger> {
  const { draft, request } = plan
  const { adapter, blueprint } = request.model
  const call = yield* Call
  const { onText } = yield* LocalCaller
  const meter = yield* Meter.make(plan, used)
  const deadline = yield* makeDeadline(blueprint)
  const tools = yield* ToolDispatcher.make(forProviders(draft.tools), {
    maxRounds: request.options.maxToolRounds,
    concurrency: request.options.maxParallelTools
  })

  // An adapter cannot fail with our errors, so it is left waiting while they overtake it.
  const stopped = yield* Deferred.make<never, Stop>()
  const orStop = Effect.catchAll((error: Stop) => Effect.zipRight(Deferred.fail(stopped, error), Effect.never))

  let mayHaveRun = request.job?.checkpoint !== undefined
  const round = Effect.fnUntraced(function* (calls: ReadonlyArray<ToolCall>) {
    onText?.(blueprint.id, "\n")
    const results = mayHaveRun ? calls.map(notRepeated) : yield* tools.executeBatch(calls)
    mayHaveRun = false
    yield* orStop(unlessStopping(call, blueprint.id, results))
    const affordsAnother = yield* orStop(meter.reserveNext(results))
    return affordsAnother ? results : asLastRound(results)
  }, deadline.suspend)

  const dispatcher: ToolDispatcher.ToolDispatcher = {
    tools: tools.tools,
    executeBatch: round,
    execute: (one) => Effect.map(round([one]), ([result]) => result as ToolResult)
  }
  const context: CallContext = {
    model: blueprint,
    cacheKey: hash("sha256", nameOf(request.key)).slice(0, 32),
    session: request.session,
    progress: status,
    billed: meter.billed,
    received: meter.received,
    written: onText && ((text) => onText(blueprint.id, text)),
    continuing: meter.reserveLeg,
    resending: orStop(meter.reserveAgain),
    background: backgroundOf(plan, used, meter)
  }

  const firstRequest = used.length
  yield* status(`Asking ${blueprint.id}`)
  const reply = yield* Effect.suspend(() =>
    adapter.generate(promptOf(draft), request.params, context, dispatcher)
  ).pipe(Effect.raceFirst(deadline.expiry), Effect.raceFirst(Deferred.await(stopped)), meter.run)
  const first = request.job?.checkpoint === undefined ? used[firstRequest] : undefined
  if (first !== undefined && !first.estimated) yield* TokenScale.learn(plan, first.inputTokens)
  return {
    ...reply,
    usage: used.reduce(Usage.add, Usage.zero),
    cost: blueprint.price && sum(used.map((usage) => Meter.billOf(request, usage).cost)),
    estimated: used.some((usage) => usage.estimated)
  }
})

/** The model's time-out. It starts anew after each tool round, since a tool may be waiting for a person. */
const makeDeadline = Effect.fnUntraced(function* (model: Blueprint) {
  const allowed = Duration.toMillis(model.timeout)
  let since = 0
  let rounds = 0
  const restart = Effect.map(Clock.currentTimeMillis, (now) => {
    since = now
  })

  const expiry = Effect.gen(function* () {
    yield* restart
    for (let left = allowed; left > 0; ) {
      yield* Effect.sleep(left)
      left = rounds > 0 ? allowed : since + allowed - (yield* Clock.currentTimeMillis)
    }
    return yield* new ModelTimeout({
      message: `Model '${model.id}' did not answer within ${Duration.format(allowed)}, so the request was closed. Ask for less, or raise its timeout under models.custom.`
    })
  })

  const suspend = <A, E>(round: Effect.Effect<A, E>): Effect.Effect<A, E> =>
    Effect.acquireUseRelease(
      Effect.sync(() => rounds++),
      () => round,
      () => Effect.map(restart, () => rounds--)
    )

  return { expiry, suspend }
})

/** The process that was lost may have run the calls of a resumed reply. The model decides whether to repeat them. */
const notRepeated = ({ id, name }: ToolCall): ToolResult => ({
  callId: id,
  name,
  text: "Signalbox restarted, so this call may or may not have run. Repeat it only if that is harmless.",
  isError: true
})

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

const LAST_ROUND = "[From Signalbox: no money is left for more tool calls in this turn. Answer now with what you have.]"

/** A round that cannot be paid for fails the turn, and all that it has cost is lost. So the model is warned. */
const asLastRound = (results: ReadonlyArray<ToolResult>): ReadonlyArray<ToolResult> =>
  Arr.modify(results, results.length - 1, (last) => ({ ...last, text: `${last.text}\n\n${LAST_ROUND}` }))

const backgroundOf = (
  { draft, request }: Plan,
  used: ReadonlyArray<Used>,
  meter: Meter.Meter
): Background | undefined => {
  const { job, model } = request
  if (job === undefined) return undefined
  return {
    resume: job.checkpoint?.run,
    leaving: job.leaving,
    started: (run) =>
      Effect.suspend(() => {
        const { files, message, notices } = draft
        const sent = { files, message, notices, account: draft.account?.() }
        return job.save({ model: model.blueprint.id, run, sent, charge: meter.handOver(), bills: [...used] })
      })
  }
}
