/** What the command line asked of the server, beyond its config. */
import type { Upstream } from "@signalbox/gateway/Upstream"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"

export interface Options {
  /** Front this one server and serve nothing else: the name of a configured one, or one from the command line. */
  readonly front?: string | Upstream | undefined
  /** `--record TAPE`. */
  readonly record?: string | undefined
  /** `--port N`. Without it the server speaks stdio. */
  readonly port?: number | undefined
  /** `--host H`. */
  readonly host?: string | undefined
}

export class Launch extends Context.Reference<Launch>()("signalbox/Launch", { defaultValue: (): Options => ({}) }) {}

/** The name of the one server that is fronted, if one is. */
export const frontedName: Effect.Effect<string | undefined> = Effect.map(Launch, ({ front }) =>
  typeof front === "object" ? front.name : front
)
