/** The built-in providers. Keys and addresses come from the ConfigProvider, which by default is the environment. */

import type * as HttpClient from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import type { Adapter } from "./Adapter.js"
import * as Anthropic from "./adapters/anthropic/adapter.js"
import * as Clouds from "./adapters/clouds/adapters.js"
import * as Google from "./adapters/google/adapter.js"
import * as OpenAi from "./adapters/openai/adapter.js"
import * as Compatible from "./adapters/openai-compatible/adapter.js"
import * as Xai from "./adapters/xai/adapter.js"
import * as Catalogue from "./Catalogue.js"
import type { AzureOptions, BedrockOptions, VertexOptions } from "./CloudOptions.js"
import type { InvalidBlueprint } from "./ModelError.js"
import type { EndpointOptions } from "./ProviderOptions.js"

export { layerHttpClient } from "./adapters/common/nodeClient.js"
export { EndpointOptions } from "./ProviderOptions.js"

export interface Options {
  /** OpenAI's models on Azure. */
  readonly azure?: AzureOptions | undefined
  /** Claude on Amazon Bedrock. */
  readonly bedrock?: BedrockOptions | undefined
  /** Claude on Vertex AI. */
  readonly vertex?: VertexOptions | undefined
  /** Servers that speak OpenAI's chat completions, by the provider name that each is to have. */
  readonly endpoints?: Readonly<Record<string, EndpointOptions>> | undefined
}

/**
 * The adapters of `layer`, in order of preference.
 *
 * @example
 * import { Effect } from "effect"
 * import { Catalogue, Providers } from "signalbox/models"
 *
 * const onlyOpenAi = Catalogue.layerAdapter(
 *   Effect.map(Providers.make(), (all) => all.filter(({ provider }) => provider === "openai"))
 * )
 */
export const make = (options: Options = {}): Effect.Effect<ReadonlyArray<Adapter>, never, HttpClient.HttpClient> =>
  Effect.all([
    OpenAi.make,
    Google.make,
    Xai.make,
    Anthropic.make,
    ...(options.azure ? [Clouds.azure(options.azure)] : []),
    ...(options.bedrock ? [Clouds.bedrock(options.bedrock)] : []),
    ...(options.vertex ? [Clouds.vertex(options.vertex)] : []),
    // The user's own servers come last.
    Compatible.make(options.endpoints ?? {})
  ]).pipe(Effect.map((adapters) => adapters.flat()))

/**
 * Registers them all, configured or not. Provide `layerHttpClient`, or a client of your own.
 *
 * @example
 * import { Layer } from "effect"
 * import { Catalogue, Providers } from "signalbox/models"
 *
 * const catalogue = Providers.layer({ endpoints: { lab: { url: "http://127.0.0.1:8080/v1" } } }).pipe(
 *   Layer.provideMerge(Catalogue.layer()),
 *   Layer.provide(Providers.layerHttpClient)
 * )
 */
export const layer = (
  options: Options = {}
): Layer.Layer<never, InvalidBlueprint, Catalogue.Catalogue | HttpClient.HttpClient> =>
  Catalogue.layerAdapter(make(options))
