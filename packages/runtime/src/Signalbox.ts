/** The whole provided server as one Layer. */
import { Handler } from "@signalbox/core/Handler"
import type { Server } from "@signalbox/core/Server"
import type { Services } from "@signalbox/core/Services"
import type { StoreError } from "@signalbox/core/StoreError"
import type { TapeError } from "@signalbox/core/Tape"
import type { Catalogue } from "@signalbox/models/Catalogue"
import * as Context from "effect/Context"
import * as Layer from "effect/Layer"
import type { Input } from "./Config.js"
import { compose } from "./compose.js"
import type { ConfigError } from "./Failure.js"
import { OwnAdapters } from "./Models.js"
import * as Settings from "./Settings.js"

/** The config file's contents, as an object. */
export type Config = Input

export { ConfigError } from "./Failure.js"

/** Why the server could not start: a wrong config, or a store or a tape that cannot be opened. */
export type StartError = ConfigError | StoreError | TapeError

export interface Options<A, E, R, E2 = never, R2 = never> {
  /** The folder for state. Default: `SIGNALBOX_HOME`, or the user's data directory. */
  readonly home?: string | undefined
  /** Your own services. Each takes the place of the standard one, for everything that uses it. */
  readonly services?: Layer.Layer<A, E, R> | undefined
  /** Your own tools, such as `Toolbox.layer({ tools })`. They join the model tools and the servers. */
  readonly handler?: Layer.Layer<Handler, E2, R2> | undefined
  /** Your own providers, each made with `Catalogue.layerAdapter`. They join the built-in ones. */
  readonly adapters?: Layer.Layer<never, { readonly message: string }, Catalogue> | undefined
}

/** What `signalbox serve` runs, less the transport: give it to `NodeServer.serve`. */
export const layer = <A = never, E = never, R = never, E2 = never, R2 = never>(
  config: Config = {},
  options: Options<A, E, R, E2, R2> = {}
): Layer.Layer<Server | Services | Handler, StartError | E | E2, R | R2> => {
  const own: Layer.Layer<never, E, R> = options.services ?? Layer.succeedContext(Context.empty())
  const { handler } = options
  const composed = (swapped: Context.Context<never>) =>
    handler === undefined
      ? compose(swapped)
      : Layer.flatMap(handler, (built) => compose(swapped, [Context.get(built, Handler)]))
  return Layer.flatMap(own, composed).pipe(
    Layer.provide(Settings.layer(config, options)),
    Layer.provide(Layer.succeed(OwnAdapters, options.adapters ?? Layer.empty))
  )
}
