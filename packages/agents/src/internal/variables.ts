/** The environment variables that Signalbox needs a client to pass on. */

import * as Jsonc from "@signalbox/runtime/config/Jsonc"
import { readText } from "@signalbox/runtime/config/Load"
import type { Environment } from "@signalbox/runtime/config/Variables"
import { expand } from "@signalbox/runtime/config/Variables"
import { proxyVariables } from "@signalbox/shared/Http"
import { objectOrEmpty } from "@signalbox/shared/Json"
import * as Effect from "effect/Effect"

export const PROVIDER_KEYS: ReadonlyArray<string> = [
  "OPENAI_API_KEY",
  "GEMINI_API_KEY",
  "XAI_API_KEY",
  "ANTHROPIC_API_KEY",
  "GOOGLE_API_KEY",
  "OPENROUTER_API_KEY"
]

/** What Signalbox needs to reach a provider or a remote server from behind a proxy. */
export const NETWORK: ReadonlyArray<string> = [...proxyVariables, "NODE_EXTRA_CA_CERTS"]

const PROVIDER_SETTINGS = [
  ...["OPENAI", "XAI", "ANTHROPIC", "GOOGLE_GEMINI", "GOOGLE_VERTEX", "OPENROUTER"].map(
    (provider) => `${provider}_BASE_URL`
  ),
  "GOOGLE_CLOUD_PROJECT",
  "GOOGLE_CLOUD_LOCATION",
  "GOOGLE_GENAI_USE_VERTEXAI",
  "GOOGLE_APPLICATION_CREDENTIALS",
  "OLLAMA_HOST",
  ...NETWORK
]

export const providerVariables = (env: Environment): ReadonlyArray<string> =>
  [...PROVIDER_KEYS, ...PROVIDER_SETTINGS].filter((name) => env[name])

const AWS = ["AWS_BEARER_TOKEN_BEDROCK", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"]

/** AWS credentials are passed on only to a Signalbox that is configured to use them. */
const forBedrock = (config: unknown, env: Environment): ReadonlyArray<string> => {
  const { bedrock } = objectOrEmpty(objectOrEmpty(config).models)
  return bedrock === undefined || "apiKey" in objectOrEmpty(bedrock) ? [] : AWS.filter((name) => env[name])
}

/** Those without which the config does not load or work. Nearly every client passes HOME and the like unasked. */
export const configVariables = (file: string, env: Environment = process.env): Effect.Effect<ReadonlyArray<string>> =>
  Effect.flatMap(readText(file), Jsonc.parse).pipe(
    Effect.map(({ value }) => [...expand(value, { HOME: "", PATH: "", USER: "" }).unset, ...forBedrock(value, env)]),
    Effect.orElseSucceed(() => [])
  )
