/** Takes one message through the chain, and carries out what each interceptor asks for. */

import type { McpError } from "@signalbox/protocol/McpError"
import { messageOf } from "@signalbox/shared/Errors"
import { hasExactNumber, isObject, keepSpellingDeep } from "@signalbox/shared/Json"
import * as TimeSpan from "@signalbox/shared/TimeSpan"
import * as Cause from "effect/Cause"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { redactText } from "../../CrashLog.js"
import type { Action, Context, Interceptor, Modify, Phase } from "../../Interceptor.js"
import type * as PauseController from "../../PauseController.js"
import { carryOver } from "../results/forms.js"
import { approvalKey } from "./approval.js"
import type { Message } from "./Message.js"
import { hold, type Settled } from "./pause.js"
import { PlainView } from "./plainNumbers.js"

const defaultTimeout = Duration.seconds(5)
const [goesOn, stops] = [Effect.succeed(true), Effect.succeed(false)]

const each = (values: ReadonlyArray<unknown>, fits: (value: unknown) => boolean): boolean =>
  values.every((value) => value === undefined || fits(value))

/** Interceptors may come from plain JavaScript, so what they return is checked. */
const isAction = (value: unknown): value is Action | undefined => {
  if (!isObject(value)) return value === undefined
  if (value._tag === "Modify") return each([value.params, value.result, value.error], isObject)
  if (value._tag === "Mock") return isObject(value.result)
  if (value._tag === "Pause") return each([value.timeout, value.detachAfter], TimeSpan.isTimeSpan)
  if (value._tag === "Delay") return TimeSpan.isTimeSpan(value.duration)
  return value._tag === "Continue" || value._tag === "Block"
}

/** A change to what the message does not have would be dropped, and the message would pass as it is. */
const misses = (action: Action | undefined, phase: Phase): boolean =>
  action?._tag === "Modify" && (phase === "response" ? action.params : (action.result ?? action.error)) !== undefined

const attempt = (interceptor: Interceptor, context: Context): unknown => {
  try {
    return interceptor.intercept(context)
  } catch (error) {
    return Effect.die(error)
  }
}

const settle = (returned: unknown, phase: Phase, { timeout = defaultTimeout }: Interceptor) => {
  const checked = (value: unknown): Effect.Effect<Action | undefined, unknown> => {
    if (!isAction(value)) return Effect.fail("it returned something that is not a valid action.")
    return misses(value, phase) ? Effect.fail(`it changed a member that a ${phase} lacks.`) : Effect.succeed(value)
  }
  const pending = Predicate.isPromiseLike(returned) ? Effect.promise(() => returned) : returned
  if (!Effect.isEffect(pending)) return checked(pending)
  const onTimeout = () => `it took over ${Duration.format(TimeSpan.toInput(timeout))}.`
  // Disconnected, so that one which cannot be interrupted does not hold the message past its limit.
  const limited = Effect.suspend(() =>
    Effect.timeoutFail(Effect.disconnect(pending as Effect.Effect<unknown, unknown>), {
      duration: TimeSpan.toInput(timeout),
      onTimeout
    })
  )
  return Effect.flatMap(limited, checked)
}

const modifyAnswer = (message: Message, { result, error, conceal }: Modify): void => {
  if (result === undefined && error === undefined) return
  message.originalAnswer = conceal ? undefined : (message.originalAnswer ?? message.answer)
  const before = message.answer?.result ?? {}
  keepSpellingDeep(result, before)
  message.answer = result === undefined ? { error } : { result: carryOver(before, result, conceal) }
}

const modifyRequest = (message: Message, { params, conceal }: Modify): Effect.Effect<boolean, McpError> => {
  if (params === undefined) return goesOn
  const adopt = (): true => {
    if (conceal) message.original = message.request
    return true
  }
  message.request = { method: message.request.method, params: keepSpellingDeep(params, message.request.params) }
  adopt()
  const { router } = message
  if (router === undefined) return goesOn
  // Routed again, so that the edit is resolved and validated like any request.
  return Effect.map(router(message.request), (route) => {
    message.follow(route)
    return adopt()
  })
}

/** The agent must not take a withheld result for a call that never ran. */
const refuse = (message: Message, phase: Phase, why: string, outcome?: "paused"): Effect.Effect<boolean> => {
  const hasRun = phase === "response" && message.direction === "client-to-server"
  message.refuse(hasRun ? `${why}\nThe call itself ran. Its answer is withheld.` : why, outcome)
  return stops
}

