/** The draft of a background run that an earlier process sent. */
import type { Call } from "@signalbox/core/Call"
import * as Effect from "effect/Effect"
import type { Turn } from "../Conversations.js"
import type { ModelTool } from "../ToolDispatcher.js"
import type { Checkpoint, Draft, Request } from "./Consultation.js"
import { draft, SYSTEM } from "./draft.js"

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
