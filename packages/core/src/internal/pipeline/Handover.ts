/**
 * What passes from one round of a call to the next. A round's questions and their answers meet the chain as the
 * requests and responses that they stand for, and what the next round must know travels sealed in `requestState`.
 */
import { fromObject } from "@signalbox/protocol/internal/errorObject"
import { isObject, objectOrEmpty } from "@signalbox/protocol/internal/Json"
import type * as Mcp from "@signalbox/protocol/Mcp"
import type { McpError } from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import type { Intercept } from "./intercept.js"
import type { Logbook } from "./Logbook.js"
import type { Passage, Router } from "./Passage.js"
import { type Carried, type Seal, unwrap } from "./seal.js"

type Asked = NonNullable<Carried["asked"]>

const orNothing = <A>(entries: ReadonlyMap<string, A>) => (entries.size === 0 ? undefined : Object.fromEntries(entries))

export class Handover {
  constructor(
    private readonly seal: Seal,
    private readonly logbook: Logbook,
    private readonly intercept: Intercept
  ) {}

  /** Gives the passage what the last round left for it, and returns the questions that the client was asked. */
  open(passage: Passage): Effect.Effect<Asked | undefined, McpError> {
    return Effect.map(this.seal.open(passage.request, passage.start.thread.caller.principal), (carried) => {
      passage.approvals = carried.approvals
      passage.request = unwrap(passage.request, carried)
      return carried.asked
    })
  }

  /** An answer that the chain changes is put into the request, which is then routed again. */
  screenAnswers(passage: Passage, asked: Asked, router: Router): Effect.Effect<void, McpError> {
    return Effect.gen(this, function* () {
      for (const [key, request] of Object.entries(asked)) {
        const { method, params } = passage.request
        const { [key]: given, ...others } = objectOrEmpty(params.inputResponses)
        if (!isObject(given)) continue
        const { result, error } = (yield* this.screen(passage, request, given)).answer ?? {}
        if (result === given) continue
        const inputResponses = { ...others, [key]: result }
        // Only what the chain let through is recorded.
        passage.original = passage.request = { method, params: { ...params, inputResponses } }
        if (error !== undefined) return yield* fromObject(error)
        passage.setOut(yield* router(passage.request))
      }
    })
  }

  /** The result that ends a round. Its state fits only `incoming`, the request as the client sent it. */
  close(passage: Passage, incoming: Mcp.Request, needs: Mcp.InputRequired): Effect.Effect<Mcp.Result, McpError> {
    return Effect.gen(this, function* () {
      const { chain, thread } = passage.start
      const { inputRequests, answers } = yield* this.screenQuestions(passage, needs)
      const asked = chain.length === 0 ? undefined : inputRequests
      const carried: Carried = { state: needs.requestState, approvals: passage.approvals, answers, asked }
      const isEmpty = Object.values(carried).every((part) => part === undefined)
      const requestState = isEmpty ? undefined : yield* this.seal.close(carried, incoming, thread.caller.principal)
      return { ...needs, inputRequests, requestState }
    })
  }

  /** Sorts the questions into those that go on to the client and those that an interceptor answered. */
  private screenQuestions(passage: Passage, needs: Mcp.InputRequired) {
    return Effect.gen(this, function* () {
      const [open, answered] = [new Map<string, Mcp.Request>(), new Map<string, Mcp.Result>()]
      for (const [key, { method, params = {} }] of Object.entries(needs.inputRequests ?? {})) {
        const { request, answer } = yield* this.screen(passage, { method, params })
        if (answer?.error !== undefined) return yield* fromObject(answer.error)
        if (answer?.result !== undefined) answered.set(key, answer.result)
        else open.set(key, request)
      }
      return { inputRequests: orNothing(open), answers: orNothing(answered) }
    })
  }

  /** Takes a question through the chain, or with `result` its answer. The decisions go on the call's record. */
  private screen(call: Passage, question: Mcp.Request, result?: Mcp.Result): Effect.Effect<Passage, McpError> {
    const part = this.logbook.beginPart(call, question)
    if (result !== undefined) part.answer = { result }
    return Effect.map(this.intercept(part, result === undefined ? "request" : "response"), () => {
      call.decisions.push(...part.decisions)
      return part
    })
  }
}
