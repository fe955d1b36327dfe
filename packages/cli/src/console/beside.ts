/** The console on the port of `serve`, beside /mcp. */
import type { IncomingMessage, ServerResponse } from "node:http"
import * as Console from "@signalbox/console/Console"
import { Authenticator } from "@signalbox/core/Authenticator"
import { Server } from "@signalbox/core/Server"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Log from "../Log.js"
import * as Output from "../Output.js"
import * as Access from "./access.js"

export const mount = Effect.gen(function* () {
  const access = yield* Option.match(yield* Effect.serviceOption(Authenticator), {
    onSome: (authenticator) => Effect.succeed(Access.team(authenticator)),
    onNone: () => Access.local
  })
  const handle = yield* Console.make({ ...access, server: Effect.succeed(yield* Server) })
  return {
    routes: (request: IncomingMessage, response: ServerResponse): boolean => {
      const isOurs = /^\/console($|[/?])/.test(request.url ?? "")
      if (isOurs) handle(request, response)
      return isOurs
    },
    announce: (url: string): Effect.Effect<void> =>
      (Log.isJson() ? Effect.logInfo : Output.note)(`Watch and approve calls in the console: ${access.link(url)}`)
  }
})
