import { parseJson } from "@signalbox/protocol/internal/Json"
import * as Either from "effect/Either"

/** The object or array that a text holds, if any. Tools send their structured content so, in a text block. */
export const embeddedJson = (text: string): unknown =>
  /^\s*[[{]/.test(text) ? Either.getOrUndefined(Either.try((): unknown => parseJson(text))) : undefined
