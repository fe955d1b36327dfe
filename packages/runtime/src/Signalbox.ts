/** The whole provided server as one Layer. */
import { isolate } from "@signalbox/core/Composition"
import type { Handler } from "@signalbox/core/Handler"
import type { Server } from "@signalbox/core/Server"
import type { Catalogue } from "@signalbox/models/Catalogue"
import * as Context from "effect/Context"
import * as Layer from "effect/Layer"
import type { Input } from "./Config.js"
import { compose, type Services, type StartError } from "./compose.js"
import { Launch } from "./Launch.js"
import { OwnAdapters } from "./Models.js"
import * as Settings from "./Settings.js"

/** The config file's contents, as an object. */
export type Config = Input

export { ConfigError } from "./Failure.js"
export type { Services, StartError }

export interface Options<A, E, R, E2 = never, R2 = never> {
  /** What clients are told. Default: "signalbox". */
  readonly name?: string | undefined
  /** Default: Signalbox's own. */
  readonly version?: string | undefined
  /** The folder for state. Default: `SIGNALBOX_HOME`, or the user's data directory. */
  readonly home?: string | undefined
  /** Your own services. Each takes the place of the standard one, for everything that uses it. */
  readonly services?: Layer.Layer<A, E, R> | undefined
  /** Your own tools, such as `Toolbox.layer({ tools })`. They may use `Services`, and those in `services`. */
  readonly handler?: Layer.Layer<Handler, E2, R2> | undefined
  /** `false` publishes neither `chat` nor the other model tools. Your handler can still use `Consult`. */
  readonly modelTools?: boolean | undefined
  /** Whether to serve the console at `/console/`. By default it is served if the config has `auth`. */
  readonly console?: boolean | undefined
  /** Your own providers, each made with `Catalogue.layerAdapter`. They join the built-in ones. */
  readonly adapters?: Layer.Layer<never, { readonly message: string }, Catalogue> | undefined
}

/**
 * What `signalbox serve` runs, less the transport. Each call makes a server of its own, which shares with others only
 * what they are both given: the same `services`, or the same `home` or `store`.
 *
 * @example
 * import { Effect } from "effect"
 * import { Signalbox } from "signalbox"
 * import { Tool, Toolbox } from "signalbox/core"
 * import { NodeServer } from "signalbox/node"
 *
 * const now = Tool.make({ name: "now", run: () => Effect.sync(() => new Date().toISOString()) })
 * const handler = Toolbox.layer({ tools: [now] })
 * const server = Signalbox.layer({ metrics: true }, { name: "clock", version: "1.0.0", handler, modelTools: false })
 *
 * NodeServer.serve({ port: 3000 }).pipe(Effect.provide(server), NodeServer.runMain)
 */
export const layer = <A = never, E = never, R = never, E2 = never, R2 = never>(
  config: Config = {},
  options: Options<A, E, R, E2, R2> = {}
): Layer.Layer<Server | Handler | Services, StartError | E | E2, R | Exclude<Exclude<R2, A>, Services>> => {
  const composed = (swapped: Context.Context<A>) => {
    const handler = options.handler && Layer.provide(options.handler, Layer.succeedContext(swapped))
    return compose(swapped, { ...options, handler }).pipe(
      Layer.provide(Settings.layer(config, options)),
      Layer.provide(Layer.succeed(Launch, { console: options.console })),
      Layer.provide(Layer.succeed(OwnAdapters, options.adapters ?? Layer.empty)),
      isolate
    )
  }
  // Without `services`, nothing is inferred for A.
  const own = options.services ?? Layer.succeedContext(Context.empty() as Context.Context<A>)
  return Layer.flatMap(own, composed)
}
