/** The environment variables that Signalbox needs a client to pass on. */
import { proxyVariables } from "@signalbox/protocol/internal/Http"
import * as Effect from "effect/Effect"
import * as Jsonc from "../config/Jsonc.js"
import { readText } from "../config/Load.js"
import type { Environment } from "../config/Variables.js"
import { expand } from "../config/Variables.js"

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
