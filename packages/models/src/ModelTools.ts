/** The tools through which an agent consults models, as a Handler. */
import * as Handler from "@signalbox/core/Handler"
import * as Toolbox from "@signalbox/core/Toolbox"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { Catalogue } from "./Catalogue.js"
import type { Conversations } from "./Conversations.js"
import type * as Consultation from "./internal/consult/Consultation.js"
import * as Runner from "./internal/jobs/Runner.js"
import * as Tasks from "./internal/jobs/tasks.js"
import { chat, reviveChat } from "./internal/tools/chat.js"
import { generated } from "./internal/tools/generated.js"
import { getResult } from "./internal/tools/getResult.js"
import { instructions } from "./internal/tools/instructions.js"
import { listConversations } from "./internal/tools/listConversations.js"
import { listModels } from "./internal/tools/listModels.js"
import { panel, revivePanel } from "./internal/tools/panel.js"
import { review, reviewPrompt, reviveReview } from "./internal/tools/review.js"
import type { Options as JobOptions, Jobs } from "./Jobs.js"
import type { Ledger } from "./Ledger.js"
import { InvalidBlueprint } from "./ModelError.js"

export interface Options extends Consultation.Options {
  readonly jobs?: JobOptions | undefined
}

/** What must be provided, with every adapter already registered. */
export type Services = Catalogue | Conversations | Jobs | Ledger

const revivers = { chat: reviveChat, consult_panel: revivePanel, review: reviveReview }

/**
 * The Handler of `layer`, for `Handler.merge`.
 *
 * @example
 * import { Effect } from "effect"
 * import { Handler, Tool, Toolbox } from "signalbox/core"
 * import { ModelTools } from "signalbox/models"
 *
 * const ping = Tool.make({ name: "ping", run: () => Effect.succeed("Pong") })
 *
 * const handler = Effect.all([Toolbox.make({ tools: [ping] }), ModelTools.make({ project: "shop" })]).pipe(
 *   Effect.map(Handler.merge)
 * )
 */
export const make = (options: Options): Effect.Effect<Handler.Service, InvalidBlueprint, Services | Scope.Scope> =>
  Effect.gen(function* () {
    const catalogue = yield* Catalogue
    const problems = (yield* catalogue.problems).map(({ message, path }) => `${path.join(".")}: ${message}`)
    if (problems.length > 0) return yield* new InvalidBlueprint({ message: problems.join("\n") })
    const adapters = yield* catalogue.adapters
    const isOwnTool = (name: string): boolean =>
      name.startsWith("chat_with_") || tools.some(({ definition }) => definition.name === name)
    const runner = yield* Runner.make(options.jobs ?? {}, ({ args, clientRoots, project, tool }) =>
      revivers[tool](args, { clientRoots, isOwnTool, options: { ...options, project, folder: undefined } })
    )
    const context = { options, isOwnTool, runner }
    const tools = [
      chat(adapters, context),
      panel(context),
      review(context),
      getResult(runner),
      listModels,
      listConversations(options, runner, options.jobs?.pageTokens)
    ]
    return Handler.merge([
      yield* Toolbox.make({ tools, prompts: [reviewPrompt] }),
      yield* instructions(adapters),
      yield* generated(context),
      yield* Tasks.make(runner)
    ])
  })

/**
 * Serves `chat`, `review` and the other model tools. Files can be sent if a `FileAccess` is provided too.
 *
 * @example
 * import { Layer } from "effect"
 * import { Catalogue, Conversations, Jobs, Ledger, ModelTools, Providers } from "signalbox/models"
 *
 * const catalogue = Layer.provideMerge(Providers.layer(), Catalogue.layer())
 *
 * const handler = ModelTools.layer({ project: "shop" }).pipe(
 *   Layer.provide([catalogue, Conversations.layerMemory, Jobs.layerMemory, Ledger.layerMemory]),
 *   Layer.provide(Providers.layerHttpClient)
 * )
 */
export const layer = (options: Options): Layer.Layer<Handler.Handler, InvalidBlueprint, Services> =>
  Layer.scoped(Handler.Handler, make(options))
