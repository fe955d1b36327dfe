/** Reserves the most that each request to a provider can cost before it is sent, then books what it did cost. */
import type { StoreError } from "@signalbox/core/StoreError"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import { admit, dollars, isLimited, sum, today } from "../../Accounting.js"
import type { Reply } from "../../Adapter.js"
import { OverBudget, OverLimit } from "../../Errors.js"
import { type Bill, type Budget, Ledger } from "../../Ledger.js"
import type { AssistantMessage, ToolResult } from "../../Message.js"
import { PromptTooLong, ProviderError } from "../../ModelError.js"
import * as Usage from "../../Usage.js"
import * as Tokens from "../context/tokens.js"
import type { Charge, Plan, Request, Used } from "./Consultation.js"
import * as Cost from "./cost.js"

export type Refusal = OverBudget | OverLimit | StoreError

export interface Meter {
  /** Runs the adapter once its first request is reserved, and leaves no reservation open. */
  run<E>(generate: Effect.Effect<Reply, E>): Effect.Effect<Reply, E | Refusal>
  /** Notes output as it arrives, for the case that no usage follows. */
  received(text: string): void
  /** Books the request under way. A count of 0 was not reported, and is estimated. */
  billed(usage: Usage.Usage, message?: AssistantMessage): Effect.Effect<void>
  /** Reserves the request that takes these results to the model. True if the money would pay for yet another. */
  reserveNext(results: ReadonlyArray<ToolResult>): Effect.Effect<boolean, Refusal>
  /** Reserves a request that continues the one just booked. False if it was refused. */
  reserveLeg(outputTokens?: number): Effect.Effect<boolean>
  /** Books a request that broke off, and reserves the same again. */
  readonly reserveAgain: Effect.Effect<void, Refusal>
  /** Gives the reservation of a background run, and keeps it open if this process leaves the run to another. */
  handOver(): Charge | undefined
}

/** Adds each request's usage to `used`. */
export const make = Effect.fnUntraced(function* (
  plan: Plan,
  used: Array<Used>
): Effect.fn.Return<Meter, never, Ledger> {
  const ledger = yield* Ledger
  const { request } = plan
  const { job, key, model } = request
  const usedBefore = used.length
  /** The estimated input of the request under way, or of the next. */
  let inputTokens = Cost.inputTokens(plan)
  /** What has arrived of the request under way. */
  let output = ""
  let charge = job?.checkpoint?.charge
  let resumable = charge
  /** The most output of the request under way, if it continues another. */
  let legTokens: number | undefined

  const reservation = (id: string, cost: number) => ({ id, cost, conversation: key, model: model.blueprint.id })
  const mostCost = (input: number) => Cost.most(model, input, legTokens ?? Cost.outputLimit(request))
  const spent = () => sum(used.map((usage) => billOf(request, usage).cost))
  const isWithinMaxCost = (cost: number) =>
    sum([spent(), cost]) <= (request.prompt.max_cost ?? Number.POSITIVE_INFINITY)

  const reserve = Effect.gen(function* () {
    if (charge !== undefined) return
    const cost = mostCost(inputTokens)
    if (!isWithinMaxCost(cost)) return yield* outOfMoney(request, spent(), cost)
    const budget = yield* budgetFor(request)
    const id = crypto.randomUUID()
    yield* ledger.reserve(reservation(id, cost), budget)
    charge = { id, ifCutOff: billOf(request, { ...Usage.zero, inputTokens, estimated: true }) }
  }).pipe(Effect.uninterruptible)

  const book = Effect.fnUntraced(
    function* (usage: Used) {
      used.push(usage)
      output = ""
      const id = charge?.id ?? crypto.randomUUID()
      const isReserved = charge !== undefined
      charge = undefined
      // An adapter may send a request that nothing announced. It is too late to refuse that.
      if (!isReserved) yield* ledger.reserve(reservation(id, 0), {})
      yield* ledger.settle(id, billOf(request, usage))
    },
    Effect.catchAll(warnUnbooked),
    Effect.uninterruptible
  )

  const bookCutOff = Effect.suspend(() => {
    // A resumed run's prompt is known only from its reservation.
    const input = charge?.ifCutOff.inputTokens ?? inputTokens
    return book(completed(Usage.zero, input, output))
  })

  const billed: Meter["billed"] = (reported, message) =>
    Effect.suspend(() => {
      const said = message === undefined ? "" : writtenIn(message)
      // A user's own adapter, which streams nothing to us, may mean to bill output alone.
      const isOutputOnly = output === "" && reported.outputTokens > 0
      const input = isOutputOnly ? 0 : (charge?.ifCutOff.inputTokens ?? inputTokens)
      const usage = completed(reported, input, said.length > output.length ? said : output)
      inputTokens = usage.inputTokens + usage.outputTokens
      return book(usage)
    })

  const close = (exit: Exit.Exit<Reply, unknown>): Effect.Effect<void> => {
    if (Exit.isSuccess(exit) && used.length === usedBefore) {
      return billed(exit.value.usage, { role: "assistant", text: exit.value.text, toolCalls: [] })
    }
    if (charge === undefined || (charge === resumable && job?.leaving())) return Effect.void
    const isFree = Exit.isSuccess(exit) || (charge !== resumable && wasTurnedDown(exit.cause))
    return isFree ? Effect.catchAll(ledger.release(charge.id), warnUnbooked) : bookCutOff
  }

  const reserveNext = Effect.fnUntraced(function* (results: ReadonlyArray<ToolResult>) {
    const added = Cost.scaled(request, Tokens.ofMessage({ role: "tool", results })) + Cost.NOTE_TOKENS
    inputTokens += added
    legTokens = undefined
    yield* reserve
    const following = Cost.mostAfterTools(model, inputTokens + added, Cost.outputLimit(request))
    if (!isWithinMaxCost(mostCost(inputTokens) + following)) return false
    return yield* Effect.isSuccess(Effect.provideService(rehearse(request, following), Ledger, ledger))
  })

  return {
    run: (generate) =>
      Effect.acquireUseRelease(
        reserve,
        () => generate,
        (_, exit) => close(exit)
      ),
    received: (text) => {
      output += text
    },
    billed,
    reserveNext,
    reserveLeg: (outputTokens) =>
      Effect.suspend(() => {
        legTokens = outputTokens
        return Effect.isSuccess(reserve)
      }),
    reserveAgain: Effect.zipRight(bookCutOff, reserve),
    handOver: () => {
      resumable = charge
      return charge
    }
  }
})

