/** What each kind of rule does to a message that it applies to. */

import { canonical, isNumber, type JsonObject, mergePatch, objectOrEmpty } from "@signalbox/shared/Json"
import * as TimeSpan from "@signalbox/shared/TimeSpan"
import * as Duration from "effect/Duration"
import * as Either from "effect/Either"
import * as Interceptor from "../../Interceptor.js"
import type { Limit, Modify, Rule } from "../../Rules.js"
import type { Objection } from "./objections.js"
import { redact } from "./redact.js"

export type Act = (context: Interceptor.Context, now: () => number) => Interceptor.Action | undefined

const changedKeys = (before: JsonObject, after: JsonObject, patch: JsonObject): ReadonlyArray<string> =>
  Object.keys(patch).filter(
    (key) =>
      Object.hasOwn(before, key) !== Object.hasOwn(after, key) || canonical(before[key]) !== canonical(after[key])
  )

/** Text is left out, since a rule may be there to fill in a secret. */
const tell = (key: string, value: unknown): string => {
  if (value === null) return `removed ${key}`
  return isNumber(value) || typeof value === "boolean" ? `set ${key} to ${value}` : `changed ${key}`
}

const modifyRequest =
  ({ name, args, params: patch = {}, notice }: Modify): Act =>
  ({ message, args: sent }) => {
    const patched = mergePatch(message.params, patch)
    const params = args === undefined ? patched : mergePatch(patched, { arguments: args })
    const changes = [
      ...changedKeys(message.params, patched, patch).map((key) => tell(key, patch[key])),
      ...changedKeys(sent, objectOrEmpty(params.arguments), args ?? {}).map((key) => tell(key, args?.[key]))
    ]
    if (changes.length === 0) return undefined
    const told = notice ?? `Rule '${name}' edited this call: ${changes.join(", ")}.`
    return Interceptor.Modify({ params, notice: told || undefined })
  }

const modifyResponse =
  ({ result: patch = {}, notice }: Modify): Act =>
  ({ message }) => {
    if (message.result === undefined) return undefined
    const result = mergePatch(message.result, patch)
    const isSame = changedKeys(message.result, result, patch).length === 0
    return isSame ? undefined : Interceptor.Modify({ result, notice: notice || undefined })
  }

/** An exact sliding window: a ring of the times of each principal's last `max` calls. */
const limit = ({ max, per, reason }: Limit): Act => {
  const window = TimeSpan.toMillis(per)
  const rings = new Map<string, { readonly times: Array<number>; next: number; last: number }>()
  let sweptAt = Number.NEGATIVE_INFINITY
  return ({ principal }, now) => {
    const time = now()
    if (time - sweptAt >= window) {
      sweptAt = time
      for (const [idle, { last }] of rings) if (time - last >= window) rings.delete(idle)
    }
    const ring = rings.get(principal) ?? { times: [], next: 0, last: time }
    const wait = (ring.times[ring.next] ?? Number.NEGATIVE_INFINITY) + window - time
    if (wait > 0) {
      const why = reason ?? `the rate limit of ${max} per ${Duration.format(window)} is reached.`
      return Interceptor.Block(`${why} Try again in ${Duration.format(Math.ceil(wait / 1000) * 1000)}.`)
    }
    ring.times[ring.next] = ring.last = time
    ring.next = (ring.next + 1) % max
    rings.set(principal, ring)
    return undefined
  }
}

const always = (action: Interceptor.Action): Either.Either<Act> => Either.right(() => action)

export const actionOf = (rule: Rule): Either.Either<Act, Objection> => {
  switch (rule.action) {
    case "block":
      return always(Interceptor.Block(rule.reason ?? "this is not allowed."))
    case "modify":
      return Either.right(rule.phase === "response" ? modifyResponse(rule) : modifyRequest(rule))
    case "mock":
      return always(Interceptor.Mock(rule.result))
    case "pause": {
      const { reason, timeout, onTimeout, detachAfter, approveIn } = rule
      return always(Interceptor.Pause({ reason, timeout, onTimeout, detachAfter, approveIn }))
    }
    case "delay":
      return always(Interceptor.Delay(rule.duration))
    case "redact":
      return redact(rule)
    case "limit":
      return Either.right(limit(rule))
  }
}
