/** Holds a message for a person, and turns how the pause ended into what happens to the message. */

import type * as Mcp from "@signalbox/protocol/Mcp"
import { canonical, isObject, isSameJson, type JsonObject, printJson } from "@signalbox/shared/Json"
import * as TimeSpan from "@signalbox/shared/TimeSpan"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Encoding from "effect/Encoding"
import * as Schedule from "effect/Schedule"
import * as Interceptor from "../../Interceptor.js"
import type * as PauseController from "../../PauseController.js"
import { PauseNotifier } from "../../PauseNotifier.js"
import type { StoreError } from "../../StoreError.js"
import type { Decision } from "../../TapeRecorder.js"
import { approverAt, canBeAsked, decisionIn, questionFor } from "./approval.js"
import type { Message } from "./Message.js"
import { patienceOf } from "./patience.js"

/** The answer while nobody has decided, for which "blocked" would mislead. */
export interface Postponed {
  readonly _tag: "Postponed"
  readonly message: string
}

/** Ends the round with a question for the person at the agent. */
export interface Asking {
  readonly _tag: "Asking"
  readonly question: Mcp.Request
}

export type Settled = Exclude<Interceptor.Action, Interceptor.Pause> | Postponed | Asking

const defaultTimeout = Duration.minutes(10)
const heartbeatEvery = Schedule.spaced("10 seconds")

/** The person's edit of the arguments, if they made one. */
const approved = (
  { args: before, message: { params } }: Interceptor.Context,
  rule: string,
  after: JsonObject
): Settled => {
  const changes = [
    ...Object.entries(after)
      .filter(([key, is]) => !Object.hasOwn(before, key) || !isSameJson(is, before[key]))
      .map(([key, value]) => `set ${key} to ${printJson(value)}`),
    ...Object.keys(before)
      .filter((key) => !Object.hasOwn(after, key))
      .map((key) => `removed ${key}`)
  ]
  if (changes.length === 0) return Interceptor.Continue
  return Interceptor.Modify({
    params: { ...params, arguments: after },
    notice: `A person edited the arguments before approving this call (rule '${rule}'): ${changes.join(", ")}.`
  })
}

const carryOut = (context: Interceptor.Context, rule: string, decision: PauseController.Decision): Settled => {
  if (decision._tag === "Mock") return Interceptor.Mock(decision.result)
  if (decision._tag === "Reject") {
    return Interceptor.Block(decision.reason ? `a person rejected it: ${decision.reason}` : "a person rejected it.")
  }
  const { args, result } = decision
  if (context.phase === "request") return approved(context, rule, args ?? context.args)
  if (result === undefined) return Interceptor.Continue
  return Interceptor.Modify({ result, notice: `A person edited this result (rule '${rule}').` })
}

/** What makes two calls the same call: all that was asked, here and in the calls that this one is part of. */
const asked = (message: Message | undefined): ReadonlyArray<unknown> => {
  if (message === undefined) return []
  const { _meta, requestState: _, arguments: args = {}, ...params } = message.request.params
  const { origin, parent } = message
  const { server, target } = message.route ?? {}
  return [message.request.method, server, target?.id, origin, args, params, ...asked(parent)]
}

const keyOf = (project: string | undefined, message: Message, rule: string): Effect.Effect<string> =>
  Effect.map(
    Effect.promise(() =>
      crypto.subtle.digest("SHA-256", new TextEncoder().encode(canonical([project, rule, asked(message)])))
    ),
    (digest) => Encoding.encodeHex(new Uint8Array(digest))
  )

/** A proxied server's list is passed on as it is, so its schemas may be anything. */
const schemasOf = ({ route }: Message): Pick<PauseController.Request, "inputSchema" | "outputSchema"> => {
  const { inputSchema, outputSchema } = route?.tool ?? {}
  return { ...(isObject(inputSchema) && { inputSchema }), ...(isObject(outputSchema) && { outputSchema }) }
}

