/**
 * The one path. A request is routed, taken through the chain, run, and its answer taken through the chain; then the
 * whole is recorded. The Server, the Client and inner calls all come this way.
 */
import { fromObject } from "@signalbox/protocol/internal/errorObject"
import * as Mcp from "@signalbox/protocol/Mcp"
import type { McpError } from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type { Caller } from "../../Call.js"
import type { Deliver } from "../../Handler.js"
import type { Direction } from "../../Interceptor.js"
import { InterceptorChain } from "../../InterceptorChain.js"
import { PauseController } from "../../PauseController.js"
import type { SigningKey } from "../../SigningKey.js"
import { TapeRecorder } from "../../TapeRecorder.js"
import type * as Observer from "../Observer.js"
import { checkQuestions } from "../rounds.js"
import { Handover } from "./Handover.js"
import { makeIntercept } from "./intercept.js"
import { detached, type Link } from "./Link.js"
import { Logbook, type Placing } from "./Logbook.js"
import type { Passage, Router } from "./Passage.js"
import { type Reentry, run } from "./RunningCall.js"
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
  ): Effect.Effect<Mcp.Result, McpError>
  /** A notification outside any call. `deliver` gets it as the interceptors left it, unless they dropped it. */
  notification(
    notification: Mcp.Notification,
    from: { readonly caller: Caller; readonly direction: Direction; readonly server?: string | undefined },
    deliver: Deliver
  ): Effect.Effect<void>
}

export interface Options {
  /** Whether `requestState` is signed on its way out and checked on its way in. A Client leaves it alone. */
  readonly signsState: boolean
  readonly observer?: Observer.Service | undefined
}

export const make = ({
  signsState,
  observer
}: Options): Effect.Effect<Pipeline, never, InterceptorChain | PauseController | SigningKey> =>
  Effect.gen(function* () {
    const clock = yield* Effect.clock
    const recorder = Option.getOrUndefined(yield* Effect.serviceOption(TapeRecorder))
    const logbook = new Logbook(yield* InterceptorChain, recorder, clock)
    const intercept = makeIntercept(yield* PauseController)
    const handover = signsState ? new Handover(yield* Seal.make, logbook, intercept) : undefined

    const serve = Effect.fnUntraced(function* (passage: Passage, router: Router) {
      const incoming = passage.request
      const asked = handover && incoming.params.requestState !== undefined ? yield* handover.open(passage) : undefined
      const route = yield* router(passage.request)
      passage.setOut(route)
      const refusal = passage.depth === 0 ? passage.start.thread.link.check(route) : undefined
      if (refusal !== undefined) return yield* refusal
      if (handover && asked) yield* handover.screenAnswers(passage, asked, router)

      const isWatched = passage.start.chain.length > 0
      if (!isWatched || (yield* intercept(passage, "request"))) {
        passage.answer = yield* run(passage, reentry)
        if (isWatched) yield* intercept(passage, "response", logbook.nextFrame())
      }

      const { result = {}, error } = passage.answer ?? {}
      if (error !== undefined) return yield* fromObject(error)
      if (!Mcp.isInputRequired(result)) return passage.withNotices(result)
      const malformed = checkQuestions(result)
      if (malformed !== undefined) return yield* malformed
      return handover ? yield* handover.close(passage, incoming, result) : result
    })

    const request: Reentry["request"] = (message, placing) =>
      Effect.suspend(() => {
        const passage = logbook.begin(message, placing)
        passage.observation = observer?.begin(message, placing.parent?.observation)
        return logbook.recorded(passage, "call", serve(passage, placing.router))
      })

    const notify = (passage: Passage, deliver: Deliver) => {
      const goesOn = Effect.orDie(intercept(passage, "notification"))
      const delivered = Effect.flatMap(goesOn, (is) => (is ? deliver(passage.request) : Effect.void))
      return logbook.recorded(passage, "notification", delivered)
    }

    const reentry: Reentry = {
      request,
      notify: (parent, message) => notify(logbook.beginPart(parent, message), (sent) => parent.start.thread.send(sent))
    }

    return {
      thread: (caller, link = detached) => new Thread(caller, link, clock),
      request: (message, thread, router, direction = "client-to-server") =>
        request(message, { thread, direction, origin: "client", parent: undefined, router }),
      notification: (message, { caller, direction, server }, deliver) =>
        Effect.suspend(() => {
          const thread = new Thread(caller, detached, clock)
          const placing: Placing = { thread, direction, origin: "client", parent: undefined, router: undefined }
          return notify(logbook.begin(message, placing, server), deliver)
        })
    }
  })
