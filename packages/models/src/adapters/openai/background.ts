/** Background responses run at OpenAI whether or not anybody is connected, so one is sent again only once it has failed. */
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import type { AdapterError } from "../../ModelError.js"
import type { Step } from "../../ToolLoop.js"
import { badResponse, Fault, toError } from "../common/fault.js"
import * as Http from "../common/http.js"
import { retrying } from "../common/http.js"
import { type Json, object, string } from "../common/json.js"
import { failureOf, isRunning, stepOf, usageOf } from "../common/responses/reader.js"
import type { Question } from "../common/turn.js"

const polling = Schedule.recurWhile(isRunning).pipe(
  Schedule.zipLeft(Schedule.union(Schedule.exponential("500 millis", 1.5), Schedule.spaced("5 seconds")))
)

const pathOf = (id: string): string => `/responses/${encodeURIComponent(id)}`

export const cancel = (endpoint: Http.Endpoint, id: string): Effect.Effect<void> =>
  Http.json(endpoint, { path: `${pathOf(id)}/cancel`, body: {} }).pipe(
    Effect.interruptible,
    Effect.timeout("5 seconds"),
    Effect.asVoid,
    Effect.catchAll(() => Effect.logWarning(`OpenAI's background response ${id} could not be cancelled`))
  )

/** The run is already paid for, so a passing fault only delays the next look. The model's time-out ends the wait. */
const poll = (endpoint: Http.Endpoint, id: string, { context }: Question): Effect.Effect<Json, Fault> =>
  Http.json(endpoint, { path: pathOf(id) }).pipe(
    Effect.tap((response) => (isRunning(response) ? context.progress("Working in the background") : Effect.void)),
    Effect.timeoutTo({
      duration: "1 minute",
      onSuccess: (response) => response,
      onTimeout: () => ({ status: "queued" })
    }),
    Effect.catchIf(
      (fault) => fault.retry,
      (fault) => Effect.as(Effect.sleep(fault.waitMillis ?? 0), { status: "queued" })
    ),
    Effect.repeat(polling)
  )

/** A run that fails may have used tokens. They are booked, and it is sent again only if that can be paid for. */
const outcomeOf = Effect.fnUntraced(function* (question: Question, response: Json): Effect.fn.Return<Step, Fault> {
  const fault = failureOf(response)
  if (fault === undefined) return stepOf(question, response)
  const usage = usageOf(object(response.usage))
  if (usage.inputTokens + usage.outputTokens === 0) return yield* fault
  const { billed, continuing } = question.context
  yield* billed(usage)
  const retry = fault.retry && (continuing === undefined || (yield* continuing()))
  return yield* new Fault({ ...fault, retry })
})

const follow = (endpoint: Http.Endpoint, question: Question, response: Json): Effect.Effect<Step, Fault> => {
  const id = string(response.id)
  const job = question.context.background
  if (id === "") return badResponse("a background response has no id")
  return (job === undefined || job.resume === id ? Effect.void : job.started(id)).pipe(
    Effect.zipRight(isRunning(response) ? poll(endpoint, id, question) : Effect.succeed(response)),
    Effect.onInterrupt(() => (job?.leaving?.() ? Effect.void : cancel(endpoint, id))),
    Effect.flatMap((last) => outcomeOf(question, last))
  )
}

export const start = (endpoint: Http.Endpoint, question: Question, body: Json): Effect.Effect<Step, AdapterError> => {
  const send = Http.json(endpoint, {
    path: "/responses",
    body: { ...body, background: true, store: true, stream: false }
  })
  const run = Effect.flatMap(send, (response) => follow(endpoint, question, response))
  return Effect.mapError(retrying(run, question.context.progress), (fault) => toError(fault, endpoint))
}

export const resume = (endpoint: Http.Endpoint, question: Question, id: string): Effect.Effect<Step, AdapterError> =>
  Effect.mapError(follow(endpoint, question, { id, status: "queued" }), (fault) => toError(fault, endpoint))
