/** The built-in providers. Keys and addresses come from the ConfigProvider, which by default is the environment. */
import type * as HttpClient from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import type { Adapter } from "../Adapter.js"
import * as Catalogue from "../Catalogue.js"
import type { InvalidBlueprint } from "../ModelError.js"
import * as OpenAi from "./openai/adapter.js"
import * as Xai from "./xai/adapter.js"

/** One line for each provider, in order of preference. */
export const make = (): Effect.Effect<ReadonlyArray<Adapter>, never, HttpClient.HttpClient> =>
  Effect.all([OpenAi.make, Xai.make])

export const layer = (): Layer.Layer<never, InvalidBlueprint, Catalogue.Catalogue | HttpClient.HttpClient> =>
  Catalogue.layerAdapter(make())
