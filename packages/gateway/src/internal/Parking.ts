/**
 * A server with a handshake asks in the middle of a call, while a client of revision 2026-07-28 can only be told
 * `input_required` and call again. So the upstream call waits here for that retry. It is never run twice.
 */
import type * as Call from "@signalbox/core/Call"
import type { Route } from "@signalbox/core/Handler"
import { isObject, objectOrEmpty } from "@signalbox/protocol/Json"
import type * as Mcp from "@signalbox/protocol/Mcp"
import * as McpError from "@signalbox/protocol/McpError"
import { lacking } from "@signalbox/protocol/Method"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as FiberId from "effect/FiberId"
import type { Answer } from "./Audience.js"
import { Bell } from "./Bell.js"
import { Errand, type Outcome } from "./Errand.js"
import type { Pool } from "./Pool.js"

const parkedMinutes = 10
const maxParked = 1000
const maxOpenQuestions = 32

/** No server's own state that has passed through Signalbox's signing looks like this. */
const ticketPrefix = "signalbox:parked:"

const askable: ReadonlySet<string> = new Set(["elicitation/create", "sampling/createMessage", "roots/list"])

interface Question {
  readonly request: Mcp.Request
  readonly answer: Deferred.Deferred<Mcp.Result>
}

export type Destination = Pick<Route, "server" | "tool">

class Stay {
  readonly questions = new Map<string, Question>()
  readonly news = new Bell()
  readonly errand: Errand
  readonly fiber: Fiber.RuntimeFiber<Mcp.Result, Effect.Effect.Error<Outcome>>
  private asked = 0

  constructor(
    readonly pool: Pool,
    readonly destination: Destination,
    call: Call.Service,
    run: (errand: Errand) => Outcome
  ) {
    this.errand = new Errand(pool, call, (question) => this.ask(question))
    this.fiber = pool.fork(Effect.suspend(() => run(this.errand)))
    this.fiber.addObserver(() => this.news.ring())
  }

  cancel(): void {
    this.fiber.unsafeInterruptAsFork(FiberId.none)
  }

  private ask(request: Mcp.Request): Answer {
    if (!askable.has(request.method) || lacking(this.errand.call.caller.capabilities, request) !== undefined) {
      return McpError.methodNotFound(request.method)
    }
    if (this.questions.size >= maxOpenQuestions) {
      return McpError.unavailable(`The client already has ${maxOpenQuestions} questions to answer`)
    }
    const key = `question-${++this.asked}`
    const answer = Deferred.unsafeMake<Mcp.Result>(FiberId.none)
    this.questions.set(key, { request, answer })
    this.news.ring()
    return Effect.ensuring(
      Deferred.await(answer),
      Effect.sync(() => this.questions.delete(key))
    )
  }
}

export const isTicket = (state: unknown): state is string => typeof state === "string" && state.startsWith(ticketPrefix)

export class Parking {
  private readonly parked = new Map<string, { readonly stay: Stay; readonly expiry: Fiber.RuntimeFiber<void> }>()

  /** Runs a call until it ends or asks. */
  start(pool: Pool, destination: Destination, call: Call.Service, run: (errand: Errand) => Outcome): Outcome {
    return Effect.uninterruptibleMask((restore) => {
      const stay = new Stay(pool, destination, call, run)
      return this.attend(stay, restore(this.round(stay)))
    })
  }

  destinationOf(ticket: string): Destination | undefined {
    return this.parked.get(ticket)?.stay.destination
  }

  /** Hands a retry's answers to the server, and goes on until the call ends or asks again. A ticket works once. */
  resume(ticket: string, call: Call.Service): Outcome {
    return Effect.uninterruptibleMask((restore) => {
      const { stay, expiry } = this.parked.get(ticket) ?? {}
      if (stay === undefined || stay.errand.call.caller.principal !== call.caller.principal) {
        return McpError.invalidParams(
          `Invalid requestState: it has been used, is over ${parkedMinutes} minutes old, or was given out by another ` +
            "process. The call may have run in part."
        )
      }
      this.parked.delete(ticket)
      expiry?.unsafeInterruptAsFork(FiberId.none)
      stay.errand.call = call
      for (const [key, answer] of Object.entries(objectOrEmpty(call.request.params.inputResponses))) {
        const question = stay.questions.get(key)
        if (question === undefined || !isObject(answer)) continue
        stay.questions.delete(key)
        Deferred.unsafeDone(question.answer, Effect.succeed(answer))
      }
      return this.attend(stay, restore(this.round(stay)))
    })
  }

  /** A round that is interrupted cancels the call. One that ends with `input_required` does not. */
  private attend(stay: Stay, round: Outcome): Outcome {
    return Effect.onInterrupt(round, () => Effect.sync(() => stay.cancel()))
  }

  private round(stay: Stay): Outcome {
    return Effect.suspend(() => {
      if (stay.questions.size > 0) return this.park(stay)
      return stay.fiber.unsafePoll() ?? Effect.andThen(stay.news.next(), this.round(stay))
    })
  }

  private park(stay: Stay): Outcome {
    if (this.parked.size >= maxParked) {
      stay.cancel()
      return McpError.unavailable(`${maxParked} calls are waiting for answers already, so this one was cancelled.`)
    }
    const requestState = ticketPrefix + crypto.randomUUID()
    const expire = Effect.sync(() => {
      this.parked.delete(requestState)
      stay.cancel()
    })
    this.parked.set(requestState, { stay, expiry: stay.pool.fork(Effect.delay(expire, `${parkedMinutes} minutes`)) })
    const inputRequests = Object.fromEntries(Array.from(stay.questions, ([key, { request }]) => [key, request]))
    return Effect.succeed({ resultType: "input_required", inputRequests, requestState })
  }
}
