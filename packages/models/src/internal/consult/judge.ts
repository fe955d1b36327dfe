/** Decides whether a reply is an answer. One that is not fails the turn, so it never enters the history. */
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { UnusableAnswer } from "../errors.js"
import type { Request } from "./Consultation.js"
import type { Generated } from "./generate.js"
import type { Check } from "./structured.js"

const remedy = ({ model, params }: Request): string => {
  const options = [
    ...(params.max_tokens === undefined ? [] : ["raise max_tokens"]),
    ...(model.blueprint.capabilities.supportsReasoningEffort ? ["lower reasoning_effort"] : []),
    "ask for less"
  ]
  return `You can ${options.join(", or ")}.`
}

const why = (reply: Generated): string => reply.stopDetail ?? reply.stopReason

const fault = (request: Request, reply: Generated, check: Check | undefined): string | undefined => {
  const cut = reply.stopReason === "length"
  if (reply.stopReason === "refusal") return `refused to answer (${why(reply)})${reply.text ? `: ${reply.text}` : "."}`
  if (reply.text.trim() === "") {
    const spent = ` It used ${reply.usage.outputTokens} output tokens before reaching its limit. ${remedy(request)}`
    return `returned an empty reply (finish reason: ${why(reply)}).${cut ? spent : ""}`
  }
  const checked = check?.(reply.text)
  if (checked === undefined || Either.isRight(checked)) return undefined
  const cause = cut ? `it was truncated at the output limit. ${remedy(request)}` : checked.left
  return `gave an answer that does not match structured_output_schema: ${cause}\nIt said:\n${reply.text}`
}

const caveats = (request: Request, reply: Generated): ReadonlyArray<string> => {
  if (reply.stopReason === "length") {
    return [`The answer was truncated at the output limit (${why(reply)}). Ask it to continue. ${remedy(request)}`]
  }
  return reply.stopReason === "other"
    ? [`The model stopped early (${why(reply)}), so the answer may be incomplete.`]
    : []
}

export const judge = (
  request: Request,
  reply: Generated,
  check: Check | undefined
): Effect.Effect<Generated, UnusableAnswer> => {
  const found = fault(request, reply, check)
  if (found === undefined)
    return Effect.succeed({ ...reply, notices: [...caveats(request, reply), ...(reply.notices ?? [])] })
  const message = `Model '${request.model.blueprint.id}' ${found}\nThis turn was not added to the conversation.`
  return new UnusableAnswer({ message })
}
