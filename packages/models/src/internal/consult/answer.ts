/** From the model's reply to the Answer: judges it, and stores the turn. */
import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Held, Turn } from "../../Conversations.js"
import { UnusableAnswer } from "../../Errors.js"
import * as Usage from "../../Usage.js"
import type { Answer, Plan, Request } from "./Consultation.js"
import * as Cost from "./cost.js"
import type { Generated } from "./generate.js"
import type { Sent } from "./send.js"
import type { Check } from "./structured.js"

/** A reply that is no answer fails the turn, so it never enters the history. */
export const judge = (
  request: Request,
  reply: Generated,
  check: Check | undefined
): Effect.Effect<Generated, UnusableAnswer> => {
  const found = fault(request, reply, check)
  if (found !== undefined) {
    const message = `Model '${request.model.blueprint.id}' ${found}\nThis turn was not added to the conversation.`
    return new UnusableAnswer({ message })
  }
  return Effect.succeed({ ...reply, notices: [...caveats(request, reply), ...(reply.notices ?? [])] })
}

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
  const notices: Array<string> = []
  if (reply.stopReason === "length") {
    notices.push(`The answer was truncated at the output limit (${why(reply)}). Ask it to continue. ${remedy(request)}`)
  }
  if (reply.stopReason === "other") {
    notices.push(`The model stopped early (${why(reply)}), so the answer may be incomplete.`)
  }
  if (reply.estimated && reply.cost !== undefined) {
    notices.push(`${request.model.adapter.provider} did not report all usage, so the cost is booked as an estimate.`)
  }
  return notices
}

const why = (reply: Generated): string => reply.stopDetail ?? reply.stopReason

const remedy = ({ model, params, prompt }: Request): string => {
  const {
    maxOutputTokens,
    maxContinuedTokens = maxOutputTokens,
    supportsReasoningEffort
  } = model.blueprint.capabilities
  const raise = prompt.max_cost === undefined ? "raise max_tokens" : "raise max_cost and max_tokens"
  const options = [
    ...((params.max_tokens ?? maxOutputTokens) < maxContinuedTokens ? [raise] : []),
    ...(supportsReasoningEffort ? ["lower reasoning_effort"] : []),
    "ask for less"
  ]
  return `You can ${options.join(", or ")}.`
}

/** Adds the turn to its conversation, unless the answer is a mock. */
export const store = Effect.fnUntraced(function* (
  plan: Plan,
  { reply, text }: Sent,
  check: Check | undefined,
  held: Held
): Effect.fn.Return<Answer> {
  const { draft } = plan
  const { notices = [], ...verified } = draft.verify?.(text, [draft.message, ...(reply?.messages ?? [])]) ?? {}
  const empty = blank(plan)
  const data = check && Either.getOrUndefined(check(text))
  const base: Answer = { ...empty, ...verified, text, data, notices: [...notices, ...empty.notices] }
  if (reply === undefined) {
    return { ...base, notices: [...base.notices, "This answer is a mock, and was not added to the conversation."] }
  }
  const turn = turnOf(plan, reply, base, yield* Clock.currentTimeMillis)
  // The answer is paid for, so a store that fails must not cost the caller that too.
  const unsaved = yield* Effect.match(Effect.uninterruptible(held.append(turn)), {
    onSuccess: () => [],
    onFailure: ({ message }) => [`This turn could not be saved. ${message}`]
  })
  return {
    ...base,
    stopReason: reply.stopReason,
    usage: reply.usage,
    cost: reply.cost,
    estimated: reply.estimated,
    citations: Arr.dedupeWith(reply.citations ?? [], (a, b) => a.url === b.url),
    notices: Arr.dedupe([...(reply.notices ?? []), ...base.notices, ...unsaved])
  }
})

export const ofDryRun = (plan: Plan): Answer => {
  const { cost, usage } = Cost.estimate(plan)
  return {
    ...blank(plan),
    text: "Dry run: nothing was sent. The figures are estimates.",
    isDryRun: true,
    usage,
    cost,
    maxCost: cost === undefined ? undefined : Cost.mostOf(plan)
  }
}

const blank = ({ draft, request }: Plan): Answer => {
  const { id, shutdown } = request.model.blueprint
  const retirement = shutdown === undefined ? [] : [`The provider's shutdown date for ${id} is ${shutdown}.`]
  return {
    sessionId: request.key.id,
    model: id,
    text: "",
    stopReason: "stop",
    usage: Usage.zero,
    citations: [],
    receipt: draft.account?.().receipt,
    notices: [...draft.notices, ...retirement]
  }
}

const turnOf = (
  { draft, request: { model } }: Plan,
  reply: Generated,
  { references, review }: Answer,
  at: number
): Turn => ({
  at,
  provider: model.adapter.provider,
  model: model.blueprint.id,
  messages: [draft.message, ...(reply.messages ?? [{ role: "assistant", text: reply.text, toolCalls: [] }])],
  ...draft.account?.(),
  longReceipt: draft.longReceipt?.(),
  ...((reply.stopReason === "length" || reply.stopReason === "other") && { stopReason: reply.stopReason }),
  ...(references && { references }),
  ...(review && { findings: review.findings }),
  usage: reply.usage,
  cost: reply.cost,
  ...(reply.estimated && { estimated: true })
})
