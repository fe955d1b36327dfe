/** What the command line asked of the server, beyond its config. */
import * as Context from "effect/Context"

export interface Options {
  /** `-- COMMAND ARGS...`: front this one server and serve nothing else. */
  readonly command?: readonly [string, ...ReadonlyArray<string>] | undefined
  /** `--record TAPE`. */
  readonly record?: string | undefined
  /** `--port N`. Without it the server speaks stdio. */
  readonly port?: number | undefined
  /** `--host H`. */
  readonly host?: string | undefined
}

export class Launch extends Context.Reference<Launch>()("signalbox/Launch", { defaultValue: (): Options => ({}) }) {}
