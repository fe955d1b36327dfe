/** What becomes of the attached files that are never packed: very large texts, and images. */
import type { Capabilities } from "../../Capabilities.js"
import * as Content from "./content.js"
import type { Guard } from "./guard.js"
import type { Survey } from "./survey.js"

export interface Unpacked {
  readonly searchable: ReadonlyArray<string>
  readonly withheld: ReadonlyMap<string, string>
}

/** A large text that is named is checked now, before anything is paid for. Others are checked when they are read. */
export const sortUnpacked = (guard: Guard, survey: Survey, { supportsImages }: Capabilities): Unpacked => {
  const searchable: Array<string> = []
  const withheld = new Map<string, string>()
  for (const { named, path } of survey.large.values()) {
    const text = named ? Content.load(guard, path) : ""
    if (typeof text === "string") searchable.push(path)
    else withheld.set(path, text.withheld)
  }
  if (!supportsImages) for (const path of survey.images) withheld.set(path, "an image, and this model takes none")
  return { searchable, withheld }
}
