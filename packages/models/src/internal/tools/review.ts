/** `review`: one model or several look for faults in a change, as one job. It is a prompt as well as a tool. */
import * as Prompt from "@signalbox/core/Prompt"
import type { Tool } from "@signalbox/core/Tool"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { Catalogue } from "../../Catalogue.js"
import { InvalidParameter } from "../../Errors.js"
import * as Parameters from "../../Parameters.js"
import * as Route from "../../Route.js"
import { usedBeyond } from "../CapabilityValidator.js"
import { asNotices } from "../consult/advice.js"
import type { Request } from "../consult/Consultation.js"
import * as Changes from "../consult/changes.js"
import { consult } from "../consult/consult.js"
import { readChange } from "../consult/draft.js"
import { newSessionId, prepare, type Setting } from "../consult/request.js"
import { askForRoots } from "../context/access.js"
import { type Ask, providersOf } from "../jobs/legs.js"
import type { Needs, Revive } from "../jobs/Runner.js"
import { answer } from "../jobs/reply.js"
import { toResult } from "../jobs/report.js"
import * as ParameterValidator from "../ParameterValidator.js"
import { inputSchema } from "../publish.js"
import { report } from "../review/report.js"
import { parametersOf } from "../routes.js"
import type { Panel } from "./askPanel.js"
import type { ToolContext } from "./chat.js"
import { checkBudget, checkLimits, requestsOf } from "./panelLimits.js"

const MAX_REVIEWERS = 8

const { context, dry_run, max_cost, max_input_tokens, session_id } = Parameters.base
const { max_tokens, reasoning_effort } = Parameters.standard

const published = parametersOf(
  Schema.Struct({
    diff: Route.prompt(Schema.String, { description: "As in chat. Default: uncommitted, else the branch", order: 0 }),
    instructions: Route.prompt(Schema.String, { description: "Its purpose, or what to look at", order: 1 }),
    models: Route.session(Schema.Array(Schema.String), { description: "Ids from list_models", order: 2 }),
    ...{ dry_run, max_cost }
  })
)

/** Only `chat` describes the rest, because every agent pays for each tool's schema in each request. */
const names = [
  ...published.map(({ name }) => name),
  ...Object.keys({ context, max_input_tokens, max_tokens, reasoning_effort, session_id })
]

const refuse = (message: string) => new InvalidParameter({ message })

const resolveAll = Effect.fnUntraced(function* (given: unknown, { options }: Setting) {
  if (given != null && (!Schema.is(Schema.Array(Schema.String))(given) || given.length > MAX_REVIEWERS)) {
    return yield* refuse(`Parameter 'models' must be a list of up to ${MAX_REVIEWERS} ids from list_models.`)
  }
  const catalogue = yield* Catalogue
  const ids = given?.length ? given : (options.review?.models ?? [])
  if (ids.length === 0) return [yield* catalogue.resolve(undefined)]
  const models = yield* Effect.forEach(ids, (id) => catalogue.resolve(id.trim()))
  return [...new Map(models.map((model) => [model.blueprint.id, model])).values()]
})

/** Checks the call against every model, so that a mistake is found before anything is paid for. */
const panelOf = Effect.fnUntraced(function* (args: JsonObject, setting: Setting) {
  const { models: ids, session_id: given, instructions, ...shared } = args
  const models = yield* resolveAll(ids, setting)
  if (typeof (given ?? "") !== "string" || typeof (instructions ?? "") !== "string") {
    return yield* refuse("Parameters 'instructions' and 'session_id' must be strings.")
  }
  const foreign = usedBeyond(names, models, args)
  if (foreign !== undefined)
    return yield* refuse(`A review does not take '${foreign.name}'. Leave it out, or give chat a 'diff'.`)

  const sessionId = String(given || newSessionId())
  const changes = Changes.make()
  const members: Array<Request> = []
  for (const model of models) {
    const id = models.length === 1 ? sessionId : `${sessionId}/${model.blueprint.id}`
    const values = yield* ParameterValidator.validate(
      model,
      { ...shared, instructions: "Review the change.", session_id: id },
      names
    )
    const request = yield* prepare(model, values, { ...setting, changes })
    const isInPanel = models.length > 1
    const startsFrom = given && isInPanel ? sessionId : undefined
    members.push({ ...request, isNamed: Boolean(given), isInPanel, isReview: true, startsFrom })
  }
  return { sessionId, members, combiner: undefined, maxCost: members[0]?.prompt.max_cost } satisfies Panel
})

