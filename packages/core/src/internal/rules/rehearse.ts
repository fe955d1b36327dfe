/** Takes a recorded entry through rules, on paper. */

import { messageOf } from "@signalbox/shared/Errors"
import type { Message, Phase } from "../../Interceptor.js"
import type { Verdict } from "../../Rules.js"
import type { Answer, Entry } from "../../TapeRecorder.js"
import { opposite } from "../pipeline/Message.js"
import { carryOver } from "../results/forms.js"
import type { Compiled } from "./compile.js"
import { ConditionFailed } from "./errors.js"
import { contextOf } from "./variables.js"

/** What the Handler answered, if the call got as far as that. */
const handlersAnswer = ({ originalAnswer, outcome, result, error }: Entry): Answer | undefined =>
  originalAnswer ?? (outcome === "ok" || outcome === "error" ? { result, error } : undefined)

const judged = ({ judge }: Compiled, entry: Entry, phase: Phase, message: Message) => {
  const direction = phase === "response" ? opposite(entry.direction) : entry.direction
  try {
    return judge({ ...contextOf(entry, phase, message), direction }, () => entry.at)
  } catch (error) {
    return new ConditionFailed({ message: messageOf(error) })
  }
}

export const rehearse = (rules: ReadonlyArray<Compiled>, entry: Entry): ReadonlyArray<Verdict> => {
  const verdicts: Array<Verdict> = []

  /** The message as it leaves the last rule, or `undefined` if one stops it. */
  const pass = (phase: Phase, first: Message): Message | undefined => {
    let message = first
    for (const compiled of rules) {
      const action = judged(compiled, entry, phase, message)
      if (action === undefined) continue
      const { name: rule, action: kind } = compiled.rule
      const verdict: Verdict = { rule, phase, action: kind, reason: undefined, message: undefined }
      const { method, params } = message
      switch (action._tag) {
        case "ConditionFailed":
          return void verdicts.push({ ...verdict, action: "fail", reason: action.message })
        case "Block":
          return void verdicts.push({ ...verdict, reason: action.reason })
        case "Mock":
          return void verdicts.push({ ...verdict, message: { method, params, result: action.result } })
        case "Modify": {
          const result = action.result && carryOver(message.result ?? {}, action.result, action.conceal)
          message = { method, params: action.params ?? params, result, error: action.error }
          verdicts.push({ ...verdict, reason: action.notice, message })
          break
        }
        default:
          verdicts.push({ ...verdict, reason: action._tag === "Pause" ? action.reason : undefined })
      }
    }
    return message
  }

  const sent = pass(entry.kind === "call" ? "request" : "notification", { method: entry.method, params: entry.params })
  const answer = entry.kind === "call" ? handlersAnswer(entry) : undefined
  if (sent !== undefined && answer !== undefined) pass("response", { ...sent, ...answer })
  return verdicts
}
