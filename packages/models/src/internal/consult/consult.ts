/** One consultation, stage by stage. */
import * as Effect from "effect/Effect"
import { Conversations } from "../../Conversations.js"
import { Ledger } from "../../Ledger.js"
import type { Draft, Request } from "./Consultation.js"
import { draft } from "./draft.js"
import { dryRun, finish } from "./finish.js"
import { generate } from "./generate.js"
import { judge } from "./judge.js"
import { lend } from "./lend.js"
import { openingNotices } from "./opening.js"
import { redraft } from "./resume.js"
import { send } from "./send.js"
import * as Status from "./status.js"
import * as Structured from "./structured.js"
import { sendOrTighten } from "./tighten.js"

const noting = (notices: ReadonlyArray<string>, drafted: Draft): Draft => ({
  ...drafted,
  notices: [...notices, ...drafted.notices]
})

export const consult = Effect.fnUntraced(function* (request: Request) {
  const conversations = yield* Conversations
  const schema = request.params.structured_output_schema
  const check = schema && (yield* Structured.compile(schema))
  // A run that is already paid for is worth finishing without its tools.
  const lent = yield* request.job?.checkpoint ? Effect.orElseSucceed(lend(request), () => []) : lend(request)
  if (request.prompt.dry_run) {
    const turns = yield* conversations.read(request.key)
    return yield* dryRun(request, noting(yield* openingNotices(request, turns), yield* draft(request, turns, lent)))
  }

  const status = yield* Status.start(request.job)
  const ledger = yield* Ledger
  return yield* conversations.exclusive(request.key, (held) =>
    Effect.gen(function* () {
      const complete = (drafted: Draft) => {
        const generated = generate(request, drafted, status, ledger)
        const work = Effect.flatMap(generated, (reply) => judge(request, reply, check))
        return Effect.flatMap(send(request, drafted, work), (sent) => finish(request, drafted, sent, check, held))
      }
      const checkpoint = request.job?.checkpoint
      if (checkpoint !== undefined) return yield* complete(yield* redraft(request, held.turns, lent, checkpoint))
      yield* status("Preparing the prompt")
      const opening = yield* openingNotices(request, held.turns)
      return yield* sendOrTighten(request, held.turns, lent, (drafted) => complete(noting(opening, drafted)))
    })
  )
}, Effect.scoped)
