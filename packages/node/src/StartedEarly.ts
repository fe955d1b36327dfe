import * as Context from "effect/Context"
import type { EarlyChildren } from "./EarlyChildren.js"

/** The children that the stdio transport takes over, in place of starting their programs again. */
export class StartedEarly extends Context.Reference<StartedEarly>()("signalbox/StartedEarly", {
  defaultValue: (): EarlyChildren | undefined => undefined
}) {}
