/** The environment variables that Signalbox needs a client to pass on. */

import * as Jsonc from "@signalbox/runtime/config/Jsonc"
import { readText } from "@signalbox/runtime/config/Load"
import type { Environment } from "@signalbox/runtime/config/Variables"
import { expand } from "@signalbox/runtime/config/Variables"
import { proxyVariables } from "@signalbox/shared/Http"
import * as Effect from "effect/Effect"

export const PROVIDER_KEYS: ReadonlyArray<string> = [
  "OPENAI_API_KEY",
  "GEMINI_API_KEY",
  "XAI_API_KEY",
  "ANTHROPIC_API_KEY"
]

/** What Signalbox needs to reach a provider or a remote server from behind a proxy. */
export const NETWORK: ReadonlyArray<string> = [...proxyVariables, "NODE_EXTRA_CA_CERTS"]

const PROVIDER_SETTINGS = [
  ...["OPENAI", "XAI", "ANTHROPIC", "GOOGLE_GEMINI", "GOOGLE_VERTEX"].map((provider) => `${provider}_BASE_URL`),
  "GOOGLE_CLOUD_PROJECT",
  "GOOGLE_CLOUD_LOCATION",
  "GOOGLE_GENAI_USE_VERTEXAI",
  "GOOGLE_APPLICATION_CREDENTIALS",
  "OLLAMA_HOST",
  ...NETWORK
]

export const providerVariables = (env: Environment): ReadonlyArray<string> =>
  [...PROVIDER_KEYS, ...PROVIDER_SETTINGS].filter((name) => env[name])

/** Those without which the config does not load. Nearly every client passes HOME and the like unasked. */
export const configVariables = (file: string): Effect.Effect<ReadonlyArray<string>> =>
  Effect.flatMap(readText(file), Jsonc.parse).pipe(
    Effect.map(({ value }) => expand(value, { HOME: "", PATH: "", USER: "" }).unset),
    Effect.orElseSucceed(() => [])
  )