/** Fails as a reservation of `cost` would now, and reserves nothing. */
export const rehearse = Effect.fnUntraced(function* (
  request: Request,
  cost: number,
  who: string = request.model.blueprint.id
): Effect.fn.Return<void, OverBudget | StoreError, Ledger> {
  const budget = yield* budgetFor(request)
  if (!isLimited(budget, request.key.principal)) return
  const ledger = yield* Ledger
  const totals = yield* ledger.totals({ since: yield* today })
  const refusal = admit({ conversation: request.key, model: who, cost }, budget, totals)
  if (refusal !== undefined) return yield* new OverBudget(refusal)
})

/** The budget in force. It fails for a model whose cost that budget could not count. */
const budgetFor = Effect.fnUntraced(function* ({ key, model, options }: Request): Effect.fn.Return<Budget, OverBudget> {
  const budget = Effect.isEffect(options.budget) ? yield* options.budget : (options.budget ?? {})
  const isCounted = model.blueprint.price !== undefined || model.adapter.local === true
  if (isCounted || !isLimited(budget, key.principal)) return budget
  return yield* new OverBudget({
    message: `Model '${model.blueprint.id}' has no price, so the daily budget cannot cover it and nothing was sent. Give it a price under models.custom.`,
    left: 0
  })
})

/** No prompt and no text is 0 tokens long, so such a count is one that the provider left out. */
const completed = (reported: Usage.Usage, inputTokens: number, output: string): Used => {
  const lacksInput = reported.inputTokens === 0 && inputTokens > 0
  const lacksOutput = reported.outputTokens === 0 && output !== ""
  if (!lacksInput && !lacksOutput) return reported
  return {
    ...reported,
    inputTokens: reported.inputTokens || Math.max(inputTokens, reported.cachedInputTokens),
    outputTokens: reported.outputTokens || Tokens.estimate(output) + reported.reasoningTokens,
    estimated: true
  }
}

const writtenIn = ({ text, toolCalls }: AssistantMessage): string =>
  toolCalls.length === 0 ? text : text + JSON.stringify(toolCalls)

export const billOf = ({ model: { blueprint } }: Request, usage: Used): Bill => ({
  inputTokens: usage.inputTokens,
  outputTokens: usage.outputTokens,
  cost: blueprint.price ? Usage.cost(usage, blueprint.price) : 0,
  ...(usage.estimated && { isEstimate: true })
})

/** A provider that turns a request down bills nothing. One that is cut off has read the prompt, at least. */
const wasTurnedDown = (cause: Cause.Cause<unknown>): boolean => {
  const error = Option.getOrUndefined(Cause.failureOption(cause))
  return error instanceof PromptTooLong || (error instanceof ProviderError && error.accepted !== true)
}

const outOfMoney = ({ model }: Request, spent: number, next: number): OverLimit =>
  new OverLimit({
    needs: {},
    message: `${model.blueprint.id} has not answered yet, and another request could cost up to ${dollars(next)} beside the ${dollars(spent)} spent, which would pass max_cost. This turn was not added to the conversation. Raise max_cost, or narrow the question.`
  })

function warnUnbooked({ message }: { readonly message: string }): Effect.Effect<void> {
  return Effect.logWarning(`Spend could not be booked. ${message}`)
}
