/** Finds rules that are well typed and still could never do what they say. */

import { listings } from "@signalbox/protocol/Method"
import * as TimeSpan from "@signalbox/shared/TimeSpan"
import { distance } from "fastest-levenshtein"
import type { Modify, Pause, Rule } from "../../Rules.js"
import { lacksContent, NEEDS_CONTENT } from "../results/forms.js"

export interface Objection {
  readonly field: string
  readonly message: string
}

const maxRate = 1_000_000

const methods = [
  ...listings.keys(),
  ...["tools/call", "prompts/get", "resources/read", "completion/complete", "server/discover", "signalbox/consult"],
  ...["elicitation/create", "sampling/createMessage", "roots/list"]
]

const object = (field: string, message: string): Objection => ({ field, message })

/** Any method is allowed, as servers add their own. One that differs by a letter is a slip that would fail open. */
const toMethod = ({ method, phase }: Rule): Objection | undefined => {
  if (method === undefined || method === "*") {
    const isLost = method === undefined && phase === "notification"
    return isLost ? object("phase", 'Name the notification in "method", or write "*".') : undefined
  }
  if (method.includes("*")) return object("method", 'Write one method or "*", and test `method` in "when".')
  if (method.startsWith("notifications/")) {
    return (phase ?? "notification") === "notification" ? undefined : object("phase", `A notification has no ${phase}.`)
  }
  const meant = methods.includes(method)
    ? undefined
    : methods.find((known) => distance(known, method.toLowerCase()) < 2)
  return meant === undefined ? undefined : object("method", `Unknown method. Did you mean '${meant}'?`)
}

const toModify = ({ phase, args, params, result }: Modify): Objection | undefined => {
  if (phase !== "response") {
    if (result !== undefined) return object("result", 'Changing a result needs "phase": "response".')
    return (args ?? params) ? undefined : object("action", 'Give the changes in "args" or "params".')
  }
  if (args ?? params) return object(args ? "args" : "params", "A response comes too late to change its request.")
  return result ? undefined : object("action", 'Give the changes in "result".')
}

const toPause = ({ phase = "request", detachAfter, approveIn }: Pause): Objection | undefined => {
  if (phase === "request") return undefined
  if (approveIn !== undefined) {
    return object("approveIn", "Only a request can be approved in the client, which must not see what is withheld.")
  }
  return detachAfter === undefined
    ? undefined
    : object("detachAfter", "Only a request can be detached: calling again for a response would run the call twice.")
}

const toDurations = (rule: Rule): Objection | undefined => {
  const field = ["timeout", "detachAfter", "duration", "per"].find((name) => {
    const given: unknown = Reflect.get(rule, name)
    return given !== undefined && !TimeSpan.isTimeSpan(given)
  })
  return field === undefined
    ? undefined
    : object(field, `"${field}" must be a Duration, or text such as "10m" or "10 minutes".`)
}

const toAction = (rule: Rule): Objection | undefined => {
  switch (rule.action) {
    case "modify":
      return toModify(rule)
    case "mock":
      return lacksContent(rule.method ?? "tools/call", rule.result)
        ? object("result", `A tool's result ${NEEDS_CONTENT}.`)
        : undefined
    case "pause":
      return toPause(rule)
    case "redact":
      return rule.patterns?.length || rule.fields?.length ? undefined : object("action", 'Give "patterns" or "fields".')
    case "limit":
      if (!(TimeSpan.toMillis(rule.per) > 0)) return object("per", "It must be longer than 0.")
      return Number.isInteger(rule.max) && rule.max > 0 && rule.max <= maxRate
        ? undefined
        : object("max", `It must be a whole number from 1 to ${maxRate}.`)
    default:
      return undefined
  }
}

export const objectionTo = (rule: Rule): Objection | undefined => toMethod(rule) ?? toDurations(rule) ?? toAction(rule)
