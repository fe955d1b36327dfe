/** `chat`, which serves every model, and the `chat_with_*` tool of one blueprint. */
import { Call } from "@signalbox/core/Call"
import { InputRequired } from "@signalbox/core/Input"
import type { Tool } from "@signalbox/core/Tool"
import type { JsonObject } from "@signalbox/shared/Json"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Adapter } from "../../Adapter.js"
import { Catalogue, type Model } from "../../Catalogue.js"
import { Conversations } from "../../Conversations.js"
import { InvalidParameter } from "../../Errors.js"
import * as Parameters from "../../Parameters.js"
import { asksForNothing, refusal, supports } from "../CapabilityValidator.js"
import type { Request } from "../consult/Consultation.js"
import * as Changes from "../consult/changes.js"
import { consult } from "../consult/consult.js"
import { readChange } from "../consult/draft.js"
import { present } from "../consult/present.js"
import { prepare, type Setting } from "../consult/request.js"
import { askForRoots } from "../context/access.js"
import { providersOf } from "../jobs/legs.js"
import type { Needs, Runner } from "../jobs/Runner.js"
import { answer } from "../jobs/reply.js"
import { toResult } from "../jobs/report.js"
import type { Work } from "../jobs/Workers.js"
import * as ParameterValidator from "../ParameterValidator.js"
import { keyOf } from "../project.js"
import { inputSchema } from "../publish.js"
import { isUnlisted, type Parameter, parametersOf } from "../routes.js"
import { toolNameOf } from "../toolNames.js"
import { tokens } from "./listModels.js"

/** What every consulting tool is made with. */
export interface ToolContext extends Setting {
  readonly runner: Runner
}

const workOf =
  (request: Request): Work =>
  (ask) =>
    Effect.map(ask("chat", request), present)

/** The work of a chat that another process began. */
export const reviveChat = Effect.fnUntraced(function* ({ model: id, ...args }: JsonObject, setting: Setting) {
  const model = yield* (yield* Catalogue).resolve(String(id))
  return workOf(yield* prepare(model, yield* ParameterValidator.validate(model, args, []), setting))
})

const ask = Effect.fnUntraced(
  function* (model: Model, args: JsonObject, published: ReadonlyArray<Parameter>, { runner, ...setting }: ToolContext) {
    const names = published.map(({ name }) => name)
    const values = yield* ParameterValidator.validate(model, args, names)
    const clientRoots = yield* askForRoots
    const request = yield* prepare(model, values, { ...setting, clientRoots })
    if (request.prompt.dry_run) return toResult(present(yield* consult(request)))
    const asked = { ...args, model: model.blueprint.id }
    const change = Changes.identity(yield* readChange([request]))
    return yield* answer(
      runner,
      { ...asked, ...change },
      {
        plan: {
          tool: "chat",
          project: request.key.project,
          providers: providersOf([request]),
          clientRoots,
          args: { ...asked, session_id: request.key.id }
        },
        label: model.blueprint.id,
        conversations: [request.key.id],
        work: workOf(request)
      }
    )
  },
  // A rule's refusal is for the calling model to read, like any other failure of a tool.
  (asking) => Effect.mapError(asking, (error) => (error instanceof InputRequired ? error : { message: error.message }))
)

export const chatWith = (model: Model, context: ToolContext): Tool<Needs> => {
  const { blueprint } = model
  const accepted = model.parameters.filter((parameter) => supports(blueprint, parameter))
  // Only `chat` describes the limits and `diff`, because every agent pays for each tool's schema in each request.
  const published = accepted.filter(({ name }) => !isUnlisted(name))
  return {
    definition: {
      name: toolNameOf(model),
      description: `Ask ${blueprint.id} (${tokens(blueprint.capabilities.contextWindow)} context). ${blueprint.description}`,
      inputSchema: inputSchema(published, blueprint)
    },
    call: (args) => ask(model, args, accepted, context)
  }
}

const modelParameter: Parameter = {
  name: "model",
  destination: "session",
  required: false,
  schema: Schema.String,
  description: "An id from list_models; omit for the conversation's last, or the default"
}

/** `chat` publishes the parameters of all providers, so one that this model's adapter lacks is not a misspelling. */
const withoutForeign = (model: Model, args: JsonObject, published: ReadonlyArray<Parameter>) => {
  const { adapter, blueprint, parameters } = model
  const foreign = published.filter(({ name }) => !parameters.some((own) => own.name === name))
  const used = foreign.find(({ name }) => args[name] != null && !asksForNothing(args[name]))
  if (used === undefined) {
    return Effect.succeed(
      Object.fromEntries(Object.entries(args).filter(([key]) => !foreign.some(({ name }) => name === key)))
    )
  }
  const reason =
    refusal(blueprint, used, args[used.name]) ??
    `Parameter '${used.name}' is not supported by model '${blueprint.id}' because ${adapter.provider} has no such parameter`
  return new InvalidParameter({ message: `${reason}.` })
}

/** A conversation stays with its model and its provider unless told otherwise: the same id may be another company's. */
const lastTurnOf = Effect.fnUntraced(function* (id: unknown, { options }: ToolContext) {
  if (typeof id !== "string" || id === "") return undefined
  const { principal } = (yield* Call).caller
  return (yield* (yield* Conversations).read(yield* keyOf(options, principal, id))).at(-1)
})

export const chat = (adapters: ReadonlyArray<Adapter>, context: ToolContext): Tool<Needs> => {
  const schemas = adapters.filter(({ missing }) => missing === undefined).map(({ parameters }) => parameters)
  const [first, ...rest] = Arr.dedupeWith(
    [Parameters.Common, ...schemas].flatMap(parametersOf),
    (a, b) => a.name === b.name
  )
  // What one adapter requires, another may not have at all.
  const published = [first as Parameter, modelParameter, ...rest.map((one) => ({ ...one, required: false }))]
  return {
    definition: {
      name: "chat",
      description:
        "Get a second opinion, code review or debugging help from another AI model (GPT, Gemini, Claude, Grok: see list_models). Pass the returned session_id to continue, with any model.",
      inputSchema: inputSchema(published),
      // Claude Code's tool search ranks these words above a description's.
      _meta: { "anthropic/searchHint": "second opinion, code review" }
    },
    call: Effect.fnUntraced(function* ({ model: id, ...args }) {
      if (id != null && typeof id !== "string") {
        return yield* new InvalidParameter({ message: "Parameter 'model' must be a string: an id from list_models." })
      }
      const last = id?.trim() ? undefined : yield* lastTurnOf(args.session_id, context)
      const hint = last === undefined ? "" : " This conversation last used it. To go on with another, pass 'model'."
      const resolving = (yield* Catalogue).resolve(id?.trim() || last?.model, last?.provider)
      const model = yield* Effect.mapError(resolving, ({ message }) => ({ message: message + hint }))
      return yield* ask(model, yield* withoutForeign(model, args, published), published, context)
    })
  }
}
