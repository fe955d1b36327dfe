/** What becomes of the attached files that are never packed: very large texts, and images. */
import * as Effect from "effect/Effect"
import type { Capabilities } from "../../Capabilities.js"
import type { ContextError } from "../../Errors.js"
import * as Content from "./content.js"
import type { Guard } from "./guard.js"
import { priorityWithheld, type Survey } from "./survey.js"

export interface Unpacked {
  readonly searchable: ReadonlyArray<string>
  readonly withheld: ReadonlyMap<string, string>
}

const NO_IMAGES = "an image, and this model takes none"

/** A large text that is named is checked now, before anything is paid for. Others are checked when they are read. */
export const sortUnpacked = Effect.fnUntraced(function* (
  guard: Guard,
  survey: Survey,
  { supportsImages }: Capabilities
): Effect.fn.Return<Unpacked, ContextError> {
  const searchable: Array<string> = []
  const withheld = new Map<string, string>()
  for (const { named, path } of survey.large.values()) {
    const text = named ? Content.load(guard, path) : ""
    if (typeof text === "string") searchable.push(path)
    else withheld.set(path, text.withheld)
  }
  for (const path of supportsImages ? [] : survey.images) {
    if (survey.priority.has(path)) return yield* priorityWithheld(guard, path, NO_IMAGES)
    withheld.set(path, NO_IMAGES)
  }
  return { searchable, withheld }
})
