/**
 * The one path. A request is routed, taken through the chain, run, and its answer taken through the chain; then the
 * whole is recorded. The Server, the Client and inner calls all come this way.
 */
import { isObject, objectOrEmpty } from "@signalbox/protocol/Json"
import * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { Call, type Caller } from "../../Call.js"
import type { Route } from "../../Handler.js"
import type { Direction } from "../../Interceptor.js"
import { InterceptorChain } from "../../InterceptorChain.js"
import type * as Observer from "../../Observer.js"
import { PauseController } from "../../PauseController.js"
import type { SigningKey } from "../../SigningKey.js"
import { type Answer, type Entry, TapeRecorder } from "../../TapeRecorder.js"
import { checkQuestions } from "../rounds.js"
import { withContext } from "../withContext.js"
import { makeIntercept } from "./intercept.js"
import { detached, type Link } from "./Link.js"
import { Passage, type Router, type Start } from "./Passage.js"
import { type Reentry, RunningCall } from "./RunningCall.js"
import * as Seal from "./seal.js"
import { Thread } from "./Thread.js"

export interface Pipeline {
  /** Keep a thread for all rounds of one call. */
  thread(caller: Caller, link?: Link): Thread
  request(
    request: Mcp.Request,
    thread: Thread,
    router: Router,
    direction?: Direction
  ): Effect.Effect<Mcp.Result, McpError.McpError>
  /** A notification outside any call. `deliver` gets it as the interceptors left it, unless they dropped it. */
  notification(
    notification: Mcp.Notification,
    from: { readonly caller: Caller; readonly direction: Direction; readonly server?: string | undefined },
    deliver: (notification: Mcp.Notification) => Effect.Effect<void>
  ): Effect.Effect<void>
}

export interface Options {
  /** Whether `requestState` is signed on its way out and checked on its way in. A Client leaves it alone. */
  readonly signsState: boolean
  readonly observer?: Observer.Service | undefined
}

type Placing = Pick<Start, "thread" | "direction" | "origin" | "parent" | "router">

const toAnswer = (run: Effect.Effect<Mcp.Result, McpError.McpError>): Effect.Effect<Answer> =>
  Effect.matchCauseEffect(run, {
    onSuccess: (result) => Effect.succeed({ result }),
    onFailure: (cause) => {
      const failure = Cause.failureOption(cause)
      if (Option.isSome(failure)) return Effect.succeed({ error: McpError.toObject(failure.value) })
      // A defect's own words may hold anything, so they go to the log and not to the caller.
      const error = { code: McpError.Code.InternalError, message: "Internal error. The server's log has the details." }
      return Effect.as(Effect.logError("A handler crashed", cause), { error })
    }
  })

/** Adds the notices to a tool's result, and to the record of what the caller got. */
const withNotices = (passage: Passage, result: Mcp.Result): Mcp.Result => {
  const { notices, tool } = passage
  if (notices.length === 0 || tool === undefined || !Array.isArray(result.content)) return result
  const told = { ...result, content: [...result.content, ...notices.map((text) => ({ type: "text", text }))] }
  if (passage.stoppedAs === undefined) passage.originalAnswer ??= passage.answer
  passage.answer = { result: told }
  return told
}

