/** Builds what would be sent: the history, the attachments, and the question last. */
import * as Effect from "effect/Effect"
import type { Turn } from "../Conversations.js"
import * as Guard from "../context/guard.js"
import * as Images from "../context/images.js"
import { paced } from "../context/pace.js"
import { InvalidParameter } from "../ModelError.js"
import * as Parameters from "../Parameters.js"
import type { ModelTool } from "../ToolDispatcher.js"
import type { Draft, Request } from "./Consultation.js"
import { history } from "./history.js"

/** The same in every turn, because providers cache by prefix and some bind their reasoning to it. */
const SYSTEM =
  "A coding agent is consulting you. Answer it directly and precisely. Say what you are unsure of, and when you " +
  "need something that you were not shown, name it instead of guessing."

export const questionOf = ({ prompt }: Request): string => {
  const own = Object.entries(prompt).filter(([name]) => !(name in Parameters.base))
  return [
    prompt.instructions,
    ...own.map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`),
    ...(prompt.output_format ? [`Format of the answer: ${prompt.output_format}`] : [])
  ].join("\n\n")
}

const attachments = Effect.fnUntraced(function* ({ model, params, prompt }: Request) {
  const images = params.images ?? []
  if (prompt.context?.length || prompt.priority_context?.length || !images.every(Images.isInline)) {
    return yield* new InvalidParameter({ message: "This server does not read files. Put the text in 'instructions'." })
  }
  return yield* paced(Images.load(Guard.make({ roots: [] }, model.adapter.provider), images))
})

export const draft = Effect.fnUntraced(function* (
  request: Request,
  turns: ReadonlyArray<Turn>,
  lent: ReadonlyArray<ModelTool>
) {
  const past = history(turns, request.model)
  const parts = [...(yield* attachments(request)), { type: "text", text: questionOf(request) } as const]
  const made: Draft = {
    system: SYSTEM,
    history: past.messages,
    message: { role: "user", parts },
    tools: lent,
    files: [],
    notices: past.notices
  }
  return made
})
