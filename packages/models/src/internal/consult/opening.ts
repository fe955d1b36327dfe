/** Tells a caller whose `session_id` names no conversation, since it may have meant to continue one. */
import { didYouMean } from "@signalbox/shared/Suggest"
import * as Effect from "effect/Effect"
import { Conversations, type Turn } from "../../Conversations.js"
import { reachable } from "../project.js"
import type { Request } from "./Consultation.js"

/** The latest conversations, among which a near id is looked for. */
const MAX_COMPARED = 200

/** The members of a panel share the start of their ids, and are not slips for each other. */
const memberOf = (id: string): string => id.replace(/^[^/]*/, "")

const hintFor = Effect.fnUntraced(function* ({ key: { id, principal, project }, options }: Request) {
  const conversations = yield* Conversations
  const [elsewhere] = yield* conversations.list({ principal, id, limit: 1 })
  if (elsewhere !== undefined) return ` The project ${elsewhere.project} has one of that name, but this is ${project}.`
  const here = (yield* reachable(options, principal)).slice(0, MAX_COMPARED)
  const member = here.find((one) => one.id.startsWith(`${id}/`))
  if (member !== undefined) return ` A panel of that name has one for each member, such as '${member.id}'.`
  const alike = here.map((one) => one.id).filter((other) => memberOf(other) === memberOf(id))
  const start = (name: string) => name.slice(0, name.length - memberOf(id).length)
  return didYouMean(start(id), alike.map(start))
})

export const openingNotices = (
  request: Request,
  turns: ReadonlyArray<Turn>
): Effect.Effect<ReadonlyArray<string>, never, Conversations> =>
  !request.isNamed || turns.length > 0
    ? Effect.succeed([])
    : Effect.map(
        Effect.orElseSucceed(hintFor(request), () => ""),
        (hint) => [`'${request.key.id}' is a new conversation, with no earlier turns.${hint}`]
      )
