/** What a conversation's change amounts to for one provider: this call's, or else the latest of an earlier turn. */
import * as Path from "node:path"
import * as Effect from "effect/Effect"
import { ContextError } from "../../../Errors.js"
import * as Disk from "../disk.js"
import type { Guard } from "../guard.js"
import { inWords, outline } from "../outline.js"
import { paced } from "../pace.js"
import { groupBy } from "../rank/files.js"
import type { Change } from "./Change.js"
import type { Surveyed } from "./choose.js"
import { isCommit } from "./comparison.js"
import * as Related from "./related.js"
import { type Screened, screen } from "./screen.js"

export interface Request {
  /** This call asked for the change. */
  readonly isAsked: boolean
  readonly wantsGuidelines: boolean
  /** Files and folders that were attached after the change. They are read from the disk, where a fix would be. */
  readonly attachedSince: ReadonlyArray<string>
}

/** Makes the guard read the reviewed side. */
const pin = (guard: Guard, { comparison, files }: Change, attachedSince: ReadonlyArray<string>): void => {
  const places = new Set(attachedSince)
  const isAttached = (path: string): boolean =>
    places.has(path) || (Path.dirname(path) !== path && isAttached(Path.dirname(path)))
  for (const [path, content] of files) {
    if (content === undefined || Disk.isWithheld(content)) continue
    if (!isAttached(path)) guard.pinned.set(path, content)
  }
  if (isCommit(comparison.side)) guard.heads.set(comparison.top, comparison.side)
}

/** An answer about a change that the model never saw is not worth paying for. */
const noneShown = (guard: Guard, { files, label, omitted, readable }: Screened): ContextError | undefined => {
  if (files.length > 0 || [...omitted.keys()].some((path) => readable.has(path))) return undefined
  const groups = [...groupBy(omitted, ([, reason]) => reason)].map(
    ([reason, group]) =>
      `Withheld, ${reason}: ${inWords(
        outline(
          group.map(([path]) => guard.name(path)),
          12
        )
      )}`
  )
  const start = `No file of ${label} can be shown to the model, so nothing was sent.`
  return new ContextError({ message: [start, ...groups].join("\n") })
}

export const survey = Effect.fnUntraced(function* (
  guard: Guard,
  change: Change,
  { attachedSince, isAsked, wantsGuidelines }: Request
): Effect.fn.Return<Surveyed, ContextError> {
  pin(guard, change, attachedSince)
  const screened = yield* paced(screen(guard, change))
  const pointless = isAsked ? noneShown(guard, screened) : undefined
  if (pointless !== undefined) return yield* pointless
  const related = yield* paced(Related.find(guard, screened))
  return { ...screened, ...related, guidelines: wantsGuidelines ? Related.guidelinesOf(screened) : [], isAsked }
})