/** Carries out an action, and says whether the message goes on. */
const apply = (message: Message, phase: Phase, rule: string, action: Settled): Effect.Effect<boolean, McpError> => {
  switch (action._tag) {
    case "Continue":
      return goesOn
    case "Delay":
      return Effect.as(Effect.sleep(TimeSpan.toInput(action.duration)), true)
    case "Modify":
      if (action.notice !== undefined) message.notices.push(action.notice)
      if (phase !== "response") return modifyRequest(message, action)
      modifyAnswer(message, action)
      return goesOn
    case "Asking":
      message.answer = { result: { resultType: "input_required", inputRequests: { [approvalKey]: action.question } } }
      return stops
    case "Postponed":
      message.originalAnswer ??= message.answer
      return refuse(message, phase, action.message, "paused")
    case "Block":
      message.originalAnswer ??= message.answer
      return refuse(message, phase, `Blocked by rule '${rule}': ${action.reason}`)
    case "Mock":
      message.originalAnswer ??= message.answer
      message.answer = { result: action.result }
      message.stoppedAs = "mocked"
      return stops
  }
}

const failClosed = (message: Message, phase: Phase, rule: string, cause: Cause.Cause<unknown>) => {
  const words = redactText(messageOf(Cause.squash(cause)))
  const reason = Cause.isFailure(cause) ? words : "it crashed. The server's log has the details."
  message.decisions.push({ rule, phase, action: "fail", reason })
  return Effect.zipRight(
    Effect.logWarning(`Rule '${rule}' failed, so a ${phase} was refused: ${words}`),
    refuse(message, phase, `Refused because rule '${rule}' failed: ${reason}`)
  )
}

const verbs = { Modify: "modify", Block: "block", Mock: "mock", Delay: "delay" } as const

/** `false` means that the chain answered in the message's place. A call's response has a `frame` of its own. */
export type Intercept = (message: Message, phase: Phase, frame?: number) => Effect.Effect<boolean, McpError>

export const makeIntercept = (pauses: PauseController.Service, project: string | undefined): Intercept => {
  const act = (message: Message, context: Context, rule: string, action: Action | undefined) => {
    const { phase } = context
    if (action === undefined || action._tag === "Continue") return goesOn
    if (action._tag === "Pause") {
      message.isPaused = true
      return Effect.flatMap(hold(pauses, project, message, context, rule, action), (next) => {
        message.isPaused = false
        return apply(message, phase, rule, next)
      })
    }
    const reason = action._tag === "Block" ? action.reason : undefined
    message.decisions.push({ rule, phase, action: verbs[action._tag], reason })
    return apply(message, phase, rule, action)
  }

  const runFrom = (first: number, message: Message, phase: Phase, frame: number): Effect.Effect<boolean, McpError> => {
    const { chain } = message
    if (first === chain.length) return goesOn
    const context = message.context(phase, frame)
    let hasExact: boolean | undefined
    // Most interceptors let most messages by at once, which takes no Effect.
    for (let index = first; index < chain.length; index++) {
      const interceptor = chain[index] as Interceptor
      if (!interceptor.exactNumbers) hasExact ??= hasExactNumber(context.message)
      const view = hasExact && !interceptor.exactNumbers ? new PlainView(context) : undefined
      const returned = attempt(interceptor, view?.context ?? context)
      if (returned === undefined || Predicate.isTagged(returned, "Continue")) continue
      const settled = settle(returned, phase, interceptor)
      return Effect.matchCauseEffect(view ? Effect.flatMap(settled, (action) => view.restore(action)) : settled, {
        onFailure: (cause) => failClosed(message, phase, interceptor.name, cause),
        onSuccess: (action) =>
          Effect.flatMap(act(message, context, interceptor.name, action), (isOnward) =>
            isOnward ? runFrom(index + 1, message, phase, frame) : stops
          )
      })
    }
    return goesOn
  }

  /** A retry with an approval has passed the rules before its pause, unless a reload has taken that rule away. */
  const startOf = ({ asked, chain }: Message, phase: Phase): number =>
    asked === undefined || phase !== "request"
      ? 0
      : Math.max(
          0,
          chain.findIndex(({ name }) => name === asked.rule)
        )

  return (message, phase, frame = message.frame) => runFrom(startOf(message, phase), message, phase, frame)
}
