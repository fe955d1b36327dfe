/**
 * The one path. A request is routed, taken through the chain, run, and its answer taken through the chain; then the
 * whole is recorded. The Server, the Client and inner calls all come this way.
 */
import { fromObject } from "@signalbox/protocol/internal/errorObject"
import * as Mcp from "@signalbox/protocol/Mcp"
import { Code, type McpError } from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import type { Caller } from "../../Call.js"
import type { Deliver } from "../../Handler.js"
import type { Direction } from "../../Interceptor.js"
import { InterceptorChain } from "../../InterceptorChain.js"
import { PauseController } from "../../PauseController.js"
import type { SigningKey } from "../../SigningKey.js"
import { type Answer, TapeRecorder } from "../../TapeRecorder.js"
import type * as Observer from "../Observer.js"
import { Project } from "../Project.js"
import { Delivery } from "../results/Delivery.js"
import { fitOutputSchema } from "../results/outputSchema.js"
import { checkQuestions, finishRounds, type Input, withInput } from "../rounds.js"
import { makeIntercept } from "./intercept.js"
import { detached, type Link } from "./Link.js"
import { Logbook, type Placing } from "./Logbook.js"
import type { Passage, Router } from "./Passage.js"
import * as Retries from "./Retries.js"
import { ask, type Reentry, run, type Send } from "./RunningCall.js"
import { invalidState } from "./seal.js"
import { Thread } from "./Thread.js"

export interface Pipeline {
  thread(caller: Caller, link?: Link): Thread
  /** One round: the result may be `input_required`, for the caller to retry. */
  request(
    request: Mcp.Request,
    thread: Thread,
    router: Router,
    direction?: Direction
  ): Effect.Effect<Mcp.Result, McpError>
  /** All rounds: questions are put to the caller through the thread's link. */
  complete(request: Mcp.Request, thread: Thread, router: Router): Effect.Effect<Mcp.Result, McpError>
  /** A notification outside any call. `deliver` gets it as the interceptors left it, unless they dropped it. */
  notification(
    notification: Mcp.Notification,
    from: { readonly caller: Caller; readonly direction: Direction; readonly server?: string | undefined },
    deliver: Deliver
  ): Effect.Effect<void>
}

export interface Options {
  /** Whether `requestState` is sealed on its way out and opened on its way in. A Client leaves it alone. */
  readonly signsState: boolean
  readonly observer?: Observer.Service | undefined
}

const strayed = ({ tool }: Passage): Answer => {
  const message = "This call was approved for another server or project than it would reach now. It did not run."
  return tool === undefined ? { error: { code: Code.Blocked, message } } : { result: Mcp.toolError(message) }
}

export const make = ({
  signsState,
  observer
}: Options): Effect.Effect<Pipeline, never, InterceptorChain | PauseController | SigningKey | Scope.Scope> =>
  Effect.gen(function* () {
    const clock = yield* Effect.clock
    const recorder = Option.getOrUndefined(yield* Effect.serviceOption(TapeRecorder))
    const logbook = new Logbook(yield* InterceptorChain, recorder, observer !== undefined, clock)
    const project = yield* Project
    const intercept = makeIntercept(yield* PauseController, project)
    const retries = signsState ? yield* Retries.make(logbook, intercept) : undefined
    const delivery = signsState ? new Delivery() : undefined

    /** One round. The chain sees the request until it has let it through, and then the answer that ends the call. */
    const round = Effect.fnUntraced(function* (passage: Passage, router: Router, isWhole: boolean, input?: Input) {
      const { admitted } = passage
      const request = admitted === undefined ? passage.original : passage.request
      const route = yield* router(input === undefined ? request : withInput(request, input))
      if (admitted === undefined) passage.setOut(route)
      else if (route.server === admitted.server || route.server === undefined) passage.continueOn(route)
      else return yield* invalidState(`the config has changed, and '${route.server}' serves this now`)
      const refusal = passage.depth === 0 ? passage.start.thread.link.check(route) : undefined
      if (refusal !== undefined) return yield* refusal

      const isWatched = passage.start.chain.length > 0
      let served: Mcp.Result | undefined
      if (admitted !== undefined || !isWatched || (yield* intercept(passage, "request"))) {
        const answer = passage.hasStrayed(project) ? strayed(passage) : yield* run(passage, reentry)
        if (isWhole && answer.result !== undefined && Mcp.isInputRequired(answer.result)) {
          passage.admitted = { server: passage.route?.server }
          return answer.result
        }
        passage.admitted = undefined
        passage.answer = answer
        served = answer.result
        if (isWatched) yield* intercept(passage, "response", logbook.nextFrame())
      }
      if (passage.answer?.result !== served) yield* fitOutputSchema(passage, served)
      const { result = {}, error } = passage.answer ?? {}
      if (error !== undefined) return yield* fromObject(error)
      if (Mcp.isInputRequired(result)) return result
      const told = passage.withNotices(result)
      return passage.depth === 0 && delivery?.concerns(passage, told) ? yield* delivery.deliver(passage, told) : told
    })

    const serve = Effect.fnUntraced(function* (passage: Passage, router: Router, asksCaller: boolean) {
      const incoming = passage.request
      // A Client's `send` is one round, and knows nothing of the others.
      const isWhole = asksCaller || retries !== undefined
      const input = retries && incoming.params.requestState !== undefined ? yield* retries.resume(passage) : undefined
      const result = yield* round(passage, router, isWhole, input)
      if (!Mcp.isInputRequired(result)) return result
      if (asksCaller) {
        const retry = (next: Input) => round(passage, router, isWhole, next)
        return yield* finishRounds(result, retry, (question) => ask(passage, question, reentry))
      }
      const malformed = checkQuestions(result)
      if (malformed !== undefined) return yield* malformed
      return retries ? yield* retries.suspend(passage, incoming, result) : result
    })

    const send =
      (asksCaller: boolean): Send =>
      (message, placing) =>
        Effect.suspend(() => {
          const passage = logbook.begin(message, placing)
          passage.observation = observer?.begin(message, placing.parent?.observation)
          return logbook.recorded(passage, "call", serve(passage, placing.router, asksCaller))
        })

    const notify = (passage: Passage, deliver: Deliver) => {
      const goesOn = Effect.orDie(intercept(passage, "notification"))
      const delivered = Effect.flatMap(goesOn, (is) => (is ? deliver(passage.request) : Effect.void))
      return logbook.recorded(passage, "notification", delivered)
    }

    const reentry: Reentry = {
      request: send(false),
      complete: send(true),
      notify: (parent, message) => notify(logbook.beginPart(parent, message), (sent) => parent.start.thread.send(sent))
    }

    return {
      thread: (caller, link = detached) => new Thread(caller, link, clock),
      request: (message, thread, router, direction = "client-to-server") =>
        reentry.request(message, { thread, direction, origin: "client", parent: undefined, router }),
      complete: (message, thread, router) =>
        reentry.complete(message, {
          thread,
          direction: "client-to-server",
          origin: "client",
          parent: undefined,
          router
        }),
      notification: (message, { caller, direction, server }, deliver) =>
        Effect.suspend(() => {
          const thread = new Thread(caller, detached, clock)
          const placing: Placing = { thread, direction, origin: "client", parent: undefined, router: undefined }
          return notify(logbook.begin(message, placing, server), deliver)
        })
    }
  })
