/** The adapters that are registered. */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Adapter } from "./Adapter.js"
import type { InvalidBlueprint } from "./ModelError.js"

export class Catalogue extends Context.Tag("signalbox/Catalogue")<
  Catalogue,
  {
    /** Validates the adapter's blueprints and adds them. */
    readonly register: (adapter: Adapter) => Effect.Effect<void, InvalidBlueprint>
  }
>() {}

/** Provides an adapter, or several in order of preference. The Effect may read config and ask for any service. */
export const layerAdapter = <E, R>(
  make: Effect.Effect<Adapter | ReadonlyArray<Adapter>, E, R>
): Layer.Layer<never, E | InvalidBlueprint, R | Catalogue> =>
  Layer.effectDiscard(
    Effect.flatMap(Effect.zip(Catalogue, make), ([catalogue, made]) =>
      Effect.forEach([made].flat(), catalogue.register)
    )
  )
