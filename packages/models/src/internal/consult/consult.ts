/** One consultation: its stages, in the order in which they run. */
import * as Effect from "effect/Effect"
import type { Held } from "../../Conversations.js"
import { Ledger } from "../../Ledger.js"
import { PromptTooLong } from "../../ModelError.js"
import type { ModelTool } from "../../ToolDispatcher.js"
import * as Advice from "./advice.js"
import * as Answer from "./answer.js"
import * as Basis from "./basis.js"
import type { Plan, Request, Used } from "./Consultation.js"
import { selectGatewayTools } from "./gatewayTools.js"
import { generate } from "./generate.js"
import { openingNotices } from "./opening.js"
import * as Planning from "./plan.js"
import { send } from "./send.js"
import * as Status from "./status.js"
import * as Structured from "./structured.js"

/** What the attempts of one turn share. */
interface Turn {
  readonly held: Held
  readonly gatewayTools: ReadonlyArray<ModelTool>
  readonly check: Structured.Check | undefined
  readonly status: Status.Status
  /** What each request to the provider has used so far, those of an earlier process included. */
  readonly used: Array<Used>
}

export const consult = Effect.fnUntraced(function* (request: Request) {
  const schema = request.params.structured_output_schema
  const check = schema && (yield* Structured.compile(schema))
  const checkpoint = request.job?.checkpoint
  // A run that is already paid for is worth finishing without its tools.
  const selection = selectGatewayTools(request)
  const gatewayTools = yield* checkpoint ? Effect.orElseSucceed(selection, () => []) : selection
  if (request.prompt.dry_run) return yield* dryRun(request, gatewayTools)

  const status = yield* Status.start(request.job)
  const used = [...(checkpoint?.bills ?? [])]
  return yield* Basis.exclusive(request, (based, held) => takeTurn(based, { held, gatewayTools, check, status, used }))
}, Effect.scoped)

const dryRun = Effect.fnUntraced(function* (asked: Request, gatewayTools: ReadonlyArray<ModelTool>) {
  const { request, turns } = yield* Basis.read(asked)
  const opening = yield* openingNotices(request, turns)
  const plan = yield* Planning.make(request, turns, gatewayTools)
  const refusals = yield* Advice.foresee(request, turns, gatewayTools, plan)
  return Answer.ofDryRun(noting(plan, [...refusals, ...opening]))
})

const takeTurn = Effect.fnUntraced(function* (request: Request, turn: Turn) {
  const { turns } = turn.held
  const checkpoint = request.job?.checkpoint
  if (checkpoint !== undefined)
    return yield* attempt(yield* Planning.resume(request, turns, turn.gatewayTools, checkpoint), turn)

  yield* turn.status("Preparing the prompt")
  const opening = yield* openingNotices(request, turns)
  let hasActed = false
  const gatewayTools = turn.gatewayTools.map((tool) =>
    onUse(tool, () => {
      hasActed = true
    })
  )
  const plan = yield* Planning.make(request, turns, gatewayTools)

  // Estimates can be wrong, and so can the catalogue, so a smaller prompt is tried once.
  const retryTighter = Effect.fnUntraced(function* (error: PromptTooLong) {
    // A model that starts again knows nothing of what its calls did, and would repeat them.
    if (hasActed) return yield* new PromptTooLong({ ...error, message: `${error.message} ${HAS_ACTED}` })
    const tighter = yield* Planning.tighten(request, turns, gatewayTools, plan, error)
    return yield* attempt(noting(tighter, opening), turn)
  })

  return yield* attempt(noting(plan, opening), turn).pipe(
    Effect.catchTag("PromptTooLong", retryTighter),
    Effect.catchTag("OverBudget", (refusal) =>
      Effect.flatMap(Advice.add(request, turns, gatewayTools, plan, refusal), Effect.fail)
    )
  )
})

/** Asks the rules, then the model, and stores the turn. */
const attempt = Effect.fnUntraced(function* (plan: Plan, { check, held, status, used }: Turn) {
  const ledger = yield* Ledger
  const askModel = generate(plan, used, status).pipe(
    Effect.flatMap((reply) => Answer.judge(plan.request, reply, check)),
    Effect.provideService(Ledger, ledger)
  )
  const sent = yield* send(plan, askModel)
  return yield* Answer.store(plan, sent, check, held)
})

const HAS_ACTED = "The model had already called other servers' tools, so it was not asked anew."

const onUse = (tool: ModelTool, listener: () => void): ModelTool => ({
  ...tool,
  run: (args) =>
    Effect.zipRight(
      Effect.sync(listener),
      Effect.suspend(() => tool.run(args))
    )
})

const noting = ({ draft, request }: Plan, notices: ReadonlyArray<string>): Plan => ({
  request,
  draft: { ...draft, notices: [...notices, ...draft.notices] }
})
