/**
 * A server with a handshake asks in the middle of a call, while a client of revision 2026-07-28 can only be told
 * `input_required` and call again. So the upstream call waits here for that retry. It is never run twice.
 */
import type * as Call from "@signalbox/core/Call"
import type { Route } from "@signalbox/core/Handler"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { lacking } from "@signalbox/protocol/Method"
import { isObject, objectOrEmpty } from "@signalbox/shared/Json"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as FiberId from "effect/FiberId"
import type { Answer } from "./Callers.js"
import { ChangeSignal } from "./ChangeSignal.js"
import type { Pool } from "./Pool.js"
import { type Outcome, UpstreamCall } from "./UpstreamCall.js"

const parkedMinutes = 10
const maxParked = 1000
const maxOpenQuestions = 32

/** No server's own state that has passed through Signalbox's sealing looks like this. */
const ticketPrefix = "signalbox:parked:"

const askable: ReadonlySet<string> = new Set(["elicitation/create", "sampling/createMessage", "roots/list"])

interface Question {
  readonly request: Mcp.Request
  readonly answer: Deferred.Deferred<Mcp.Result, McpError.McpError>
}

export type Destination = Pick<Route, "server" | "tool">

class ParkableCall {
  readonly questions = new Map<string, Question>()
  readonly news = new ChangeSignal()
  readonly upstreamCall: UpstreamCall
  readonly fiber: Fiber.RuntimeFiber<Mcp.Result, Effect.Effect.Error<Outcome>>
  private asked = 0

  constructor(
    readonly pool: Pool,
    readonly destination: Destination,
    call: Call.Service,
    run: (upstreamCall: UpstreamCall) => Outcome
  ) {
    this.upstreamCall = new UpstreamCall(pool, call, (question) => this.ask(question))
    this.fiber = pool.gateway.fork(Effect.suspend(() => run(this.upstreamCall)))
    this.fiber.addObserver(() => this.news.fire())
  }

  cancel(): void {
    this.fiber.unsafeInterruptAsFork(FiberId.none)
    const refusal = McpError.invalidRequest("The call was given up before the client had answered")
    for (const { answer } of this.questions.values()) Deferred.unsafeDone(answer, Effect.fail(refusal))
  }

  private ask(request: Mcp.Request): Answer {
    if (!askable.has(request.method) || lacking(this.upstreamCall.call.caller.capabilities, request) !== undefined) {
      return McpError.methodNotFound(request.method)
    }
    if (this.questions.size >= maxOpenQuestions) {
      return McpError.unavailable(`The client already has ${maxOpenQuestions} questions to answer`)
    }
    const key = `question-${++this.asked}`
    const answer = Deferred.unsafeMake<Mcp.Result, McpError.McpError>(FiberId.none)
    this.questions.set(key, { request, answer })
    this.news.fire()
    return Effect.ensuring(
      Deferred.await(answer),
      Effect.sync(() => this.questions.delete(key))
    )
  }
}

export const isTicket = (state: unknown): state is string => typeof state === "string" && state.startsWith(ticketPrefix)

export class Parking {
  private readonly parked = new Map<
    string,
    { readonly parkable: ParkableCall; readonly expiry: Fiber.RuntimeFiber<void> }
  >()

  /** Runs a call until it ends or asks. */
  start(
    pool: Pool,
    destination: Destination,
    call: Call.Service,
    run: (upstreamCall: UpstreamCall) => Outcome
  ): Outcome {
    return Effect.uninterruptibleMask((restore) => {
      const parkable = new ParkableCall(pool, destination, call, run)
      return this.attend(parkable, restore(this.round(parkable)))
    })
  }

  destinationOf(ticket: string): Destination | undefined {
    return this.parked.get(ticket)?.parkable.destination
  }

  /** Hands a retry's answers to the server, and goes on until the call ends or asks again. A ticket works once. */
  resume(ticket: string, call: Call.Service): Outcome {
    return Effect.uninterruptibleMask((restore) => {
      const { parkable, expiry } = this.parked.get(ticket) ?? {}
      if (parkable === undefined || parkable.upstreamCall.call.caller.principal !== call.caller.principal) {
        return McpError.invalidParams(
          `Invalid requestState: it has been used, is over ${parkedMinutes} minutes old, or was given out by another ` +
            "process. The call may have run in part."
        )
      }
      this.parked.delete(ticket)
      expiry?.unsafeInterruptAsFork(FiberId.none)
      parkable.upstreamCall.call = call
      for (const [key, answer] of Object.entries(objectOrEmpty(call.request.params.inputResponses))) {
        const question = parkable.questions.get(key)
        if (question === undefined || !isObject(answer)) continue
        parkable.questions.delete(key)
        Deferred.unsafeDone(question.answer, Effect.succeed(answer))
      }
      return this.attend(parkable, restore(this.round(parkable)))
    })
  }

  /** A round that is interrupted cancels the call. One that ends with `input_required` does not. */
  private attend(parkable: ParkableCall, round: Outcome): Outcome {
    return Effect.onInterrupt(round, () => Effect.sync(() => parkable.cancel()))
  }

  private round(parkable: ParkableCall): Outcome {
    return Effect.suspend(() => {
      if (parkable.questions.size > 0) return this.park(parkable)
      return parkable.fiber.unsafePoll() ?? Effect.andThen(parkable.news.next(), this.round(parkable))
    })
  }

  private park(parkable: ParkableCall): Outcome {
    if (this.parked.size >= maxParked) {
      parkable.cancel()
      return McpError.unavailable(`${maxParked} calls are waiting for answers already, so this one was cancelled.`)
    }
    const requestState = ticketPrefix + crypto.randomUUID()
    const expire = Effect.sync(() => {
      this.parked.delete(requestState)
      parkable.cancel()
    })
    this.parked.set(requestState, {
      parkable,
      expiry: parkable.pool.gateway.fork(Effect.delay(expire, `${parkedMinutes} minutes`))
    })
    const inputRequests = Object.fromEntries(Array.from(parkable.questions, ([key, { request }]) => [key, request]))
    return Effect.succeed({ resultType: "input_required", inputRequests, requestState })
  }
}
