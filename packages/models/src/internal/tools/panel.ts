/** `consult_panel`: one question to several models at once, as one job. */
import type { Tool } from "@signalbox/core/Tool"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Catalogue, type Model } from "../../Catalogue.js"
import { InvalidParameter } from "../../Errors.js"
import * as Parameters from "../../Parameters.js"
import * as Route from "../../Route.js"
import { usedBeyond } from "../CapabilityValidator.js"
import { asNotices } from "../consult/advice.js"
import * as Changes from "../consult/changes.js"
import { consult } from "../consult/consult.js"
import { readChange } from "../consult/draft.js"
import { newSessionId, prepare, type Setting } from "../consult/request.js"
import { askForRoots } from "../context/access.js"
import { providersOf } from "../jobs/legs.js"
import type { Needs, Revive } from "../jobs/Runner.js"
import { answer } from "../jobs/reply.js"
import { toResult } from "../jobs/report.js"
import * as ParameterValidator from "../ParameterValidator.js"
import { inputSchema } from "../publish.js"
import { parametersOf } from "../routes.js"
import { askPanel, type Panel } from "./askPanel.js"
import type { ToolContext } from "./chat.js"
import { checkBudget, checkLimits } from "./panelLimits.js"

const MAX_MEMBERS = 8
const MAX_ROUNDS = 5

const isRounds = Schema.is(Schema.Int.pipe(Schema.between(1, MAX_ROUNDS)))

const { max_tokens, reasoning_effort, images, web_search } = Parameters.standard

const published = parametersOf(
  Schema.Struct({
    ...Parameters.base,
    models: Route.session(Schema.Array(Schema.String), {
      description: `2 to ${MAX_MEMBERS} ids from list_models`,
      required: true,
      order: 0
    }),
    combine_with: Route.session(Schema.String, { description: "A model to merge the answers" }),
    rounds: Route.session(Schema.Int, { description: `Up to ${MAX_ROUNDS}; from 2, they reply to each other` }),
    ...{ max_tokens, reasoning_effort, images, web_search }
  })
)
const names = published.map(({ name }) => name)

const refuse = (message: string) => new InvalidParameter({ message })

const resolveAll = Effect.fnUntraced(function* ({ combine_with, models }: JsonObject) {
  if (!Schema.is(Schema.Array(Schema.String))(models) || models.length < 2 || models.length > MAX_MEMBERS) {
    return yield* refuse(`Parameter 'models' must be a list of 2 to ${MAX_MEMBERS} ids from list_models.`)
  }
  if (combine_with != null && typeof combine_with !== "string") {
    return yield* refuse("Parameter 'combine_with' must be a string: an id from list_models.")
  }
  const catalogue = yield* Catalogue
  const members = yield* Effect.forEach(models, (id) => catalogue.resolve(id.trim()))
  const ids = members.map(({ blueprint }) => blueprint.id)
  const twice = ids.find((id, index) => ids.indexOf(id) < index)
  if (twice !== undefined) return yield* refuse(`Parameter 'models' names '${twice}' twice.`)
  const combiner = combine_with?.trim() ? yield* catalogue.resolve(combine_with.trim()) : undefined
  return { members, combiner }
})

/** Checks the call against every model, so that a mistake is found before anything is paid for. */
const panelOf = Effect.fnUntraced(function* (args: JsonObject, setting: Setting) {
  const { members, combiner } = yield* resolveAll(args)
  const { models: _, combine_with: __, rounds: asked, session_id: given, ...shared } = args
  const rounds = asked ?? 1
  if (!isRounds(rounds)) return yield* refuse(`Parameter 'rounds' must be a whole number from 1 to ${MAX_ROUNDS}.`)
  if (given != null && typeof given !== "string") return yield* refuse("Parameter 'session_id' must be a string.")
  const unpublished = usedBeyond(names, members, args)
  if (unpublished !== undefined) {
    return yield* refuse(`A panel does not take '${unpublished.name}'. Leave it out, or ask each model with chat.`)
  }
  const sessionId = given || newSessionId()
  const requestOf = (model: Model, name: string, own: JsonObject, isNamed = false) =>
    Effect.flatMap(
      ParameterValidator.validate(model, { ...own, session_id: `${sessionId}/${name}` }, names),
      (values) => Effect.map(prepare(model, values, setting), (request) => ({ ...request, isNamed, isInPanel: true }))
    )
  const { instructions, output_format, max_tokens: limit } = shared
  const requests = yield* Effect.forEach(members, (model) =>
    requestOf(model, model.blueprint.id, shared, Boolean(given))
  )
  return {
    sessionId,
    members: requests.map((request) => ({ ...request, startsFrom: given || undefined })),
    rounds,
    maxCost: requests[0]?.prompt.max_cost,
    combiner: combiner && (yield* requestOf(combiner, "combined", { instructions, output_format, max_tokens: limit }))
  } satisfies Panel
})

const dryRun = Effect.fnUntraced(function* (prepared: Panel) {
  yield* checkLimits(prepared)
  const notices = yield* asNotices(checkBudget(prepared))
  return yield* askPanel(prepared, (_, member) => consult(member), notices)
})

/** The work of a panel that another process began. */
export const revivePanel = (args: JsonObject, setting: Setting): ReturnType<Revive> =>
  Effect.map(panelOf(args, setting), (prepared) => (ask) => askPanel(prepared, ask))

export const panel = ({ runner, ...setting }: ToolContext): Tool<Needs> => ({
  definition: {
    name: "consult_panel",
    description: "Ask several models the same question at once. Reports any that failed.",
    inputSchema: inputSchema(published)
  },
  call: Effect.fnUntraced(function* (args) {
    const clientRoots = yield* askForRoots
    const prepared = yield* panelOf(args, { ...setting, clientRoots, changes: Changes.make() })
    const { members, combiner, sessionId } = prepared
    const asked = { ...args, ...Changes.identity(yield* readChange(members)) }
    if (members.some(({ prompt }) => prompt.dry_run)) return toResult(yield* dryRun(prepared))
    const requests = [...members, ...Arr.fromNullable(combiner)]
    const models = members.map(({ model }) => model.blueprint.id)
    return yield* answer(runner, asked, {
      plan: {
        tool: "consult_panel",
        project: setting.options.project,
        clientRoots,
        args: { ...args, models, combine_with: combiner?.model.blueprint.id ?? null, session_id: sessionId },
        providers: providersOf(requests)
      },
      label: models.join(", "),
      conversations: requests.map(({ key }) => key.id),
      work: (ask) =>
        Effect.all([checkLimits(prepared), checkBudget(prepared)]).pipe(Effect.zipRight(askPanel(prepared, ask)))
    })
  })
})
