/** Joins the gateway's `pin` to the tools that people have accepted in the store. */
import type { Pins } from "@signalbox/gateway/Gateway"
import * as SqlPins from "@signalbox/store/SqlPins"
import type { Store } from "@signalbox/store/Store"
import * as Effect from "effect/Effect"
import { commandLine, Notifier, shown } from "./Notifier.js"
import { Settings } from "./Settings.js"

export const make: Effect.Effect<Pins, never, Store | Settings | Notifier> = Effect.gen(function* () {
  const store = yield* SqlPins.make
  const settings = yield* Settings
  const notifier = yield* Notifier
  const command = commandLine(settings, yield* settings.current, "pins show")
  const announce = (server: string, tools: ReadonlyArray<string>) => ({
    title: `Review the tools of ${shown(server)}`,
    message: `New or changed, and withheld: ${shown(tools.join(", "), 300)}\nSee the difference with \`${command}\``,
    link: undefined,
    details: { pins: { server, tools: tools.length } }
  })
  return {
    command,
    changes: store.changes,
    withheld: Effect.fnUntraced(function* (server, tools) {
      const { withheld, firstSeen } = yield* store.screen(server, tools)
      if (firstSeen.length > 0) yield* notifier.send(`server '${server}'`, Effect.succeed(announce(server, firstSeen)))
      return withheld
    })
  }
})
