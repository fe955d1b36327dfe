// An agent waits for `serve` at every start, so each path loads only what it runs.
import type { EarlyChildren } from "@signalbox/node/EarlyChildren"
import * as ServeFlags from "@signalbox/runtime/ServeFlags"

/** Called by the launcher. */
export const main = async (args: ReadonlyArray<string>, early?: EarlyChildren): Promise<void> => {
  const { runMain } = await import("./Program.js")
  const serving = args[0] === "serve" ? ServeFlags.parse(args.slice(1)) : undefined
  if (serving === undefined) runMain((await import("./Cli.js")).dispatch(args))
  else runMain((await import("./serve/run.js")).serve(serving, early))
}
