/**
 * A call that its sender runs itself, as a coding agent does with its own tools. The chain judges the request before
 * it runs and, if the sender reports one, the result afterwards.
 */
import type * as Mcp from "@signalbox/protocol/Mcp"
import type { McpError } from "@signalbox/protocol/McpError"
import * as Effect from "effect/Effect"
import type { Caller } from "./Call.js"
import type { Route } from "./Handler.js"
import { InterceptorChain } from "./InterceptorChain.js"
import { type Intercept, makeIntercept } from "./internal/pipeline/intercept.js"
import { Message } from "./internal/pipeline/Message.js"
import { Requestor } from "./internal/pipeline/Requestor.js"
import { shortId } from "./internal/shortId.js"
import { PauseController } from "./PauseController.js"
import { PauseNotifier } from "./PauseNotifier.js"
import type { Answer, Entry, Service } from "./TapeRecorder.js"

export interface Options {
  readonly request: Mcp.Request
  readonly caller: Caller
  /** An approval counts in this project alone. */
  readonly project: string
  /** When the sender must have an answer, in milliseconds since the epoch. A pause detaches by then. */
  readonly answerBy: number
  /** Called for the request as it was sent, and again after each edit. */
  readonly route: (request: Mcp.Request) => Effect.Effect<Omit<Route, "run">, McpError>
}

export interface ExternalCall {
  /** Gives the refusal or mock that the chain answered with, or `undefined` if the call may run. */
  readonly judgeRequest: Effect.Effect<Answer | undefined, McpError>
  /** Gives what the chain made of the result. */
  judgeResult(result: Mcp.Result): Effect.Effect<Answer | undefined, McpError>
  /** What the sender has yet to be told of edits. Each notice is given once. */
  takeNotices(): ReadonlyArray<string>
}

/** A call is recorded when its request has been judged, and amended when its result has. */
export interface Recorder extends Pick<Service, "inFlight"> {
  record(entry: Entry): Effect.Effect<void>
  amend(entry: Entry): Effect.Effect<void>
}

export type Begin = (options: Options) => Effect.Effect<ExternalCall, McpError>

const unreported: Answer = { result: { content: [{ type: "text", text: "(No result was reported.)" }] } }

export const make = Effect.fnUntraced(function* (
  recorderFor: (project: string) => Recorder | undefined
): Effect.fn.Return<Begin, never, InterceptorChain | PauseController> {
  const pauses = yield* PauseController
  const notifier = yield* PauseNotifier
  // The history tells an entry's folder by the start of its id.
  const idPrefixes = new Map<string, string>()
  let frames = 0
  const shared = {
    chain: yield* InterceptorChain,
    isTimed: true,
    clock: yield* Effect.clock,
    nextFrame: () => ++frames
  }

  return Effect.fnUntraced(function* ({ request, caller, project, answerBy, route }) {
    const idPrefix = idPrefixes.get(project) ?? shortId()
    idPrefixes.set(project, idPrefix)
    const recorder = recorderFor(project)
    let isRecorded = false
    const record = (entry: Entry) => {
      const write = isRecorded ? recorder?.amend(entry) : recorder?.record(entry)
      isRecorded = true
      return write ?? Effect.void
    }
    const router = (sent: Mcp.Request) =>
      Effect.map(route(sent), (found): Route => ({ ...found, run: Effect.dieMessage("The sender runs this call") }))
    const requestor = new Requestor(caller)
    requestor.answerBy = answerBy
    const source = { requestor, router, direction: "client-to-server", origin: "client" } as const
    const message = new Message(
      { ...shared, idPrefix, recorder: { record, flush: Effect.void, inFlight: recorder?.inFlight } },
      request,
      source
    )
    message.setOut(yield* router(request))
    const chain = makeIntercept(pauses, project)
    const intercept: Intercept = (...args) => Effect.provideService(chain(...args), PauseNotifier, notifier)

    const judgeRequest = Effect.gen(function* () {
      if (!(yield* intercept(message, "request"))) return message.answer
      message.answer = unreported
      return undefined
    })
    const judgeResult = Effect.fnUntraced(function* (result: Mcp.Result) {
      message.answer = { result }
      yield* intercept(message, "response", shared.nextFrame())
      return message.answer
    })
    return {
      judgeRequest: message.recorded("call", judgeRequest),
      judgeResult: (result) => message.recorded("call", judgeResult(result)),
      takeNotices: () => message.notices.splice(0)
    } satisfies ExternalCall
  })
})