/** The question names the change, since it becomes the title of the conversation. */
const asking = (panel: Panel, label: string, { instructions }: JsonObject): Panel => {
  const question = `Review ${label}.\n\n${instructions ?? ""}`.trim()
  return {
    ...panel,
    members: panel.members.map((one) => ({ ...one, prompt: { ...one.prompt, instructions: question } }))
  }
}

const askAll = Effect.fnUntraced(function* (panel: Panel, ask: Ask) {
  const members = panel.members.length === 1 ? panel.members : requestsOf(panel)
  const reviewers = yield* Effect.forEach(
    members,
    (one, index) =>
      Effect.map(Effect.either(ask(String(index), one)), (outcome) => ({ model: one.model.blueprint.id, outcome })),
    { concurrency: "unbounded" }
  )
  const [only] = reviewers
  if (reviewers.length === 1 && only !== undefined && Either.isLeft(only.outcome))
    return yield* Effect.fail(only.outcome.left)
  return report(panel.sessionId, reviewers)
})

/** A single consultation keeps to its limits by itself. */
const checkTogether = (panel: Panel) =>
  Effect.when(Effect.zipRight(checkLimits(panel), checkBudget(panel)), () => panel.members.length > 1)

const dryRun = Effect.fnUntraced(function* (panel: Panel) {
  const refusals = yield* asNotices(checkTogether(panel))
  const rehearse: Ask = (_, member) =>
    Effect.map(consult(member), (one) => ({ ...one, notices: [...refusals, ...one.notices] }))
  return yield* askAll(panel, rehearse)
})

/** The work of a review that another process began. */
export const reviveReview = (args: JsonObject, setting: Setting): ReturnType<Revive> =>
  Effect.map(panelOf(args, setting), (panel) => (ask) => askAll(panel, ask))

export const review = ({ runner, ...setting }: ToolContext): Tool<Needs> => ({
  definition: {
    name: "review",
    description: "Have other models review a git change. Returns findings by severity, their places checked.",
    inputSchema: inputSchema(published)
  },
  call: Effect.fnUntraced(function* (args) {
    const clientRoots = yield* askForRoots
    const prepared = yield* panelOf(args, { ...setting, clientRoots })
    const change = yield* readChange(prepared.members)
    const panel = asking(prepared, change?.comparison.label ?? "the change", args)
    if (panel.members.some(({ prompt }) => prompt.dry_run)) return toResult(yield* dryRun(panel))
    const models = panel.members.map(({ model }) => model.blueprint.id)
    return yield* answer(
      runner,
      { ...args, ...Changes.identity(change) },
      {
        plan: {
          tool: "review",
          project: setting.options.project,
          providers: providersOf(panel.members),
          clientRoots,
          args: { ...args, models, session_id: panel.sessionId }
        },
        label: models.join(", "),
        conversations: panel.members.map(({ key }) => key.id),
        work: (ask) => Effect.zipRight(checkTogether(panel), askAll(panel, ask))
      }
    )
  })
})

const optional = (description: string) => Schema.optional(Schema.String.annotations({ description }))

export const reviewPrompt: Prompt.Prompt = Prompt.make({
  name: "review",
  description: "Have other models review a change, and weigh what they find",
  parameters: Schema.Struct({
    diff: optional("uncommitted, staged, a commit, or a range such as main...HEAD"),
    models: optional("Ids, with commas between them"),
    instructions: optional("What to look at")
  }),
  get: ({ diff, instructions, models = "" }) => {
    const ids = models.split(/[,\s]+/).filter(Boolean)
    const args = {
      ...(diff && { diff }),
      ...(ids.length > 0 && { models: ids }),
      ...(instructions && { instructions })
    }
    return Effect.succeed(
      `Call Signalbox's review tool with ${JSON.stringify(args)}. If you know what the change is meant to do, add that to 'instructions'. ` +
        "If the tool returns a job_id, wait for it with get_result. " +
        "Then check each finding against the code, since a model can be wrong, and tell me which hold, the gravest first. " +
        "Say where the models disagree, and whether the review was incomplete. Change nothing until I ask."
    )
  }
})
