/** The tools through which an agent consults models, as a Handler. */
import type { Call } from "@signalbox/core/Call"
import * as Handler from "@signalbox/core/Handler"
import * as Toolbox from "@signalbox/core/Toolbox"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { Catalogue, howToEnable } from "./Catalogue.js"
import type { Options } from "./consult/Consultation.js"
import type { InvalidBlueprint } from "./ModelError.js"
import { chat, type Needs, type Setting } from "./tools/chat.js"
import { generated } from "./tools/generated.js"
import { listConversations } from "./tools/listConversations.js"
import { listModels } from "./tools/listModels.js"

export type { Options }

/** What must be provided, with every adapter already registered. */
export type Services = Catalogue | Exclude<Needs, Call>

const USAGE =
  "Use chat or a chat_with_* tool for a second opinion from another model. It sees only what you give it, so attach files with 'context'. Reuse session_id for follow-ups."

export const make = (options: Options): Effect.Effect<Handler.Service, InvalidBlueprint, Services | Scope.Scope> =>
  Effect.gen(function* () {
    const catalogue = yield* Catalogue
    yield* catalogue.verify
    const adapters = yield* catalogue.adapters
    const setting: Setting = {
      options,
      isOwnTool: (name) => name.startsWith("chat_with_") || tools.some(({ definition }) => definition.name === name)
    }
    const tools = [chat(adapters, setting), listModels, listConversations(options.project)]
    const instructions = adapters.some(({ missing }) => missing === undefined)
      ? USAGE
      : `No model provider is configured yet (${howToEnable(adapters)}).`
    return Handler.merge([yield* Toolbox.make({ tools, instructions }), yield* generated(setting)])
  })

export const layer = (options: Options): Layer.Layer<Handler.Handler, InvalidBlueprint, Services> =>
  Layer.scoped(Handler.Handler, make(options))
