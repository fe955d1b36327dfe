/**
 * Makes one call of its rounds, for a client that can only be told `input_required` and retry.
 *
 * The chain judges the request in the first round and the answer in the last, and the call is recorded once, at its
 * end. Its questions meet the chain and the record as requests of their own. All that a later round must know travels
 * in `requestState`, so any process on the same store can take the retry.
 */
import { fromObject } from "@signalbox/protocol/errorObject"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { lacking } from "@signalbox/protocol/Method"
import { isObject, type JsonObject, objectOrEmpty } from "@signalbox/shared/Json"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as FiberMap from "effect/FiberMap"
import * as Record from "effect/Record"
import type * as Scope from "effect/Scope"
import { PauseController } from "../../PauseController.js"
import type { SigningKey } from "../../SigningKey.js"
import type { Entry } from "../../TapeRecorder.js"
import { type Input, withInput } from "../Rounds.js"
import { approvalKey } from "./approval.js"
import type { Intercept } from "./intercept.js"
import type { Message, Saved, Shared } from "./Message.js"
import * as Seal from "./seal.js"

const maxWaiting = 1000
const lifetimeMillis = Seal.lifetimeMinutes * 60_000

interface Question extends Saved {
  readonly request: Mcp.Request
}

/** What one round leaves for the next. */
interface State {
  /** The Handler's own `requestState`. */
  readonly state?: string | undefined
  /** Answers that an interceptor gave in the client's place. */
  readonly answers?: JsonObject | undefined
  /** The questions that the client was asked, so that its answers can meet the chain as their responses. */
  readonly questions?: Readonly<Record<string, Question>> | undefined
  /** Absent when nothing judges or records calls. */
  readonly call?: (Saved & Pick<Message, "id" | "admitted" | "asking"> & { readonly nonce: string }) | undefined
}

export interface Retries {
  /** Ends a round with its questions. The state in the result fits only `incoming`, the request as it was sent. */
  suspend(call: Message, incoming: Mcp.Request, needs: Mcp.InputRequired): Effect.Effect<Mcp.Result, McpError.McpError>
  /** Puts a retry where its last round ended, and gives the input for the Handler. */
  resume(call: Message): Effect.Effect<Input, McpError.McpError>
}

const unlessEmpty = <A>(entries: ReadonlyMap<string, A>) =>
  entries.size === 0 ? undefined : Object.fromEntries(entries)

