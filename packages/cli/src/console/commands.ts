import * as Command from "@effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Flags from "../Flags.js"

const flags = {
  ...Flags.source,
  port: Flags.text("port", "N", "The port on 127.0.0.1. Default: a free one"),
  noBrowser: Flags.toggle("no-browser", "Only print the link, without starting a browser")
}

const description = `Watch traffic and approve paused calls in a browser.
The page reads the store, so it shows every Signalbox process that shares it.`

export const console = Command.make("console", flags, (given) =>
  Effect.flatMap(
    Effect.promise(() => import("./run.js")),
    ({ run }) => run(given)
  )
).pipe(Command.withDescription(description))
