/** `chat`, which serves every model, and the `chat_with_*` tool of one blueprint. */
import type { Tool } from "@signalbox/core/Tool"
import type { JsonObject } from "@signalbox/protocol/Json"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Adapter } from "../Adapter.js"
import { Catalogue, type Model } from "../Catalogue.js"
import type { Request } from "../consult/Consultation.js"
import { consult } from "../consult/consult.js"
import { present } from "../consult/present.js"
import { prepare } from "../consult/request.js"
import { asksForNothing, refusal, supports } from "../internal/CapabilityValidator.js"
import * as ParameterValidator from "../internal/ParameterValidator.js"
import { inputSchema } from "../internal/publish.js"
import { chatToolName } from "../internal/toolNames.js"
import { InvalidParameter } from "../ModelError.js"
import * as Parameters from "../Parameters.js"
import * as Route from "../Route.js"
import { tokens } from "./listModels.js"

export type Setting = Pick<Request, "options" | "isOwnTool">

const ask = (model: Model, args: JsonObject, published: ReadonlyArray<Route.Parameter>, setting: Setting) =>
  ParameterValidator.validate(
    model,
    args,
    published.map(({ name }) => name)
  ).pipe(
    Effect.flatMap((values) => prepare(model, values, setting)),
    Effect.flatMap(consult),
    Effect.map(present),
    // A rule's refusal of the consultation is for the calling model to read, like any other failure of a tool.
    Effect.mapError(({ message }) => ({ message }))
  )

/** The services that a consultation uses. */
export type Needs = Effect.Effect.Context<ReturnType<typeof ask>>

export const chatWith = (model: Model, setting: Setting): Tool<Needs> => {
  const { blueprint } = model
  const published = model.parameters.filter((parameter) => supports(blueprint, parameter))
  return {
    definition: {
      name: chatToolName(blueprint.id),
      description: `Ask ${blueprint.id} (${tokens(blueprint.capabilities.contextWindow)} context). ${blueprint.description}`,
      inputSchema: inputSchema(published, blueprint)
    },
    call: (args) => ask(model, args, published, setting)
  }
}

const modelParameter: Route.Parameter = {
  name: "model",
  destination: "session",
  required: false,
  schema: Schema.String,
  description: "An id from list_models; omit for the default"
}

/** `chat` publishes the parameters of all providers, so one that this model's adapter lacks is not a misspelling. */
const withoutForeign = (model: Model, args: JsonObject, published: ReadonlyArray<Route.Parameter>) => {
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

export const chat = (adapters: ReadonlyArray<Adapter>, setting: Setting): Tool<Needs | Catalogue> => {
  const schemas = adapters.filter(({ missing }) => missing === undefined).map(({ parameters }) => parameters)
  const [first, ...rest] = Arr.dedupeWith(
    [Parameters.Common, ...schemas].flatMap(Route.parameters),
    (a, b) => a.name === b.name
  )
  // What one adapter requires, another may not have at all.
  const published = [first as Route.Parameter, modelParameter, ...rest.map((one) => ({ ...one, required: false }))]
  return {
    definition: {
      name: "chat",
      description: "Ask any model in list_models. Pass the returned session_id to continue, with any model.",
      inputSchema: inputSchema(published)
    },
    call: Effect.fnUntraced(function* ({ model: id, ...args }) {
      if (id != null && typeof id !== "string") {
        return yield* new InvalidParameter({ message: "Parameter 'model' must be a string: an id from list_models." })
      }
      const model = yield* (yield* Catalogue).resolve(id?.trim() || undefined)
      return yield* ask(model, yield* withoutForeign(model, args, published), published, setting)
    })
  }
}