const storeTroubles: Partial<Record<NonNullable<StoreError["reason"]>, string>> = {
  Full: "the store failed, as its disk is full",
  Busy: "the store failed, as another process keeps it locked",
  Unreachable: "the store failed to answer",
  Corrupt: "the store failed, as it was deleted or is damaged. Signalbox's log says what to do"
}

const postponed = (text: string): Postponed => ({ _tag: "Postponed", message: text })

const withReason = (reason: string | undefined): string =>
  reason ? ` Reason: ${reason.replace(/[^.!?]$/, "$&.")}` : ""

const stillWaiting = ({ id, rule, reason, expiresAt }: PauseController.Pause, where: string): Postponed =>
  postponed(
    `This call is waiting for approval and has not run (rule '${rule}', pause ${id}).${withReason(reason)} ` +
      `Tell your user, who can decide until ${new Date(expiresAt).toISOString()}${where && ` ${where}`} ` +
      "(do not decide it yourself). Call again with the same arguments to rejoin it."
  )

const timedOut = ({ reason, phase, createdAt, expiresAt }: PauseController.Pause, where: string): Settled => {
  const waited = Duration.format(expiresAt - createdAt)
  const again = phase === "request" && where ? ` Tell your user. If it is sent again, they can decide ${where}` : ""
  return Interceptor.Block(`it timed out, as nobody approved it within ${waited}.${withReason(reason)}${again}`)
}

const interrupted = ({ rule, phase }: PauseController.Pause): Postponed =>
  postponed(
    phase === "request"
      ? `This call did not run: the server stopped while it waited for approval (rule '${rule}'). It can be repeated.`
      : `The server stopped while this ${phase} waited for approval (rule '${rule}').`
  )

/** How long the call may wait before it is told to call again, in milliseconds. A rule's own time replaces our guess. */
const detachTime = (message: Message, { detachAfter }: Interceptor.Pause, now: number): number | undefined => {
  // A pause within a consultation does not hold up the client, which gets a job's handle in time.
  const patience = message.depth === 0 ? patienceOf(message.requestor) : undefined
  const guessed = patience === undefined ? Number.POSITIVE_INFINITY : message.at + patience - now
  const { answerBy = Number.POSITIVE_INFINITY } = message.requestor
  const shortest = Math.min(detachAfter === undefined ? guessed : TimeSpan.toMillis(detachAfter), answerBy - now)
  return detachAfter === undefined && shortest === Number.POSITIVE_INFINITY ? undefined : Math.max(0, shortest)
}

/** An answer that comes after another decision has no effect. */
const decideAsAnswered = (pauses: PauseController.Service, message: Message, id: string, answer: JsonObject) => {
  const decision = decisionIn(answer)
  if (decision === undefined) return Effect.void
  return Effect.catchAll(pauses.decide(id, decision, { by: approverAt(message.requestor.caller) }), (error) =>
    Effect.logInfo(`An answer in the client was not taken. ${error.message}`)
  )
}

/** For a client that can be asked in the middle of a call. The question is withdrawn when this is interrupted. */
const askDuringCall = (pauses: PauseController.Service, message: Message, id: string, question: Mcp.Request) =>
  Effect.gen(function* () {
    if ((yield* pauses.get(id))?.status !== "waiting") return
    yield* decideAsAnswered(pauses, message, id, yield* message.requestor.ask(question))
  }).pipe(Effect.ignoreLogged)

