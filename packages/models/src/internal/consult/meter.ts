/** Reserves the most that each request to a provider can cost before it is sent, then books what it did cost. */
import type { StoreError } from "@signalbox/core/StoreError"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import type { Bill, Service } from "../../Ledger.js"
import type { ToolResult } from "../../Message.js"
import { PromptTooLong, ProviderError } from "../../ModelError.js"
import * as Usage from "../../Usage.js"
import * as Tokens from "../context/tokens.js"
import { OverBudget } from "../errors.js"
import { budgetFor, mostCost, withAdvice } from "./allowance.js"
import type { Charge, Request } from "./Consultation.js"

export type Refusal = OverBudget | StoreError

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
    return Effect.gen(this, function* () {
      if (this.charge !== undefined) return
      const { inputTokens, request } = this
      const budget = yield* budgetFor(request)
      const charge = { id: crypto.randomUUID(), ifCutOff: this.bill({ ...Usage.zero, inputTokens }) }
      const reservation = this.reservation(charge.id, mostCost(request, inputTokens))
      this.charge = charge
      yield* Effect.mapError(this.ledger.reserve(reservation, budget), (error) => {
        this.charge = undefined
        return error instanceof OverBudget ? withAdvice(request, inputTokens, error) : error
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
}
