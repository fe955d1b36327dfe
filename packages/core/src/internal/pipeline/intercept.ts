import { isObject } from "@signalbox/protocol/Json"
import type { McpError } from "@signalbox/protocol/McpError"
import * as Cause from "effect/Cause"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import type { Action, Context, Interceptor, Modify, Phase } from "../../Interceptor.js"
import type * as PauseController from "../../PauseController.js"
import { messageOf } from "../messageOf.js"
import type { Passage } from "./Passage.js"
import { hold } from "./pause.js"

const defaultTimeout = Duration.seconds(5)

/** Interceptors may come from plain JavaScript, so what they return is checked. */
const isAction = (value: unknown): value is Action | undefined => {
  if (!isObject(value)) return value === undefined
  if (value._tag === "Modify") return [value.params, value.result].every((part) => !part || isObject(part))
  if (value._tag === "Mock") return isObject(value.result)
  return value._tag === "Continue" || value._tag === "Block" || value._tag === "Pause"
}

const attempt = (interceptor: Interceptor, context: Context): unknown => {
  try {
    return interceptor.intercept(context)
  } catch (error) {
    return Effect.fail(error)
  }
}

const withinTimeLimit = (pending: Effect.Effect<unknown, unknown>, { timeout = defaultTimeout }: Interceptor) =>
  Effect.timeoutFail(pending, { duration: timeout, onTimeout: () => `it took over ${Duration.format(timeout)}` })

const settle = (returned: unknown, interceptor: Interceptor): Effect.Effect<Action | undefined, unknown> => {
  const pending = Predicate.isPromiseLike(returned) ? Effect.tryPromise(() => returned) : returned
  const value = Effect.isEffect(pending)
    ? withinTimeLimit(pending as Effect.Effect<unknown, unknown>, interceptor)
    : Effect.succeed(pending)
  return Effect.filterOrFail(value, isAction, () => "it returned something that is not an action")
}

const modify = (passage: Passage, phase: Phase, change: Modify): Effect.Effect<void, McpError> => {
  if (change.notice !== undefined) passage.notices.push(change.notice)
  if (phase === "response") {
    const { result, error } = change
    if (result !== undefined || error !== undefined) {
      passage.originalAnswer = change.conceal ? undefined : (passage.originalAnswer ?? passage.answer)
      passage.answer = result === undefined ? { error } : { result }
    }
    return Effect.void
  }
  passage.request = { method: passage.request.method, params: change.params ?? passage.request.params }
  if (change.conceal) passage.original = passage.request
  const { router } = passage.start
  // Routed again, so that the edit is resolved and validated like any request.
  return router === undefined ? Effect.void : Effect.map(router(passage.request), (route) => passage.follow(route))
}

/** Carries out an action, and says whether the message goes on. */
const apply = (
  passage: Passage,
  phase: Phase,
  rule: string,
  action: Exclude<Action, { _tag: "Pause" }>
): Effect.Effect<boolean, McpError> => {
  switch (action._tag) {
    case "Continue":
      return Effect.succeed(true)
    case "Modify":
      return Effect.as(modify(passage, phase, action), true)
    case "Block":
      passage.refuse(`Blocked by rule '${rule}': ${action.reason}`)
      return Effect.succeed(false)
    case "Mock":
      passage.originalAnswer ??= passage.answer
      passage.answer = { result: action.result }
      passage.stoppedAs = "mocked"
      return Effect.succeed(false)
  }
}

const verbs = { Modify: "modify", Block: "block", Mock: "mock" } as const

/** Makes the function that takes a message through its chain. `false` means that the chain answered in its place. */
export const makeIntercept = (
  pauses: PauseController.Service
): ((passage: Passage, phase: Phase, frame: number) => Effect.Effect<boolean, McpError>) => {
  const act = (passage: Passage, context: Context, rule: string, action: Action | undefined) => {
    const { phase } = context
    if (action === undefined || action._tag === "Continue") return Effect.succeed(true)
    if (action._tag === "Pause") {
      return Effect.flatMap(hold(pauses, passage, context, rule, action), (next) => apply(passage, phase, rule, next))
    }
    const reason = action._tag === "Block" ? action.reason : undefined
    passage.decisions.push({ rule, phase, action: verbs[action._tag], reason })
    return apply(passage, phase, rule, action)
  }

  const failClosed = (passage: Passage, phase: Phase, rule: string, cause: Cause.Cause<unknown>) => {
    const reason = messageOf(Cause.squash(cause))
    passage.decisions.push({ rule, phase, action: "fail", reason })
    passage.refuse(`Refused because rule '${rule}' failed: ${reason}`)
    return Effect.as(Effect.logWarning(`Rule '${rule}' failed on ${passage.request.method}: ${reason}`), false)
  }

  const runFrom = (first: number, passage: Passage, phase: Phase, frame: number): Effect.Effect<boolean, McpError> => {
    const { chain } = passage.start
    if (first === chain.length) return Effect.succeed(true)
    const context = passage.context(phase, frame)
    // Most interceptors let most messages by at once, which takes no Effect.
    for (let index = first; index < chain.length; index++) {
      const interceptor = chain[index] as Interceptor
      const returned = attempt(interceptor, context)
      if (returned === undefined || Predicate.isTagged(returned, "Continue")) continue
      return Effect.matchCauseEffect(settle(returned, interceptor), {
        onFailure: (cause) => failClosed(passage, phase, interceptor.name, cause),
        onSuccess: (action) =>
          Effect.flatMap(act(passage, context, interceptor.name, action), (goesOn) =>
            goesOn ? runFrom(index + 1, passage, phase, frame) : Effect.succeed(false)
          )
      })
    }
    return Effect.succeed(true)
  }

  return (passage, phase, frame) => runFrom(0, passage, phase, frame)
}
