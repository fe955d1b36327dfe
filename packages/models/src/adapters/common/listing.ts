/** Asks a built-in provider which models it has, so that `doctor` can name those that the catalogue lacks. */
import * as Effect from "effect/Effect"
import type { ProviderError } from "../../ModelError.js"
import { toProviderError } from "./fault.js"
import * as Http from "./http.js"
import { objects, string } from "./json.js"

const CHAT_FAMILY = /^(gpt-|o\d|gemini-|grok-|claude-)/
const OTHER_PURPOSE = /audio|realtime|live|tts|transcribe|image|imagine|video|embedding|moderation|instruct/

/** The names of the models that could be consulted, highest version first. */
export const chatModels = (
  endpoint: Http.Endpoint,
  path: string
): Effect.Effect<ReadonlyArray<string>, ProviderError> =>
  Effect.mapBoth(Http.json(endpoint, { path }), {
    onFailure: (fault) => toProviderError(fault, endpoint),
    onSuccess: (list) =>
      objects(list.data ?? list.models)
        .map((model) => string(model.id ?? model.name).replace(/^models\//, ""))
        .filter((name) => CHAT_FAMILY.test(name) && !OTHER_PURPOSE.test(name))
        .sort((a, b) => versionOf(b) - versionOf(a))
  })

const versionOf = (name: string): number => Number(/\d+([.-]\d(?!\d))?/.exec(name)?.[0].replace("-", ".") ?? 0)
