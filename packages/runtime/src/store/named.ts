/**
 * The store for a command that needs nothing else of the config. The rest may be half edited, or name variables that
 * only the agent's environment has, while calls wait on the last good rules.
 */
import type { StoreError } from "@signalbox/core/StoreError"
import { objectOrEmpty } from "@signalbox/shared/Json"
import type { Store } from "@signalbox/store/Store"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { parse } from "jsonc-parser"
import * as Load from "../config/Load.js"
import type { ConfigError } from "../Failure.js"
import * as Settings from "../Settings.js"
import { layer } from "./layer.js"

const storeSettings = Effect.fnUntraced(function* (source: Settings.Source) {
  const { file, absent } = Settings.locate(source)
  const text = absent ? "" : yield* Load.readText(file)
  if (!text.includes('"store"')) return Settings.layer({}, source)
  // This parser reads past mistakes. If they hide the store, the strict one says what they are.
  const { store } = objectOrEmpty(
    yield* Effect.orElseSucceed(
      Effect.try(() => parse(text)),
      () => undefined
    )
  )
  return typeof store === "string" ? Settings.layer({ store }, source) : Settings.layerFile(source)
})

export const storeNamedIn = (source: Settings.Source): Layer.Layer<Store, ConfigError | StoreError> =>
  Layer.provide(layer, Layer.unwrapEffect(storeSettings(source)))
