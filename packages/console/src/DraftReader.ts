import type { Rule } from "@signalbox/core/Rules"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"

/** Reads rules as the config would. The runtime provides it, and a console without it cannot try a draft. */
export class DraftReader extends Context.Tag("signalbox/console/DraftReader")<
  DraftReader,
  (text: string) => Effect.Effect<ReadonlyArray<Rule>, { readonly message: string }>
>() {}
