/** One consultation, stage by stage. */
import * as Effect from "effect/Effect"
import { Conversations } from "../Conversations.js"
import type { Request } from "./Consultation.js"
import { draft } from "./draft.js"
import { dryRun, finish } from "./finish.js"
import { generate } from "./generate.js"
import { judge } from "./judge.js"
import { lend } from "./lend.js"
import { send } from "./send.js"
import * as Status from "./status.js"
import * as Structured from "./structured.js"
import { sendOrTighten } from "./tighten.js"

export const consult = Effect.fnUntraced(function* (request: Request) {
  const conversations = yield* Conversations
  const schema = request.params.structured_output_schema
  const check = schema && (yield* Structured.compile(schema))
  const lent = yield* lend(request)
  if (request.prompt.dry_run)
    return dryRun(request, yield* draft(request, yield* conversations.read(request.key), lent))

  const status = yield* Status.start
  return yield* conversations.exclusive(request.key, (held) =>
    Effect.gen(function* () {
      yield* status("Preparing the prompt")
      return yield* sendOrTighten(
        request,
        (squeeze) => draft(request, held.turns, lent, squeeze),
        (drafted) => {
          const work = Effect.flatMap(generate(request, drafted, status), (reply) => judge(request, reply, check))
          return Effect.flatMap(send(request, drafted, work), (sent) => finish(request, drafted, sent, check, held))
        }
      )
    })
  )
}, Effect.scoped)