export const make = (
  options: Options
): Effect.Effect<Pipeline, never, InterceptorChain | PauseController | SigningKey> =>
  Effect.gen(function* () {
    const chain = yield* InterceptorChain
    const intercept = makeIntercept(yield* PauseController)
    const recorder = Option.getOrUndefined(yield* Effect.serviceOption(TapeRecorder))
    const { observer } = options
    const seal = options.signsState ? yield* Seal.make : undefined
    const clock = yield* Effect.clock
    const idPrefix = crypto.randomUUID().slice(-12)
    let frames = 0

    const begin = (message: Mcp.Request, placing: Placing, server?: string): Passage => {
      const frame = ++frames
      const { thread, direction, origin, parent, router } = placing
      const start = {
        id: `${idPrefix}-${frame}`,
        frame,
        chain: chain.current(),
        thread,
        direction,
        origin,
        parent,
        router
      }
      return new Passage(start, message, server)
    }

    /** A message that a call sends towards its caller, and that runs nothing. */
    const beginPart = (parent: Passage, message: Mcp.Request): Passage => {
      const { thread, origin } = parent.start
      const placing = { thread, origin, parent, direction: "server-to-client", router: undefined } as const
      return begin(message, placing, parent.route?.server)
    }

    const recorded = <A, E>(passage: Passage, kind: Entry["kind"], work: Effect.Effect<A, E>): Effect.Effect<A, E> => {
      if (recorder === undefined && passage.observation === undefined) return work
      const [at, began] = [clock.unsafeCurrentTimeMillis(), clock.unsafeCurrentTimeNanos()]
      return Effect.onExit(work, () => {
        const entry = passage.entry(kind, at, Number(clock.unsafeCurrentTimeNanos() - began) / 1e6)
        passage.observation?.end(entry, passage.route)
        return recorder?.record(entry) ?? Effect.void
      })
    }

    /** The questions in an `input_required` result meet the chain as the requests that they stand for. */
    const screenQuestions = Effect.fnUntraced(function* (passage: Passage, needs: Mcp.InputRequired) {
      const inputRequests = new Map<string, Mcp.Request>()
      const answers = new Map<string, Mcp.Result>()
      for (const [key, { method, params = {} }] of Object.entries(needs.inputRequests ?? {})) {
        const question = beginPart(passage, { method, params })
        yield* intercept(question, "request", question.start.frame)
        passage.decisions.push(...question.decisions)
        if (question.answer?.error !== undefined) return yield* McpError.fromObject(question.answer.error)
        if (question.answer?.result !== undefined) answers.set(key, question.answer.result)
        else inputRequests.set(key, question.request)
      }
      return {
        inputRequests: inputRequests.size === 0 ? undefined : Object.fromEntries(inputRequests),
        answers: answers.size === 0 ? undefined : Object.fromEntries(answers)
      }
    })

    /** The client's answers meet the chain as the responses that they stand for. */
    const screenAnswers = Effect.fnUntraced(function* (passage: Passage, router: Router, asked: Seal.Carried["asked"]) {
      for (const [key, request] of Object.entries(asked ?? {})) {
        const { method, params } = passage.request
        const { [key]: result, ...others } = objectOrEmpty(params.inputResponses)
        if (!isObject(result)) continue
        const question = beginPart(passage, request)
        question.answer = { result }
        yield* intercept(question, "response", question.start.frame)
        passage.decisions.push(...question.decisions)
        const { result: screened, error } = question.answer
        if (screened === result) continue
        // Only what the chain let through is recorded.
        passage.original = passage.request = {
          method,
          params: { ...params, inputResponses: { ...others, [key]: screened } }
        }
        if (error !== undefined) return yield* McpError.fromObject(error)
        passage.follow(yield* router(passage.request))
        passage.original = passage.request
      }
    })

    const endRound = Effect.fnUntraced(function* (passage: Passage, incoming: Mcp.Request, needs: Mcp.InputRequired) {
      const malformed = checkQuestions(needs)
      if (malformed !== undefined) return yield* malformed
      if (seal === undefined) return needs
      const { inputRequests, answers } = yield* screenQuestions(passage, needs)
      const asked = passage.start.chain.length === 0 ? undefined : inputRequests
      const carried = { state: needs.requestState, approvals: passage.approvals, answers, asked }
      const isEmpty = Object.values(carried).every((part) => part === undefined)
      const { principal } = passage.start.thread.caller
      const requestState = isEmpty ? undefined : yield* seal.close(carried, incoming, principal)
      return { ...needs, inputRequests, requestState }
    })

    const serve = Effect.fnUntraced(function* (passage: Passage, router: Router, outerRouter: Router) {
      const { thread, frame } = passage.start
      const incoming = passage.request
      let asked: Seal.Carried["asked"]
      if (seal !== undefined && incoming.params.requestState !== undefined) {
        const carried = yield* seal.open(incoming, thread.caller.principal)
        asked = carried.asked
        passage.approvals = carried.approvals
        passage.request = Seal.unwrap(incoming, carried)
      }
      const route = yield* router(passage.request)
      passage.follow(route)
      passage.original = route.request
      const refusal = passage.depth === 0 ? thread.link.check(route) : undefined
      if (refusal !== undefined) return yield* refusal
      if (asked !== undefined) yield* screenAnswers(passage, router, asked)
      const isWatched = passage.start.chain.length > 0
      if (!isWatched || (yield* intercept(passage, "request", frame))) {
        const call = new RunningCall(passage, reentry, outerRouter)
        const { run } = passage.route as Route
        passage.answer = yield* toAnswer(
          withContext(run, (current: Context.Context<never>) => Context.add(current, Call, call))
        )
        if (isWatched) yield* intercept(passage, "response", ++frames)
      }
      const { result = {}, error } = passage.answer ?? {}
      if (error !== undefined) return yield* McpError.fromObject(error)
      return Mcp.isInputRequired(result) ? yield* endRound(passage, incoming, result) : withNotices(passage, result)
    })

    const request = (message: Mcp.Request, placing: Placing & { readonly router: Router }, outerRouter: Router) =>
      Effect.suspend(() => {
        const passage = begin(message, placing)
        const served = serve(passage, placing.router, outerRouter)
        passage.observation = observer?.begin(message, placing.parent?.observation)
        if (recorder === undefined && observer === undefined) return served
        const noteError = (error: McpError.McpError) =>
          Effect.sync(() => {
            passage.answer = { error: McpError.toObject(error) }
          })
        return recorded(passage, "call", Effect.tapError(served, noteError))
      })

    const pass = (passage: Passage, deliver: (notification: Mcp.Notification) => Effect.Effect<void>) =>
      recorded(
        passage,
        "notification",
        Effect.flatMap(Effect.orDie(intercept(passage, "notification", passage.start.frame)), (goesOn) =>
          goesOn ? deliver(passage.request) : Effect.void
        )
      )

    const reentry: Reentry = {
      request: (parent, message, how, outerRouter) =>
        request(message, { ...how, parent, thread: parent.start.thread }, outerRouter),
      notification: (parent, message) => pass(beginPart(parent, message), (sent) => parent.start.thread.send(sent))
    }

    return {
      thread: (caller, link = detached) => new Thread(caller, link, clock),
      request: (message, thread, router, direction = "client-to-server") =>
        request(message, { thread, direction, router, origin: "client", parent: undefined }, router),
      notification: (message, { caller, direction, server }, deliver) =>
        Effect.suspend(() => {
          const thread = new Thread(caller, detached, clock)
          const placing = { thread, direction, origin: "client", parent: undefined, router: undefined } as const
          return pass(begin(message, placing, server), deliver)
        })
    }
  })
