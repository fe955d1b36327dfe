/** Serves the `chat_with_*` tools, whose list follows what providers report. */
import * as Handler from "@signalbox/core/Handler"
import * as Toolbox from "@signalbox/core/Toolbox"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { Catalogue } from "../Catalogue.js"
import { chatWith, type Setting } from "./chat.js"

/** How long a listing waits for a provider before it answers with what it had. */
const PATIENCE = "250 millis"

export const generated = Effect.fnUntraced(function* (setting: Setting) {
  const catalogue = yield* Catalogue
  const scope = yield* Effect.scope
  const build = Effect.flatMap(catalogue.featured, (models) =>
    Toolbox.make({ tools: models.map((model) => chatWith(model, setting)) })
  )
  const services = yield* Effect.context<Effect.Effect.Context<typeof build>>()
  let latest: Handler.Service | undefined

  const refresh = Effect.tap(Effect.provide(build, services), (toolbox) => {
    latest = toolbox
  })
  const current = Effect.flatMap(Effect.forkIn(refresh, scope), (fiber) => {
    const known = latest
    return known === undefined
      ? Fiber.join(fiber)
      : Effect.timeoutTo(Fiber.join(fiber), {
          duration: PATIENCE,
          onSuccess: (made): Handler.Service => made,
          onTimeout: () => known
        })
  })

  return Handler.make({
    route: (request, caller) => {
      const anew = Effect.flatMap(current, (toolbox) => toolbox.route(request, caller))
      if (request.method === "tools/list") return anew
      if (request.method !== "tools/call" || !String(request.params.name).startsWith("chat_with_"))
        return Effect.succeed(undefined)
      return latest === undefined
        ? anew
        : Effect.flatMap(latest.route(request, caller), (route) => (route ? Effect.succeed(route) : anew))
    }
  })
})
