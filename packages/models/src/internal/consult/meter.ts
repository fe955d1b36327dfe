/** Reserves the most that each request to a provider can cost before it is sent, then books what it did cost. */
import type { StoreError } from "@signalbox/core/StoreError"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import { type Bill, OverBudget, type Service } from "../../Ledger.js"
import type { ToolResult } from "../../Message.js"
import { PromptTooLong, ProviderError } from "../../ModelError.js"
import * as Usage from "../../Usage.js"
import { isLimited } from "../accounting.js"
import * as Tokens from "../context/tokens.js"
import type { Charge, Request } from "./Consultation.js"

export type Refusal = OverBudget | StoreError

/** A `max_tokens` below this would leave no room for an answer. */
const MIN_ADVISED_TOKENS = 256

const unbooked = ({ message }: { readonly message: string }) =>
  Effect.logWarning(`Spend could not be booked. ${message}`)

/** A provider that turns a request down bills nothing. One that is cut off has read the prompt, at least. */
const wasTurnedDown = (cause: Cause.Cause<unknown>): boolean => {
  const error = Option.getOrUndefined(Cause.failureOption(cause))
  return error instanceof PromptTooLong || (error instanceof ProviderError && error.accepted !== true)
}

export class Meter {
  /** One for each request, those of an earlier process included. */
  readonly bills: Array<Usage.Usage>
  /** The reservation of the request under way. */
  charge: Charge | undefined
  /** The reservation of a background run that another process could resume. */
  resumable: Charge | undefined

  constructor(
    private readonly ledger: Service,
    private readonly request: Request,
    /** The estimate for the next request. */
    private inputTokens: number
  ) {
    const checkpoint = request.job?.checkpoint
    this.bills = [...(checkpoint?.bills ?? [])]
    this.charge = this.resumable = checkpoint?.charge
  }

  billed(usage: Usage.Usage): Effect.Effect<void> {
    return Effect.gen(this, function* () {
      this.bills.push(usage)
      this.inputTokens = usage.inputTokens + usage.outputTokens
      const id = this.charge?.id ?? crypto.randomUUID()
      // An adapter may send a request that nothing announced. It is too late to refuse that.
      if (this.charge === undefined) yield* this.ledger.reserve(this.reservation(id, 0), {})
      this.charge = undefined
      yield* this.ledger.settle(id, this.bill(usage))
    }).pipe(Effect.catchAll(unbooked), Effect.uninterruptible)
  }

  /** Reserves the request that takes these results to the model. */
  reserveNext(results: ReadonlyArray<ToolResult>): Effect.Effect<void, Refusal> {
    return Effect.suspend(() => {
      this.inputTokens += Tokens.ofMessage({ role: "tool", results })
      return this.reserve()
    })
  }

  /** Runs the adapter, once its first request is reserved. */
  run<A extends { readonly usage: Usage.Usage }, E>(generate: Effect.Effect<A, E>): Effect.Effect<A, E | Refusal> {
    return Effect.acquireUseRelease(
      this.reserve(),
      () => generate,
      (_, exit) => this.close(exit)
    )
  }

  private reserve(): Effect.Effect<void, Refusal> {
    return Effect.suspend(() => {
      if (this.charge !== undefined) return Effect.void
      const { key, model, options, params } = this.request
      const { blueprint } = model
      const { budget = {} } = options
      if (blueprint.price === undefined && model.adapter.local !== true && isLimited(budget, key.principal)) {
        const message = `Model '${blueprint.id}' has no price, so the daily budget cannot cover it and nothing was sent. Give it a price under models.custom.`
        return new OverBudget({ message, left: 0 })
      }
      const charge = { id: crypto.randomUUID(), ifCutOff: this.bill({ ...Usage.zero, inputTokens: this.inputTokens }) }
      const most = this.most(params.max_tokens ?? blueprint.capabilities.maxOutputTokens)
      this.charge = charge
      return Effect.mapError(this.ledger.reserve(this.reservation(charge.id, most), budget), (error) => {
        this.charge = undefined
        return error instanceof OverBudget ? this.withAdvice(error) : error
      })
    }).pipe(Effect.uninterruptible)
  }

  private close(exit: Exit.Exit<{ readonly usage: Usage.Usage }, unknown>): Effect.Effect<void> {
    const { charge, ledger } = this
    if (Exit.isSuccess(exit) && this.bills.length === 0) return this.billed(exit.value.usage)
    if (charge === undefined || (charge === this.resumable && this.request.job?.leaving())) return Effect.void
    const isFree = Exit.isSuccess(exit) || (charge !== this.resumable && wasTurnedDown(exit.cause))
    return Effect.catchAll(isFree ? ledger.release(charge.id) : ledger.settle(charge.id, charge.ifCutOff), unbooked)
  }

  private reservation(id: string, cost: number) {
    return { id, cost, conversation: this.request.key, model: this.request.model.blueprint.id }
  }

  private bill(usage: Usage.Usage): Bill {
    const { price } = this.request.model.blueprint
    return {
      inputTokens: usage.inputTokens,
      outputTokens: usage.outputTokens,
      cost: price ? Usage.cost(usage, price) : 0
    }
  }

  /** Writing to a provider's cache can cost more than plain input. */
  private most(outputTokens: number): number {
    const usage = { ...Usage.zero, inputTokens: this.inputTokens, outputTokens }
    return Math.max(this.bill(usage).cost, this.bill({ ...usage, cacheWriteTokens: usage.inputTokens }).cost)
  }

  private withAdvice({ left, message }: OverBudget): OverBudget {
    const perToken = (this.most(1e6) - this.most(0)) / 1e6
    const fitting = Math.floor((left - this.most(0)) / perToken)
    const helps = this.request.model.blueprint.capabilities.supportsMaxTokens && fitting >= MIN_ADVISED_TOKENS
    return new OverBudget({
      left,
      message: helps ? `${message} With max_tokens ${fitting} or less it would fit.` : message
    })
  }
}
