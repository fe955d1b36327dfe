/** The page and its API, as an HttpApp for the paths under `/console`. Its listener checks Host and Origin. */
import * as HttpApiBuilder from "@effect/platform/HttpApiBuilder"
import * as HttpApp from "@effect/platform/HttpApp"
import * as HttpServer from "@effect/platform/HttpServer"
import { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as Response from "@effect/platform/HttpServerResponse"
import { Conversations } from "@signalbox/models/Conversations"
import { Ledger } from "@signalbox/models/Ledger"
import * as SqlConversations from "@signalbox/store/SqlConversations"
import * as SqlLedger from "@signalbox/store/SqlLedger"
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import { Api } from "./api/Api.js"
import type { Services } from "./Console.js"
import { type Options, Setup } from "./Setup.js"
import { layerMisfits } from "./server/body.js"
import * as conversations from "./server/conversations.js"
import { safetyHeaders, servePage } from "./server/page.js"
import * as pauses from "./server/pauses.js"
import * as rules from "./server/rules.js"
import * as signIn from "./server/signIn.js"
import * as status from "./server/status.js"
import * as tools from "./server/tools.js"
import * as traffic from "./server/traffic.js"

const givenOr = <I, S, R>(tag: Context.Tag<I, S>, otherwise: Layer.Layer<I, never, R>): Layer.Layer<I, never, R> =>
  Layer.unwrapEffect(
    Effect.map(Effect.serviceOption(tag), Option.match({ onSome: Layer.succeed(tag), onNone: () => otherwise }))
  )

/** A server without model tools reads these from the store, and clears away nothing that another process keeps. */
const layerModels = Layer.merge(
  givenOr(Conversations, SqlConversations.layerWith({ keep: "36500 days" })),
  givenOr(Ledger, SqlLedger.layer)
)

const layerApi = HttpApiBuilder.api(Api).pipe(
  Layer.provide([traffic.layer, pauses.layer, conversations.layer, status.layer, tools.layer, rules.layer]),
  Layer.provide([signIn.layer, layerMisfits, layerModels]),
  Layer.merge(Layer.mergeAll(HttpApiBuilder.Router.Live, HttpApiBuilder.Middleware.layer, HttpServer.layerContext))
)

export const make = (options: Options): Effect.Effect<HttpApp.Default, never, Services | Scope.Scope> =>
  Effect.gen(function* () {
    const context = yield* Layer.build(Layer.provide(layerApi, Layer.succeed(Setup, options)))
    const api = Effect.provide(yield* Effect.provide(HttpApiBuilder.httpApp, context), context)
    return Effect.gen(function* () {
      yield* HttpApp.appendPreResponseHandler((_, response) =>
        Effect.succeed(Response.setHeaders(response, safetyHeaders))
      )
      const [path = ""] = (yield* HttpServerRequest).url.split("?", 1)
      return yield* path.startsWith("/console/api/") ? api : servePage(path)
    })
  })