/** Opens or rejoins the pause, and waits. Its entry in the message's decisions is true at every moment. */
const waitForPerson = Effect.fnUntraced(function* (
  pauses: PauseController.Service,
  project: string | undefined,
  message: Message,
  context: Interceptor.Context,
  rule: string,
  action: Interceptor.Pause
) {
  const { reason, timeout = defaultTimeout } = action
  const { requestor, asked: lastAsked } = message
  const { server, target } = message.route ?? {}
  const notifier = yield* PauseNotifier
  // Calling again for a response would run the call twice, and a question cannot be sent again by its caller.
  const isRepeatable = context.phase === "request" && context.direction === "client-to-server"
  const asksClient = isRepeatable && action.approveIn === "client" && canBeAsked(requestor.caller)
  const asksByRetry = asksClient && message.isAskedInRounds
  const patience = isRepeatable ? detachTime(message, action, yield* Clock.currentTimeMillis) : undefined
  const key = patience !== undefined || asksByRetry ? yield* keyOf(project, message, rule) : undefined

  if (asksByRetry && lastAsked?.rule === rule)
    yield* decideAsAnswered(pauses, message, lastAsked.pause, lastAsked.answer)
  const request = { context, rule, reason, project, target: target?.label, timeout: TimeSpan.toInput(timeout), key }
  const { id, expiresAt, rejoined, wait } = yield* pauses.hold({ ...request, ...schemasOf(message) })
  const noted: Decision = { rule, phase: context.phase, action: "pause", reason, pause: { id, outcome: "cancelled" } }
  const earlier = message.decisions.findIndex(({ pause }) => pause?.id === id)
  const index = earlier < 0 ? message.decisions.length : earlier
  message.decisions[index] = noted
  if (!rejoined) {
    yield* Effect.logInfo(`Rule '${rule}' paused a ${context.phase} for approval, as pause ${id}.`)
    yield* notifier.opened({ ...request, id, expiresAt })
  }

  const where = yield* notifier.where(id)
  const question = asksClient && lastAsked?.pause !== id ? questionFor(message, { rule, reason, where }) : undefined
  if (question !== undefined && !asksByRetry) {
    yield* Effect.forkScoped(Effect.interruptible(askDuringCall(pauses, message, id, question)))
  }
  const endsRound = question !== undefined && asksByRetry
  const isDecided = rejoined && (yield* pauses.get(id))?.status !== "waiting"
  if (!endsRound && !isDecided) {
    const news = `Waiting for approval (rule '${rule}', pause ${id}).${withReason(reason)}${where && ` Decide ${where}`}`
    const heartbeat = Effect.suspend(() => requestor.heartbeat(news))
    yield* Effect.forkScoped(Effect.interruptible(Effect.repeat(heartbeat, heartbeatEvery)))
  }
  const detaching = patience === undefined ? Effect.never : Effect.sleep(patience)
  const pause = yield* wait(endsRound ? Effect.void : Effect.race(requestor.stopping(), detaching))

  const outcome = pause.status === "waiting" ? "detached" : pause.status
  message.decisions[index] = { ...noted, pause: { id, outcome, by: pause.decidedBy } }
  if (context.phase === "request") message.approvedFor ??= { project, server, target: target?.id }
  if (pause.status === "waiting" && endsRound) {
    message.asking = { rule, pause: id, server }
    return { _tag: "Asking", question } satisfies Asking
  }
  if (pause.status === "waiting") return stillWaiting(pause, where)
  if (pause.decision !== undefined) return carryOut(context, rule, pause.decision)
  if (pause.status !== "expired") return interrupted(pause)
  if (action.onTimeout === "resume") return carryOut(context, rule, { _tag: "Resume" })
  return timedOut(pause, yield* notifier.where())
}, Effect.scoped)

export const hold = (
  pauses: PauseController.Service,
  project: string | undefined,
  message: Message,
  context: Interceptor.Context,
  rule: string,
  action: Interceptor.Pause
): Effect.Effect<Settled> =>
  Effect.catchAll(
    message.requestor.whilePaused(waitForPerson(pauses, project, message, context, rule, action)),
    (error) => {
      // The store's words name its files and hosts, which are not the caller's business.
      const why =
        error._tag === "CannotPause" ? error.message : (storeTroubles[error.reason ?? "Failed"] ?? "the store failed")
      message.decisions.push({ rule, phase: context.phase, action: "fail", reason: why })
      const refusal = Interceptor.Block(`it needs approval, but cannot be paused: ${why}.`)
      return Effect.as(Effect.logWarning(`Rule '${rule}' could not pause a message: ${error.message}`), refusal)
    }
  )
