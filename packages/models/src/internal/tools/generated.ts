/** Serves the `chat_with_*` tools, whose list follows what providers report. */
import type { Call } from "@signalbox/core/Call"
import * as Handler from "@signalbox/core/Handler"
import { Subscribers } from "@signalbox/core/Subscribers"
import * as Toolbox from "@signalbox/core/Toolbox"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { Catalogue } from "../../Catalogue.js"
import type { Needs } from "../jobs/Runner.js"
import { chatWith, type ToolContext } from "./chat.js"

/** How long a listing waits for a provider before it answers with what it had. */
const PATIENCE = "250 millis"

export const generated = Effect.fnUntraced(function* (context: ToolContext) {
  const catalogue = yield* Catalogue
  const scope = yield* Effect.scope
  const services = yield* Effect.context<Exclude<Needs, Call>>()
  const subscribers = new Subscribers()
  let latest: Handler.Service | undefined
  let published: string | undefined

  const refresh = Effect.gen(function* () {
    const tools = (yield* catalogue.featured).map((model) => chatWith(model, context))
    const toolbox = yield* Effect.provide(Toolbox.make({ tools }), services)
    const before = published
    latest = toolbox
    published = JSON.stringify(tools.map(({ definition }) => definition))
    if (before !== undefined && before !== published) {
      yield* subscribers.publish({ method: "notifications/tools/list_changed", params: {} })
    }
    return toolbox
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

  yield* catalogue.onChange(Effect.suspend(() => (latest === undefined ? Effect.void : Effect.forkIn(refresh, scope))))

  return Handler.make({
    listen: (filter, _, deliver) => subscribers.add(filter, deliver),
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
