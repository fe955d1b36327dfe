import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import * as Interceptor from "../../Interceptor.js"
import type * as PauseController from "../../PauseController.js"
import type { Approval, Passage } from "./Passage.js"

type Settled = Exclude<Interceptor.Action, Interceptor.Pause>

const defaultTimeout = Duration.minutes(10)
const heartbeatEvery = Schedule.spaced("10 seconds")

const approved = (passage: Passage, rule: string, approval: Approval): Settled => {
  passage.approvals = { ...passage.approvals, [rule]: approval }
  if (approval.args === undefined) return Interceptor.Continue
  return Interceptor.Modify({
    params: { ...passage.request.params, arguments: approval.args },
    notice: `Before approving this call, a person changed its arguments to ${JSON.stringify(approval.args)}.`
  })
}

const carryOut = (passage: Passage, pause: PauseController.Paused, decision: PauseController.Decision): Settled => {
  if (decision._tag === "Mock") return Interceptor.Mock(decision.result)
  if (decision._tag === "Reject") return Interceptor.Block(`a person rejected it: ${decision.reason ?? "no reason"}`)
  if (pause.phase === "request") return approved(passage, pause.rule, { args: decision.args })
  return decision.result === undefined ? Interceptor.Continue : Interceptor.Modify({ result: decision.result })
}

/** Holds a message for a person, and returns what is then to happen to it. */
export const hold: (
  pauses: PauseController.Service,
  passage: Passage,
  context: Interceptor.Context,
  rule: string,
  action: Interceptor.Pause
) => Effect.Effect<Settled> = Effect.fnUntraced(
  function* (pauses, passage, context, rule, { reason, timeout = defaultTimeout, onTimeout }) {
    const earlier = context.phase === "request" && Object.hasOwn(passage.approvals ?? {}, rule)
    if (earlier) return approved(passage, rule, passage.approvals?.[rule] ?? {})
    const { thread } = passage.start
    const expiresAt = (yield* Clock.currentTimeMillis) + Duration.toMillis(timeout)
    const pause = { ...context, id: crypto.randomUUID().slice(0, 8), rule, reason, expiresAt }
    const heartbeats = Effect.repeat(thread.heartbeat(`Waiting for approval (rule '${rule}')`), heartbeatEvery)
    const outcome = yield* thread.whilePaused(
      Effect.raceFirst(pauses.hold(pause), Effect.andThen(heartbeats, Effect.never))
    )
    const ending =
      outcome._tag === "Expired" ? { outcome: "expired" } : { outcome: outcome.decision._tag, by: outcome.by }
    passage.decisions.push({ rule, phase: context.phase, action: "pause", reason, pause: { id: pause.id, ...ending } })
    if (outcome._tag === "Decided") return carryOut(passage, pause, outcome.decision)
    if (onTimeout === "resume") return carryOut(passage, pause, { _tag: "Resume" })
    return Interceptor.Block(`nobody approved it within ${Duration.format(timeout)}`)
  },
  Effect.catchTag("StoreError", ({ message }) => Effect.succeed(Interceptor.Block(`it cannot be paused: ${message}`)))
)
