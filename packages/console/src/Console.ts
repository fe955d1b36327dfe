/** The console as a `node:http` handler for the paths under `/console`. Its listener checks Host and Origin. */
import type { IncomingMessage, ServerResponse } from "node:http"
import * as HttpApiBuilder from "@effect/platform/HttpApiBuilder"
import * as HttpServer from "@effect/platform/HttpServer"
import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer"
import type { PauseController } from "@signalbox/core/PauseController"
import type { SessionManager } from "@signalbox/core/SessionManager"
import type { Conversations } from "@signalbox/models/Conversations"
import type { Ledger } from "@signalbox/models/Ledger"
import type { History } from "@signalbox/store/SqlHistory"
import type { Store } from "@signalbox/store/Store"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { Api } from "./api/Api.js"
import { type Options, Setup } from "./Setup.js"
import { layerMisfits } from "./server/body.js"
import * as conversations from "./server/conversations.js"
import { safetyHeaders, servePage } from "./server/page.js"
import * as pauses from "./server/pauses.js"
import * as signIn from "./server/signIn.js"
import * as status from "./server/status.js"
import * as tools from "./server/tools.js"
import * as traffic from "./server/traffic.js"

export type Services = History | PauseController | SessionManager | Conversations | Ledger | Store

export type Handler = (request: IncomingMessage, response: ServerResponse) => void

const layerApi = HttpApiBuilder.api(Api).pipe(
  Layer.provide([traffic.layer, pauses.layer, conversations.layer, status.layer, tools.layer]),
  Layer.provide([signIn.layer, layerMisfits]),
  Layer.merge(Layer.mergeAll(HttpApiBuilder.Router.Live, HttpApiBuilder.Middleware.layer, HttpServer.layerContext))
)

export const make = (options: Options): Effect.Effect<Handler, never, Services | Scope.Scope> =>
  Effect.gen(function* () {
    const context = yield* Layer.build(Layer.provide(layerApi, Layer.succeed(Setup, options)))
    const serveApi = yield* HttpApiBuilder.httpApp.pipe(
      Effect.flatMap((app) => NodeHttpServer.makeHandler(app)),
      Effect.provide(context),
      // The page asks twice a second, and a trace of that would bury the traces of calls.
      Effect.withTracerEnabled(false)
    )
    return (request, response) => {
      const [path = ""] = (request.url ?? "").split("?", 1)
      for (const [name, value] of Object.entries(safetyHeaders)) response.setHeader(name, value)
      if (path.startsWith("/console/api/")) serveApi(request, response)
      else void servePage(options.page, path, response)
    }
  })
