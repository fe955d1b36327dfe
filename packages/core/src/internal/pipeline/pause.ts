/** Holds a message for a person, and turns how the pause ended into what happens to the message. */

import { canonical, isObject, isSameJson, type JsonObject, printJson } from "@signalbox/shared/Json"
import * as TimeSpan from "@signalbox/shared/TimeSpan"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Encoding from "effect/Encoding"
import * as Schedule from "effect/Schedule"
import * as Interceptor from "../../Interceptor.js"
import type * as PauseController from "../../PauseController.js"
import type { StoreError } from "../../StoreError.js"
import type { Decision } from "../../TapeRecorder.js"
import type { Message } from "./Message.js"

/** The answer while nobody has decided, for which "blocked" would mislead. */
export interface Postponed {
  readonly _tag: "Postponed"
  readonly message: string
}

export type Settled = Exclude<Interceptor.Action, Interceptor.Pause> | Postponed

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

/** A fronted server's list is passed on as it is, so its schemas may be anything. */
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

const stillWaiting = ({ id, rule, expiresAt }: PauseController.Pause): Postponed =>
  postponed(
    `This call is waiting for approval and has not run (rule '${rule}', pause ${id}). ` +
      `Call again with the same arguments to rejoin it. A person can decide until ${new Date(expiresAt).toISOString()}.`
  )

const interrupted = ({ rule, phase }: PauseController.Pause): Postponed =>
  postponed(
    phase === "request"
      ? `This call did not run: the server stopped while it waited for approval (rule '${rule}'). It can be repeated.`
      : `The server stopped while this ${phase} waited for approval (rule '${rule}').`
  )

const shorterOf = (a: Duration.DurationInput | undefined, b: Duration.DurationInput | undefined) =>
  a === undefined || b === undefined ? (a ?? b) : Duration.min(a, b)

/** Opens or rejoins the pause, and waits. Its entry in the message's decisions is true at every moment. */
const waitForPerson = Effect.fnUntraced(function* (
  pauses: PauseController.Service,
  project: string | undefined,
  message: Message,
  context: Interceptor.Context,
  rule: string,
  { reason, timeout = defaultTimeout, detachAfter }: Interceptor.Pause
) {
  const { requestor } = message
  // Calling again for a response would run the call twice, and a question cannot be sent again by its caller.
  const isRepeatable = context.phase === "request" && context.direction === "client-to-server"
  const now = yield* Clock.currentTimeMillis
  const ofRule = detachAfter === undefined ? undefined : TimeSpan.toInput(detachAfter)
  const timeLeft = requestor.answerBy === undefined ? undefined : Math.max(0, requestor.answerBy - now)
  const patience = isRepeatable ? shorterOf(ofRule, timeLeft) : undefined
  const key = patience === undefined ? undefined : yield* keyOf(project, message, rule)
  const { server, target } = message.route ?? {}
  const { id, rejoined, wait } = yield* pauses.hold({
    context,
    rule,
    reason,
    project,
    target: target?.label,
    ...schemasOf(message),
    timeout: TimeSpan.toInput(timeout),
    key
  })
  const noted: Decision = { rule, phase: context.phase, action: "pause", reason, pause: { id, outcome: "cancelled" } }
  const index = message.decisions.push(noted) - 1
  if (!rejoined) yield* Effect.logInfo(`Rule '${rule}' paused a ${context.phase} for approval, as pause ${id}.`)

  const heartbeat = Effect.suspend(() => requestor.heartbeat(`Waiting for approval (rule '${rule}', pause ${id})`))
  yield* Effect.forkScoped(Effect.interruptible(Effect.repeat(heartbeat, heartbeatEvery)))
  const stopping = requestor.stopping()
  const pause = yield* wait(patience === undefined ? stopping : Effect.race(stopping, Effect.sleep(patience)))
  const outcome = pause.status === "waiting" ? "detached" : pause.status
  message.decisions[index] = { ...noted, pause: { id, outcome, by: pause.decidedBy } }
  if (context.phase === "request") message.approvedFor ??= { project, server, target: target?.id }
  return pause
}, Effect.scoped)

export const hold = (
  pauses: PauseController.Service,
  project: string | undefined,
  message: Message,
  context: Interceptor.Context,
  rule: string,
  action: Interceptor.Pause
): Effect.Effect<Settled> => {
  return Effect.matchEffect(
    message.requestor.whilePaused(waitForPerson(pauses, project, message, context, rule, action)),
    {
      onFailure: (error) => {
        // The store's words name its files and hosts, which are not the caller's business.
        const why =
          error._tag === "CannotPause" ? error.message : (storeTroubles[error.reason ?? "Failed"] ?? "the store failed")
        message.decisions.push({ rule, phase: context.phase, action: "fail", reason: why })
        const refusal = Interceptor.Block(`it needs approval, but cannot be paused: ${why}.`)
        return Effect.as(Effect.logWarning(`Rule '${rule}' could not pause a message: ${error.message}`), refusal)
      },
      onSuccess: (pause) =>
        Effect.sync((): Settled => {
          if (pause.status === "waiting") return stillWaiting(pause)
          if (pause.decision !== undefined) return carryOut(context, rule, pause.decision)
          if (pause.status !== "expired") return interrupted(pause)
          if (action.onTimeout === "resume") return carryOut(context, rule, { _tag: "Resume" })
          const waited = Duration.format(pause.expiresAt - pause.createdAt)
          return Interceptor.Block(`it timed out, as nobody approved it within ${waited}.`)
        })
    }
  )
}
