import * as Either from "effect/Either"
import { parseJson } from "./Json.js"

/** The object or array that a text holds, if any. Tools send their structured content so, in a text block. */
export const embeddedJson = (text: string): unknown =>
  /^\s*[[{]/.test(text) ? Either.getOrUndefined(Either.try((): unknown => parseJson(text))) : undefined
