/**
 * The one path. A request is routed, taken through the chain, run, and its answer taken through the chain; then the
 * whole is recorded. The Server, the Client and inner calls all come this way.
 */
import { fromObject } from "@signalbox/protocol/errorObject"
import * as Mcp from "@signalbox/protocol/Mcp"
import { Code, type McpError } from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import type { Caller } from "../../Call.js"
import type { Deliver } from "../../Handler.js"
import type { Direction } from "../../Interceptor.js"
import { InterceptorChain } from "../../InterceptorChain.js"
import type * as Observer from "../../Observer.js"
import { PauseController } from "../../PauseController.js"
import { Project } from "../../Project.js"
import type { SigningKey } from "../../SigningKey.js"
import { type Answer, TapeRecorder } from "../../TapeRecorder.js"
import { checkQuestions, finishRounds, type Input, withInput } from "../Rounds.js"
import { Delivery } from "../results/Delivery.js"
import { fitOutputSchema } from "../results/outputSchema.js"
import { shortId } from "../shortId.js"
import { makeIntercept } from "./intercept.js"
import { looseArguments } from "./looseArguments.js"
import { Message, type Router, type Shared } from "./Message.js"
import { Requestor } from "./Requestor.js"
import * as Retries from "./Retries.js"
import { ask, type Reentry, run, type Send } from "./RunningCall.js"
import { invalidState } from "./seal.js"

export interface Pipeline {
  /** One round: the result may be `input_required`, for the caller to retry. */
  request(
    request: Mcp.Request,
    requestor: Requestor,
    router: Router,
    direction?: Direction
  ): Effect.Effect<Mcp.Result, McpError>
  /** All rounds: questions are put to the caller through the requestor. */
  complete(request: Mcp.Request, requestor: Requestor, router: Router): Effect.Effect<Mcp.Result, McpError>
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

const strayed = ({ tool }: Message): Answer => {
  const why = "This call was approved for another server or project than it would reach now. It did not run."
  return tool === undefined ? { error: { code: Code.Blocked, message: why } } : { result: Mcp.toolError(why) }
}

/** Refuses a request that its server could read otherwise than the chain did. */
const isAsJudged = (message: Message): boolean => {
  const problem = looseArguments(message)
  if (problem !== undefined) message.refuse(problem)
  return problem === undefined
}

type Served = Effect.Effect<Mcp.Result, McpError>

type Needs = InterceptorChain | PauseController | Scope.Scope

export function make(options: Options & { readonly signsState: false }): Effect.Effect<Pipeline, never, Needs>
export function make(options: Options): Effect.Effect<Pipeline, never, Needs | SigningKey>
export function make(options: Options): Effect.Effect<Pipeline, never, Needs | SigningKey> {
  return build(options)
}

const build = ({ signsState, observer }: Options): Effect.Effect<Pipeline, never, Needs | SigningKey> =>
  Effect.gen(function* () {
    const recorder = Option.getOrUndefined(yield* Effect.serviceOption(TapeRecorder))
    let frames = 0
    const shared: Shared = {
      chain: yield* InterceptorChain,
      recorder,
      isTimed: recorder !== undefined || observer !== undefined,
      clock: yield* Effect.clock,
      idPrefix: shortId(),
      nextFrame: () => ++frames
    }
    const project = yield* Project
    const intercept = makeIntercept(yield* PauseController, project)
    const retries = signsState ? yield* Retries.make(shared, intercept) : undefined
    const delivery = signsState ? new Delivery() : undefined

    /** One round. The chain sees the request until it has let it through, and then the answer that ends the call. */
    const round = Effect.fnUntraced(function* (message: Message, router: Router, isWhole: boolean, input?: Input) {
      const { admitted } = message
      const begun = admitted ?? message.asked
      const request = begun === undefined ? message.original : message.request
      const route = yield* router(input === undefined ? request : withInput(request, input))
      if (begun === undefined) message.setOut(route)
      else if (route.server === begun.server || route.server === undefined) message.continueOn(route)
      else return yield* invalidState(`the config has changed, and '${route.server}' serves this now`)
      const refusal = message.depth === 0 ? message.requestor.check(route) : undefined
      if (refusal !== undefined) return yield* refusal

      const isWatched = message.chain.length > 0
      let served: Mcp.Result | undefined
      if (admitted !== undefined || !isWatched || ((yield* intercept(message, "request")) && isAsJudged(message))) {
        message.isJudged = true
        const answer = message.hasStrayed(project) ? strayed(message) : yield* run(message, reentry)
        if (isWhole && answer.result !== undefined && Mcp.isInputRequired(answer.result)) {
          message.admitted = { server: message.route?.server }
          return answer.result
        }
        message.admitted = undefined
        message.answer = answer
        served = answer.result
        if (isWatched) yield* intercept(message, "response", shared.nextFrame())
      }
      if (message.answer?.result !== served) yield* fitOutputSchema(message, served)
      const { result = {}, error } = message.answer ?? {}
      if (error !== undefined) return yield* fromObject(error)
      if (Mcp.isInputRequired(result)) return result
      const told = message.withNotices(result)
      return message.depth === 0 && delivery?.concerns(message, told) ? yield* delivery.deliver(message, told) : told
    })

    const serve = (message: Message, router: Router, asksCaller: boolean): Served => {
      const incoming = message.request
      // A Client's `send` is one round, and knows nothing of the others.
      const isWhole = asksCaller || retries !== undefined
      message.isAskedInRounds = !asksCaller && retries !== undefined && message.depth === 0
      const runRound = (input?: Input) => round(message, router, isWhole, input)
      const isRetry = retries !== undefined && incoming.params.requestState !== undefined
      const first = isRetry ? Effect.flatMap(retries.resume(message), runRound) : runRound()
      return Effect.flatMap(first, (result): Served => {
        if (!Mcp.isInputRequired(result)) return Effect.succeed(result)
        if (asksCaller) return finishRounds(result, runRound, (question) => ask(message, question, reentry))
        return checkQuestions(result) ?? retries?.suspend(message, incoming, result) ?? Effect.succeed(result)
      })
    }

    const send =
      (asksCaller: boolean): Send =>
      (request, source) =>
        Effect.suspend(() => {
          const message = new Message(shared, request, source)
          message.observation = observer?.begin(request, source.parent?.observation)
          const served = serve(message, source.router, asksCaller)
          return message.recorded("call", message.observation?.around?.(served) ?? served)
        })

    const notify = (message: Message, deliver: Deliver) => {
      const goesOn = Effect.orDie(intercept(message, "notification"))
      const delivered = Effect.flatMap(goesOn, (is) => (is ? deliver(message.request) : Effect.void))
      return message.recorded("notification", delivered)
    }

    const reentry: Reentry = {
      request: send(false),
      complete: send(true),
      notify: (parent, notification) =>
        notify(parent.part(notification), (sent) => {
          if (sent.method === "notifications/progress") parent.progress = sent.params
          return parent.requestor.notify(sent)
        })
    }

    return {
      request: (request, requestor, router, direction = "client-to-server") =>
        reentry.request(request, { requestor, direction, origin: "client", router }),
      complete: (request, requestor, router) =>
        reentry.complete(request, { requestor, direction: "client-to-server", origin: "client", router }),
      notification: (notification, { caller, direction, server }, deliver) =>
        Effect.suspend(() => {
          const source = { requestor: new Requestor(caller), direction, origin: "client", server } as const
          return notify(new Message(shared, notification, source), deliver)
        })
    }
  })
