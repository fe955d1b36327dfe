/** Takes one message through the chain, and carries out what each interceptor asks for. */
import { hasExactNumber, isObject, keepSpellingDeep } from "@signalbox/protocol/internal/Json"
import type { McpError } from "@signalbox/protocol/McpError"
import * as Cause from "effect/Cause"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import type { Action, Context, Interceptor, Modify, Phase } from "../../Interceptor.js"
import type * as PauseController from "../../PauseController.js"
import { messageOf } from "../messageOf.js"
import { carryOver } from "../results/forms.js"
import type { Passage } from "./Passage.js"
import { hold, type Settled } from "./pause.js"
import { PlainView } from "./plainNumbers.js"

const defaultTimeout = Duration.seconds(5)
const [goesOn, stops] = [Effect.succeed(true), Effect.succeed(false)]

const isDuration = (value: unknown): boolean => Option.isSome(Duration.decodeUnknown(value))
const each = (values: ReadonlyArray<unknown>, fits: (value: unknown) => boolean): boolean =>
  values.every((value) => value === undefined || fits(value))

/** Interceptors may come from plain JavaScript, so what they return is checked. */
const isAction = (value: unknown): value is Action | undefined => {
  if (!isObject(value)) return value === undefined
  if (value._tag === "Modify") return each([value.params, value.result, value.error], isObject)
  if (value._tag === "Mock") return isObject(value.result)
  if (value._tag === "Pause") return each([value.timeout, value.detachAfter], isDuration)
  if (value._tag === "Delay") return isDuration(value.duration)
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
    return misses(value, phase) ? Effect.fail(`it changed a part that a ${phase} lacks.`) : Effect.succeed(value)
  }
  const pending = Predicate.isPromiseLike(returned) ? Effect.promise(() => returned) : returned
  if (!Effect.isEffect(pending)) return checked(pending)
  const onTimeout = () => `it took over ${Duration.format(timeout)}.`
  // Disconnected, so that one which cannot be interrupted does not hold the message past its limit.
  const limited = Effect.suspend(() =>
    Effect.timeoutFail(Effect.disconnect(pending as Effect.Effect<unknown, unknown>), { duration: timeout, onTimeout })
  )
  return Effect.flatMap(limited, checked)
}

const modifyAnswer = (passage: Passage, { result, error, conceal }: Modify): void => {
  if (result === undefined && error === undefined) return
  passage.originalAnswer = conceal ? undefined : (passage.originalAnswer ?? passage.answer)
  const before = passage.answer?.result ?? {}
  keepSpellingDeep(result, before)
  passage.answer = result === undefined ? { error } : { result: carryOver(before, result, conceal) }
}

const modifyRequest = (passage: Passage, { params, conceal }: Modify): Effect.Effect<boolean, McpError> => {
  if (params === undefined) return goesOn
  const adopt = (): true => {
    if (conceal) passage.original = passage.request
    return true
  }
  passage.request = { method: passage.request.method, params: keepSpellingDeep(params, passage.request.params) }
  adopt()
  const { router } = passage.start
  if (router === undefined) return goesOn
  // Routed again, so that the edit is resolved and validated like any request.
  return Effect.map(router(passage.request), (route) => {
    passage.follow(route)
    return adopt()
  })
}

/** The agent must not take a withheld result for a call that never ran. */
const refuse = (passage: Passage, phase: Phase, message: string, outcome?: "paused"): Effect.Effect<boolean> => {
  const hasRun = phase === "response" && passage.start.direction === "client-to-server"
  passage.refuse(hasRun ? `${message}\nThe call itself ran. Its answer is withheld.` : message, outcome)
  return stops
}

/** Carries out an action, and says whether the message goes on. */
const apply = (passage: Passage, phase: Phase, rule: string, action: Settled): Effect.Effect<boolean, McpError> => {
  switch (action._tag) {
    case "Continue":
      return goesOn
    case "Delay":
      return Effect.as(Effect.sleep(action.duration), true)
    case "Modify":
      if (action.notice !== undefined) passage.notices.push(action.notice)
      if (phase !== "response") return modifyRequest(passage, action)
      modifyAnswer(passage, action)
      return goesOn
    case "Postponed":
      passage.originalAnswer ??= passage.answer
      return refuse(passage, phase, action.message, "paused")
    case "Block":
      passage.originalAnswer ??= passage.answer
      return refuse(passage, phase, `Blocked by rule '${rule}': ${action.reason}`)
    case "Mock":
      passage.originalAnswer ??= passage.answer
      passage.answer = { result: action.result }
      passage.stoppedAs = "mocked"
      return stops
  }
}

const failClosed = (passage: Passage, phase: Phase, rule: string, cause: Cause.Cause<unknown>) => {
  const words = messageOf(Cause.squash(cause))
  const reason = Cause.isFailure(cause) ? words : "it crashed. The server's log has the details."
  passage.decisions.push({ rule, phase, action: "fail", reason })
  return Effect.zipRight(
    Effect.logWarning(`Rule '${rule}' failed, so a ${phase} was refused: ${words}`),
    refuse(passage, phase, `Refused because rule '${rule}' failed: ${reason}`)
  )
}

const verbs = { Modify: "modify", Block: "block", Mock: "mock", Delay: "delay" } as const

/** `false` means that the chain answered in the message's place. A call's response has a `frame` of its own. */
export type Intercept = (passage: Passage, phase: Phase, frame?: number) => Effect.Effect<boolean, McpError>

export const makeIntercept = (pauses: PauseController.Service, project: string | undefined): Intercept => {
  const act = (passage: Passage, context: Context, rule: string, action: Action | undefined) => {
    const { phase } = context
    if (action === undefined || action._tag === "Continue") return goesOn
    if (action._tag === "Pause") {
      return Effect.flatMap(hold(pauses, project, passage, context, rule, action), (next) =>
        apply(passage, phase, rule, next)
      )
    }
    const reason = action._tag === "Block" ? action.reason : undefined
    passage.decisions.push({ rule, phase, action: verbs[action._tag], reason })
    return apply(passage, phase, rule, action)
  }

  const runFrom = (first: number, passage: Passage, phase: Phase, frame: number): Effect.Effect<boolean, McpError> => {
    const { chain } = passage.start
    if (first === chain.length) return goesOn
    const context = passage.context(phase, frame)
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
        onFailure: (cause) => failClosed(passage, phase, interceptor.name, cause),
        onSuccess: (action) =>
          Effect.flatMap(act(passage, context, interceptor.name, action), (isOnward) =>
            isOnward ? runFrom(index + 1, passage, phase, frame) : stops
          )
      })
    }
    return goesOn
  }

  return (passage, phase, frame = passage.start.frame) => runFrom(0, passage, phase, frame)
}
