/** The part of `attach.ts` that deals with `diff`. */

import { counted } from "@signalbox/shared/Wording"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Turn } from "../../Conversations.js"
import type { ContextError } from "../../Errors.js"
import type { Options } from "../../FileAccess.js"
import * as Change from "../context/change/Change.js"
import type { Surveyed } from "../context/change/choose.js"
import { isCommit, WORK_TREE } from "../context/change/comparison.js"
import * as Patch from "../context/change/patch.js"
import { survey } from "../context/change/survey.js"
import * as Disk from "../context/disk.js"
import type { Guard } from "../context/guard.js"
import { outline } from "../context/outline.js"
import type { Packed } from "../context/pack.js"
import { CHANGE, type Comparison, type Receipt } from "../context/Receipt.js"
import { groupBy } from "../context/rank/files.js"
import type { Scope } from "../context/references.js"
import type { Request } from "./Consultation.js"
import * as Changes from "./changes.js"

export const asksForChange = ({ isReview, prompt }: Request): boolean =>
  isReview === true || Boolean(prompt.diff?.trim())

/** The change that the call itself names. */
export const read = (request: Request, access: Options): Effect.Effect<Change.Change, ContextError> => {
  const { changes = Changes.make(), prompt } = request
  return changes("asked", Change.ofDiff(access, prompt.diff?.trim() || undefined))
}

export interface Attached {
  readonly change?: Surveyed
  readonly comparison?: Comparison
  readonly notices: ReadonlyArray<string>
}

const unsearched = ({ unsearched }: Surveyed): Array<string> =>
  unsearched === 0 ? [] : [`Time ran out with ${counted(unsearched, "file")} not searched for callers.`]

/** Somebody who has edited the code since, and asks whether it is fixed, must know that the model cannot tell. */
const laterEditsUnseen = ({ label }: Comparison): string =>
  `The model still reads the files as of ${label}. To show it later edits, give a new diff or attach the files.`

/** `named` has the files of this call's `context`. A follow-up does not fail for a change that can no longer be read. */
export const attach = Effect.fnUntraced(function* (
  request: Request,
  turns: ReadonlyArray<Turn>,
  guard: Guard,
  named: ReadonlyArray<string>
): Effect.fn.Return<Attached, ContextError> {
  if (asksForChange(request)) {
    const asked = yield* read(request, guard.options)
    const change = yield* survey(guard, asked, {
      isAsked: true,
      wantsGuidelines: request.isReview === true,
      attachedSince: []
    })
    return { change, comparison: asked.comparison, notices: [...asked.notices, ...unsearched(change)] }
  }

  const latest = turns.findLastIndex(({ trail }) => trail?.comparison !== undefined)
  const comparison = turns[latest]?.trail?.comparison
  if (comparison === undefined) return { notices: [] }
  const { changes = Changes.make() } = request
  const earlier = yield* Effect.either(changes(JSON.stringify(comparison), Change.again(guard.options, comparison)))
  if (Either.isLeft(earlier))
    return { notices: [`The model cannot look into ${comparison.label} any more. ${earlier.left.message}`] }
  const since = turns.slice(latest + 1).flatMap(({ trail }) => trail?.attachments.map(({ path }) => path) ?? [])
  const attachedSince = [...since, ...named].map(Disk.resolved)
  return {
    change: yield* survey(guard, earlier.right, { isAsked: false, wantsGuidelines: false, attachedSince }),
    comparison,
    notices: isCommit(comparison.side) && named.length === 0 ? [laterEditsUnseen(comparison)] : []
  }
})

/** The receipt, with the change and with what was left out of it. `most` is the length of a list. */
export const withChange = (
  receipt: Receipt,
  guard: Guard,
  change: Surveyed,
  { patch }: Packed,
  most: number
): Receipt => {
  const leftOut = (patch?.leftOut ?? []).map(({ name }) => name)
  const omitted = [...groupBy(change.omitted, ([, reason]) => reason)].map(([reason, files]) => ({
    reason,
    diff: CHANGE,
    ...outline(
      files.map(([path]) => guard.name(path)),
      most
    )
  }))
  return {
    change: {
      label: change.label,
      files: outline([...change.files.map(({ name }) => name), ...[...change.omitted.keys()].map(guard.name)], most),
      added: Patch.countOf(change, "+"),
      removed: Patch.countOf(change, "-"),
      ...(leftOut.length > 0 && { leftOut: outline(leftOut, most) })
    },
    ...receipt,
    withheld: [...omitted, ...receipt.withheld]
  }
}

/** What checking references must know of the change. */
export const scopeOf = ({ change, comparison }: Attached): Pick<Scope, "deleted" | "lacks"> => {
  const deleted = (change?.files ?? []).filter(({ status }) => status.startsWith("deleted"))
  const top = comparison?.side === WORK_TREE ? undefined : comparison?.top
  return {
    deleted: new Map(deleted.map(({ before, path }) => [path, before?.lines.length ?? 0])),
    lacks: (path) =>
      top !== undefined &&
      Disk.within(top, path) !== undefined &&
      !change?.readable.has(path) &&
      !change?.withheld.has(path)
  }
}
