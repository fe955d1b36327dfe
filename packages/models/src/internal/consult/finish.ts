/** Stores the turn and makes the Answer. */
import type { StoreError } from "@signalbox/core/StoreError"
import * as Arr from "effect/Array"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Held, Turn } from "../../Conversations.js"
import type { Ledger } from "../../Ledger.js"
import * as Usage from "../../Usage.js"
import { mostCost, rehearse } from "./allowance.js"
import type { Answer, Draft, Request } from "./Consultation.js"
import { estimate } from "./estimate.js"
import type { Generated } from "./generate.js"
import type { Sent } from "./send.js"
import type { Check } from "./structured.js"

const turnOf = ({ model }: Request, draft: Draft, reply: Generated, at: number): Turn => ({
  at,
  provider: model.adapter.provider,
  model: model.blueprint.id,
  messages: [draft.message, ...(reply.messages ?? [{ role: "assistant", text: reply.text, toolCalls: [] }])],
  ...draft.account?.(),
  usage: reply.usage,
  cost: reply.cost
})

const retirement = ({ model: { blueprint } }: Request): ReadonlyArray<string> =>
  blueprint.shutdown === undefined ? [] : [`The provider's shutdown date for ${blueprint.id} is ${blueprint.shutdown}.`]

const blank = (request: Request, draft: Draft): Answer => ({
  sessionId: request.key.id,
  model: request.model.blueprint.id,
  text: "",
  stopReason: "stop",
  usage: Usage.zero,
  citations: [],
  receipt: draft.account?.().receipt,
  notices: [...draft.notices, ...retirement(request)]
})

export const dryRun = Effect.fnUntraced(function* (
  request: Request,
  draft: Draft
): Effect.fn.Return<Answer, StoreError, Ledger> {
  const base = blank(request, draft)
  const { cost, usage } = estimate(request, draft)
  const refusals = yield* rehearse(request, usage.inputTokens).pipe(
    Effect.as([]),
    Effect.catchTag("OverBudget", ({ message }) => Effect.succeed([`The budget would refuse this call. ${message}`]))
  )
  return {
    ...base,
    text: "Dry run: nothing was sent. The figures are estimates.",
    isDryRun: true,
    usage,
    cost,
    maxCost: cost === undefined ? undefined : mostCost(request, usage.inputTokens),
    notices: [...refusals, ...base.notices]
  }
})

export const finish = Effect.fnUntraced(function* (
  request: Request,
  draft: Draft,
  { reply, text }: Sent,
  check: Check | undefined,
  held: Held
): Effect.fn.Return<Answer> {
  const base = { ...blank(request, draft), text, data: check && Either.getOrUndefined(check(text)) }
  if (reply === undefined) {
    return { ...base, notices: [...base.notices, "This answer is a mock, and was not added to the conversation."] }
  }
  // The answer is paid for, so a store that fails must not cost the caller that too.
  const unsaved = yield* held
    .append(turnOf(request, draft, reply, yield* Clock.currentTimeMillis))
    .pipe(
      Effect.match({ onSuccess: () => [], onFailure: ({ message }) => [`This turn could not be saved. ${message}`] }),
      Effect.uninterruptible
    )
  return {
    ...base,
    stopReason: reply.stopReason,
    usage: reply.usage,
    cost: reply.cost,
    citations: Arr.dedupeWith(reply.citations ?? [], (a, b) => a.url === b.url),
    notices: Arr.dedupe([...(reply.notices ?? []), ...base.notices, ...unsaved])
  }
})
