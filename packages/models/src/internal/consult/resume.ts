/** Picks up a background run that an earlier process sent. */
import type { Call } from "@signalbox/core/Call"
import * as Effect from "effect/Effect"
import type { Turn } from "../../Conversations.js"
import type { ModelTool, ToolDispatcher } from "../../ToolDispatcher.js"
import type { Checkpoint, Draft, Request } from "./Consultation.js"
import { draft, SYSTEM } from "./draft.js"
import { around } from "./rounds.js"

/**
 * Files may have changed or gone since, so the question and its receipt are the saved ones. Packing again only brings
 * back the tools that look files up, and the answer does not depend on its success.
 */
export const redraft = (
  request: Request,
  turns: ReadonlyArray<Turn>,
  lent: ReadonlyArray<ModelTool>,
  { sent: { account, ...sent } }: Checkpoint
): Effect.Effect<Draft, never, Call> =>
  Effect.map(
    Effect.orElseSucceed(draft(request, turns, lent), () => undefined),
    (fresh) => ({
      ...sent,
      system: SYSTEM,
      history: [],
      tools: fresh?.tools ?? lent,
      notices: [...sent.notices, "Signalbox restarted meanwhile, and picked the provider's background run up again."],
      account: () => {
        const since = fresh?.account?.().trail?.exposed ?? []
        const { receipt, trail } = account ?? {}
        return { receipt, trail: trail && { ...trail, exposed: [...new Set([...trail.exposed, ...since])] } }
      }
    })
  )

const MAY_HAVE_RUN = "Signalbox restarted, so this call may or may not have run. Repeat it only if that is harmless."

/** The process that was lost may have run the calls of the resumed reply. The model decides whether to repeat them. */
export const afterRestart = (dispatcher: ToolDispatcher): ToolDispatcher => {
  let isFirst = true
  return around(dispatcher, (round, calls) => {
    if (!isFirst) return round
    isFirst = false
    return Effect.succeed(calls.map(({ id, name }) => ({ callId: id, name, text: MAY_HAVE_RUN, isError: true })))
  })
}
