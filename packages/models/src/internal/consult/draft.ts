/** Builds what would be sent: the history, the attachments, and the question last. */
import { printJson } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import type { Turn } from "../../Conversations.js"
import * as Parameters from "../../Parameters.js"
import type { ModelTool } from "../../ToolDispatcher.js"
import type { Draft, Request, Room } from "./Consultation.js"

/** The same in every turn, because providers cache by prefix and some bind their reasoning to it. */
export const SYSTEM =
  "A coding agent is consulting you. Answer it directly and precisely. Say what you are unsure of, and when you " +
  "need something that you were not shown, name it instead of guessing."

export const questionOf = ({ prompt }: Request): string => {
  const own = Object.entries(prompt).filter(([name]) => !(name in Parameters.base))
  return [
    prompt.instructions,
    ...own.map(([name, value]) => `${name}: ${typeof value === "string" ? value : printJson(value)}`),
    ...(prompt.output_format ? [`Format of the answer: ${prompt.output_format}`] : [])
  ].join("\n\n")
}

const attaching = Effect.promise(() => import("./attach.js"))

export const draft = Effect.fnUntraced(function* (
  request: Request,
  turns: ReadonlyArray<Turn>,
  gatewayTools: ReadonlyArray<ModelTool>,
  room: Room
) {
  const bare: Draft = {
    system: SYSTEM,
    history: [],
    message: { role: "user", parts: [{ type: "text", text: questionOf(request) }] },
    tools: gatewayTools,
    files: [],
    notices: []
  }
  const { attach } = yield* attaching
  return yield* attach(request, turns, bare, room)
})

/** Reads the change that the requests of one call share, so that a wrong `diff` fails the call before its job starts. */
export const readChange = ([first]: ReadonlyArray<Request>) =>
  first === undefined || !(first.prompt.diff || first.isReview)
    ? Effect.succeed(undefined)
    : Effect.flatMap(attaching, ({ changeOf }) => changeOf(first))

/** For an answer whose prompt cannot be packed again. */
export const verifyAlone = (request: Request, turns: ReadonlyArray<Turn>) =>
  Effect.flatMap(attaching, ({ verifierWithoutFiles }) => verifierWithoutFiles(request, turns))