export const make: (
  shared: Shared,
  intercept: Intercept
) => Effect.Effect<Retries, never, SigningKey | PauseController | Scope.Scope> = Effect.fnUntraced(function* (
  { recorder, isTimed, nextFrame },
  intercept
) {
  const seal = yield* Seal.make<State>()
  const pauses = yield* PauseController
  /** By nonce, the calls that this process has suspended, as they will be recorded if no retry comes. */
  const waiting = new Map<string, Entry>()
  const timers = yield* FiberMap.make<string>()

  /** True for the first to claim this, among all processes. `otherwise` stands in while the store fails. */
  const claim = (name: string, otherwise: boolean) =>
    Effect.flatMap(Clock.currentTimeMillis, (now) =>
      Effect.orElseSucceed(pauses.redeem(name, now + 2 * lifetimeMillis), () => otherwise)
    )

  const giveUp = Effect.fnUntraced(function* (nonce: string) {
    const entry = waiting.get(nonce)
    if (entry === undefined) return
    waiting.delete(nonce)
    if (recorder === undefined) return
    if (entry.transport === "stdio" || (yield* claim(`${nonce}/record`, true))) yield* recorder.record(entry)
  })

  const awaitRetry = Effect.fnUntraced(function* (nonce: string, entry: Entry) {
    const [oldest] = waiting.keys()
    if (oldest !== undefined && waiting.size >= maxWaiting) yield* FiberMap.remove(timers, oldest)
    waiting.set(nonce, entry)
    const timer = Effect.ensuring(Effect.interruptible(Effect.sleep(lifetimeMillis)), giveUp(nonce))
    yield* Effect.uninterruptible(FiberMap.run(timers, nonce, timer))
  })

  /** Sorts the questions into those that go on to the client and those that an interceptor answers. */
  const screenQuestions = Effect.fnUntraced(function* (call: Message, needs: Mcp.InputRequired) {
    const open = new Map<string, Message>()
    const answered = new Map<string, Mcp.Result>()
    for (const [key, { method, params = {} }] of Object.entries(needs.inputRequests ?? {})) {
      const question = call.part({ method, params })
      if (yield* intercept(question, "request")) open.set(key, question)
      else answered.set(key, yield* question.recorded("call", resultOf(question)))
    }
    return { open: unlessEmpty(open), answers: unlessEmpty(answered) }
  })

  const screenAnswer = Effect.fnUntraced(function* (
    call: Message,
    { request, ...saved }: Question,
    result: Mcp.Result
  ) {
    const question = call.part(request)
    question.restore(saved)
    question.answer = { result }
    const screened = Effect.flatMap(intercept(question, "response", nextFrame()), () => {
      // Only what the chain let through is recorded.
      question.originalAnswer = undefined
      return resultOf(question)
    })
    return yield* question.recorded("call", screened)
  })

  const suspend: Retries["suspend"] = Effect.fnUntraced(function* (call, incoming, needs) {
    const { caller } = call.requestor
    // The question of an approval skips the chain, where a rule could answer it or pause it in turn.
    const { open, answers } = yield* screenQuestions(call, call.asking ? { resultType: needs.resultType } : needs)
    const inputRequests = call.asking ? needs.inputRequests : open && Record.map(open, ({ request }) => request)
    const missing = Object.values(inputRequests ?? {}).flatMap((each) => lacking(caller.capabilities, each) ?? [])
    if (missing.length > 0) return yield* McpError.missingCapability(Object.assign({}, ...missing))

    const isWatched = call.chain.length > 0 || isTimed
    const nonce = crypto.randomUUID()
    const state: State = {
      state: needs.requestState,
      answers,
      ...(isWatched && {
        questions: open && Record.map(open, (question) => ({ ...question.save(), request: question.original })),
        call: { ...call.save(), id: call.id, admitted: call.admitted, asking: call.asking, nonce }
      })
    }
    const isEmpty = Object.values(state).every((part) => part === undefined)
    const requestState = isEmpty ? undefined : yield* seal.close(state, incoming, caller.principal)
    if (isWatched) {
      const result = { resultType: needs.resultType, inputRequests }
      yield* awaitRetry(nonce, { ...call.entry("call"), result, outcome: "cancelled" })
      call.isSuspended = true
    }
    return { ...needs, inputRequests, requestState }
  })

  /** A state continues its call once. Sent again, it begins a new call, which the chain judges like any other. */
  const continueCall = Effect.fnUntraced(function* (call: Message, saved: NonNullable<State["call"]>) {
    const { nonce } = saved
    const wasHere = waiting.delete(nonce)
    yield* FiberMap.remove(timers, nonce)
    // A client on stdio reaches no other process, so the store need not be asked.
    const isFirstUse = call.requestor.caller.transport === "stdio" ? wasHere : yield* claim(nonce, wasHere)
    if (!isFirstUse) {
      const wasApproved = saved.decisions.some(({ pause }) => pause !== undefined)
      return wasApproved ? yield* Seal.invalidState("the approval in it has been used") : undefined
    }
    // The process that suspended it may have recorded it as cancelled, when it stopped.
    const isUnrecorded = wasHere || (yield* claim(`${nonce}/record`, false))
    if (isUnrecorded) call.id = saved.id
    call.restore(saved)
    call.admitted = saved.admitted
  })

  const resume: Retries["resume"] = Effect.fnUntraced(function* (call) {
    const { inputResponses } = call.request.params
    const {
      state,
      answers,
      questions = {},
      call: saved
    } = yield* seal.open(call.request, call.requestor.caller.principal)
    call.original = call.request = withInput(call.request, {})
    if (saved !== undefined) yield* continueCall(call, saved)

    if (saved?.asking !== undefined) {
      call.asked = { ...saved.asking, answer: objectOrEmpty(objectOrEmpty(inputResponses)[approvalKey]) }
      return {}
    }

    const responses = new Map(Object.entries(objectOrEmpty(inputResponses)))
    for (const [key, question] of Object.entries(questions)) {
      const given = responses.get(key)
      if (isObject(given)) responses.set(key, yield* screenAnswer(call, question, given))
    }
    for (const [key, answer] of Object.entries(answers ?? {})) responses.set(key, answer)
    return { requestState: state, inputResponses: unlessEmpty(responses) }
  })

  return { suspend, resume }
})

const resultOf = ({ answer }: Message): Effect.Effect<Mcp.Result, McpError.McpError> =>
  answer?.error === undefined ? Effect.succeed(answer?.result ?? {}) : fromObject(answer.error)
